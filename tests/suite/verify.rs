//! `race verify` and `game verify`.

use crate::support::{Folder, fixture, fixture_text, saved_forms};

const INPUT: &str = "4999 2 12\n9 2\n3 8\n";
const ONE_MATCH: &str = "1 matched, 0 differing, 0 missing\n";

fn log() -> String {
    fixture_text("race/teleport-and-elimination.out")
}

#[test]
fn every_layout_pairs_its_files_and_gets_its_missing_reference() {
    for (arguments, input, output) in [
        (".", "a.in", "a.out"),
        (".", "deep/input7.txt", "deep/output7.txt"),
        (".", "in/a.txt", "out/a.txt"),
        (".", "in/a.in", "out/a.out"),
        (".", "stdin/s4/a", "stdout/s4/a"),
        ("x y", "x", "y"),
        ("x y", "x/a.txt", "y/a.txt"),
        ("x y", "x/a.in", "y/a.out"),
        ("x y", "x/input1", "y/output1"),
    ] {
        let folder = Folder::new();
        let verify = |flag| folder.race(&format!("verify {arguments} {flag}"), "");
        folder.write(input, INPUT);
        let missing = verify("");
        assert!(missing.status == 1 && missing.out.ends_with(" 1 missing\n"), "{missing:?}");
        assert!(verify("--write-missing").ok().ends_with("0 missing, 1 written\n"));
        assert_eq!((folder.read(output), verify("--strict").ok()), (log(), ONE_MATCH.into()));
        folder.write(output, "mine");
        assert_eq!((verify("--write-missing").status, folder.read(output)), (1, "mine".into()));
    }
}

#[test]
fn each_spoiled_reference_and_bad_input_is_named_and_the_rest_go_on() {
    let folder = Folder::new();
    for (name, output) in
        [("a", log().replace("[2] T", "[2]\tT")), ("b", log()), ("c", log() + "\nmore")]
    {
        folder.write(&format!("{name}.in"), INPUT);
        folder.write(&format!("{name}.ans"), output);
    }
    folder.write("endless.in", "2147483647 0 10");
    folder.write("words.in", "hello");
    folder.shell("mkfifo pipe.in").ok();
    let ran = folder.race("verify .", "");
    for expected in [
        "differs: ./a.in\n  Reference: ./a.ans\n  First wrong line: 7\n",
        "expected \"[6,2] [5] [4,2] [2]\\tT\"\n    actual   \"[6,2] [5] [4,2] [2] T\"\n",
        "differs: ./c.in",
        "differs: ./endless.in\n  the race never ends",
        "differs: ./pipe.in\n  cannot read ./pipe.in: it is not a regular file",
        "differs: ./words.in\n  line 1: expected the seed",
    ] {
        assert!(ran.out.contains(expected), "{expected}\n{}", ran.out);
    }
    assert!(ran.status == 1 && ran.out.ends_with("\n1 matched, 5 differing, 0 missing\n"));
}

#[test]
fn a_rejected_race_needs_no_reference_and_a_status_is_honoured() {
    let folder = Folder::new();
    folder.write("a.in", "1 0 9");
    let note = "Note: refused, with no .status file that expects it: ./a.in\n";
    assert_eq!(folder.race("verify .", "").ok(), format!("{note}{ONE_MATCH}"));
    assert!(folder.race("verify . --write-missing", "").ok().contains(note));
    assert_eq!(folder.race("verify .", "").ok(), ONE_MATCH);
    assert_eq!([folder.read("a.out"), folder.read("a.status")], ["", "1\n"]);
    folder.write("a.status", "2\r\n");
    assert!(folder.race("verify .", "").out.contains("Exit status: expected 2, actual 1"));
}

#[test]
fn letter_case_hides_no_pair_and_litter_is_no_case() {
    for (input, output) in
        [("B.IN", "B.OUT"), ("b.in", "B.Ans"), ("Input1.txt", "Output1.txt"), ("IN/a", "OUT/a")]
    {
        let folder = Folder::new();
        folder.write(input, INPUT);
        folder.write(output, log());
        folder.write(&format!("{input}:Zone.Identifier"), "[ZoneTransfer]");
        folder.write(&format!("{input}~"), INPUT);
        folder.write("IN/Thumbs.db", "");
        assert_eq!(folder.race("verify .", "").ok(), ONE_MATCH, "{input}");
        folder.write(output, "wrong");
        assert!(folder.race("verify .", "").out.ends_with("0 matched, 1 differing, 0 missing\n"));
    }
}

#[test]
fn saved_forms_are_forgiven_in_one_note_unless_strict() {
    let folder = Folder::new();
    for (index, (_, bytes)) in saved_forms(&log()).into_iter().take(5).enumerate() {
        folder.write(&format!("{index}.in"), INPUT);
        folder.write(&format!("{index}.out"), bytes);
    }
    let note = "Note: forgave the file's encoding, CRs (--strict forgives nothing)\n";
    assert_eq!(
        folder.race("verify .", "").ok(),
        format!("{note}5 matched, 0 differing, 0 missing\n")
    );
    assert!(
        folder.race("verify --strict .", "").out.ends_with("0 matched, 5 differing, 0 missing\n")
    );
}

#[test]
fn a_game_takes_its_own_seed_or_else_the_option_and_touches_no_score() {
    let folder = Folder::new();
    folder
        .write("won.in", "seed 2048\n".to_owned() + &fixture_text("options/game/seed-2048-won.in"));
    folder.write("won.out", fixture_text("options/game/seed-2048-won.out"));
    folder.write("lost.in", fixture_text("options/game/seed-7-lost.in"));
    folder.write("lost.out", fixture_text("options/game/seed-7-lost.out"));
    assert_eq!(folder.game("verify . --seed 7", "").ok(), "2 matched, 0 differing, 0 missing\n");
    assert!(folder.game("verify .", "").out.starts_with("differs: ./lost.in"));
    assert_eq!(folder.names_in("").len(), 4);
}

#[test]
fn no_cases_names_the_layouts() {
    let folder = Folder::new();
    folder.race("verify .", "").says(64, "inputNAME with outputNAME");
    folder.game("verify nowhere", "").says(74, "cannot read nowhere");
}

#[test]
fn a_log_of_100_megabytes_is_verified_within_32() {
    let folder = Folder::new();
    let input = fixture("long/3566786-turns.in");
    let verify = format!(r#""$RACE" verify '{}' log"#, input.display());
    let report = folder.shell(&format!("ulimit -v 32768; {verify} --write-missing; {verify}")).ok();
    assert!(report.ends_with(ONE_MATCH), "{report}");
}
