//! `race cases`, `race check --cases` and `race compare`.

use sha2::{Digest, Sha256};

use crate::race_planted::source_with;
use crate::support::{Folder, RACE, Ran, fixture, fixture_text, run, saved_forms};

const INPUT: &str = "4999 2 12\n9 2\n3 8\n";

fn log() -> String {
    fixture_text("race/teleport-and-elimination.out")
}

fn check_reference(folder: &Folder) -> Ran {
    run(folder.command(RACE, "check --cases cases").arg(RACE), "")
}

#[test]
fn written_cases_hold_what_the_c_solution_gives_and_grade_like_the_suite() {
    let folder = Folder::new();
    folder.race("cases cases --count 100 --seed 5", "").ok();
    folder.write("race.c", fixture_text("c/race.c"));
    let disagreements = r#"cc race.c; cd cases; ls *.in | wc -l; for case in *.in; do
        ../a.out < $case > ../got; test $? = $(cat ${case%.in}.status 2>&- || echo 0) || echo $case
        cmp ../got ${case%.in}.out; done"#;
    assert_eq!(folder.shell(disagreements).ok().trim(), "100");

    folder.write("faulty.c", source_with("rejects 4t = n"));
    let [written, built_in] = ["--cases cases", "--count 100 --seed 5"]
        .map(|source| folder.race(&format!("check --no-memory faulty.c {source}"), "").out);
    assert!(written.contains("9.5 of 10") && built_in.contains("9.5 of 10"), "{written}");
}

/// Teachers note a seed and expect the same files next year, so this pins the generator.
#[test]
fn a_seed_always_gives_the_same_files_and_nothing_is_overwritten() {
    let folder = Folder::new();
    let digest_of = |name: &str, edges: bool| {
        let mut digest = Sha256::new();
        for file in folder.names_in(name).iter().filter(|file| file.contains("-edge-") == edges) {
            digest.update(format!("{file}\n{}", folder.read(&format!("{name}/{file}"))));
        }
        digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    };
    folder.race("cases one", "").ok();
    folder.race("cases two --seed 2", "").ok();
    folder.race("cases one --seed 2", "").says(64, "exists already");
    assert_eq!(digest_of("one", false), "afb83a89e1908e50");
    assert_eq!(digest_of("one", true), "d136bd819cb4abcc");
    assert_eq!(digest_of("two", true), digest_of("one", true));
    assert_ne!(digest_of("two", false), digest_of("one", false));
}

#[test]
fn every_layout_is_read_and_a_contradiction_in_it_stops_the_run() {
    for (input, output) in [
        ("a.in", "a.out"),
        ("a.in", "a.ans"),
        ("in/a.txt", "out/a.txt"),
        ("in/a.in", "out/a.out"),
        ("stdin/s4/deep/a", "stdout/s4/deep/a"),
    ] {
        let folder = Folder::new();
        folder.write(&format!("cases/{input}"), INPUT);
        assert!(check_reference(&folder).ok().starts_with("1 case from cases"), "{input}");
        folder.write(&format!("cases/{output}"), log());
        check_reference(&folder).ok();
        folder.write(&format!("cases/{output}"), log().replace("WINNER: 2", "WINNER: 1"));
        check_reference(&folder)
            .says(64, &format!("{output}: it contradicts the reference: line 14"));
    }
}

#[test]
fn case_files_may_be_saved_in_any_form_and_programs_get_plain_numbers() {
    let folder = Folder::new();
    for (index, (_, bytes)) in saved_forms(INPUT).iter().enumerate() {
        folder.write(&format!("cases/{index}.in"), bytes);
    }
    for (index, (_, bytes)) in saved_forms(&log()).iter().take(5).enumerate() {
        folder.write(&format!("cases/{index}.out"), bytes);
    }
    folder.write("race.c", fixture_text("c/race.c"));
    let report = folder.race("check --no-memory --strict --cases cases race.c", "").ok();
    assert!(report.contains("3 of 3 points") && report.contains("no cases"), "{report}");
}

#[test]
fn a_folder_without_a_usable_case_says_why() {
    let folder = Folder::new();
    check_reference(&folder).says(64, "cannot use cases");
    folder.write("cases/README", "hello");
    check_reference(&folder).says(64, "no cases");
    folder.write("cases/endless.in", "2147483647 0 10");
    check_reference(&folder).says(64, "endless.in is not graded: the race never ends");
    folder.write("cases/short.in", "1 2 9");
    assert!(check_reference(&folder).ok().contains("endless.in is not graded"));
    folder.write("cases/short.status", "2\n");
    check_reference(&folder).says(64, "short.status: it contradicts the reference");
}

#[test]
fn the_first_folder_format_still_opens() {
    let mut command = Folder::new().command(RACE, "check --cases");
    let report = run(command.current_dir(fixture("stored/1")).args(["cases", RACE]), "").ok();
    assert!(report.starts_with("10 cases") && report.contains("10 of 10"), "{report}");
}

#[test]
fn compare_names_the_rule_in_a_saved_output() {
    let folder = Folder::new();
    folder.write("input", INPUT);
    for (form, bytes) in saved_forms(&log())
        .into_iter()
        .filter(|(form, _)| form.contains("UTF") || form.contains("CR"))
    {
        assert!(folder.race("compare input -", &bytes).ok().contains("forgave"), "{form}");
        assert_eq!(folder.race("compare --strict input -", &bytes).status, 1, "{form}");
    }
    for (right, wrong, rule) in [
        ("[3,8] [9,2]", "[9,2] [3,8]", "tunnel-line"),
        ("[2,5]", "[5,2]", "dice"),
        ("[6,6] [5]", "[6,6] [6]", "entry"),
        ("[1,5] [7]", "[1,5] [6]", "move"),
        ("[2] T", "[9]", "teleport"),
        ("[11,1] [-1]", "[11,1] [10]", "elimination"),
        ("[10] E", "[10] e", "format"),
        ("[16]", "[12]", "winner"),
        ("2 0", "3 0", "visits"),
    ] {
        let ran = folder.race("compare input -", log().replace(right, wrong));
        let first = ran.out.lines().find_map(|line| line.strip_prefix("  Fault: "));
        assert_eq!((ran.status, first), (1, Some(rule)), "{}", ran.out);
    }
    folder.write("bad", "1 0 9");
    folder.write("bad-tunnel", "1 1 10 9 1");
    for (input, status) in [("bad", 1), ("bad-tunnel", 2)] {
        let report = folder.race(&format!("compare {input} -"), "").ok();
        let note = format!("must end with status {status}, and a status cannot be seen here");
        assert!(report.contains(&note), "{report}");
    }
    assert_eq!(folder.race("compare input -", log()).ok(), "The output is correct.\n");
    assert!(folder.race("compare bad -", log()).out.contains("n must be at least 10"));
    folder.race("compare - input", "hello").says(64, "expected the seed");
    folder.race("compare input missing", "").says(74, "cannot read missing");
}

#[test]
fn a_flood_of_20_megabytes_is_compared_within_three_times_that() {
    let folder = Folder::new();
    folder.write("input", INPUT);
    for flood in ["1\n", "1 ", "1 1 1 1 1 1\n"] {
        folder.write("output", flood.repeat(20_000_000 / flood.len()));
        let ran = folder.shell(r#"ulimit -d 58000; "$RACE" compare input output"#);
        assert!(ran.status == 1 && ran.out.starts_with("The output is wrong."), "{ran:?}");
    }
}
