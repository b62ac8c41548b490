//! `race verify` and `game verify`.

use std::process::Stdio;

use crate::support::{
    Folder, RACE, eventually, fixture, fixture_text, run, saved_forms, send_signal,
};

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
        (".", "input/a.in", "input/a.out"),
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
    let written = "written: ./a.out\n  \
                   ./a.in was refused with status 1, which ./a.status now expects.\n  \
                   If the input has a mistake, mend it, and delete ./a.out and ./a.status.\n\
                   0 matched, 0 differing, 0 missing, 1 written\n";
    assert_eq!(folder.race("verify . --write-missing", "").ok(), written);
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

#[test]
fn a_reference_without_an_input_is_named_and_counts_only_if_strict() {
    for (arguments, input, output, lone) in [
        (".", "a.in", "a.out", "b.out"),
        (".", "a.in", "a.out", "deep/b.ANS"),
        (".", "a.in", "a.out", "b.status"),
        (".", "a.in", "a.out", "A.out"),
        (".", "input1.txt", "output1.txt", "output2.txt"),
        (".", "in/1.txt", "out/1.txt", "out/2.txt"),
        (".", "input/1.txt", "output/1.txt", "output/2.txt"),
        (".", "stdin/1.txt", "stdout/1.txt", "stdout/3.txt"),
        ("x y", "x/1.txt", "y/1.txt", "y/2.txt"),
        ("x .", "x/1.txt", "1.txt", "2.txt"),
    ] {
        let folder = Folder::new();
        folder.write(lone, "wrong");
        folder.write(input, INPUT);
        folder.write(output, log());
        let verify = |flag| folder.race(&format!("verify {arguments} {flag}"), "");
        let note = format!("Note: no input was found for {lone}\n");
        assert_eq!(verify("").ok().replace("./", ""), format!("{note}{ONE_MATCH}"));
        let strict = verify("--strict");
        let counts = "1 matched, 0 differing, 1 missing\n";
        assert_eq!((strict.status, strict.out.replace("./", "")), (1, format!("{note}{counts}")));

        std::fs::remove_file(folder.path(input)).unwrap();
        verify("").says(64, lone);
    }
}

#[test]
fn a_compiled_program_is_never_a_reference() {
    for (input, program, reference) in
        [("A.in", "a.out", "A.out"), ("a.in", "a.out", "a.ans"), ("in/b", "out/b", "out/b.ans")]
    {
        let folder = Folder::new();
        folder.write(input, INPUT);
        folder.write(program, "");
        folder.shell(&format!("cc -o {program} '{}'", fixture("c/race.c").display())).ok();
        let compiled = folder.bytes(program);
        let missing = folder.race("verify .", "").out;
        assert!(missing.starts_with(&format!("missing: ./{input} has no ./{reference}\n")));
        folder.race("verify . --write-missing", "").ok();
        assert_eq!(folder.read(reference), log());
        assert_eq!(folder.race("verify . --strict", "").ok(), ONE_MATCH);
        let pair = format!("verify --write-missing {input} {program}");
        folder.race(&pair, "").says(1, "is a compiled program");
        assert_eq!(folder.bytes(program), compiled);
    }
}

#[test]
fn cases_that_differ_only_in_letter_case_borrow_nothing() {
    for [input, output, refused, status] in [
        ["a.in", "a.out", "A.in", "A.status"],
        ["A.IN", "A.OUT", "a.IN", "a.STATUS"],
        ["inputa", "outputa", "inputA", "outputA.status"],
        ["IN/a", "OUT/a", "IN/A", "OUT/A.status"],
        ["a/1.in", "a/1.ans", "A/1.in", "A/1.status"],
    ] {
        let folder = Folder::new();
        folder.write(input, INPUT);
        folder.write(output, log());
        folder.write(refused, "1 0 9");
        folder.write(status, "1");
        let report = folder.race("verify . --strict", "").ok();
        assert_eq!(report, "2 matched, 0 differing, 0 missing\n", "{input}");
    }
}

#[test]
fn a_missing_reference_goes_into_the_folder_that_is_there() {
    for (inputs, outputs) in [("IN", "OUT"), ("in", "Out"), ("STDIN", "stdout")] {
        let folder = Folder::new();
        folder.write(&format!("{inputs}/a"), INPUT);
        std::fs::create_dir(folder.path(outputs)).unwrap();
        folder.race("verify . --write-missing", "").ok();
        assert_eq!((folder.names_in("").len(), folder.read(&format!("{outputs}/a"))), (2, log()));
    }
}

#[test]
fn a_reference_that_was_written_into_input_still_counts_beside_output() {
    let folder = Folder::new();
    folder.write("input/input1.txt", INPUT);
    folder.write("input/2.txt", INPUT);
    assert!(folder.race("verify . --write-missing", "").ok().contains("not read: ./input/2.txt"));
    assert_eq!(folder.read("input/output1.txt"), log());
    folder.write("output/2.txt", log());
    assert_eq!(folder.race("verify . --strict", "").ok(), "2 matched, 0 differing, 0 missing\n");
}

#[test]
fn numbered_cases_get_a_status_each_even_if_they_are_written_one_by_one() {
    let folder = Folder::new();
    folder.write("input.2", "1 0 9");
    folder.race("verify --write-missing input.2 output.2", "").ok();
    folder.write("input.1", INPUT);
    folder.race("verify --write-missing input.1 output.1", "").ok();
    assert_eq!(folder.read("output.2.status"), "1\n");
    assert_eq!(folder.race("verify input.2 output.2", "").ok(), ONE_MATCH);
    assert_eq!(folder.race("verify .", "").ok(), "2 matched, 0 differing, 0 missing\n");
}

#[test]
fn two_inputs_never_get_one_reference() {
    let folder = Folder::new();
    folder.write("Input1", INPUT);
    folder.write("input1", "1 0 9");
    folder.race("verify . --write-missing", "").says(74, "./Input1 and ./input1 would share it");
    assert_eq!(folder.names_in(""), ["Input1", "input1"]);
}

#[test]
fn an_interrupted_run_leaves_no_half_of_a_reference() {
    let folder = Folder::new();
    folder.write("a.in", fixture_text("long/3566786-turns.in"));
    let mut writing = folder.command(RACE, "verify . --write-missing");
    let mut writing = writing.stdout(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| folder.names_in("").len() > 1));
    writing.kill().unwrap();
    writing.wait().unwrap();
    folder.race("verify . --write-missing", "").ok();
    assert_eq!(folder.race("verify . --strict", "").ok(), ONE_MATCH);
    assert_eq!(folder.shell("ls").ok(), "a.in\na.out\n");
}

#[test]
fn two_runs_at_once_never_take_each_others_unfinished_file() {
    let folder = Folder::new();
    folder.write("a.in", fixture_text("long/3566786-turns.in"));
    let mut first = folder.command(RACE, "verify . --write-missing");
    let mut first = first.stdout(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| folder.names_in("").len() > 1));
    send_signal("STOP", first.id());
    let second = folder.race("verify . --write-missing", "");
    send_signal("CONT", first.id());
    assert!(first.wait().unwrap().success() && second.status == 0, "{second:?}");
    assert_eq!(folder.race("verify . --strict", "").ok(), ONE_MATCH);
    assert_eq!(folder.names_in(""), ["a.in", "a.out"]);
}

/// The library stands in for a shared folder: it renames no open file, or it fails to close one.
#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_reference_is_closed_before_it_is_renamed_and_an_error_there_is_told() {
    let folder = Folder::new();
    folder.write("cases/a.in", INPUT);
    let verify = |flag: &str| {
        let source = fixture("c/shared_folder.c");
        folder.shell(&format!("cc -shared -fPIC {flag} -o shared.so '{}'", source.display())).ok();
        folder.shell(r#"LD_PRELOAD=$PWD/shared.so "$RACE" verify cases --write-missing"#)
    };
    verify("-DFAIL_TO_CLOSE").says(74, "cannot write cases/a.out: No space left");
    assert_eq!(folder.names_in("cases"), ["a.in"]);
    verify("").ok();
    assert_eq!(folder.read("cases/a.out"), log());
}

#[test]
fn sources_come_last_in_the_note_and_strict_names_every_file() {
    let folder = Folder::new();
    folder.write("a.in", INPUT);
    folder.write("a.out", log());
    let mut strays = Vec::from(["README", "Makefile", "z.in.txt", "z.out.txt"].map(String::from));
    strays.extend((0..8).map(|number| format!("{number}.c")));
    strays.iter().for_each(|name| folder.write(name, "wrong"));
    let report = folder.race("verify .", "").ok();
    assert!(report.contains("not read: ./z.in.txt, ./z.out.txt, ./0.c, "), "{report}");
    assert!(report.contains(", and 4 more\n"), "{report}");

    strays.extend((0..12).flat_map(|n| [format!("t{n}.expected"), format!("lone{n}.out")]));
    strays.iter().for_each(|name| folder.write(name, "wrong"));
    let report = folder.race("verify . --strict", "").out;
    assert!(strays.iter().all(|name| report.contains(&format!("./{name}"))), "{report}");
}

#[test]
fn the_folder_that_cannot_be_read_is_named() {
    let folder = Folder::new();
    folder.write("v/s/a.in", INPUT);
    folder.write("w/a.in", INPUT);
    folder.shell(r#"cp "$RACE" race; chmod -R a+rX .; chmod 0 v/s"#).ok();
    for (arguments, status, message) in [
        ("verify v", 74, "cannot read v/s: "),
        ("verify w v", 74, "cannot read v/s: "),
        ("check --cases v race", 64, "cannot use v/s: "),
    ] {
        run(&mut folder.unprivileged("./race", arguments), "").says(status, message);
    }
    folder.shell("chmod 700 v/s").ok();
}
