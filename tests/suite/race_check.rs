//! `race check`: its reports, and programs that misbehave.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use crate::support::{Folder, RACE, csv_rows, eventually, fixture_text, run, send_signal};

fn script(folder: &Folder, name: &str, body: &str) {
    // A file that this process has open for writing, even in another thread's fork, cannot be run.
    folder.write("script.tmp", format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(folder.path("script.tmp"), Permissions::from_mode(0o755)).unwrap();
    run(folder.command("cp", "-- script.tmp").arg(name), "").ok();
}

/// A script that starts a child between `first` and `last`, and adds both their ids to "pids".
fn script_with_child(folder: &Folder, name: &str, first: &str, last: &str) {
    folder.write("pids", "");
    let record = format!("echo $$ $! >> '{}'", folder.path("pids").display());
    script(folder, name, &format!("{first}\nsleep 100 &\n{record}\n{last}"));
}

fn rules(folder: &Folder, arguments: &str) -> Vec<String> {
    folder.race(&format!("check --csv rules.csv {arguments}"), "");
    csv_rows(&folder.read("rules.csv")).iter().map(|row| row["rule"].clone()).collect()
}

#[track_caller]
fn assert_all_gone(folder: &Folder) {
    assert!(!folder.read("pids").is_empty());
    let alive = "for pid in $(cat pids); do kill -0 $pid 2>&- && echo $pid; done; true";
    assert_eq!(folder.shell(alive).ok(), "");
}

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
    let report = folder.race("check --count 20 windows.c", "").ok();
    assert!(report.contains("forgave CRs, newlines at the end, trailing spaces"), "{report}");
    assert_eq!(rules(&folder, "--count 20 tab.c"), ["format"]);
    let strict = folder.race("check --count 20 --strict windows.c", "");
    assert!(strict.status == 1 && strict.out.contains(r#"] \r""#), "{strict:?}");
}

#[test]
fn cc_and_cflags_are_used_and_stated() {
    let folder = Folder::new();
    folder.write("a.c", fixture_text("c/race.c").replace("16807", "FACTOR"));
    let check = |cc, flags| {
        run(folder.command(RACE, "check --count 12 a.c").env("CC", cc).env("CFLAGS", flags), "")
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
    folder.write(
        "greedy.c",
        "#include <stdlib.h>\nint main(void) { *(volatile char *)malloc(1 << 30) = 1; }",
    );
    script(&folder, "flood", "exec yes");
    script(&folder, "flood-stderr", "exec yes >&2");
    script(&folder, "silent-hang", "exec sleep 100 >&- 2>&-");
    script(&folder, "litter", r#"test ! -e x && mkdir -p x/y && chmod 0 x && exec "$RACE""#);
    script(&folder, "chatty", r#""$RACE" && echo debug >&2"#);
    let found = rules(
        &folder,
        "--count 10 --timeout 0.5 notes.txt . greedy.c flood flood-stderr silent-hang litter chatty",
    );
    assert_eq!(
        found,
        ["compile", "compile", "crash", "output-limit", "output-limit", "timeout", "", ""]
    );
}

#[test]
fn a_program_that_always_hangs_is_run_a_few_times_and_its_whole_group_dies() {
    let folder = Folder::new();
    script_with_child(&folder, "hang", "trap '' TERM", "wait");
    assert_eq!(rules(&folder, "--timeout 0.5 hang"), ["timeout"]);
    assert!(folder.read("pids").lines().count() <= 5);
    assert_all_gone(&folder);
}

#[test]
fn a_child_left_behind_neither_fails_its_parent_nor_survives() {
    let folder = Folder::new();
    script_with_child(&folder, "parent", "", r#"exec "$RACE""#);
    assert_eq!(rules(&folder, "--count 10 parent"), [""]);
    assert_all_gone(&folder);
}

#[test]
fn ctrl_c_ends_the_programs_and_removes_the_scratch_folders() {
    let folder = Folder::new();
    fs::create_dir(folder.path("tmp")).unwrap();
    script_with_child(&folder, "hang", "trap '' INT TERM", "wait");
    let mut command = folder.command(RACE, "check --timeout 100 --jobs 2 hang");
    let mut checker =
        command.env("TMPDIR", folder.path("tmp")).stdout(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| folder.read("pids").lines().count() == 2));
    send_signal("INT", checker.id());
    assert_eq!(checker.wait().unwrap().signal(), Some(libc::SIGINT));
    assert_all_gone(&folder);
    assert_eq!(folder.names_in("tmp"), [""; 0]);
}

#[test]
fn a_report_never_replaces_a_submission_and_a_bad_path_is_found_first() {
    let folder = Folder::new();
    folder.write("a.c", "mine");
    folder.race("check --csv a.c b.c", "").says(64, "would overwrite the submission a.c");
    assert_eq!(folder.read("a.c"), "mine");
    let ran = folder.race("check --junit no/where a.c", "");
    ran.says(74, "cannot write no/where");
    assert_eq!(ran.out, "");
    folder.race("check", "").says(64, "SUBMISSION is missing");
    folder.race("check --timeout nan a.c", "").says(64, "--timeout");
}
