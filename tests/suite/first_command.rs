//! The commands that a student or a teacher types before reading any manual.

use crate::support::{C_PROJECT_FILES, Folder, c_project, csv_rows, fixture_text, has_tool};
use crate::zips::UNIX;

const QUICK: &str = "check --count 20 --no-memory";

#[test]
fn the_race_is_found_in_the_current_folder_or_in_a_given_one() {
    let folder = Folder::new();
    folder.write("work/z2.c", fixture_text("c/race.c"));
    folder.write("work/notes.txt", "");
    let reports = [
        folder.shell(&format!(r#"cd work; "$RACE" {QUICK}"#)),
        folder.race(&format!("{QUICK} work"), ""),
    ];
    for report in reports.map(|ran| ran.ok()) {
        assert!(report.contains("10 of 10 points") && report.contains("Graded: z2.c"), "{report}");
    }
}

#[test]
fn a_file_of_a_k_project_stands_for_the_project() {
    let project = c_project();
    for command in [r#""$GAME" check --count 1 ps2/k.c"#, r#"cd ps2; "$GAME" check --count 1"#] {
        let report = project.shell(command).ok();
        assert!(report.contains(" 0 failed"), "{report}");
    }
}

#[test]
fn a_path_that_is_not_there_gets_one_line_and_keeps_its_row() {
    let folder = Folder::new();
    folder.write("z2.c", "");
    let ran = folder.race(&format!("{QUICK} --csv c z2"), "");
    assert!(ran.status == 1 && ran.out.lines().count() == 1 && ran.out.contains("z2.c"), "{ran:?}");
    let row = &csv_rows(&folder.read("c"))[0];
    assert_eq!([&row["submission"], &row["points"], &row["rule"]], ["z2", "0", "compile"]);
}

#[test]
fn a_download_points_to_class_and_a_source_points_to_check() {
    let folder = Folder::new();
    folder.write("download.zip", UNIX.zip(&[("a.c", "")]));
    folder.write("z2.c", fixture_text("c/race.c"));
    folder.race("check download.zip", "").says(64, "--class download.zip");
    folder.game("check download.zip", "").says(64, "--class download.zip");
    assert!(folder.race("z2.c", "").err.contains("race check z2.c"));
}

#[test]
fn a_students_own_zip_is_one_project_even_as_a_class() {
    if !has_tool("unzip") {
        return;
    }
    let project = c_project();
    let files = C_PROJECT_FILES.map(|name| (name, project.read(name)));
    project.write("mine.zip", UNIX.zip(&files));
    project.game("check mine.zip", "").says(64, "unpack it and name the folder");
    let report = project.game("check --count 1 --csv c --class mine.zip", "").ok();
    let students =
        Vec::from_iter(csv_rows(&project.read("c")).iter().map(|row| row["student"].clone()));
    assert!(students == ["mine"] && report.contains(" 0 failed"), "{report}");
    assert!(report.contains("Note: mine.zip is one project, so it was taken for one student"));

    // The teacher's own solution may lie among those of a class.
    project.shell("mkdir -p class/a; cp -R ps2 README class/a; cp -R ps2 class").ok();
    project.game("check --count 1 --csv c --class class", "");
    assert_eq!(csv_rows(&project.read("c")).len(), 2);
}

#[test]
fn the_teachers_project_at_the_top_swallows_no_class() {
    for (program, student) in [("GAME", "a/k.c"), ("RACE", "a/z2.c")] {
        let class = c_project();
        class.write(student, "");
        class.shell(&format!(r#""${program}" check --count 1 --csv .c --class ."#));
        let rows = csv_rows(&class.read(".c"));
        assert!(rows.iter().any(|row| row["student"] == "a"), "{rows:?}");
    }
}

#[test]
fn the_class_table_fits_a_hundred_columns() {
    let folder = Folder::new();
    let source = fixture_text("c/race.c").replace("s <= 0", "s < 0 || t > 20");
    folder.write(&format!("class/{}.c", "long name ".repeat(12)), source);
    folder.write("class/b.txt", "");
    let report = folder.race("check --count 77 --no-memory --class class", "").out;
    let table = Vec::from_iter(report.split_once("\nClass\n").unwrap().1.lines());
    assert!(table[0].starts_with("  student") && table[2].starts_with("  long name"), "{report}");
    assert!(table.iter().all(|line| line.chars().count() <= 100), "{report}");
}

#[test]
fn each_grader_points_to_the_other_for_the_other_assignment() {
    let (project, race) = (c_project(), Folder::new());
    race.write("z2.c", fixture_text("c/race.c"));
    let report = race.game("check --count 1", "").out;
    assert!(report.contains("No k.c or hof.c was found; there is only: z2.c"), "{report}");
    assert!(report.contains("\"race check\""), "{report}");
    let report = project.race(QUICK, "").out;
    assert!(report.contains("If this is K, grade it with \"game check\""), "{report}");
    race.write("k.c", "");
    assert!(!race.race(QUICK, "").ok().contains("game check"));
}
