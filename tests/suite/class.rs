//! `--class`: from a download to marks and feedback.

use std::io::{Cursor, Read};

use serde_json::Value;

use crate::planted::Planted;
use crate::race_planted::source_with;
use crate::support::{
    C_PROJECT_FILES, Folder, GAME, RACE, Ran, c_project, csv_rows, fixture_text, has_tool, run,
    saved_forms,
};
use crate::zips::UNIX;

const HOSTILE: &str = "=1+1 <img src=x>";

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    UNIX.zip(entries)
}

fn download() -> Vec<u8> {
    let right = fixture_text("c/race.c");
    let utf16 = saved_forms(&right).into_iter().find(|form| form.0 == "UTF-16LE").unwrap().1;
    let windows = [b"/* d\xe5\x9eka */\n", right.as_bytes()].concat();
    let (teleport, overrun) = (
        source_with("does not teleport on entering"),
        source_with("reads before an array, and gets away with it"),
    );
    let own = zipped(&[
        ("my work/a b.cpp", teleport.as_bytes()),
        ("build/CMakeFiles/id.c", b"int main() {}"),
    ]);
    zipped(&[
        (
            &format!("z2/{HOSTILE}_1_assignsubmission_file/z2.c.txt"),
            overrun.replace("int peek", "/*<script>*/ int peek").as_bytes(),
        ),
        ("z2/Student A_2_assignsubmission_file_/deep/er/Z2.C", &utf16),
        ("z2/Student A_3_assignsubmission_file/work.zip", &own),
        ("z2/Student B_4_assignsubmission_file/essay.pdf", b"%PDF"),
        ("z2/Student C_5_assignsubmission_file/bad.zip", &zipped(&[("../z2.c", right.as_bytes())])),
        ("z2/Student D_6_assignsubmission_file/old.c", teleport.as_bytes()),
        ("z2/Student D_6_assignsubmission_file/z2.c", right.as_bytes()),
        ("z2/Študent Ž.c", &windows),
        ("z2/.DS_Store", b""),
        ("__MACOSX/z2/._x.c", b""),
    ])
}

/// Each cell as a number or as text, and whether the heading is frozen.
fn spreadsheet(bytes: Vec<u8>) -> (Vec<Vec<Result<f64, String>>>, bool) {
    let (mut archive, mut xml) = (zip::ZipArchive::new(Cursor::new(bytes)).unwrap(), String::new());
    archive.by_name("xl/worksheets/sheet1.xml").unwrap().read_to_string(&mut xml).unwrap();
    let sheet = roxmltree::Document::parse(&xml).unwrap();
    let cell = |cell: roxmltree::Node| {
        let text = |tag| {
            cell.descendants().find(|node| node.has_tag_name(tag)).and_then(|node| node.text())
        };
        assert!(text("f").is_none());
        text("v").map(|number| number.parse().unwrap()).ok_or(text("t").unwrap_or_default().into())
    };
    let rows = sheet.descendants().filter(|node| node.has_tag_name("row"));
    (rows.map(|row| row.children().map(cell).collect()).collect(), xml.contains("state=\"frozen\""))
}

#[test]
fn a_download_gives_every_student_a_row_and_all_reports_agree() {
    if !has_tool("unzip") {
        return;
    }
    let folder = Folder::new();
    folder.write("class[1].zip", download());
    let reports = "--csv c --junit j --json json --xlsx x --html pages";
    let ran = folder
        .race(&format!("check --class class[1].zip --count 77 --seed 987654321 {reports}"), "");
    assert_eq!((ran.status, ran.err.as_str()), (1, ""));
    assert!(
        ran.out.ends_with("Students who broke each rule\n  compile   2\n  teleport  1\n"),
        "{}",
        ran.out
    );

    let expected = [
        (HOSTILE, 10.0, Some("z2.c.txt"), ""),
        ("Student A", 10.0, Some("deep/er/Z2.C"), ""),
        ("Student A", 7.5, Some("work.zip/my work/a b.cpp"), ""),
        ("Student B", 0.0, None, "No C source was found"),
        ("Student C", 0.0, None, "points outside"),
        ("Student D", 10.0, Some("z2.c"), "z2.c was graded, and not old.c"),
        ("Študent Ž", 10.0, Some("Študent Ž.c"), ""),
    ];
    let json: Value = serde_json::from_str(&folder.read("json")).unwrap();
    let (csv, (sheet, is_frozen), index) = (
        csv_rows(&folder.read("c")),
        spreadsheet(folder.bytes("x")),
        folder.read("pages/index.html"),
    );
    assert!(is_frozen && folder.read("c").lines().next().unwrap().ends_with(",rule,input,student"));
    assert_eq!(
        [csv.len(), sheet.len() - 1, json["submissions"].as_array().unwrap().len()],
        [expected.len(); 3]
    );
    assert_eq!(folder.read("j").matches("<testsuite ").count(), expected.len());
    for (at, (student, points, source, flag)) in expected.into_iter().enumerate() {
        let item = &json["submissions"][at];
        assert_eq!(
            (item["student"].as_str(), item["points"].as_f64(), item["source"].as_str()),
            (Some(student), Some(points), source)
        );
        assert!(
            item["flags"].to_string().contains(flag)
                && (item["flags"] == serde_json::json!([])) == flag.is_empty(),
            "{item}"
        );
        assert_eq!(
            (csv[at]["student"].trim_start_matches('\''), &csv[at]["points"]),
            (student, &points.to_string())
        );
        assert_eq!((&sheet[at + 1][1], &sheet[at + 1][14]), (&Ok(points), &Err(student.into())));

        let entry = item["submission"].as_str().unwrap().trim_end_matches(".c");
        let page = folder.read(&format!("pages/{entry}/feedback.html"));
        assert!(page.contains(&format!("{points} of 10 points")) && index.contains(flag), "{page}");
        let others = expected.iter().map(|other| other.0).filter(|&other| other != student);
        assert!(
            others
                .chain(["987654321", "<script", "<img", "http:"])
                .all(|text| !page.contains(text)),
            "{page}"
        );
        assert_eq!(page.contains("<svg"), points == 7.5);
    }
    let error = &json["submissions"][0]["faults"][0]["evidence"][1];
    assert!(
        error["place"]["line"] == 60
            && error["place"]["text"].as_str().unwrap().contains("<script>"),
        "{error}"
    );
    assert!(
        !index.contains("<img") && index.contains("href=\"%C5%A0tudent%20%C5%BD/feedback.html\"")
    );
}

/// A kept index without its first line, which must lead to the new one.
fn without_notice(index: &str) -> String {
    let (head, body) = index.split_once("<body class=\"wide\">\n").unwrap();
    let (notice, rest) = body.split_once('\n').unwrap();
    assert!(notice.contains("earlier run") && notice.contains("href=\"index.html\""), "{notice}");
    format!("{head}<body class=\"wide\">\n{rest}")
}

#[test]
fn writing_the_pages_again_keeps_those_of_students_from_an_earlier_run() {
    let folder = Folder::new();
    ["a", "b", "c"].iter().for_each(|name| folder.write(&format!("class/{name}.txt"), ""));
    let check = || {
        folder.race(
            "check --class class --count 1 --no-memory --html class/pages --csv class/c.csv",
            "",
        )
    };
    check();
    let kept =
        ["b/feedback.html", "index.html"].map(|page| folder.read(&format!("class/pages/{page}")));
    folder.shell("cd class; rm b.txt c.txt; cp -R pages/a pages/copy").ok();
    // The second of these runs drops nobody, and so keeps no further index.
    for _ in 0..2 {
        assert_eq!(check().status, 1);
        let names = ["a", "b", "c", "copy", "index-1.html", "index.html"];
        assert_eq!(folder.names_in("class/pages"), names);
        assert_eq!(folder.read("class/pages/b/feedback.html"), kept[0]);
        assert_eq!(without_notice(&folder.read("class/pages/index-1.html")), kept[1]);
        let index = folder.read("class/pages/index.html");
        assert!(index.split("<a href=").nth(1).unwrap().starts_with("\"index-1.html\""), "{index}");
    }

    folder.write("class/pages/index.html", "mine");
    check().says(64, "would overwrite class/pages/index.html");
}

#[test]
fn a_bad_archive_is_refused_with_its_reason() {
    let folder = Folder::new();
    let good = zipped(&[("a.c", b"int main() {}")]);
    folder.write("class.zip", &good);
    let no_tools = run(
        folder
            .command(RACE, "check --class class.zip")
            .env("CC", "/bin/true")
            .env("PATH", "nowhere"),
        "",
    );
    no_tools.says(74, "apt install unzip");

    let mut huge = good.clone();
    let directory = huge.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    huge[directory + 27] = 0x7f;
    let archives = [
        (good[..good.len() - 30].to_vec(), "damaged"),
        (
            String::from_iter(good.iter().map(|&b| char::from(b)))
                .replace("main", "mian")
                .chars()
                .map(|c| c as u8)
                .collect(),
            "damaged",
        ),
        (zipped(&[("a/../../b.c", b"")]), "points outside"),
        (zipped(&[("/b.c", b"")]), "points outside"),
        (zipped(&[("a.c", b"->../decoy")]), "is a link"),
        (zipped(&[(&"a/".repeat(20), b"")]), "more than 16 folders deep"),
        (huge, "more than 1024 MiB"),
        (zipped(&[]), "holds no submissions"),
    ];
    for (archive, reason) in archives.into_iter().filter(|_| has_tool("unzip")) {
        folder.write("class.zip", archive);
        folder.race("check --class class.zip --count 1", "").says(64, reason);
    }
}

#[test]
fn a_class_of_k_projects_gets_boards_as_tiles() {
    if !has_tool("unzip") {
        return;
    }
    let folder = Folder::new();
    let files = C_PROJECT_FILES.map(|name| {
        let text = fixture_text(&format!("c/project/{name}")).replace("2 << (tiles", "1 << (tiles");
        (format!("repository/{name}"), text)
    });
    folder.write(
        "class/one.zip",
        zipped(&files.each_ref().map(|(name, text)| (&name[..], text.as_bytes()))),
    );
    folder.write("class/two.pdf", "");
    let ran = folder.game("check --class class --count 1 --csv c --json j --html pages", "");
    let rows = csv_rows(&folder.read("c"));
    let cells =
        |row: usize| ["student", "structure", "update"].map(|column| rows[row][column].as_str());
    assert_eq!(
        [cells(0), cells(1)],
        [["one", "pass", "fail"], ["two", "fail", "fail"]],
        "{}",
        ran.out
    );
    assert_eq!(folder.read("pages/one/feedback.html").matches("class=\"board\"").count(), 3);
    let json: Value = serde_json::from_str(&folder.read("j")).unwrap();
    let evidence = json["submissions"][0]["faults"][0]["evidence"].as_array().unwrap();
    let boards = evidence.iter().find(|one| one["kind"] == "boards").unwrap();
    assert_eq!(boards["expected"]["score"], 4);
    assert!(folder.read("pages/one/feedback.html").contains("<mark>score 2</mark>"));
    let index = folder.read("pages/index.html");
    assert!(
        index.contains("update: 1 of 2 students") && index.matches(" of 2 students").count() == 2
    );
}

/// Grades a class of empty files with these names into `pages`.
fn write_pages(folder: &Folder, program: &str, students: &[&str]) -> Ran {
    folder.shell("rm -rf class").ok();
    students.iter().for_each(|name| folder.write(&format!("class/{name}/empty.txt"), ""));
    run(&mut folder.command(program, "check --class class --count 1 --html pages"), "")
}

#[test]
fn the_other_assignments_pages_and_index_are_kept() {
    for student in ["a", "Student A_1_assignsubmission_file"] {
        let folder = Folder::new();
        let page = format!("pages/{student}/feedback.html");
        write_pages(&folder, RACE, &[student]);
        let of_race = [folder.read(&page), folder.read("pages/index.html")];
        for _ in 0..2 {
            write_pages(&folder, GAME, &[student]);
            assert_eq!(
                [folder.read(&page), without_notice(&folder.read("pages/index-1.html"))],
                of_race
            );
            assert!(
                folder.read(&format!("pages/{student} (2)/feedback.html")).contains("<title>K:")
            );
            assert_eq!(folder.names_in("pages").len(), 4);
        }
        assert!(
            folder
                .read("pages/index.html")
                .contains("Racing: the class) has that run's marks for ")
        );
    }
}

#[test]
fn one_path_that_cannot_be_written_leaves_every_page_as_it_was() {
    for (stranger, status, message) in [
        ("pages/c/feedback.html", 64, "would overwrite pages/c/feedback.html"),
        ("pages/c", 74, "cannot write in pages/c"),
    ] {
        let folder = Folder::new();
        write_pages(&folder, RACE, &["a", "z"]);
        folder.write(stranger, "mine");
        let listing = || folder.shell("find pages -type f | sort | xargs ls -i").ok();
        let before = listing();
        write_pages(&folder, RACE, &["a", "b", "c"]).says(status, message);
        assert_eq!(listing(), before);
    }
}

#[test]
fn each_kept_index_is_linked_with_its_size_even_after_another_is_deleted() {
    let folder = Folder::new();
    for students in [&["a"][..], &["b", "c", "f", "g", "h", "i"], &["d", "x & y"]] {
        write_pages(&folder, RACE, students);
    }
    std::fs::remove_file(folder.path("pages/index-1.html")).unwrap();
    write_pages(&folder, RACE, &["e"]);
    let index = folder.read("pages/index.html");
    let links = Vec::from_iter(index.lines().filter(|line| line.contains("href=\"index-")));
    let [second, third] = links[..] else { panic!("{index}") };
    assert!(second.contains("index-2.html") && second.contains("for 6 students."), "{second}");
    assert!(third.contains("index-3.html") && third.contains("for d, x &amp; y."), "{third}");
}

#[test]
fn a_late_run_with_other_options_shows_both() {
    let folder = Folder::new();
    write_pages(&folder, RACE, &["a", "b"]);
    let same = write_pages(&folder, RACE, &["b"]).out;
    assert!(Planted::is_said("kept as pages/index-1.html; !That run", &same), "{same}");
    let other = folder.race("check --class class --count 1 --html pages --seed 7", "").out;
    let says = "This run's options or version differ from those of the earlier run in index-1.html; \
                That run: Grader: race check --seed 1 ; This run: Grader: race check --seed 7 ";
    for report in [other, folder.read("pages/index.html")] {
        assert!(Planted::is_said(says, &report), "{report}");
    }
    assert!(!write_pages(&folder, GAME, &["b"]).out.contains("That run"));
}

#[test]
fn a_regrade_keeps_the_index_that_has_the_earlier_options() {
    let folder = Folder::new();
    folder.write("class/a.txt", "");
    folder.write("late/b.txt", "");
    folder.write("<a&b>/one.in", "26 0 10");
    let check =
        |options: &str| folder.race(&format!("check --class class --html pages {options}"), "");
    check("--cases <a&b> --strict");
    let first = folder.read("pages/index.html");
    for _ in 0..2 {
        let report = check("--cases <a&b>").out;
        assert!(!report.contains("That run"), "{report}");
        assert_eq!(without_notice(&folder.read("pages/index-1.html")), first);
        assert_eq!(folder.names_in("pages"), ["a", "index-1.html", "index.html"]);
    }
    let report = folder.race("check --class late --html pages --count 1", "").out;
    assert!(report.contains("That run: Grader: race check --cases '<a&b>' "), "{report}");
}

#[test]
fn only_a_run_that_is_still_the_last_for_some_student_is_warned_of() {
    let folder = Folder::new();
    // A trial, the real run, two late students, and then the whole class in two halves.
    for (students, seed, warned_of) in [
        (&["a", "b ž"][..], 1, &[][..]),
        (&["a", "b ž"], 7, &[]),
        (&["c"], 7, &[]),
        (&["d"], 8, &[2, 3]),
        (&["a", "c"], 9, &[2, 4]),
        (&["b ž", "d"], 9, &[]),
    ] {
        folder.shell("rm -rf class").ok();
        students.iter().for_each(|name| folder.write(&format!("class/{name}/empty.txt"), ""));
        let check = format!("check --class class --count 1 --html pages --seed {seed}");
        for report in [folder.race(&check, "").out, folder.read("pages/index.html")] {
            let warns = |number: &u32| report.contains(&format!("run in index-{number}.html, so"));
            assert_eq!(Vec::from_iter((1..6).filter(warns)), warned_of, "{report}");
        }
    }
}

#[test]
fn pasting_the_graders_line_gives_the_marks_again() {
    let folder = Folder::new();
    let right = fixture_text("c/race.c");
    folder.write("windows.c", right.replace("\\n", "\\r\\n"));
    folder.write("unused.c", format!("{right}static int unused;"));
    folder.write("my cases/one.in", "26 0 10");
    for (command, source) in [
        ("race check --count 20 --strict", "windows.c"),
        ("race check --cases 'my cases' --points s3=2", "unused.c"),
        ("CFLAGS='-Wall -Werror' race check --count 20", "unused.c"),
    ] {
        let report_of = |command: &str| {
            folder
                .shell(&format!(r#"PATH="${{RACE%/*}}:$PATH"; {command} --no-memory {source}"#))
                .out
        };
        let first = report_of(command);
        let line = first.lines().find_map(|line| line.strip_prefix("Grader: ")).unwrap();
        assert!(!first.contains("10 of 10 points"), "{first}");
        assert_eq!(report_of(line.split_once(" (version ").unwrap().0), first);
    }
    for program in [RACE, GAME] {
        let report = run(&mut folder.command(program, "check --count 1 --no-sandbox unused.c"), "");
        assert!(report.out.contains(" --no-sandbox (version "), "{report:?}");
    }
}

#[test]
fn the_index_says_what_the_projects_lack_and_which_function_fails() {
    let class = c_project();
    let script = "for name in a b; do mkdir -p class/$name; cp -R ps2 class/$name; done
        rm class/a/ps2/ui.h; sed -i 's/^bool add_player/bool other/' class/b/ps2/hof.c";
    class.shell(script).ok();
    class.game("check --class class --count 1 --html pages", "");
    let index = class.read("pages/index.html");
    let says =
        "lacks a file named README <b>(2); lacks ui.h <b>(1); add_player: not defined in hof.c";
    assert!(Planted::is_said(says, &index), "{index}");
}

#[test]
fn marked_text_has_a_contrast_of_4_5_in_light_and_in_dark() {
    let folder = Folder::new();
    write_pages(&folder, RACE, &["a"]);
    let page = folder.read("pages/a/feedback.html");
    // The relative luminance of WCAG 2, for the light and the dark value of a colour.
    let luminances = |name: &str| {
        let luminance = |rest: &str| -> f64 {
            let channel = |(at, weight): (usize, f64)| {
                let value = f64::from(u8::from_str_radix(&rest[at..at + 2], 16).unwrap()) / 255.0;
                weight
                    * if value <= 0.04045 {
                        value / 12.92
                    } else {
                        ((value + 0.055) / 1.055).powf(2.4)
                    }
            };
            [(0, 0.2126), (2, 0.7152), (4, 0.0722)].map(channel).iter().sum()
        };
        let values = Vec::from_iter(page.split(&format!("--{name}: #")).skip(1).map(luminance));
        <[f64; 2]>::try_from(values).unwrap()
    };
    for text in ["ink", "faint"] {
        for (text, mark) in luminances(text).into_iter().zip(luminances("mark")) {
            assert!((text.max(mark) + 0.05) / (text.min(mark) + 0.05) >= 4.5, "{text} on {mark}");
        }
    }
}
