//! Runs each `NAME.in` under `fixtures/race` and `fixtures/game` through the real binary.
//!
//! Beside it may lie `NAME.args`, the exact `NAME.out`, `NAME.status`, and `NAME.err` with a part
//! of the one line on stderr. A missing file means nothing, or status 0.

use std::fs;

use crate::support::{Folder, GAME, RACE, fixture, run};

fn run_all(program: &str, folder: &str) {
    let paths = fs::read_dir(fixture(folder)).unwrap().map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = paths.filter(|path| path.extension().unwrap() == "in").collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        println!("{}", input.display());
        let part =
            |extension| fs::read_to_string(input.with_extension(extension)).unwrap_or_default();
        let folder = Folder::new();
        let ran = run(&mut folder.command(program, &part("args")), fs::read(&input).unwrap());
        let status = part("status").trim().parse().unwrap_or(0);
        match part("err").trim() {
            "" => assert_eq!((ran.status, ran.err.as_str()), (status, "")),
            message => ran.says(status, message),
        }
        assert_eq!(ran.out, part("out"));
        assert_eq!(folder.names_in(""), [""; 0], "no file is touched");
    }
}

#[test]
fn race() {
    run_all(RACE, "race");
}

#[test]
fn game() {
    run_all(GAME, "game");
}
