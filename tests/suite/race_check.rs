//! `race check`: its reports, and programs that misbehave.

use crate::support::{Folder, RACE, csv_rows, fixture_text, rules, run, script};

#[test]
fn the_reference_scores_ten_even_strictly() {
    let report = run(Folder::new().command(RACE, "check --strict").arg(RACE), "").ok();
    assert!(report.contains(": 10 of 10 points") && !report.contains("Note"), "{report}");
}

#[test]
fn only_line_ends_are_forgiven_and_the_report_says_so() {
    let folder = Folder::new();
    let source = fixture_text("c/race.c");
    folder
        .write("windows.c", source.replace(r"\n", r" \r\n").replace("return 0;", r#"puts("\n");"#));
    folder.write("tab.c", source.replace(r"%d\n", r"%d\t\n"));
    let report = folder.race("check --no-memory --count 20 windows.c", "").ok();
    assert!(report.contains("forgave CRs, newlines at the end, trailing spaces"), "{report}");
    assert_eq!(rules(&folder, "--count 20 tab.c"), ["format"]);
    let strict = folder.race("check --no-memory --count 20 --strict windows.c", "");
    assert!(strict.status == 1 && strict.out.contains(r#"] \r""#), "{strict:?}");
}

#[test]
fn cc_and_cflags_are_used_and_stated() {
    let folder = Folder::new();
    folder.write("a.c", fixture_text("c/race.c").replace("16807", "FACTOR"));
    let check = |cc, flags| {
        run(
            folder
                .command(RACE, "check --no-memory --count 12 a.c")
                .env("CC", cc)
                .env("CFLAGS", flags),
            "",
        )
    };
    let report = check("gcc -w", "-DFACTOR=16807 -fsanitize=address").ok();
    assert!(report.contains("Compiler: gcc -w -DFACTOR=16807 -fsanitize=address"), "{report}");
    assert!(check("gcc", "").out.contains("'FACTOR' undeclared"));
    check("no-such-cc", "").says(74, "cannot run the compiler no-such-cc");
}

#[test]
fn hostile_text_stays_text_in_all_three_reports_and_they_agree() {
    let folder = Folder::new();
    let name = "=1+1,\"<&\x1b[2J";
    script(&folder, name, r#"printf '\033]0;<b>&\0\377]]>\n'"#);
    let mut command = folder.command(RACE, "check --count 10 --csv c --junit j");
    let ran = run(command.args([name, RACE, "missing.c"]), "");
    assert!(ran.status == 1 && !ran.out.contains(|c: char| c.is_control() && c != '\n'));
    assert!(ran.out.contains(r#"\x1b]0;<b>&\x00\xff]]>"#) && ran.out.contains("\nClass\n"));

    let (csv, xml) = (folder.read("c"), folder.read("j"));
    assert!(csv.starts_with("submission,points,s1,s2,s3,s4,s5,s6,s7,s8,s9,s10,rule,input\n"));
    let rows = csv_rows(&csv);
    assert_eq!(rows[0]["submission"], r#"'=1+1,"<&\x1b[2J"#);
    let document = roxmltree::Document::parse(&xml).unwrap();
    let suites = document.descendants().filter(|node| node.has_tag_name("testsuite"));
    let failures: Vec<_> = suites.map(|suite| suite.attribute("failures").unwrap()).collect();
    assert_eq!(failures, ["10", "0", "10"]);
    assert_eq!(rows.iter().map(|row| &row["points"]).collect::<Vec<_>>(), ["0", "10", "0"]);
}

#[test]
fn each_kind_of_broken_program_is_named_and_stops_no_other() {
    let folder = Folder::new();
    folder.write("notes.txt", "not a program");
    std::fs::create_dir(folder.path("empty")).unwrap();
    folder.write(
        "greedy.c",
        "#include <stdlib.h>\nint main(void) { *(volatile char *)malloc(1 << 30) = 1; }",
    );
    script(&folder, "flood", "exec yes");
    script(&folder, "flood-stderr", "exec yes >&2");
    script(&folder, "silent-hang", "exec sleep 100 >&- 2>&-");
    script(&folder, "litter", &format!("test ! -e x && umask 477 && mkdir -p x && exec '{RACE}'"));
    script(&folder, "chatty", &format!("'{RACE}' && echo debug >&2"));
    let found = rules(
        &folder,
        "--count 10 --timeout 0.5 notes.txt empty greedy.c flood flood-stderr silent-hang litter chatty",
    );
    assert_eq!(
        found,
        ["compile", "compile", "crash", "output-limit", "output-limit", "timeout", "", ""]
    );
}

#[test]
fn a_program_that_always_hangs_is_run_once_or_twice_for_each_kind_of_case() {
    let folder = Folder::new();
    script(&folder, "hang", &format!("echo >> {:?}; exec sleep 99", folder.path("runs")));
    assert_eq!(rules(&folder, "--timeout 0.1 --jobs 2 --no-sandbox hang"), ["timeout"]);
    // Seven kinds, the shrinking, and a glance at the 42 legal inputs of scenarios 1 and 2.
    assert!(folder.read("runs").lines().count() <= 2 * 7 + 2 + 42);
}

#[test]
fn a_report_never_replaces_a_submission_and_a_bad_path_is_found_first() {
    let folder = Folder::new();
    folder.write("a.c", "mine");
    folder.race("check --csv a.c b.c", "").says(64, "would overwrite the submission a.c");
    assert_eq!(folder.read("a.c"), "mine");
    script(&folder, "alice", "exit 1");
    folder.race("check --csv alice bob", "").says(64, "would overwrite the submission alice");
    folder.race("check --csv r --junit ./r a.c", "").says(64, "name the same file");
    let ran = folder.race("check --junit no/where a.c", "");
    ran.says(74, "cannot write no/where");
    assert_eq!(ran.out, "");
    folder.race("check --timeout nan a.c", "").says(64, "--timeout");
}

#[test]
fn odd_names_stay_distinct_and_windows_text_stays_readable() {
    let folder = Folder::new();
    folder.write("source", b"#error d\xe5\x9eka\n");
    let both = r#"for name in '\341' '\351'; do cp source "$(printf "$name").c"; done"#;
    let report = folder
        .shell(&format!(r#"{both}; "$RACE" check --count 1 --no-memory --csv c --junit j *.c"#))
        .out;
    let rows = csv_rows(&folder.read("c"));
    assert_eq!([&rows[0]["submission"], &rows[1]["submission"]], [r"\xe1.c", r"\xe9.c"]);
    assert!(
        report.contains("#error dĺžka") && folder.read("j").contains("#error dĺžka"),
        "{report}"
    );
}

#[test]
fn a_command_runs_no_part_of_a_files_name() {
    let folder = Folder::new();
    let name = "a';touch pwned;'\t$(touch pwned)\\%s.c";
    folder.write(name, fixture_text("c/race.c").replace("me + 1);", "3);"));
    let report = run(folder.command(RACE, "check --count 20 --no-memory").arg(name), "").out;
    let command = report.lines().find_map(|line| line.strip_prefix("    To reproduce: ")).unwrap();
    assert!(folder.shell(command).ok().contains("WINNER: 3") && !folder.path("pwned").exists());
}
