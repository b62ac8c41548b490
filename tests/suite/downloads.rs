//! Downloads as Moodle and each system really write them.

use serde_json::Value;

use crate::support::{C_PROJECT_FILES, Folder, csv_rows, fixture_text, has_tool};
use crate::zips::{EXPLORER, MOODLE, Maker, UNIX};

/// For each student of a race class, their name, their points and any reasons to look.
fn rows_of(zip: Vec<u8>) -> Vec<String> {
    let folder = Folder::new();
    folder.write("class.zip", zip);
    let ran = folder.race("check --class class.zip --count 77 --no-memory --json j", "");
    assert_eq!(ran.err, "");
    let json: Value = serde_json::from_str(&folder.read("j")).unwrap();
    let row = |one: &Value| {
        let flags = one["flags"]
            .as_array()
            .unwrap()
            .iter()
            .map(|flag| format!(" | {}", flag.as_str().unwrap()));
        format!(
            "{} | {}{}",
            one["student"].as_str().unwrap(),
            one["points"],
            String::from_iter(flags)
        )
    };
    json["submissions"].as_array().unwrap().iter().map(row).collect()
}

/// The same where each of the `names` holds a correct solution.
fn correct_in(maker: Maker, names: &[impl AsRef<[u8]>]) -> Vec<String> {
    rows_of(maker.zip(&Vec::from_iter(names.iter().map(|name| (name, fixture_text("c/race.c"))))))
}

pub fn accented_class() -> Vec<u8> {
    let right = fixture_text("c/race.c");
    MOODLE.zip(&[
        ("Študent Prvý_101_assignsubmission_file/z2.c", right.clone()),
        ("Študentka Ďalšia_102_assignsubmission_file/z2.c", right.clone()),
        ("Študentka Ďalšia_103_assignsubmission_file/z2.c", right.replace("s <= 0", "s < 0")),
    ])
}

#[test]
fn names_are_right_from_every_system_and_sort_by_their_letters() {
    if !has_tool("unzip") {
        return;
    }
    assert_eq!(
        rows_of(accented_class()),
        ["Študent Prvý | 10", "Študentka Ďalšia | 10", "Študentka Ďalšia | 9.5"]
    );
    let expected = ["Ľavý | 10", "Nový | 10", "Štvrtý | 10"];
    assert_eq!(
        correct_in(EXPLORER, &[&b"\x95av\xec\\z2.c"[..], b"Nov\xec/z2.c", b"\xe6tvrt\xec/z2.c"]),
        expected
    );
    assert_eq!(correct_in(UNIX, &["Ľavý/z2.c", "Novy\u{301}/z2.c", "S\u{30c}tvrtý.c"]), expected);
}

#[test]
fn busybox_unpacks_a_download_too() {
    if !crate::support::is_there("busybox", Folder::new().shell("command -v busybox").status == 0) {
        return;
    }
    let folder = Folder::new();
    folder.write("class.zip", accented_class());
    let script = r#"mkdir bin; cp $(command -v busybox) bin/unzip
        PATH=$PWD/bin:$PATH "$RACE" check --class class.zip --count 1 --no-memory"#;
    assert!(folder.shell(script).out.contains("Študent Prvý: "));
}

#[test]
fn a_students_own_tree_is_built_and_each_zero_that_never_ran_needs_a_look() {
    if !has_tool("unzip") {
        return;
    }
    let right = fixture_text("c/race.c");
    let with_header =
        |name: &str| format!("#include \"{name}\"\n{}", right.replace("#define N_MIN 10", ""));
    let header = String::from("#define N_MIN 10\n");
    let rows = rows_of(MOODLE.zip(&[
        ("A_1_assignsubmission_file_z2.c", with_header("race.h")),
        ("A_1_assignsubmission_file_race.h", header.clone()),
        ("B_2_assignsubmission_file_z2.c", with_header("race.h")),
        ("C_3_assignsubmission_file/src/z2.c", with_header("../include/race.h")),
        ("C_3_assignsubmission_file/include/race.h", header),
        (
            "D_4_assignsubmission_file/z2.c",
            right.replace("int main(void)", "/*/ // */ int main(void)"),
        ),
        ("D_4_assignsubmission_file/test.c", "/* int main(void) {} */ int unused;".into()),
        (
            "E_5_assignsubmission_file/main.cpp",
            right.replace("state = s;", "int &seed = s; state = seed;"),
        ),
        ("F_6_assignsubmission_file/z2.c", format!("#include <conio.h>\n{right}")),
        ("G_7_assignsubmission_onlinetext/onlinetext.html", right.clone()),
        ("H_8_assignsubmission_onlinetext/onlinetext.html", "See the file.".into()),
        ("H_8_assignsubmission_file/z2.c", right.clone()),
        ("I_9_assignsubmission_file/z2.c", with_header("Race.h")),
        ("I_9_assignsubmission_file/race.h", String::new()),
    ]));
    let expected = [
        "A | 10",
        "B | 0 | it never ran, since it does not compile",
        "C | 10",
        "D | 10",
        "E | 0 | it never ran, since it is a .cpp file and was built as C, which the assignment asks for",
        "F | 0 | it never ran, since it includes conio.h, which only Windows has",
        "G | 0 | No C source was found: the student typed online text into Moodle, and handed in no C file",
        "H | 10",
        "I | 0 | it never ran, since it includes Race.h with other capitals than the file has, which only Windows and macOS allow",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn teams_blind_marking_and_a_lone_student_get_one_row_each() {
    if !has_tool("unzip") {
        return;
    }
    let blind =
        ["Participant_7_assignsubmission_file/z2.c", "Participant_8_assignsubmission_file/z2.c"];
    assert_eq!(correct_in(MOODLE, &blind), ["Participant 7 | 10", "Participant 8 | 10"]);
    let teams = correct_in(
        MOODLE,
        &["Default group_assignsubmission_file/z2.c", "Team_3_assignsubmission_file/z2.c"],
    );
    assert!(
        teams[0].starts_with("Default group | 10 | this is a team's") && teams[1] == "Team | 10",
        "{teams:?}"
    );
    assert_eq!(correct_in(UNIX, &["a/z2.c", "a/README"]), ["a | 10"]);
}

#[test]
fn an_odd_entry_costs_nothing_and_a_refusal_gives_its_true_reason() {
    if !has_tool("unzip") {
        return;
    }
    let (right, long_name) = (fixture_text("c/race.c"), format!("b/{}", "č".repeat(130)));
    let rows = rows_of(UNIX.zip(&[
        ("/", ""),
        ("a/z2.c", &right),
        ("a/.cache/link", "->/"),
        ("b/z2.c", &right),
        (&long_name, "notes"),
    ]));
    assert_eq!(rows, ["a | 10", "b | 10"]);

    let (folder, mut exotic) = (Folder::new(), UNIX);
    exotic.method = 93;
    folder.write("class.zip", exotic.zip(&[("a.c", &right)]));
    folder.race("check --class class.zip", "").says(64, "\"a.c\" is packed by method 93");
}

#[test]
fn no_student_vanishes_from_an_odd_zip() {
    if !has_tool("unzip") {
        return;
    }
    let right = fixture_text("c/race.c");
    let zip = |names: &[&str]| UNIX.zip(&Vec::from_iter(names.iter().map(|name| (name, &right))));
    for litter in ["a/~z2.c", "a/.git/HEAD", "a/__MACOSX/._z2.c"] {
        let expected = ["a | 0 | No C source was found, and no other file", "~b | 10"];
        assert_eq!(rows_of(zip(&[litter, "~b/z2.c"])), expected);
    }
    let whole = zip(&["a/z2.c", "./b/z2.c"]);
    assert_eq!(rows_of([b"in front", &whole[..]].concat()), ["a | 10", "b | 10"]);

    // The directory's size covers only one of its two entries.
    let mut short = zip(&["a/z2.c", "b/z2.c"]);
    let size = short.len() - 10;
    short[size] /= 2;
    let folder = Folder::new();
    for (archive, reason) in [
        (short, "damaged"),
        (zip(&["a/z2.c", "a/./z2.c"]), "two entries named"),
        (zip(&["a/z2.c", "a//z2.c"]), "two entries named"),
    ] {
        folder.write("class.zip", archive);
        folder.race("check --class class.zip", "").says(64, reason);
    }
}

#[test]
fn hidden_folders_beyond_the_limit_are_not_made() {
    if !has_tool("unzip") {
        return;
    }
    let mut entries = Vec::from_iter(
        C_PROJECT_FILES.map(|name| (name.to_owned(), fixture_text(&format!("c/project/{name}")))),
    );
    entries[1].1 += "X := $(if $(wildcard ../.junk/9999),$(error every folder was made))\n";
    entries.extend((0..10_000).map(|number| (format!(".junk/{number}/"), String::new())));
    let folder = Folder::new();
    folder.write("class/a.zip", UNIX.zip(&entries));
    folder.game("check --class class --count 1", "").ok();
}

#[test]
fn a_k_project_keeps_its_folders_and_dotfiles_and_a_flat_one_is_put_together() {
    if !has_tool("unzip") {
        return;
    }
    let mut entries = Vec::new();
    for name in C_PROJECT_FILES {
        let text = fixture_text(&format!("c/project/{name}"));
        entries.push((
            format!("A_1_assignsubmission_file_{}", name.replace("ps2/", "")),
            text.clone(),
        ));
        let text = text.replace("-o game\n", "-o game\n\ttouch build/done\n\ninclude .flags\n");
        entries.push((format!("B_2_assignsubmission_file/{name}"), text));
    }
    entries.extend(
        ["ps2/.flags", "ps2/build/"]
            .map(|name| (format!("B_2_assignsubmission_file/{name}"), "".into())),
    );
    let folder = Folder::new();
    folder.write("class.zip", MOODLE.zip(&entries));
    let report = folder.game("check --class class.zip --count 1 --csv c", "").ok();
    let rows = csv_rows(&folder.read("c"));
    let cells = Vec::from_iter(
        rows.iter().map(|row| ["student", "structure", "update"].map(|name| &row[name][..])),
    );
    assert_eq!(cells, [["A", "pass", "pass"], ["B", "pass", "pass"]], "{report}");
}
