//! A run destroys nothing that the teacher had.

use crate::support::{Folder, Ran, c_project, csv_rows, fixture, fixture_text, has_tool, run};

const QUICK: &str = "check --count 1 --no-memory";
const REPORTS: &str = "--csv marks.csv --xlsx marks.xlsx --json marks.json --junit marks";

/// Grades a download from Moodle, with a fresh worksheet.
fn grade(folder: &Folder, download: &str, options: &str) -> Ran {
    for name in ["download.zip", "grades.csv"] {
        folder.write(name, std::fs::read(fixture(&format!("moodle/{download}/{name}"))).unwrap());
    }
    folder.race(&format!("{QUICK} --class download.zip --upload out {options}"), "")
}

#[test]
fn the_same_command_on_a_late_student_loses_no_byte() {
    if !has_tool("unzip") {
        return;
    }
    let (folder, options) = (Folder::new(), format!("--worksheet grades.csv {REPORTS}"));
    let names = [
        ("marks.csv", "marks-1.csv"),
        ("marks.xlsx", "marks-2.xlsx"),
        ("marks.json", "marks-1.json"),
        ("marks", "marks-1"),
        ("out/grades.csv", "out/grades-1.csv"),
        ("out/feedback.zip", "out/feedback-1.zip"),
    ];
    folder.write("marks.csv", "");
    folder.write("marks-1.xlsx", "taken");
    // An empty file and one that does not change need no copy.
    for _ in 0..2 {
        assert!(!grade(&folder, "folders", &options).out.contains("is kept as"));
    }
    folder.write("marks.xlsx", "changed by hand");
    folder.shell("chmod 600 marks.xlsx").ok();
    let before = names.map(|(name, _)| folder.bytes(name));

    let late = grade(&folder, "late-with-comments", &options);
    assert_eq!(names.map(|(_, kept)| folder.bytes(kept)), before);
    for ((name, kept), old) in names.iter().zip(before) {
        assert!(
            late.out.contains(&format!("\nThe earlier {name} is kept as {kept}\n")),
            "{late:?}"
        );
        assert_ne!(folder.bytes(name), old);
    }
    assert_eq!(csv_rows(&folder.read("marks.csv")).len(), 1);
    assert_eq!(folder.read("marks-1.xlsx"), "taken");
    assert!(folder.shell("ls -l marks-2.xlsx").ok().starts_with("-rw-------"));
}

#[test]
fn an_upload_with_no_worksheet_sets_the_earlier_grades_aside() {
    if !has_tool("unzip") {
        return;
    }
    let folder = Folder::new();
    folder.write("out/grades.csv", "old marks");
    grade(&folder, "late-with-comments", "");
    assert_eq!(folder.names_in("out"), ["feedback.zip", "grades-1.csv"]);
    assert_eq!(folder.read("out/grades-1.csv"), "old marks");

    grade(&folder, "late-with-comments", "--csv out/grades.csv");
    assert_eq!(csv_rows(&folder.read("out/grades.csv")).len(), 1);
}

#[test]
fn a_report_that_would_change_is_kept_whichever_command_replaces_it() {
    let folder = c_project();
    folder.write("class/a.c", fixture_text("c/race.c"));
    ["class/b.c", "z2.c"].iter().for_each(|name| folder.write(name, "int main("));
    let read = |number: &str| {
        [".csv", ".xlsx", ".json", ""].map(|end| folder.bytes(&format!("marks{number}{end}")))
    };
    folder.race(&format!("{QUICK} {REPORTS} --class class"), "");
    let of_class = read("");
    folder.race(&format!("{QUICK} {REPORTS} z2.c"), "");
    let of_late_student = read("");
    for _ in 0..2 {
        folder.game(&format!("check --count 1 {REPORTS} ps2"), "").ok();
    }
    assert_eq!([read("-1"), read("-2")], [of_class, of_late_student]);
    assert!(!folder.path("marks-3.csv").exists());
}

#[test]
fn a_group_and_an_appeal_outlast_the_next_group() {
    let folder = Folder::new();
    ["A/a.c", "B/b.c"].iter().for_each(|name| folder.write(name, "int main("));
    folder.race(&format!("{QUICK} --csv m.csv A/a.c"), "");
    let appealed = folder.read("m.csv").replace("A/a.c,0,", "A/a.c,7,");
    folder.write("m.csv", &appealed);
    folder.race(&format!("{QUICK} --csv m.csv B/b.c"), "");
    assert!(appealed.contains(",7,") && folder.read("m-1.csv") == appealed);
}

#[test]
fn a_file_that_is_not_ours_is_kept() {
    let folder = Folder::new();
    folder.write("a.c", fixture_text("c/race.c"));
    for (option, own) in [
        ("csv", "submission,points,comment\na.c,7,good\n"),
        ("json", r#"{"version":1,"marks":[]}"#),
        (
            "junit",
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"mine\" tests=\"1\"/>",
        ),
        ("xlsx", "PK\x03\x04[Content_Types].xml<?xml"),
    ] {
        folder.write(&format!("gradebook.{option}"), own);
        folder.race(&format!("{QUICK} --{option} gradebook.{option} a.c"), "").ok();
        assert_eq!(folder.read(&format!("gradebook-1.{option}")), own);
    }
}

#[test]
fn a_file_that_cannot_be_kept_stays_as_it_is() {
    let folder = Folder::new();
    folder.write("class/a.txt", "");
    ["locked/a.csv", "locked/a.json"].iter().for_each(|name| folder.write(name, "mine"));
    folder.shell(r#"cp "$RACE" race; chmod -R a+rwX .; chmod 555 locked"#).ok();
    let reports = "--csv locked/a.csv --json locked/a.json --junit j";
    let mut command = folder.unprivileged("./race", &format!("{QUICK} --class class {reports}"));
    let ran = run(&mut command, "");
    folder.shell("chmod 755 locked").ok();
    for name in ["locked/a.csv", "locked/a.json"] {
        ran.says(74, &format!("cannot keep a copy of {name}, so it stays as it was: Permission"));
        assert_eq!(folder.read(name), "mine");
    }
    assert!(folder.path("j").exists());
}

#[test]
fn no_line_of_ours_lands_on_a_report_that_goes_to_a_stream() {
    let folder = Folder::new();
    folder.write("a.c", fixture_text("c/race.c"));
    folder.race(&format!("{QUICK} --csv marks.csv a.c"), "").ok();
    let csv = folder.read("marks.csv");
    let check = |reports: &str| {
        folder.write("j.json", "mine");
        folder.shell(&format!(r#""$RACE" {QUICK} a.c --json j.json {reports}"#));
        folder.read("out")
    };
    for reports in ["/dev/stdout > out", "/dev/stdout | cat > out", "/dev/stderr > out 2>&1"] {
        let out = check(&format!("--csv {reports}"));
        assert!(out.contains("j.json is kept as") && out.ends_with(&csv), "{reports}: {out}");
    }
    // No report fits on this device, and stderr says so at the very end.
    for reports in ["/dev/stderr 2> out", "/dev/stdout > out 2>&1"] {
        let out = check(&format!("--junit /dev/full --csv {reports}"));
        assert!(out.contains(&format!("{csv}race: cannot write /dev/full")), "{reports}: {out}");
    }
}

#[test]
fn a_kept_file_is_never_taken_for_a_student() {
    let folder = Folder::new();
    for name in ["a.c", "a-1.c", "marks-7/z2.c", "marks.txt", "marks", "feedback-9.zip"] {
        folder.write(&format!("class/{name}"), "mine");
    }
    for seed in 1..=3 {
        let reports = "--csv class/marks.txt --json class/marks --upload class";
        folder.write(&format!("class/late{seed}.c"), "");
        folder.race(&format!("{QUICK} --seed {seed} --class class {reports}"), "");
        assert_eq!(csv_rows(&folder.read("class/marks.txt")).len(), 3 + seed);
    }
    assert_eq!(folder.read("class/marks-1.txt"), "mine");
}

#[test]
fn the_manuals_git_loop_stops_if_the_class_is_already_there() {
    if !has_tool("git") {
        return;
    }
    let manual = include_str!("../../docs/class.md");
    let script = manual.split("```").find(|block| block.contains("rev-list")).unwrap();
    let script = script.trim_start_matches("sh").replace("game check", "echo graded");
    let folder = Folder::new();
    folder.write("repos/a/k.c", "");
    folder
        .shell(
            "cd repos/a; git init -q 2>&-; git add k.c; GIT_COMMITTER_DATE='2020-03-01 12:00 +0100' \
             git -c user.name=a -c user.email=a@example.invalid commit -qm a",
        )
        .ok();
    assert!(
        folder.shell(&script).ok().starts_with("graded") && folder.path("class/a/k.c").exists()
    );
    let again = folder.shell(&script);
    assert!(again.status != 0 && again.out.is_empty(), "{again:?}");
}
