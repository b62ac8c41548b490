//! Runs each `NAME.in` under `fixtures/race`, `fixtures/game` and `fixtures/options` through the real binary.
//!
//! Beside it may lie the exact `NAME.out`, `NAME.status`, and `NAME.err` with a part
//! of the one line on stderr. A missing file means nothing, or status 0. Under `options`, `NAME.args`
//! has the options.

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
    run_all(RACE, "options/race");
}

#[test]
fn game() {
    run_all(GAME, "game");
    run_all(GAME, "options/game");
}

#[test]
fn both_programs_verify_their_own_fixtures_even_strictly() {
    for (program, folder) in [(RACE, "race"), (GAME, "game")] {
        let report =
            run(Folder::new().command(program, "verify --strict").arg(fixture(folder)), "");
        assert!(report.ok().ends_with(" matched, 0 differing, 0 missing\n"));
    }
}
