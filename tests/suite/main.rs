//! Every test that needs the real binaries or only the public API.

// Some helpers serve only the tests that need Linux.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

mod assignment_k;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod c_objects;
#[cfg(target_os = "linux")]
mod class;
mod command_line;
#[cfg(target_os = "linux")]
mod containment;
#[cfg(target_os = "linux")]
mod downloads;
#[cfg(target_os = "linux")]
mod fair_marks;
#[cfg(target_os = "linux")]
mod first_command;
mod fixtures;
#[cfg(target_os = "linux")]
mod game_check;
#[cfg(target_os = "linux")]
mod gradebook;
#[cfg(target_os = "linux")]
mod hosts;
#[cfg(target_os = "linux")]
mod kept_files;
#[cfg(target_os = "linux")]
mod make;
mod planted;
#[cfg(target_os = "linux")]
mod points;
mod pty;
mod race;
#[cfg(target_os = "linux")]
mod race_causes;
mod race_check;
mod race_folders;
mod race_planted;
mod redirected;
mod saved_games;
mod score_file;
#[cfg(target_os = "linux")]
mod student_page;
mod support;
mod terminal;
#[cfg(target_os = "linux")]
mod uploads;
mod verify;
mod verify_properties;
#[cfg(target_os = "linux")]
mod zips;
