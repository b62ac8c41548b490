//! `race`, beyond what one fixture can say.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Stdio;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};
use sha2::{Digest, Sha256};

use crate::support::{Folder, RACE, eventually, fixture, fixture_text, run, saved_forms};

const CLEAN: &str = "4999 2 12\n9 2\n3 8\n";

fn clean_log() -> String {
    fixture_text("race/teleport-and-elimination.out")
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let typed = [
        "4999,2,12\n9,2,\n,,\n3,8,\n",
        "4999;2;12\n9;2\n3;8\n",
        "4999, 2, 12\n9, 2\n3, 8\n",
        "4999,2,12 # 1,000 races\n9 2\n3,8 end",
        "+4999 02 012 9 +2 3 0008",
        "Quantum Racing\nseed, tunnels, length # try 2\n4999 2 12#s t n\n9 2\n3 8\n",
        "4999 2 12 9 2 3 8 and 1,000 more \0",
    ];
    for (form, bytes) in saved_forms(CLEAN).into_iter().chain(typed.map(|text| (text, text.into())))
    {
        assert_eq!(Folder::new().race("", bytes).ok(), clean_log(), "{form}");
    }
}

#[test]
fn the_last_number_may_follow_one_mebibyte_and_no_more() {
    let after = |bytes: usize| Folder::new().race("", format!("1 0{}10 ", " ".repeat(bytes - 3)));
    assert_eq!(after(1 << 20).ok(), fixture_text("race/shortest-track.out"));
    after((1 << 20) + 1).says(1, "more than 1 MiB");
    for endless in ["yes ''", "yes title", "yes '#'", "cat /dev/zero", "yes 0 | tr -d '\n'"] {
        Folder::new().shell(&format!(r#"({endless}) 2>&- | "$RACE""#)).says(1, "more than 1 MiB");
    }
}

#[test]
fn reading_stops_at_the_last_needed_number() {
    for (typed, status) in
        [(CLEAN, 0), ("1 0 10 ", 0), ("1,0,10\r", 0), ("1 1 9\n", 1), ("1 2 10\n4 4\n", 2)]
    {
        let folder = Folder::new();
        let mut command = folder.command(RACE, "");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        child.stdin.as_ref().unwrap().write_all(typed.as_bytes()).unwrap();
        assert!(eventually(|| child.try_wait().unwrap().is_some()), "{typed:?}");
        assert_eq!(child.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn the_long_race_has_its_digest_within_32_mebibytes() {
    let folder = Folder::new();
    let mut command = folder.command("sh", "-c");
    command.arg(r#"ulimit -v 32768; exec "$RACE""#).stdout(Stdio::piped());
    let mut child =
        command.stdin(File::open(fixture("long/3566786-turns.in")).unwrap()).spawn().unwrap();
    let (mut digest, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    while let count @ 1.. = child.stdout.as_mut().unwrap().read(&mut buffer).unwrap() {
        digest.update(&buffer[..count]);
    }
    assert!(child.wait().unwrap().success());
    let digest: String = digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(digest, "da008b437c52862028f48e6724d49f0162b9297f408cf65ce86529ca8c6d33fb");
}

#[test]
fn random_inputs_give_what_the_c_solution_gives() {
    let folder = Folder::new();
    folder.write("race.c", fixture_text("c/race.c"));
    folder.shell("cc -o model race.c").ok();
    let mut random = Random::seed_from_u64(1);
    let mut statuses = [0; 3];
    for _ in 0..400 {
        let (tunnels, length) = (random.random_range(0..7), random.random_range(8..=102));
        let mut input = format!("{} {tunnels} {length}", random.random_range(1..i32::MAX));
        for _ in 0..2 * tunnels {
            input += &format!(" {}", random.random_range(0..length));
        }
        let ours = folder.race("", &input);
        assert_eq!(ours, run(&mut folder.command(folder.path("model"), ""), &input), "{input}");
        statuses[ours.status as usize] += 1;
    }
    assert!(statuses.iter().all(|&count| count > 10), "{statuses:?}");
}

#[test]
fn cars_that_missed_the_only_bridge_for_good_are_walled_in_whatever_the_limit() {
    // Cell 3 leads to the finish. Cells 1, 2 and 4, 5 lead into two pockets, so a car in each
    // can neither get out nor send the other back to the start.
    let mut input = "17 68  3 60  1 10  2 10  4 30  5 30".to_owned();
    for (wall, pocket) in [(12..18, 10), (32..38, 30)] {
        input.extend(wall.map(|cell| format!(" {cell} {pocket}")));
    }
    let race =
        |seed| Folder::new().race("--max-turns 18446744073709551615", format!("{seed} {input}"));
    let (finished, endless): (Vec<_>, Vec<_>) = (1..=8).map(race).partition(|ran| ran.status == 0);
    assert!(!finished.is_empty() && !endless.is_empty());
    endless.iter().for_each(|ran| ran.says(3, "cells 32 to 37"));
}

#[test]
fn the_explanation_draws_the_track_and_tells_every_turn() {
    let told = Folder::new().race("--explain", CLEAN).ok();
    assert_eq!(told.matches("\nTurn ").count(), 12);
    for expected in [
        "  cell        0      1      2      3      4",
        "  tunnel      .      .      o     >8      .",
        "Turn 1: player 1 rolls 2 and 5: the sum 7 is not above 7",
        "Turn 4: player 2 rolls 6 and 6: enters on cell 12 - 7 = 5.",
        "from cell 5 to 9. The tunnel there teleports the car to cell 2.",
        "Player 1 stood there and is eliminated.\n    Now player 1 is off the track (-1) and player 2 is at 10.",
        "so player 2 wins.",
    ] {
        assert!(told.contains(expected), "{expected}\n{told}");
    }
    assert!(Folder::new().race("--explain", "173 0 10").ok().contains("swaps places with player"));
}
