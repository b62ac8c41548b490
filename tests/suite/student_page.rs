//! A student's page explains itself, without the manual.

use serde_json::Value;

use crate::planted::Planted;
use crate::support::{Folder, c_project, fixture_text};

/// Grades the C race with this edit, and leaves its page in `a/` and the JSON in `j`.
fn graded_race(old: &str, new: &str) -> Folder {
    let folder = Folder::new();
    let source = fixture_text("c/race.c");
    assert!(source.contains(old), "{old}");
    folder.write("a.c", source.replace(old, new));
    folder.race("check --partial --timeout 0.5 --html . --json j a.c", "");
    folder
}

fn assert_says(folder: &Folder, says: &str) {
    let page = folder.read("a/feedback.html");
    assert!(Planted::is_said(says, &page), "{page}");
}

/// The command of the first fault.
fn command(folder: &Folder) -> String {
    let json: Value = serde_json::from_str(&folder.read("j")).unwrap();
    let evidence = json["submissions"][0]["faults"][0]["evidence"].as_array().unwrap();
    let reproduce = evidence.iter().find(|item| item["kind"] == "reproduce").unwrap();
    reproduce["lines"][0].as_str().unwrap().into()
}

#[test]
fn a_full_count_says_where_the_check_did_fail() {
    let folder = Folder::new();
    let source = fixture_text("c/race.c").replace("s <= 0", "s <= 0 || s == 424242");
    folder.write("a.c", source);
    folder.write("cases/s01-bad.in", "0 0 10");
    folder.write("cases/s01-good.in", "5 0 10");
    folder.write("cases/s04-refused.in", "424242 0 20");
    folder.race("check --partial --no-memory --cases cases --html . a.c", "");
    let says = "not counted, it is wrong on 1 good input, so it earns no more than 95%; \
                !Since some case failed; Some cases are not counted; !went worst";
    assert_says(&folder, says);
}

#[test]
fn a_count_of_no_cases_is_not_given_as_0_of_0() {
    assert_says(&graded_race("&s, &t, &n", "&s, &n, &t"), "No case counts here; !of the 0 ");
}

#[test]
fn the_command_of_a_program_that_prints_for_ever_ends() {
    let folder = graded_race("s <= 0 ||", "s < 0 ||");
    let command = command(&folder);
    folder.write("command", format!("{command}\n"));
    let printed = folder.shell("timeout 20 sh command").ok();
    assert!(printed.starts_with("TUNNELS:") && printed.len() < 2000, "{command}");
}

#[test]
fn a_race_that_does_not_end_is_said_to_fail_all_its_scenarios() {
    const SENTENCE: &str = "a race that does not end properly";
    assert_says(&graded_race("sum > 7", "sum > 12"), &format!("Cause: entry; {SENTENCE}"));
    assert_says(&graded_race("sum - 7", "sum - 6"), &format!("Cause: entry; !{SENTENCE}"));
}

#[test]
fn a_warning_is_called_one_and_its_command_shows_it_from_either_folder() {
    let project = c_project();
    let narrowing = "char narrow(int wide) { return wide; }\n";
    project.write("ps2/hof.c", project.read("ps2/hof.c") + narrowing);
    project.write("ps2/Makefile", project.read("ps2/Makefile").replace(" -Wconversion", ""));
    let report = project.game("check --count 1 --json j .", "").out;
    let says = "hof.c has warnings, which the course treats as errors; !does not compile";
    assert!(Planted::is_said(says, &report), "{report}");
    for start in [".", "ps2"] {
        let ran = project.shell(&format!("cd {start}; {}", command(&project)));
        assert!(ran.status == 1 && ran.err.contains("-Werror=conversion"), "{ran:?}");
    }
}

#[test]
fn a_count_of_some_calls_does_not_pass_for_all_of_them() {
    let project = c_project();
    project.shell("sed -i 's/2 <</1 <</' ps2/k.c").ok();
    project.game("check --partial --count 50 --html pages ps2", "");
    let page = project.read("pages/ps2/feedback.html");
    let says =
        "counted calls that must return true; Some cases are not counted; limits the check to 95%";
    assert!(Planted::is_said(says, &page), "{page}");
}

#[test]
fn the_command_for_a_hang_says_that_it_has_stopped_the_program() {
    let race = graded_race("if (swap) {", "if (swap) { for (;;) {}");
    let project = c_project();
    project.write("ps2/k.c", project.read("ps2/k.c").replace("return moved;", "for (;;) {}"));
    project.game("check --count 1 --timeout 0.5 --json j .", "");
    race.write("command", format!("{}\necho status $?\n", command(&race)));
    project.write("command", command(&project));
    for (folder, seconds) in [(&race, 1), (&project, 3)] {
        let printed = folder.shell("timeout 20 sh command").ok();
        assert!(
            printed.ends_with(&format!("stopped after {seconds} s\nstatus 124\n")),
            "{printed}"
        );
    }
    race.write("a.c", fixture_text("c/race.c"));
    assert!(Planted::is_said("WINNER; status 0; !stopped", &race.shell("sh command").ok()));
}

#[test]
fn a_long_line_of_source_is_cut_with_a_mark() {
    let comment = format!("/* {} */", "word ".repeat(60));
    let folder = graded_race(
        "state = s;",
        &format!("int a[2] = {{0}}; a[n] = 1; {comment}\nstate = s + a[0];"),
    );
    assert_says(&folder, "a[n] = 1;; ...</span>; !word */");

    let project = c_project();
    // Accents that take no room must not make a line endless.
    let accents = "\u{301}".repeat(50_000);
    let broken = format!("int one = nothing; {comment}\nint two = absent; /* {accents} */\n");
    project.write("ps2/ui.c", project.read("ps2/ui.c") + &broken);
    let report = project.game("check --count 1 ps2", "").out;
    let quoted = Vec::from_iter(report.lines().filter(|line| line.contains("| int ")));
    assert!(quoted.len() == 2 && quoted.iter().all(|line| line.ends_with("...")), "{report}");
}

#[test]
fn a_source_that_does_not_compile_and_a_game_that_does_not_link_get_their_command() {
    for (addition, fault, error) in [
        ("int broken(void) { return nothing; }", "ui.c does not compile", "nothing"),
        ("void absent(void); void draw(void) { absent(); }", "does not link", "absent"),
        ("#include \"k.c\"", "ui.c includes k.c", "multiple definition"),
    ] {
        let project = c_project();
        project.write("ps2/ui.c", format!("{}{addition}\n", project.read("ps2/ui.c")));
        let report = project.game("check --count 1 --json j .", "").out;
        assert!(report.contains(fault), "{report}");
        for start in [".", "ps2"] {
            let ran = project.shell(&format!("cd {start}; {}", command(&project)));
            assert!(ran.status == 1 && ran.err.contains(error), "{ran:?}");
        }
    }
}

#[test]
fn a_box_of_source_loses_the_indentation_that_its_lines_share() {
    let deep = " ".repeat(40);
    let lines = ["int a[2] = {0};", "", "  a[n] = 1;", "if (a[0]) return 9;", "state = s;"];
    let lines = String::from_iter(lines.map(|line| format!("\n{deep}{line}")));
    let folder = graded_race("state = s;", &lines);
    assert_says(&folder, &format!("    a[n] = 1;; !{deep}"));

    let project = c_project();
    let broken = format!("int broken(void) {{\n{deep}return nothing;\n}}\n");
    project.write("ps2/ui.c", project.read("ps2/ui.c") + &broken);
    project.game("check --count 1 --html pages ps2", "");
    let page = project.read("pages/ps2/feedback.html");
    assert!(
        Planted::is_said(&format!("| return nothing; |        ^~~~~~~; !{deep}"), &page),
        "{page}"
    );
}
