//! `game --save`.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Folder, GAME, eventually, fixture_text, saved_forms};

#[test]
fn a_game_in_any_saved_form_continues_and_replays() {
    for (form, bytes) in saved_forms("seed 1\na a # so far\n") {
        let folder = Folder::new();
        folder.write("k.save", &bytes);
        assert!(folder.game("--save k.save", "wds").ok().starts_with("score: 8\n"), "{form}");
        assert!(folder.bytes("k.save").starts_with(&bytes), "{form}");
        assert_eq!(
            folder.game("", folder.bytes("k.save")).ok(),
            fixture_text("game/seed-1-quit.out")
        );
    }
}

#[test]
fn quitting_pauses_and_the_finished_game_is_ranked_once() {
    let folder = Folder::new();
    let moves = fixture_text("options/game/seed-7-lost.in");
    let (first, rest) = moves.split_at(50);
    folder.game("--save k.save --name Eva --seed 7", first).says(0, "is paused in k.save");
    assert_eq!(folder.names_in(""), ["k.save"]);
    assert!(folder.game("--save k.save --name Eva", rest).ok().ends_with("result: lost\n"));
    folder.game("--save k.save --name Eva", rest).says(0, "had ended before");
    assert_eq!(folder.read("score"), "Eva 2248\n");
    assert_eq!(
        folder.game("", folder.bytes("k.save")).ok(),
        fixture_text("options/game/seed-7-lost.out")
    );
}

#[test]
fn a_score_that_could_not_be_written_is_ranked_on_the_next_opening() {
    let folder = Folder::new();
    let moves = fixture_text("options/game/seed-7-lost.in");
    folder.game("--save k.save --name Eva --seed 7 --scores no/where", moves).says(74, "2248");
    folder.game("--save k.save --name Eva", "").ok();
    assert_eq!(folder.read("score"), "Eva 2248\n");
}

#[test]
fn an_undo_is_remembered_across_a_pause() {
    let folder = Folder::new();
    folder.game("--save k.save --seed 7", "adu u").ok();
    folder
        .game("--save k.save --name Eva", fixture_text("options/game/seed-7-lost.in"))
        .says(0, "used undo");
}

#[test]
fn a_running_game_holds_its_file_and_a_killed_one_loses_no_move() {
    let folder = Folder::new();
    folder.write("k.save", "");
    let mut command = folder.command(GAME, "--save k.save");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "aawds").unwrap();
    assert!(eventually(|| folder.read("k.save") == "seed 1\na\na\nw\nd\ns\n"));
    folder.game("--save k.save", "a").says(74, "another game is playing it");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.game("", folder.bytes("k.save")).ok(), fixture_text("game/seed-1-quit.out"));
}

#[test]
fn any_other_file_is_refused_and_left_as_it_is() {
    let folder = Folder::new();
    for contents in
        ["Eva 100\n", "# Notes\n", "wasd\n", "seed 1\naax\n", "seed 1\na q\n", "\x7fELF\0"]
    {
        folder.write("file", contents);
        folder.game("--save file", "a").says(1, "file is no saved game");
        assert_eq!(folder.read("file"), contents);
    }
    folder.write("file", "seed 1\na\n");
    folder.game("--save file --seed 2", "a").says(64, "the saved game has seed 1");
    folder.game("--save file", "seed 2 a").says(64, "the script has seed 2");
    folder.shell(r#""$GAME" --save file < file"#).says(64, "the input file");
    folder.game("--save ./score", "").says(64, "the score file");
    folder.game("--save .", "").says(74, "not a regular file");
    assert_eq!(folder.read("file"), "seed 1\na\n");
}

#[test]
fn the_first_format_still_opens() {
    let folder = Folder::new();
    folder.write("k.save", fixture_text("stored/1/paused.save"));
    let last_board = folder.game("--save k.save", "").ok();
    assert!(fixture_text("game/seed-1-quit.out").ends_with(&last_board));
    folder.write("k.save", fixture_text("stored/1/unranked.save"));
    folder.game("--save k.save --name Eva", "").ok();
    assert_eq!(folder.read("score"), "Eva 2248\n");
}

#[test]
fn a_ranking_that_was_cut_short_is_finished_exactly_once() {
    let folder = Folder::new();
    folder.write("score", "Eva 2248\n");
    folder.game("--save k --name Eva --seed 7", fixture_text("options/game/seed-7-lost.in")).ok();
    let whole = folder.read("k");
    let [begun, due] = ["# ranked", "# ranking"].map(|note| &whole[..whole.find(note).unwrap()]);
    // Every state that a kill can leave. An earlier game has an equal row.
    for (saved, rows) in [(due, 1), (begun, 1), (begun, 2), (&whole, 2)] {
        folder.write("k", saved);
        folder.write("score", "Eva 2248\n".repeat(rows));
        (0..2).for_each(|_| assert_eq!(folder.game("--save k --name Eva", "").status, 0));
        assert_eq!(folder.read("score"), "Eva 2248\n".repeat(2), "{rows}");
    }
}

#[test]
fn the_second_format_still_opens() {
    let folder = Folder::new();
    folder.write("k.save", fixture_text("stored/2/ranking.save"));
    folder.game("--save k.save --name Eva", "").ok();
    assert_eq!(folder.read("score"), "Eva 2248\n");
}

#[test]
fn a_file_of_any_size_opens() {
    let folder = Folder::new();
    folder.write("k", format!("seed 1\n#{}\naa\n", "x".repeat(17 << 20)));
    assert!(folder.game("--save k", "w").ok().starts_with("score: 8\n"));
}
