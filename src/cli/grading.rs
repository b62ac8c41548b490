//! The commands that need the graders. A build without those still knows them by name.

use super::args::Command;
use super::graders;
use super::options::{GRADEBOOK_OPTIONS, Opt};

const OPTIONS: &[Opt] = &[
    Opt::Count,
    Opt::Seed,
    Opt::Timeout,
    Opt::Jobs,
    Opt::NoSandbox,
    Opt::Csv,
    Opt::Junit,
    Opt::Json,
    Opt::Xlsx,
    Opt::Html,
    Opt::Class,
];

pub const GAME_CHECK: Command = Command {
    name: "check",
    help: include_str!("help/game-check.txt"),
    options: &[OPTIONS, GRADEBOOK_OPTIONS],
    run: graders::game_check,
};

pub const RACE_CHECK: Command = Command {
    name: "check",
    help: include_str!("help/race-check.txt"),
    options: &[OPTIONS, GRADEBOOK_OPTIONS, &[Opt::Cases, Opt::Strict, Opt::NoMemory]],
    run: graders::race_check,
};

pub const CASES: Command = Command {
    name: "cases",
    help: include_str!("help/race-cases.txt"),
    options: &[&[Opt::Count, Opt::Seed]],
    run: graders::cases,
};

pub const COMPARE: Command = Command {
    name: "compare",
    help: include_str!("help/race-compare.txt"),
    options: &[&[Opt::Strict]],
    run: graders::compare,
};
