//! `game < moves`, beyond what one fixture can say.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Folder, GAME, fixture_text, saved_forms};

#[test]
fn scripts_as_people_save_them_read_like_the_clean_one() {
    for (form, bytes) in saved_forms("# mine\nseed 1\naa up\nd s\n") {
        assert_eq!(
            Folder::new().game("", bytes).ok(),
            fixture_text("game/seed-1-quit.out"),
            "{form}"
        );
    }
}

#[test]
fn nothing_is_read_after_the_game_ends() {
    let script = format!("SEED 7\n{} undo nonsense", fixture_text("options/game/seed-7-lost.in"));
    assert_eq!(Folder::new().game("", script).ok(), fixture_text("options/game/seed-7-lost.out"));
}

#[test]
fn a_late_script_still_chooses_the_seed() {
    let folder = Folder::new();
    let late = folder.shell(r#"(sleep 0.3; echo seed 7 a) | "$GAME""#).ok();
    assert_eq!(late, folder.game("--seed 7", "a").ok());
}

#[test]
fn a_program_sees_each_board_before_it_sends_the_next_move() {
    let folder = Folder::new();
    let mut command = folder.command(GAME, "--seed 1");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut seen = Vec::new();
    for step in "aawdsq".chars() {
        seen.extend(lines.by_ref().take(10));
        writeln!(child.stdin.as_ref().unwrap(), "{step}").unwrap();
    }
    seen.extend(lines);
    assert_eq!(seen.join("\n") + "\n", fixture_text("game/seed-1-quit.out"));
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_name_ranks_any_result_but_not_an_error_or_an_undo() {
    let folder = Folder::new();
    folder.game("--name Idle", "").ok();
    folder.game("--name Eva", "aawds").ok();
    folder.game("--name Typo", "aawds x").says(1, "unknown move");
    folder.game("--name Undo", "aawdsu").says(0, "used undo, so it is not ranked");
    folder.game("--name Jan --seed 7", fixture_text("options/game/seed-7-lost.in")).ok();
    folder.game("--name Else --scores other", "aa").ok();
    assert_eq!(folder.read("score"), "Jan 2248\nEva 16\nIdle 0\n");
    assert_eq!(folder.read("other"), "Else 8\n");
}
