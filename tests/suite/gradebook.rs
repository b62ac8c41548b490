//! `--worksheet` and `--upload`: the files that go back to Moodle.

use std::io::Cursor;

use crate::downloads::accented_class;
use crate::planted::Planted;
use crate::support::{Folder, Ran, csv_rows, fixture, fixture_text, has_tool};
use crate::zips::MOODLE;

const WORKSHEET: &str = "\u{feff}\
Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"
\"Participant 101\",\"Študent Prvý\",Submitted,,20.00,Yes,\"Friday, 8 March 2024\",-,
\"Participant 103\",\"Študentka Ďalšia\",Submitted,12.00,20.00,Yes,-,-,\"Late,\n\"\"excused\"\"\"
\"Participant 102\",\"Študentka Ďalšia\",Submitted,,20.00,Yes,-,-,=1+1
\"Participant 104\",\"Študent Štvrtý\",\"No submission\",,20.00,Yes,-,-,
";

const UPLOADED: &str = "\u{feff}\
Identifier,Full name,Grade,Last modified (grade)
Participant 101,Študent Prvý,20,-
Participant 103,Študentka Ďalšia,19,-
Participant 102,Študentka Ďalšia,20,-
";

fn upload(download: Vec<u8>, worksheet: impl AsRef<[u8]>, more: &str) -> (Folder, Ran) {
    let folder = Folder::new();
    folder.write("class.zip", download);
    folder.write("grades.csv", worksheet);
    let arguments = "check --count 77 --no-memory --class class.zip --worksheet grades.csv";
    let ran = folder.race(&format!("{arguments} {more}"), "");
    (folder, ran)
}

/// Read by another CSV reader than ours.
fn cells(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

fn grades(folder: &Folder) -> Vec<String> {
    cells(&folder.read("out/grades.csv"))[1..].iter().map(|row| row[2].clone()).collect()
}

#[test]
fn only_our_grades_go_back_and_each_page_lies_where_moodle_looks() {
    if !has_tool("unzip") {
        return;
    }
    let (folder, ran) = upload(accented_class(), WORKSHEET, "--upload out");
    assert_eq!(folder.read("out/grades.csv"), UPLOADED);
    assert_eq!(folder.read("grades.csv"), WORKSHEET);
    for remark in [
        "stay as they were: Študent Štvrtý (Participant 104).",
        "has 12 in the worksheet, which may be rounded, and gets 19 unless",
    ] {
        assert!(ran.out.contains(remark), "{}", ran.out);
    }

    let mut zip = zip::ZipArchive::new(Cursor::new(folder.bytes("out/feedback.zip"))).unwrap();
    assert_eq!(zip.len(), 3);
    let page = zip.by_name("Študentka Ďalšia_103_assignsubmission_file_/feedback.html").unwrap();
    let page = std::io::read_to_string(page).unwrap();
    assert!(page.contains("9.5 of 10 points") && page.contains("One failed case loses"), "{page}");
    assert!(page.contains("maximum, this mark is 19 of 20.") && !page.contains("Moodle"), "{page}");
}

#[test]
fn a_sheet_in_another_language_that_a_spreadsheet_has_saved_gives_the_same_grades() {
    if !has_tool("unzip") {
        return;
    }
    let windows_1250 =
        b"Identifik\xe1tor;Meno;Stav;Zn\xe1mka;Maximum;Zmena;Odovzdan\xe9;Hodnoten\xe9\r\n\
        \xda\xe8astn\xedk101;\x8atudent Prv\xfd;x;;7,50;\xc1no;-;-\r\n\
        \xda\xe8astn\xedk103;\x8atudentka \xcfal\x9aia;x;;7,50;\xc1no;-;-\r\n\
        \xda\xe8astn\xedk104;\x8atudent \x8atvrt\xfd;x;2,5;7,50;\xc1no;-;-\r\n";
    let (folder, ran) = upload(accented_class(), windows_1250, "--upload out");
    assert_eq!(grades(&folder), ["7.5", "7.13"]);
    assert!(folder.read("out/grades.csv").contains("Identifikátor,Meno,Známka,Hodnotené\n"));
    let says = r#"has no row in the worksheet; The grades go into the column "Známka""#;
    assert!(Planted::is_said(says, &ran.out), "{}", ran.out);
}

#[test]
fn a_sheet_that_cannot_be_filled_in_is_refused_before_any_grading() {
    if !has_tool("unzip") {
        return;
    }
    let sheets = [
        (WORKSHEET.replace("20.00", "\"Poor\nGood\""), "the grade is a scale"),
        (WORKSHEET.replace("Participant 10", "Participant 20"), "none of its students has a row"),
        (WORKSHEET.replace("103", "101"), "line 3 is a second row for participant 101"),
        (WORKSHEET.replace("12.00", "good"), "line 3 has \"good\""),
        (WORKSHEET.replace("12.00,20.00", ",N/A"), "line 3 has \"N/A\" in the column \"Maximum"),
        (format!("{WORKSHEET}Total,,,12,80,,,,"), "line 7 starts with \"Total\""),
        (WORKSHEET.replace(",=1+1", ""), "line 5 has 8 cells"),
        (
            WORKSHEET.replace("\"Feedback comments\"", "grade "),
            "columns 4 and 9 are both headed \"Grade",
        ),
    ];
    for (sheet, reason) in sheets {
        let (folder, ran) = upload(accented_class(), sheet, "--upload out");
        ran.says(64, reason);
        assert!(ran.out.is_empty() && !folder.path("out").exists());
    }
}

/// A worksheet after an `edit` of each row. The headings are row 0.
fn edited(worksheet: &str, edit: impl Fn(usize, &mut Vec<String>)) -> Vec<u8> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    for (index, mut row) in cells(worksheet).into_iter().enumerate() {
        edit(index, &mut row);
        sheet.write_record(row).unwrap();
    }
    sheet.into_inner().unwrap()
}

/// `WORKSHEET` with one more column at this `place`.
fn with_column(place: usize, heading: &str, cell: &str) -> Vec<u8> {
    edited(WORKSHEET, |index, row| {
        row.insert(place, if index == 0 { heading } else { cell }.into())
    })
}

#[test]
fn wherever_the_teacher_adds_a_column_the_english_headings_decide() {
    if !has_tool("unzip") {
        return;
    }
    for (place, cell) in (3..=8).flat_map(|place| [(place, ""), (place, "5")]) {
        let (folder, ran) =
            upload(accented_class(), with_column(place, "Bonus", cell), "--upload out");
        assert_eq!(folder.read("out/grades.csv"), UPLOADED, "{place}");
        let says = r#""Grade can be changed" is "Yes"; !go into the column"#;
        assert!(Planted::is_said(says, &ran.out), "{}", ran.out);
    }
}

#[test]
fn a_markers_own_mark_does_not_go_back() {
    if !has_tool("unzip") {
        return;
    }
    for status in ["Status", "Állapot"] {
        let sheet = String::from_utf8(with_column(3, "Marker 1", "10")).unwrap();
        let (folder, _) = upload(accented_class(), sheet.replace("Status", status), "--upload out");
        assert_eq!(folder.read("out/grades.csv"), UPLOADED, "{status}");
    }
}

#[test]
fn the_comments_never_go_back_wherever_they_are_moved() {
    if !has_tool("unzip") {
        return;
    }
    for place in 2..8 {
        let sheet = edited(WORKSHEET, |_, row| row[place..].rotate_right(1));
        let (folder, _) = upload(accented_class(), sheet, "--upload out");
        assert_eq!(folder.read("out/grades.csv"), UPLOADED, "{place}");
    }
}

#[test]
fn comments_before_the_status_stay_out_under_any_heading_and_under_blind_marking() {
    if !has_tool("unzip") {
        return;
    }
    for (name, place, headings) in [
        ("slovak-imitated", 2, "Identifikátor,Celé meno,Známka,Naposledy zmenené (známka)"),
        ("blind", 1, "Identifier,Grade,Last modified (grade)"),
    ] {
        let sheet = edited(&fixture_text(&format!("moodle/{name}/grades.csv")), |_, row| {
            row.pop();
            row.insert(place, "Komentár".into());
        });
        let download = std::fs::read(fixture(&format!("moodle/{name}/download.zip"))).unwrap();
        let written = upload(download, sheet, "--upload out").0.read("out/grades.csv");
        assert!(written.starts_with(&format!("\u{feff}{headings}\n")), "{written}");
    }
}

#[test]
fn the_first_remark_counts_the_grades_that_moodle_should_list() {
    if !has_tool("unzip") {
        return;
    }
    // The grades are 20, 19 and 20, in the order of the rows.
    for (sheet, count) in [
        (WORKSHEET.into(), "3 grades"),
        (WORKSHEET.replace("12.00", "19.00"), "2 grades"),
        (WORKSHEET.replace("Yes,-", "No,-"), "1 grade"),
    ] {
        let (_, ran) = upload(accented_class(), sheet, "--upload out");
        let first = format!(
            "Before you upload\n  The upload changes {count}. If Moodle lists as many or more, confirm. \
             If it lists fewer, try a fresh worksheet once. If it still lists fewer, tick the box that allows \
             updating newer records, confirm, and enter any missing 0 by hand.\n"
        );
        assert!(ran.out.contains(&first), "{}", ran.out);
    }
}

/// Moodle needs the identifier, the grade and its date, and stores the grade and the comments.
#[test]
fn under_slovak_headings_a_deleted_column_lets_moodle_store_nothing_wrong() {
    if !has_tool("unzip") {
        return;
    }
    let whole = fixture_text("moodle/slovak-imitated/grades.csv");
    let download = std::fs::read(fixture("moodle/slovak-imitated/download.zip")).unwrap();
    let mut accepted = 0;
    for column in 2..cells(&whole)[0].len() {
        let sheet = edited(&whole, |_, row| drop(row.remove(column)));
        let (folder, ran) = upload(download.clone(), sheet, "--upload out");
        if ran.status == 64 {
            continue;
        }
        let first = csv_rows(&folder.read("out/grades.csv")).remove(0);
        if first.contains_key("Známka") && first.contains_key("Naposledy zmenené (známka)") {
            assert!(
                first["Známka"] == "7" && !first.contains_key("Feedback comments"),
                "{first:?}"
            );
            accepted += 1;
        }
    }
    assert!(accepted >= 4, "{accepted}");
}

#[test]
fn a_line_above_the_headings_changes_nothing_or_is_named() {
    if !has_tool("unzip") {
        return;
    }
    let below = |line| format!("{line}\r\n{}", WORKSHEET.trim_start_matches('\u{feff}'));
    for line in ["sep=,", "Zadanie 2", "Marks; spring, 2027,,,,,,,\r\n,,,,,,,,"] {
        let (folder, _) = upload(accented_class(), below(line), "--upload out");
        assert_eq!(grades(&folder), ["20", "19", "20"], "{line}");
    }
    let refusal = |sheet| upload(accented_class(), sheet, "--upload out").1;
    refusal(below("sep=,").replace("12.00", "good")).says(64, "line 4 has \"good\"");
    refusal(below("a,b,c,d,e,f")).says(64, "line 1, which must hold the headings");
}

#[test]
fn the_students_with_0_are_named() {
    if !has_tool("unzip") {
        return;
    }
    let download = MOODLE.zip(&[
        ("Študent Prvý_101_assignsubmission_file/z2.c", fixture_text("c/race.c")),
        ("Študentka Ďalšia_103_assignsubmission_file/z2.c", "int main(".into()),
    ]);
    let (folder, ran) = upload(download, WORKSHEET, "--upload out");
    assert_eq!(grades(&folder), ["20", "0"]);
    assert!(Planted::is_said("by hand if it is missing; !newer Moodle", &ran.out), "{}", ran.out);
    let advice = "check these students in Moodle: Študentka Ďalšia (Participant 103).\n";
    assert!(ran.out.contains(advice), "{}", ran.out);
}

#[test]
fn no_report_overwrites_the_worksheet() {
    for more in ["--upload .", "--csv grades.csv", "--json ./grades.csv"] {
        let (folder, ran) = upload(accented_class(), WORKSHEET, more);
        ran.says(64, "would overwrite the worksheet");
        assert_eq!(folder.read("grades.csv"), WORKSHEET);
    }
}

#[test]
fn a_teams_number_is_never_taken_for_a_participants() {
    if !has_tool("unzip") {
        return;
    }
    let entries =
        ["Študent Prvý_101_assignsubmission_file/z2.c", "Team_104_assignsubmission_file/z2.c"];
    let download = MOODLE.zip(&entries.map(|name| (name, fixture_text("c/race.c"))));
    let (folder, ran) = upload(download, WORKSHEET, "--upload out");
    assert_eq!(grades(&folder), ["20"]);
    assert!(ran.out.contains("Team has no page in feedback.zip"), "{}", ran.out);
}

/// Grades one of the downloads from Moodle 4.5.6.
fn real(name: &str) -> (Folder, Ran) {
    let read = |file| std::fs::read(fixture(&format!("moodle/{name}/{file}"))).unwrap();
    upload(read("download.zip"), read("grades.csv"), "--upload out")
}

#[test]
fn a_real_download_gives_a_row_for_each_of_its_students_and_no_free_text() {
    if !has_tool("unzip") {
        return;
    }
    for (name, participants, maximum, says) in [
        ("late-with-comments", &[8][..], 20.0, "in 1 graded row."),
        ("late-zero-decimals", &[94], 10.0, "maximum, which is 10."),
        ("backslash-online-text", &[85, 75, 83, 76], 20.0, "\"Yes\" in 4 graded rows."),
        (
            "folders",
            &[6, 3, 9, 11, 10, 7, 2, 12, 1, 4],
            20.0,
            "submitted)\" in 1 graded row: Dávid",
        ),
        (
            "overridden-reopened",
            &[107, 98, 109],
            20.0,
            "\"No\" in 1 graded row: Ján Rovnaký (Participant 109) should get 18 of 20.; has 3 in the worksheet, which may be rounded, and",
        ),
        ("numeric-department", &[134, 135], 20.0, "\"Submitted for grading\" in 2 graded rows."),
        (
            "slovak-imitated",
            &[58, 59, 57],
            7.0,
            "has 1.5 in the worksheet; \"Áno\" in 3 graded rows.",
        ),
        ("workflow", &[25, 28, 34], 7.0, "\"Grade can be changed\" is \"Yes\" in 3 graded rows."),
        ("blind", &[17, 13, 16], 100.0, "as they were: Participant 14, Participant 15,"),
    ] {
        let (folder, ran) = real(name);
        assert!(Planted::is_said(says, &ran.out), "{name}: {}", ran.out);
        let names_students = |line: &&str| line.contains("graded row") && line.contains(": ");
        assert!(ran.out.lines().filter(names_students).count() <= 1, "{name}: {}", ran.out);
        let [given, written] =
            ["grades.csv", "out/grades.csv"].map(|file| cells(&folder.read(file)));
        let identity = given[0].iter().take(if name == "blind" { 1 } else { 2 });
        let needed = given[0].iter().filter(|heading| {
            ["Grade", "Last modified (grade)", "Známka", "Naposledy zmenené (známka)"]
                .contains(&&heading[..])
        });
        let headings = Vec::from_iter(identity.chain(needed).cloned());
        assert_eq!(written[0], headings, "{name}");
        let numbers = written[1..].iter().map(|row| row[0].rsplit(' ').next().unwrap().parse());
        assert_eq!(numbers.collect::<Result<Vec<u32>, _>>().unwrap(), participants, "{name}");
        // The first student of each download has the correct solution.
        let grade = headings.len() - 2;
        assert!(participants.len() == 1 || written[1][grade] == maximum.to_string(), "{written:?}");
    }
}

#[test]
fn real_teams_and_a_real_scale_are_refused_with_the_way_out() {
    if !has_tool("unzip") {
        return;
    }
    real("slovak-imitated-scale").1.says(64, "the grade is a scale, in the column \"Stupnica\"");
    let (folder, ran) = real("teams");
    ran.says(64, "For teams, leave --worksheet out");
    folder.race("check --count 1 --no-memory --class class.zip --upload out --csv c", "");
    assert!(csv_rows(&folder.read("c")).len() == 3 && folder.path("out/feedback.zip").exists());
}

#[test]
fn text_that_looks_like_a_date_or_a_maximum_is_left_out_all_the_same() {
    if !has_tool("unzip") {
        return;
    }
    let headings =
        "Id,Name,Stav,Note,Max,Änderbar,Geändert (Abgabe),Text,Geändert (Note),Kommentar,A,B";
    for text in ["-", "42", "z2.c, 2027   "] {
        let row = format!("Teilnehmer/in101,Študent Prvý\\,x - ,,20,Ja,-,\"{text}\",-,-,,");
        let (folder, _) = upload(accented_class(), format!("{headings}\n{row}"), "--upload out");
        let expected = "\u{feff}Id,Name,Note,Geändert (Note)\n\
                        Teilnehmer/in101,Študent Prvý/,20,-\n";
        assert_eq!(folder.read("out/grades.csv"), expected);
    }
}

#[test]
fn an_upload_with_no_grade_says_so() {
    if !has_tool("unzip") {
        return;
    }
    let twice =
        ["Študent Prvý_101_assignsubmission_file/a", "Prvý Študent_101_assignsubmission_file/a"];
    let (folder, ran) =
        upload(MOODLE.zip(&twice.map(|name| (name, ""))), WORKSHEET, "--upload out");
    assert!(grades(&folder).is_empty());
    assert!(Planted::is_said("No row was graded; !all the same", &ran.out), "{}", ran.out);
}

#[test]
fn the_teachers_reports_record_how_to_get_the_marks_again_and_a_students_page_does_not() {
    let folder = Folder::new();
    folder.write("class/a.c", fixture_text("c/race.c"));
    let options = "--seed 52918 --count 20 --timeout 1.5 --points s4=3 --partial";
    folder.race(&format!("check --class class {options} --html p --xlsx x --json j"), "").ok();
    let mut workbook = zip::ZipArchive::new(Cursor::new(folder.bytes("x"))).unwrap();
    let sheet = std::io::read_to_string(workbook.by_name("xl/worksheets/sheet2.xml").unwrap());
    for report in [folder.read("p/index.html"), sheet.unwrap(), folder.read("j")] {
        assert!(report.contains(&format!("race check {options} (version 0.1.6)")), "{report}");
    }
    let json: serde_json::Value = serde_json::from_str(&folder.read("j")).unwrap();
    let expected = serde_json::json!({
        "seed": 52918, "count": 20, "timeout": 1.5, "points": "s4=3", "partial": true
    });
    assert_eq!((&json["options"], &json["grader"]), (&expected, &"0.1.6".into()));
    assert!(!folder.read("p/a/feedback.html").contains("52918"));
}

/// The lines of "Before you upload" for a download from Moodle, after an `edit` of each row of its
/// worksheet.
fn remarks(name: &str, edit: impl Fn(usize, &mut Vec<String>)) -> Vec<String> {
    let sheet = edited(&fixture_text(&format!("moodle/{name}/grades.csv")), edit);
    let download = std::fs::read(fixture(&format!("moodle/{name}/download.zip"))).unwrap();
    let (_, ran) = upload(download, sheet, "--upload out");
    let (_, lines) = ran.out.split_once("\nBefore you upload\n").expect(&ran.err);
    lines.lines().map(|line| line.trim().into()).collect()
}

#[test]
fn each_value_is_quoted_with_its_count_whatever_most_rows_say() {
    if !has_tool("unzip") {
        return;
    }
    let locked_with_two_drafts = remarks("overridden-reopened", |index, row| {
        if index > 0 {
            row[6] = "No".into();
        }
        if [1, 2].contains(&index) {
            row[3] = "Draft (not submitted) -  - ".into();
        }
    });
    let expected = [
        "The upload changes 0 grades. Upload it all the same, since the worksheet may show rounded grades.",
        "Ján Rovnaký (Participant 109) has 3 in the worksheet, which may be rounded, and gets 18 unless Moodle skips the row.",
        concat!(
            r#""Grade can be changed" is "No" in 3 graded rows: Študent Prvý (Participant 107) "#,
            "should get 20 of 20, Ján Rovnaký (Participant 98) should get 19 of 20, ",
            "Ján Rovnaký (Participant 109) should get 18 of 20."
        ),
        r#""Status" is "Draft (not submitted)" in 2 graded rows."#,
        r#""Status" is "Submitted for grading" in 1 graded row: Ján Rovnaký (Participant 109)."#,
        "Moodle skips the rows that cannot be changed, so enter their grades by hand. Drafts are graded too.",
        "The marks are scaled to the worksheet's maximum, which is 20.",
    ];
    assert_eq!(locked_with_two_drafts[..7], expected);

    let tie = remarks("numeric-department", |index, row| {
        if index == 2 {
            row[7] = "Draft (not submitted) -  - ".into();
        }
    });
    assert_eq!(tie.iter().filter(|line| line.contains("in 1 graded row: ")).count(), 2, "{tie:?}");
}

#[test]
fn no_institution_and_no_group_is_taken_for_the_status() {
    if !has_tool("unzip") {
        return;
    }
    // With the dashes of Moodle 4.5 under a heading that we cannot read, and without those dashes.
    for (heading, dashes) in [("Állapot", " -  - "), ("Status", "")] {
        let remarks = remarks("overridden-reopened", |index, row| {
            let status = if index == 3 { "Draft" } else { "Submitted" }.to_owned() + dashes;
            let cells = match index {
                0 => ["Institution", heading, "Group"],
                _ => ["FEI - KPI", &status, "A - 1"],
            };
            row.splice(3..=3, cells.map(String::from));
        });
        let draft =
            format!("\"{heading}\" is \"Draft\" in 1 graded row: Ján Rovnaký (Participant 109).");
        assert!(remarks.contains(&draft), "{remarks:?}");
    }
}

#[test]
fn for_one_late_student_the_replaced_grade_follows_the_count_and_the_absent_are_one_last_line() {
    if !has_tool("unzip") {
        return;
    }
    let remarks = remarks("late-with-comments", |_, row| {
        if row[0] == "Participant 8" {
            row[4] = "1.00".into();
        }
    });
    assert!(
        remarks.len() == 7
            && remarks[1].contains("has 1 in the worksheet, which may be rounded, and gets"),
        "{remarks:?}"
    );
    assert_eq!(remarks[6].matches("(Participant ").count(), 11, "{remarks:?}");
}
