//! Every test that needs the real binaries or only the public API.

mod assignment_k;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod c_objects;
mod command_line;
mod fixtures;
mod pty;
mod race;
mod redirected;
mod saved_games;
mod score_file;
mod support;
mod terminal;
