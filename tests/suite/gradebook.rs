//! `--worksheet` and `--upload`: the files that go back to Moodle.

use std::io::Cursor;

use crate::downloads::accented_class;
use crate::support::{Folder, Ran, fixture_text, has_tool};
use crate::zips::MOODLE;

const WORKSHEET: &str = "\u{feff}\
Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"
\"Participant 101\",\"Študent Prvý\",Submitted,,20.00,Yes,\"Friday, 8 March 2024\",-,
\"Participant 103\",\"Študentka Ďalšia\",Submitted,12.00,20.00,Yes,-,-,\"Late,\n\"\"excused\"\"\"
\"Participant 102\",\"Študentka Ďalšia\",Submitted,,20.00,Yes,-,-,=1+1
\"Participant 104\",\"Študent Štvrtý\",\"No submission\",,20.00,Yes,-,-,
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
    cells(&folder.read("out/grades.csv"))[1..].iter().map(|row| row[3].clone()).collect()
}

#[test]
fn only_the_grades_change_and_each_page_lies_where_moodle_looks() {
    if !has_tool("unzip") {
        return;
    }
    let (folder, ran) = upload(accented_class(), WORKSHEET, "--upload out");
    let mut expected = cells(WORKSHEET);
    for (row, grade) in expected[1..].iter_mut().zip(["20", "19", "20", ""]) {
        row[3] = grade.into();
    }
    assert_eq!(cells(&folder.read("out/grades.csv")), expected);
    assert_eq!(folder.read("grades.csv"), WORKSHEET);
    for remark in
        ["(Participant 104) has nothing in the download", "had the grade 12, which 19 replaces"]
    {
        assert!(ran.out.contains(remark), "{}", ran.out);
    }

    let mut zip = zip::ZipArchive::new(Cursor::new(folder.bytes("out/feedback.zip"))).unwrap();
    assert_eq!(zip.len(), 3);
    let page = zip.by_name("Študentka Ďalšia_103_assignsubmission_file_/feedback.html").unwrap();
    let page = std::io::read_to_string(page).unwrap();
    assert!(page.contains("9.5 of 10 points") && page.contains("One failed case loses"), "{page}");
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
    assert_eq!(grades(&folder), ["7.5", "7.13", "2,5"]);
    assert!(folder.read("out/grades.csv").contains("Identifikátor,Meno,Stav,Známka,"));
    assert!(ran.out.contains("has no row in the worksheet"), "{}", ran.out);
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
            "Id,Name,A,B,C,D,E,F,G,H\nParticipant 101,x,,5,x,,20,Yes,-,-".into(),
            "could be the maximum",
        ),
    ];
    for (sheet, reason) in sheets {
        let (folder, ran) = upload(accented_class(), sheet, "--upload out");
        ran.says(64, reason);
        assert!(ran.out.is_empty() && !folder.path("out").exists());
    }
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
    assert_eq!(grades(&folder), ["20", "12.00", "", ""]);
    assert!(ran.out.contains("Team has no page in feedback.zip"), "{}", ran.out);
}
