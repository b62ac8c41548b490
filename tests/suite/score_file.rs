//! The score file: its forms, and that nothing in it is lost.

use std::fs::{self, Permissions};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{Folder, GAME, Ran, eventually, fixture, run, saved_forms};

const CLEAN: &str = "Ada 500\nJan_Novak 20\nBob 20\nCyril 4\n";
const WITH_EVA: &str = "Ada 500\nJan_Novak 20\nBob 20\nEva 16\nCyril 4\n";
const TABLE: &str =
    " 1. Ada          500\n 2. Jan_Novak     20\n 3. Bob           20\n 4. Cyril          4\n";

fn with_scores(contents: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("score", contents);
    folder
}

/// A game worth 16 points.
fn play(folder: &Folder, name: &str) -> Ran {
    run(folder.command(GAME, "--name").arg(name), "aawds")
}

#[test]
fn every_form_reads_like_the_clean_file_and_needs_no_copy() {
    let unsorted = ("unsorted", "Cyril 4\nJan Novak 20\nAda 500\nBob 20\n".into());
    for (form, bytes) in saved_forms(CLEAN).into_iter().chain([unsorted]) {
        let folder = with_scores(bytes);
        assert_eq!(folder.game("scores", "").ok(), TABLE, "{form}");
        play(&folder, "Eva").ok();
        assert_eq!(folder.read("score"), WITH_EVA, "{form}");
        assert_eq!(folder.names_in(""), ["score"], "{form}");
    }
    assert_eq!(with_scores(format!("NAME SCORE\n{CLEAN}")).game("scores", "").ok(), TABLE);
    assert_eq!(Folder::new().game("scores", "").ok(), "The hall of fame is empty.\n");
}

#[test]
fn the_first_format_still_opens_and_windows_names_keep_their_bytes() {
    let stored = fs::read(fixture("stored/1/score")).unwrap();
    let folder = with_scores(&stored);
    assert_eq!(folder.game("scores", "").ok(), " 1. Žofia    900\n 2. Ľuboš    700\n");
    play(&folder, "Eva").ok();
    assert_eq!(folder.bytes("score"), [&stored[..], b"Eva 16\n"].concat());
}

#[test]
fn a_name_is_one_field_of_at_most_29_bytes() {
    let long = "ž".repeat(20);
    for (given, stored) in [
        ("Jan  No\tvak", "Jan__No_vak"),
        ("a\x1b[2J\u{9b}b\n9", "a[2Jb_9"),
        (&long, &long[..28]),
        ("\x07", "_"),
    ] {
        let folder = Folder::new();
        play(&folder, given).ok();
        assert_eq!(folder.read("score"), format!("{stored} 16\n"));
    }
}

#[test]
fn the_file_cannot_steer_the_terminal() {
    let ran =
        with_scores(b"\x1b]0;x\x07 9\n\xc2\x9b2J 8\n\x9b2J\xff 7\n\x1b[2J\n").game("scores", "");
    assert_eq!(ran.out.lines().count(), 3);
    assert!(!(ran.out + &ran.err).contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn what_a_rewrite_would_drop_is_first_kept_and_never_over_an_earlier_copy() {
    let originals = [
        ("NAME SCORE\nAda 5\n".to_owned(), "line 1 is a header"),
        ("Ada 5\r\n\r\nBob lots\r\n".into(), "line 3 is unreadable"),
        ("Ada 99999999999\n".into(), "line 1 is unreadable"),
        ("Ada 5\n".repeat(11), "line 11 is a record after the tenth"),
        (format!("{} 5\n", "x".repeat(30)), "line 1 has a name that is too long"),
        ("A\x07da 5\n".into(), "has control characters"),
    ];
    let folder = Folder::new();
    let copy =
        |index| if index == 0 { "score.bak".into() } else { format!("score.bak{}", index + 1) };
    for (index, (original, reason)) in originals.iter().enumerate() {
        folder.write("score", original);
        let ran = play(&folder, "Eva");
        ran.says(0, reason);
        ran.says(0, &format!("kept as {},", copy(index)));
        assert!(folder.read("score").starts_with("Eva 16\n"));
    }
    for (index, (original, _)) in originals.iter().enumerate() {
        assert_eq!(&folder.read(&copy(index)), original);
    }
}

#[test]
fn a_row_pushed_off_needs_no_copy_and_a_low_score_no_rewrite() {
    let folder = with_scores("Ada 16\n".repeat(10));
    play(&folder, "Eva").ok();
    assert_eq!(folder.read("score"), "Eva 16\n".to_owned() + &"Ada 16\n".repeat(9));
    folder.write("score", "Ada 17 \n".repeat(11));
    play(&folder, "Eva").ok();
    assert_eq!(folder.read("score"), "Ada 17 \n".repeat(11));
    assert_eq!(folder.names_in(""), ["score"]);
}

#[test]
fn links_and_permissions_are_kept() {
    let folder = Folder::new();
    fs::create_dir(folder.path("class")).unwrap();
    symlink("class/link", folder.path("score")).unwrap();
    symlink("real", folder.path("class/link")).unwrap();
    play(&folder, "Ada").ok();
    fs::set_permissions(folder.path("class/real"), Permissions::from_mode(0o662)).unwrap();
    play(&folder, "Eva").ok();
    assert!(folder.path("score").is_symlink() && folder.path("class/link").is_symlink());
    assert_eq!(folder.read("class/real"), "Eva 16\nAda 16\n");
    assert_eq!(fs::metadata(folder.path("score")).unwrap().permissions().mode() & 0o777, 0o662);
}

#[test]
fn ten_games_that_end_at_once_all_get_their_rows() {
    let folder = Folder::new();
    folder
        .shell(r#"for n in 0 1 2 3 4 5 6 7 8 9; do echo aa | "$GAME" --name $n & done; wait"#)
        .ok();
    let mut rows: Vec<_> = folder.read("score").lines().map(String::from).collect();
    rows.sort();
    assert_eq!(rows, (0..10).map(|n| format!("{n} 8")).collect::<Vec<_>>());
}

#[test]
fn a_failed_write_leaves_the_file_whole_and_gives_the_score() {
    let folder = with_scores(CLEAN);
    folder.shell(r#"ulimit -f 0; echo aawds | "$GAME" --name Eva"#).says(74, "the score 16");
    assert_eq!((folder.read("score").as_str(), folder.names_in("")), (CLEAN, vec!["score".into()]));

    let huge = "\n".repeat((1 << 20) + 1);
    folder.write("score", &huge);
    play(&folder, "Eva").says(74, "larger than the limit of 1 MiB");
    folder.game("scores", "").says(74, "larger than the limit of 1 MiB");
    assert_eq!(folder.read("score"), huge);

    folder.shell(r#"mkfifo pipe; "$GAME" --name Eva --scores pipe"#).says(74, "not a regular file");
}

/// Plays for 16 points as a user without privileges, from a copy of the game that anyone can run.
fn play_unprivileged(folder: &Folder, prefix: &str) -> Ran {
    folder.shell(r#"cp "$GAME" game; mkdir -p home; chmod 755 . game; chmod 777 home"#).ok();
    let mut command = folder.unprivileged("sh", "-c");
    command
        .arg(format!("{prefix} ./game --name Eva --scores lab/score"))
        .env("HOME", folder.path("home"));
    run(&mut command, "aawds")
}

#[test]
fn a_file_that_cannot_be_replaced_is_rewritten_in_place() {
    // Read-only, sticky (which matters when the test runs as root), and not even readable.
    for mode in ["555", "1777", "111"] {
        let folder = Folder::new();
        folder.write("lab/score", CLEAN);
        folder.shell(&format!("chmod 666 lab/score; chmod {mode} lab")).ok();
        play_unprivileged(&folder, "ulimit -f 0;").says(74, "the score 16");
        assert_eq!(folder.read("lab/score"), CLEAN);
        play_unprivileged(&folder, "").ok();
        assert_eq!(folder.read("lab/score"), WITH_EVA);

        let untidy = format!("NAME SCORE\n{}", CLEAN.replace(' ', "     "));
        folder.write("lab/score", &untidy);
        let ran = play_unprivileged(&folder, "");
        folder.shell("chmod 755 lab").ok();
        let copy = ran.err.split_once("kept as ").unwrap().1.split_once(',').unwrap().0;
        assert_eq!([folder.read("lab/score"), folder.read(copy)], [WITH_EVA, &untidy]);
    }
}

#[test]
#[allow(unsafe_code)]
fn a_game_waits_for_a_lock_on_the_file_and_for_one_on_its_folder() {
    for locks_file in [true, false] {
        let folder = with_scores(CLEAN);
        let held = fs::File::options()
            .read(true)
            .write(locks_file)
            .open(folder.path(if locks_file { "score" } else { "" }));
        let held = held.unwrap();
        match locks_file {
            // SAFETY: it touches no memory. Like an NFS client's, this is a record lock.
            true => assert_eq!(unsafe { libc::lockf(held.as_raw_fd(), libc::F_LOCK, 0) }, 0),
            false => held.lock().unwrap(),
        }
        folder.write("moves", "aawds");
        let mut command = folder.command(GAME, "--name Eva moves");
        let mut game =
            command.stdout(fs::File::create(folder.path("out")).unwrap()).spawn().unwrap();
        assert!(eventually(|| folder.read("out").contains("result")));
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert!(game.try_wait().unwrap().is_none());
        drop(held);
        assert!(game.wait().unwrap().success() && folder.read("score") == WITH_EVA);
    }
}
