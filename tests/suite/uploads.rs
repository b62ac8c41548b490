//! The ways to hand in K: all that a student uploads is used or flagged, and their own check agrees.

use serde_json::{Value, json};

use crate::support::{
    C_PROJECT_FILES, Folder, LINK_BUILD_TOOLS, c_project, csv_rows, fixture_text, has_tool, run,
};
use crate::zips::UNIX;

type Files = Vec<(String, Vec<u8>)>;

fn file(name: &str, contents: impl Into<Vec<u8>>) -> Files {
    vec![(name.into(), contents.into())]
}

/// The files of the correct `ps2/`, each after this `prefix`.
fn sources(prefix: &str) -> Files {
    let own = |name: &&str| {
        file(&name.replace("ps2/", prefix), fixture_text(&format!("c/project/{name}")))
    };
    C_PROJECT_FILES[1..].iter().flat_map(own).collect()
}

fn readme(group: &str) -> Files {
    file("README", format!("GROUP : {group}\n"))
}

fn zip(name: &str, parts: &[Files]) -> Files {
    file(name, UNIX.zip(&parts.concat()))
}

/// A project that loses `structure`, for lack of a Makefile.
fn faulty_zip() -> Files {
    let mut files = sources("ps2/");
    files.retain(|(name, _)| name != "ps2/Makefile");
    zip("p.zip", &[files, readme("A1")])
}

/// The JSON report on each of the `students`, from downloads with and without Moodle's folders, which
/// must agree. A name that starts with `text/` belongs to the online text.
fn graded(students: &[Vec<Files>], options: &str) -> Vec<Value> {
    let folder = Folder::new();
    folder.shell(&format!("{LINK_BUILD_TOOLS}; ln -s $(command -v unzip) bin")).ok();
    let [in_folders, flat] = [("folders", "/"), ("flat", "_")].map(|(class, separator)| {
        for (number, uploads) in students.iter().enumerate() {
            for (name, contents) in uploads.concat() {
                let (kind, name) =
                    name.strip_prefix("text/").map_or(("file", &*name), |own| ("onlinetext", own));
                let entry = format!("Student {number}_{number}_assignsubmission_{kind}");
                folder.write(&format!("{class}/{entry}{separator}{name}"), contents);
            }
        }
        let check = format!("check --count 1 --class {class} --json j {options}");
        folder.shell(&format!(r#"PATH=$PWD/bin "$GAME" {check}"#));
        let report: Value = serde_json::from_str(&folder.read("j")).unwrap();
        let row = |own: &Value| {
            let failed = own["checks"].as_array().unwrap().iter();
            let failed = failed.filter(|check| check["outcome"] == "fail").map(|check| &check["id"]);
            json!({ "failed": Vec::from_iter(failed), "group": own["group"], "flags": own["flags"] })
        };
        Vec::from_iter(report["submissions"].as_array().unwrap().iter().map(row))
    });
    assert_eq!((&in_folders, flat.len()), (&flat, students.len()));
    in_folders
}

#[test]
fn a_readme_beside_the_zip_counts_and_one_inside_comes_first() {
    if !has_tool("unzip") {
        return;
    }
    let students = [
        vec![zip("ps2.zip", &[sources("ps2/")]), readme("A1")],
        vec![zip("PS2.ZIP", &[sources("")]), readme("A1")],
        vec![zip("work.zip", &[sources("work/ps2/")]), readme("A1")],
        vec![zip("outer.zip", &[zip("ps2.zip", &[sources("ps2/")]), readme("A1")])],
        vec![zip("outer.zip", &[zip("ps2.zip", &[sources("ps2/")])]), readme("A1")],
        vec![zip("ps2.zip", &[sources("ps2/"), readme("A1")]), readme("B2")],
    ];
    for row in graded(&students, "") {
        assert_eq!(row, json!({ "failed": [], "group": "A1", "flags": [] }));
    }
}

#[test]
fn any_unused_upload_beside_the_zip_flags_a_row_that_loses_points() {
    if !has_tool("unzip") {
        return;
    }
    let fix = zip("fix.zip", &[file("Makefile", ""), file("notes.txt", "")]);
    let uploads = [
        (file("ui (1).c", ""), "ui (1).c"),
        ([file("Makefile", ""), file("photo.png", "")].concat(), "Makefile, photo.png"),
        (fix, "fix.zip"),
        (readme("A1"), "README"),
        (zip("second.zip", &[file("old/k.c", ""), file("ui.c", "")]), "second.zip/old/"),
    ];
    let students = uploads.clone().map(|(upload, _)| vec![faulty_zip(), upload]);
    for (row, (_, named)) in graded(&students, "").iter().zip(uploads) {
        let flag =
            format!("several versions could be meant: p.zip/ps2/ was graded, and not {named}");
        assert_eq!(row, &json!({ "failed": ["structure"], "group": "A1", "flags": [flag] }));
    }
}

#[test]
fn what_is_used_hidden_or_typed_into_moodle_flags_no_row() {
    if !has_tool("unzip") {
        return;
    }
    let without_main =
        Vec::from_iter(sources("ps2/").into_iter().filter(|own| own.0 != "ps2/main.c"));
    let students = [
        vec![zip("ps2.zip", &[without_main]), readme("A1")],
        vec![faulty_zip(), file(".gitignore", ""), file("Thumbs.db", "")],
        vec![faulty_zip(), file("text/onlinetext.html", ""), file("text/picture.png", "")],
    ];
    for row in graded(&students, "") {
        assert_eq!((&row["failed"][0], &row["flags"]), (&json!("structure"), &json!([])));
    }
}

#[test]
fn an_unused_upload_flags_no_row_with_full_marks() {
    if !has_tool("unzip") {
        return;
    }
    let correct = zip("p.zip", &[sources("ps2/"), readme("A1")]);
    let students = [correct, faulty_zip()].map(|zip| vec![zip, file("ui.c", "")]);
    for row in graded(&students, "--points structure=0") {
        assert_eq!(row["flags"], json!([]));
    }
}

/// The checks that `game check` fails with these `arguments`, from the folder `from`.
fn failed(project: &Folder, from: &str, arguments: &str) -> String {
    let check = format!("check --count 1 --csv /dev/stderr {arguments}");
    let ran = project.shell(&format!(r#"PATH=$PWD/bin; cd {from}; "$GAME" {check}"#));
    let row = csv_rows(&ran.err).remove(0);
    let checks = ran.err.lines().next().unwrap().split(',');
    Vec::from_iter(checks.filter(|&check| row[check] == "fail")).join(" ")
}

#[test]
fn a_students_own_check_of_ps2_gives_the_mark_of_the_class() {
    let outside = r#"echo '#define SPARE' > spare.h; echo '#include "../spare.h"' >> ps2/k.c
        mv ps2/Makefile rules.mk; echo 'include ../rules.mk' > ps2/Makefile"#;
    for (change, name, expected) in [
        ("mv README ps2", "ps2", "structure"),
        ("mv ps2 PS2", "PS2", "structure"),
        ("echo none > ps2/README", "ps2", ""),
        (outside, "ps2", ""),
    ] {
        let project = c_project();
        let setup = "mkdir -p class/a; mv ps2 README class/a; cd class/a";
        project.shell(&format!("{LINK_BUILD_TOOLS}; {setup}; {change}")).ok();
        let inside = format!("class/a/{name}");
        for (from, arguments) in
            [(".", "--class class"), ("class/a", name), (&inside, ""), (&inside, "k.c")]
        {
            assert_eq!(failed(&project, from, arguments), expected, "{change}: {arguments}");
        }
    }
}

#[test]
fn a_folder_of_another_name_is_a_project_by_itself() {
    let project = c_project();
    let setup = "cp -R ps2 above; mv ps2 inside; mkdir apart; cp README inside; mv inside apart";
    project.shell(&format!("{LINK_BUILD_TOOLS}; {setup}")).ok();
    assert_eq!(["above", "apart/inside"].map(|name| failed(&project, ".", name)), ["", ""]);
}

#[test]
fn archives_and_unreadable_files_beside_ps2_disturb_nothing() {
    let project = c_project();
    ["notes.tar", "broken.zip", "private"].iter().for_each(|name| project.write(name, "mine"));
    let setup = r#"cp "$GAME" game; chmod -R a+rX .; chmod 0 private"#;
    project.shell(&format!("{LINK_BUILD_TOOLS}; {setup}")).ok();
    let mut command = project.unprivileged("./game", "check --count 1 ps2");
    let report = run(command.env("PATH", project.path("bin")), "").ok();
    assert!(report.contains(" 0 failed") && !report.contains("Needs a look"), "{report}");
}
