//! Both programs in a terminal.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::pty::Pty;
use crate::support::{Folder, GAME, RACE, fixture_text, send_signal};

const KEY_LINE: &str = "u undo";

fn in_xterm(folder: &Folder, program: &str, arguments: &str) -> Command {
    let mut command = folder.command(program, arguments);
    command.env("TERM", "xterm-256color").env_remove("NO_COLOR");
    command
}

fn start(folder: &Folder, arguments: &str) -> Pty {
    let mut pty = Pty::start(&mut in_xterm(folder, GAME, arguments));
    pty.shows(KEY_LINE);
    pty
}

/// The tiles on the screen in reading order, the newest in its brackets.
fn tiles(pty: &mut Pty) -> String {
    let screen = pty.screen().contents().replace('|', " ");
    let is_tile = |word: &&str| matches!(word.trim_matches(['[', ']']).as_bytes(), [b'A'..=b'K']);
    screen.split_whitespace().filter(is_tile).collect()
}

#[test]
fn from_the_first_key_to_the_row_in_the_score_file() {
    let folder = Folder::new();
    folder.write("score", "Ada 3000\nBob 5\n");
    let mut pty = start(&folder, "--seed 7");
    pty.shows("score 0   best 3000   seed 7");
    // The script has moves to spare, which must not become the name.
    pty.press(&fixture_text("options/game/seed-7-lost.in")).shows("you lost. Your name: _");
    pty.press("Ján Xx\x7f\x7fN").shows("Ján N_").press("\r").shows(" 2. Ján_N   2248  <- new");
    assert_eq!(folder.read("score"), "Ada 3000\nJán_N 2248\nBob 5\n");
    pty.press("r").shows("score 0 ").press("q");
    assert!(pty.ends().success());
}

#[test]
fn a_win_with_a_name_given_goes_straight_to_the_hall_of_fame() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--seed 2048 --name Eva");
    pty.press(&fixture_text("options/game/seed-2048-won.in"))
        .shows("You won!")
        .shows("<- new")
        .press("q");
    assert!(pty.ends().success());
    let transcript = fixture_text("options/game/seed-2048-won.out");
    let score = transcript.lines().rev().find_map(|line| line.strip_prefix("score: ")).unwrap();
    assert_eq!(folder.read("score"), format!("Eva {score}\n"));
}

#[test]
fn every_spelling_of_the_keys_plays_the_redirected_game() {
    for keys in [
        "aawds",
        "AAWDS",
        "hhklj",
        "HHKLJ",
        "\x1b[D\x1bOD\x1b[A\x1bOC\x1b[B",
        "aa\x1b[1;5D\x1b[15~x\x1bOQwds",
    ] {
        let folder = Folder::new();
        start(&folder, "--seed 1")
            .press(keys)
            .shows("score 16 ")
            .until(|pty| tiles(pty) == "[A]BCC");
    }
}

#[test]
fn quitting_and_restarting_ask_only_when_points_would_be_lost() {
    let folder = Folder::new();
    assert!(start(&folder, "--seed 1").press("arq").ends().success());

    let mut pty = start(&folder, "--seed 1");
    pty.press("aar").shows("Restart and").press("n").shows(KEY_LINE).shows("score 8 ");
    pty.press("ry").shows("score 0 ");
    pty.press("aaq").shows("Quit and").press("y").shows("Your name").press("\x1b");
    assert!(pty.ends().success());
    assert_eq!(folder.names_in(""), [""; 0]);

    let mut pty = start(&folder, "--seed 1");
    assert!(pty.press("aaqy\r").ends().success());
    pty.shows("result: quit, score 8, seed 1").shows("anonymous      8  <- new");
}

#[test]
fn no_name_is_asked_after_an_undo_or_for_a_score_too_low() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--seed 1");
    assert!(pty.press("aawu").shows("not ranked").press("qy").ends().success());
    pty.shows("This game used undo, so it is not ranked.");
    folder.write("score", "Ada 9\n".repeat(10));
    assert!(start(&folder, "--seed 1").press("aaqy").ends().success());
    assert_eq!(folder.read("score"), "Ada 9\n".repeat(10));
}

#[test]
fn trouble_with_the_score_file_is_told_on_the_restored_screen() {
    let folder = Folder::new();
    folder.write("score", "junk 1x\n");
    let mut pty = start(&folder, "--seed 1 --name Eva");
    assert!(pty.press("aaqy").ends().success());
    pty.shows("kept as score.bak");
    let mut pty = start(&folder, "--seed 1 --name Eva --scores no/where");
    assert_eq!(pty.press("aaqy").ends().code(), Some(74));
    pty.shows("cannot record the score 8");
}

#[test]
fn a_saved_game_pauses_resumes_and_restarts() {
    let folder = Folder::new();
    assert!(start(&folder, "--seed 1 --save k.save").press("aaq").ends().success());
    let mut pty = start(&folder, "--save k.save");
    pty.shows("score 8 ").press("w").until(|_| folder.read("k.save") == "seed 1\na\na\nw\n");
    assert!(pty.press("r").shows("Restart and").press("yq").ends().success());
    let restarted = folder.read("k.save");
    assert!(restarted.lines().count() == 1 && restarted != "seed 1\n", "{restarted}");
    assert_eq!(folder.names_in(""), ["k.save"]);
}

#[test]
fn every_signal_restores_the_terminal_and_is_passed_on() {
    let folder = Folder::new();
    assert_eq!(start(&folder, "").press("\x03").ends().signal(), Some(libc::SIGINT));
    for (name, number) in [("TERM", libc::SIGTERM), ("HUP", libc::SIGHUP)] {
        let mut pty = start(&folder, "");
        assert!(!pty.is_restored());
        send_signal(name, pty.id());
        assert_eq!(pty.ends().signal(), Some(number));
    }
    assert_eq!(start(&folder, "").hang_up().signal(), Some(libc::SIGHUP));
}

#[test]
fn ctrl_z_restores_the_terminal_and_fg_resumes() {
    let folder = Folder::new();
    let script = r#""$GAME" --seed 1; echo in the shell; read line; fg"#;
    let mut pty = Pty::start(in_xterm(&folder, "sh", "-mc").arg(script));
    pty.shows(KEY_LINE).press("aa").shows("score 8 ").press("\x1a").shows("in the shell");
    assert!(pty.is_restored());
    pty.press("\n").shows(KEY_LINE).press("wds").shows("score 16 ").press("qy\r");
    assert!(pty.ends().success());
}

#[test]
fn the_board_follows_the_window() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--seed 1");
    let is_centred = |pty: &mut Pty| {
        let screen = pty.screen();
        let (rows, columns) = screen.size();
        let coloured = |&column: &u16| {
            screen.cell(rows.get() / 2, column).unwrap().bgcolor() != vt100::Color::Default
        };
        let board: Vec<u16> = (0..columns.get()).filter(coloured).collect();
        board.len() > 20 && (board[0] + board[board.len() - 1] + 1).abs_diff(columns.get()) <= 1
    };
    pty.until(is_centred).resize(40, 121).until(is_centred);
    pty.resize(8, 30).shows("too small").resize(16, 40).shows(KEY_LINE).until(is_centred);
}

#[test]
fn a_move_clears_nothing_and_a_useless_key_writes_nothing() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--seed 1");
    let before = pty.until(|pty| pty.written().contains("\x1b[24;1H\x1b[K")).written();
    let after = pty.press("sx").press("q").shows("result").written();
    let added = &after[before.len()..];
    assert!(added.starts_with("\x1b[0m\x1b[?1007h\x1b[?1007r\x1b[?25h"), "{added:?}");
    assert!(!start(&folder, "--seed 1").press("aa").shows("score 8 ").written().contains("[2J"));
}

#[test]
fn no_color_and_a_dumb_terminal_are_honoured() {
    let folder = Folder::new();
    for (variable, value, forbidden) in [("NO_COLOR", "1", "8;5;"), ("TERM", "dumb", "\x1b")] {
        let mut pty = Pty::start(in_xterm(&folder, GAME, "--seed 1").env(variable, value));
        pty.shows("+-----")
            .shows(KEY_LINE)
            .press("aa")
            .shows("score 8 ")
            .press("qy")
            .shows("Your name");
        assert!(pty.press("Eva").shows("Eva_").press("\r").ends().success());
        assert!(!pty.written().contains(forbidden));
    }
    assert_eq!(folder.read("score"), "Eva 8\nEva 8\n");
}

#[test]
fn plain_forces_the_redirected_mode() {
    let folder = Folder::new();
    let mut pty = Pty::start(&mut in_xterm(&folder, GAME, "--plain"));
    assert!(pty.shows("score: 0").press("aawds q\n").ends().success());
    pty.shows("result: quit");
    let transcript = pty.written().replace('\r', "").replace("aawds q\n", "");
    assert_eq!(transcript, fixture_text("game/seed-1-quit.out"));
}

#[test]
fn a_typed_race_starts_without_an_end_of_file_and_ends_its_last_line() {
    let folder = Folder::new();
    let mut pty = Pty::start(&mut folder.command(RACE, ""));
    assert!(pty.press("1 0 10\n").ends().success());
    let expected = format!("1 0 10\n{}\n", fixture_text("race/shortest-track.out"));
    pty.until(|pty| pty.written().replace('\r', "") == expected);
}

#[test]
fn a_checker_shows_its_progress_and_wipes_it() {
    let folder = Folder::new();
    let mut pty = Pty::start(folder.command(RACE, "check --count 1").arg(RACE));
    assert!(pty.shows("0.5 of 0.5 points").ends().success());
    assert!(
        pty.written().contains("checking 1 of 1") && !pty.screen().contents().contains("checking")
    );
}

#[test]
fn a_typed_line_without_a_digit_gets_advice_once() {
    let folder = Folder::new();
    let mut pty = Pty::start(&mut folder.command(RACE, ""));
    assert!(pty.press("help\n").shows("type the seed").press("\n1 0 10\n").ends().success());
    assert_eq!(pty.shows("WINNER").written().matches("type the seed").count(), 1);
}

/// The moves of the game that seed 7 loses, with none to spare.
fn losing_moves() -> String {
    let folder = Folder::new();
    folder.game("--seed 7 --save k", fixture_text("options/game/seed-7-lost.in")).ok();
    folder.read("k").lines().filter(|line| line.len() == 1).collect()
}

#[test]
fn keys_that_overshoot_the_end_do_not_reach_the_name() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--seed 7");
    pty.press(&(losing_moves() + "xyz\r")).shows("you lost");
    pty.press("sad\r").shows("Your name: _").press("adam\r").shows("<- new");
    // A recorded game is over for good.
    assert!(pty.press("uq").ends().success());
    assert_eq!(folder.read("score"), "adam 2248\n");
    pty.shows("result: lost");
}

#[test]
fn the_losing_move_can_be_taken_back_in_step_with_the_saved_game() {
    let moves = losing_moves();
    let (before, last) = moves.split_at(moves.len() - 1);
    let transcript = Folder::new().game("--seed 7", before).ok();
    let last_board = &transcript[transcript.rfind("score: ").unwrap()..];
    // Lost just now, and lost earlier in the middle of a word.
    for (stored, keys) in
        [(format!("seed 7\n{before}"), last), (format!("seed 7\n{moves}wasd # not ranked yet"), "")]
    {
        let folder = Folder::new();
        folder.write("k", stored);
        let mut pty = Pty::start(&mut in_xterm(&folder, GAME, "--save k"));
        pty.shows("seed 7")
            .press(keys)
            .shows("Your name")
            .press("\x1b")
            .shows("u undo the last move");
        assert!(pty.press("u").shows("Undo used: not ranked").press("q").ends().success());
        assert!(folder.game("k", "").ok().ends_with(last_board));
        assert_eq!(folder.game("--save k", "").ok(), last_board);
        folder.game("--save k --name Eva", last).says(0, "used undo");
        assert_eq!(folder.names_in(""), ["k"]);
    }
}

#[test]
fn help_and_the_last_points_are_on_screen() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--seed 1");
    pty.shows("? help")
        .press("?")
        .shows("until a K appears")
        .shows("A 2 ")
        .shows("K 2048")
        .shows("r restart");
    pty.press("a").shows("score 0 ").press("aa").shows("score 8 +8 ");
}

#[test]
fn a_small_window_is_told_a_size_that_works() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--seed 1");
    let screen = pty.resize(8, 20).shows("rows).").screen().contents();
    let size = screen
        .split_whitespace()
        .find_map(|word| word.split_once('x').filter(|size| !size.0.is_empty()));
    let [columns, rows] = <[&str; 2]>::from(size.unwrap()).map(|number| number.parse().unwrap());
    pty.resize(rows, columns).shows(KEY_LINE).resize(rows - 1, columns).shows("too small");
}

#[test]
fn a_window_that_is_too_small_takes_no_key_but_quit() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--seed 1 --save game");
    pty.press("aa").shows("score 8 ").resize(8, 20).shows("40x16");
    let saved = folder.read("game");
    assert!(pty.press("sdwasdrq").ends().success());
    assert_eq!(folder.read("game"), saved);
}

#[test]
fn wide_and_combining_names_keep_the_table_aligned() {
    let folder = Folder::new();
    folder.write("score", "東京太郎 903\ne\u{301}va 803\n🏁 703\nplain 603\n");
    let mut pty = Pty::start(&mut in_xterm(&folder, GAME, "scores"));
    let screen = pty.shows("603").screen();
    let last_digit =
        |row| (0..80).rfind(|&column| screen.cell(row, column).unwrap().contents() == "3");
    assert_eq!([0, 1, 2, 3].map(last_digit), [Some(18); 4]);
}

#[test]
fn a_mistyped_plain_move_gets_another_try() {
    let folder = Folder::new();
    let mut pty = Pty::start(&mut in_xterm(&folder, GAME, "--plain"));
    pty.shows("score: 0").press("lefr w\n").shows("unknown move \"lefr\"");
    assert!(pty.press("aawds q\n").ends().success());
    assert_eq!(pty.shows("result: quit").written().matches("score: ").count(), 6);
}

#[test]
fn the_mouse_wheel_sends_no_keys_during_a_game_and_is_left_as_it_was() {
    // What xterm's mode 1007 is after this output: h sets it, l resets it, s saves and r restores.
    let wheel_sends_keys = |written: String, at_first: bool| {
        let (mut mode, mut saved) = (at_first, None);
        for request in written.split("\x1b[?1007").skip(1) {
            match &request[..1] {
                "s" => saved = Some(mode),
                "r" => mode = saved.unwrap(),
                letter => mode = letter == "h",
            }
        }
        mode
    };
    let folder = Folder::new();
    let mut pty = start(&folder, "--seed 1");
    assert!(!wheel_sends_keys(pty.written(), true));
    assert!(pty.press("q").ends().success());
    for at_first in [true, false] {
        assert_eq!(wheel_sends_keys(pty.written(), at_first), at_first);
    }
}
