//! `game check` against a C project, whole and with one planted fault at a time.

use std::collections::HashMap;
use std::fs;

use serde_json::Value;

use crate::containment::has_sandbox;
use crate::planted::Planted;
use crate::support::{
    C_PROJECT_FILES, Folder, GAME, Ran, c_project, csv_rows, fixture_text, has_tool, is_there,
    report_on, run,
};
use crate::zips::UNIX;

const CHECKS: &str = "structure,compile,cppcheck,globals,memory,is_game_won,is_move_possible,update,load,save,add_player,add_random_tile";

fn check(project: &Folder, arguments: &str) -> (Ran, HashMap<String, String>) {
    check_with(project, arguments, &std::env::var("PATH").unwrap())
}

/// For what has nothing to do with memory. Valgrind takes half of a check's time.
fn check_without_valgrind(project: &Folder, arguments: &str) -> (Ran, HashMap<String, String>) {
    let tools = Folder::new();
    tools.shell("for tool in gcc cc as ld nm addr2line make rm chmod clear cppcheck; do ln -s $(command -v $tool) . 2>&-; done; :").ok();
    check_with(project, arguments, tools.path("").to_str().unwrap())
}

fn check_with(project: &Folder, arguments: &str, path: &str) -> (Ran, HashMap<String, String>) {
    let mut command =
        project.command(GAME, &format!("check --count 100 --csv /dev/stderr {arguments}"));
    let ran = run(command.env("PATH", path), "");
    assert!(ran.err.starts_with(&format!("submission,{CHECKS}\n")), "{ran:?}");
    let row = csv_rows(&ran.err).remove(0);
    (ran, row)
}

fn with_result(row: &HashMap<String, String>, result: &str) -> String {
    Vec::from_iter(CHECKS.split(',').filter(|&name| row[name] == result)).join(" ")
}

/// The tools that only one check needs, each with that check.
fn missing_tools() -> Vec<&'static str> {
    let tools = [("cppcheck", "cppcheck"), ("valgrind", "memory")];
    tools.into_iter().filter(|(tool, _)| !has_tool(tool)).map(|(_, check)| check).collect()
}

type Check = fn(&Folder, &str) -> (Ran, HashMap<String, String>);

/// Whether `memory` must fail, or must pass in spite of a crash or an odd habit.
fn needs_valgrind(fault: &Planted) -> bool {
    let (failing, says) = (&fault.fields[1], &fault.fields[2]);
    failing.contains("memory") || says.contains("passed") || says.contains("hof.c:")
}

/// Grades them as one class, which proves the tools only once.
fn plant_and_check(is_wanted: fn(&Planted) -> bool, check: Check) {
    let (missing, class, faults) = (missing_tools(), Folder::new(), Planted::all("game"));
    let can_show = |fault: &&Planted| {
        let failing = &fault.fields[1];
        let lacks_tool = |check: &&str| {
            fault.fields[2].contains("passed")
                || failing.contains(check)
                || fault.fields[0].contains(check)
        };
        !missing.iter().any(lacks_tool)
            && (!fault.fields.concat().contains("sandbox") || has_sandbox())
    };
    let faults = Vec::from_iter(faults.iter().filter(|one| is_wanted(one)).filter(can_show));
    let mut arguments = "--timeout 0.5 --json j".to_owned();
    for (index, fault) in faults.iter().enumerate() {
        let mut files = C_PROJECT_FILES.map(|name| fixture_text(&format!("c/project/{name}")));
        fault.plant(&mut files);
        C_PROJECT_FILES
            .iter()
            .zip(files)
            .for_each(|(name, text)| class.write(&format!("p{index}/{name}"), text));
        for command in &fault.commands {
            class.shell(&format!("cd p{index} && {command}")).ok();
        }
        arguments += &format!(" p{index}");
    }
    let (ran, _) = check(&class, &arguments);
    for (index, (fault, row)) in faults.iter().zip(csv_rows(&ran.err)).enumerate() {
        let [title, failing, says] = &fault.fields[..] else { panic!("{:?}", fault.fields) };
        let report = report_on(&ran.out, &format!("p{index}"));
        assert_eq!(&with_result(&row, "fail"), failing, "{title}\n{report}");
        assert!(Planted::is_said(says, report), "{title}\n{report}");
        assert!(
            ["????", "1061109567", "==", "0x"]
                .iter()
                .all(|internal| !report.replace(" == ", "").contains(internal)),
            "{report}"
        );
    }
    assert_eq!(ran.status, 1);
    run_every_command(&class);
}

/// Each command to reproduce in the JSON report `j` must print something else in its own project
/// than in the correct one, and must leave both as they were.
fn run_every_command(class: &Folder) {
    let json: Value = serde_json::from_str(&class.read("j")).unwrap();
    let correct = c_project();
    correct.write("ps2/score", "kept 1\n");
    let mut commands = 0;
    for submission in json["submissions"].as_array().unwrap() {
        let name = submission["submission"].as_str().unwrap();
        let faults = submission["faults"].as_array().unwrap().iter();
        let parts =
            faults.flat_map(|fault| fault["also"].as_array().unwrap().iter().chain([fault]));
        let evidence = parts.flat_map(|part| part["evidence"].as_array().unwrap());
        for reproduce in evidence.filter(|one| one["kind"] == "reproduce") {
            let command = reproduce["lines"][0].as_str().unwrap();
            // A command that only builds has its own test, and the correct project has no helper.
            if command.contains("-o /dev/null") || command.contains("util.c") {
                continue;
            }
            // A name with no end prints any bytes.
            let faulty = class.shell(&format!("cd {name}; {command} | cat -v"));
            let right = correct.shell(command);
            assert!(right.out.contains("status 0") && right.err.is_empty(), "{command}\n{right:?}");
            assert!(faulty.out.contains("status ") && faulty != right, "{command}\n{faulty:?}");
            assert!(!class.path(&format!("{name}/ps2/score")).exists());
            commands += 1;
        }
    }
    assert!(commands > 10 && correct.read("ps2/score") == "kept 1\n");
}

// In two tests, so that they run side by side.
#[test]
fn each_fault_that_needs_valgrind_fails_its_check_and_no_other() {
    if has_tool("valgrind") {
        plant_and_check(needs_valgrind, check);
    }
}

#[test]
fn each_other_fault_fails_its_check_and_no_other() {
    plant_and_check(|fault| !needs_valgrind(fault), check_without_valgrind);
}

#[test]
fn the_correct_project_passes_from_either_folder_and_is_not_touched() {
    let project = c_project();
    project.write("ps2/score", "Ada 5\n");
    project.write("ps2/k_old.c", "int unused; this is not C");
    project.write("ps2/Makefile", project.read("ps2/Makefile") + "X := $(shell touch ran)\n");
    let listing = || project.shell("find . -type f | sort | xargs cksum").ok();
    let before = listing();
    let (ran, _) = check(&project, ". ps2");
    assert_eq!((ran.status, listing()), (0, before));
    for row in csv_rows(&ran.err) {
        assert_eq!(with_result(&row, "skipped"), missing_tools().join(" "));
    }
}

#[test]
fn a_missing_module_or_folder_stops_nothing_else() {
    let project = c_project();
    for name in ["ps2/hof.c", "ps2/k.h"] {
        fs::remove_file(project.path(name)).unwrap();
    }
    let (ran, row) = check_without_valgrind(&project, ". nowhere");
    assert_eq!(with_result(&row, "fail"), "structure compile load save add_player");
    assert!(
        with_result(&row, "pass").ends_with("is_game_won is_move_possible update add_random_tile")
    );
    assert_eq!(with_result(&csv_rows(&ran.err)[1], "fail"), CHECKS.replace(',', " "));
}

#[test]
fn a_project_without_sources_is_one_fault_and_needs_a_look() {
    let project = Folder::new();
    project.write("notes.txt", "");
    let (ran, row) = check_without_valgrind(&project, ".");
    assert_eq!(with_result(&row, "fail"), CHECKS.replace(',', " "));
    assert_eq!(ran.out.matches("Fault: ").count(), 1, "{}", ran.out);
    assert!(Planted::is_said("0 of 10 points; Needs a look; !Also", &ran.out), "{}", ran.out);
}

#[test]
fn another_name_for_the_struct_is_told_once_and_needs_a_look() {
    let project = c_project();
    project.shell("sed -i 's/struct player/struct entry/g' ps2/*.[ch]").ok();
    let (ran, row) = check_without_valgrind(&project, ".");
    assert_eq!(with_result(&row, "fail"), "structure");
    let says = "the course's struct player; !Also; Needs a look: load, save, add_player never ran";
    assert!(Planted::is_said(says, &ran.out), "{}", ran.out);
}

#[test]
fn curses_and_a_further_source_file_are_linked() {
    let project = c_project();
    project.write("ps2/ui.c", "#include <curses.h>\n#include \"ui.h\"\nvoid render(struct game g) { printw(\"%d\", g.score); refresh(); }\n");
    project.write(
        "ps2/k.c",
        "int size_of(int);\n".to_owned() + &project.read("ps2/k.c").replace("abs(", "size_of("),
    );
    project
        .write("ps2/util.c", "/* Not main(). */ int size_of(int n) { return n < 0 ? -n : n; }\n");
    let makefile = project.read("ps2/Makefile").replace("all: main.o", "all: util.o main.o");
    project.write("ps2/Makefile", makefile.replace("-lm", "-lm -lcurses"));
    let (ran, row) = check_without_valgrind(&project, ".");
    assert_eq!((ran.status, row["update"].as_str()), (0, "pass"), "{}", ran.out);
    let probe = r#"printf '#include <curses.h>\nint main() {}' | gcc -x c - -lcurses -o /dev/null"#;
    let has_curses = is_there("curses", project.shell(probe).status == 0);
    let outcome = if has_curses { "pass" } else { "skipped" };
    assert_eq!([&row["structure"], &row["compile"]], [outcome; 2], "{}", ran.out);
}

#[test]
fn a_helper_in_a_subfolder_counts_and_other_sources_there_do_not() {
    let project = c_project();
    let source = project.read("ps2/k.c").replace("abs(", "size_of(");
    project.write("ps2/k.c", format!("#include \"lib/util.h\"\n{source}"));
    project.write("ps2/lib/util.h", "int size_of(int n);\n");
    let helper = "#include \"util.h\"\nint size_of(int n) { return n < 0 ? -n : n; }\n";
    project.write("ps2/lib/util.c", helper);
    project.write("ps2/old/try.c", "int spare[2];\nint peek(void) { return spare[2]; }\n");
    project.write("ps2/old/k.c", "int size_of(int n) { return n; }\n");
    project.write("ps2/Makefile", project.read("ps2/Makefile").replace("all:", "all: lib/util.o"));
    project.write("ps2/Makefile", project.read("ps2/Makefile").replace("*.o", "*.o lib/*.o"));
    let report = check_without_valgrind(&project, ".").0.out;
    assert!(Planted::is_said(" 0 failed; !blocked; and not ps2/old/; !try.c", &report), "{report}");
}

#[test]
fn undefined_behaviour_flags_no_row_and_is_named_in_one_line() {
    let class = c_project();
    class
        .shell("for name in a b c; do mkdir -p class/$name; cp -R ps2 README class/$name; done")
        .ok();
    let correct = class.read("ps2/k.c");
    class.write("class/b/ps2/k.c", correct.replace("x + 1 < SIZE && here", "here"));
    // This function has no points.
    let tile = correct.replace("rand() % 2 == 0", "game->board[row][col + 1] == 'Z'");
    class.write("class/c/ps2/k.c", tile);
    let report = class.game("check --count 1 --class class --html pages", "").out;
    let says = "may vary from run to run, because of undefined behaviour: b.¶; !Needs a look; !needs a look";
    assert!(Planted::is_said(says, &report), "{report}");
    let says = r#"undefined behaviour: <a href="b/feedback.html">b</a>.; !need a look"#;
    assert!(Planted::is_said(says, &class.read("pages/index.html")));
}

#[test]
fn a_name_that_does_not_link_is_told_once() {
    let project = c_project();
    let calls = "void one(void), two(void);\nvoid draw(void) { one(); two(); one(); }\n";
    project.write("ps2/ui.c", project.read("ps2/ui.c") + calls);
    let report = check_without_valgrind(&project, ".").0.out;
    assert_eq!(report.matches("ui.c: undefined reference to `one'").count(), 1, "{report}");
}

#[test]
fn a_check_whose_tool_is_missing_is_skipped_and_says_what_to_install() {
    let project = c_project();
    let link =
        "mkdir bin; for tool in gcc cc as ld nm make rm; do ln -s $(command -v $tool) bin; done";
    project.shell(link).ok();
    for (path, skipped, advice) in
        [("bin", 2, "apt install valgrind"), ("empty", 12, "apt install gcc")]
    {
        let mut command = project.command(GAME, "check --count 1 --junit report.xml .");
        let report = run(command.env("PATH", project.path(path)), "").ok();
        assert!(report.contains(&format!("0 failed, {skipped} left out")), "{report}");
        assert!(report.contains(advice) && report.contains("apt install cppcheck"));
        assert_eq!(project.read("report.xml").matches("<skipped ").count(), skipped);
    }
}

#[test]
fn a_failure_shows_its_smallest_board_and_the_statements_that_reproduce_it() {
    let project = c_project();
    project.write(
        "ps2/k.c",
        project
            .read("ps2/k.c")
            .replace("tiles[i]++;", "tiles[i]++; if (game->score > 999) game->score++;"),
    );
    let (ran, _) = check_without_valgrind(&project, ".");
    let given = ran.out.lines().filter(|line| line.starts_with("    | ")).map(|line| &line[..21]);
    assert_eq!(
        given.flat_map(str::chars).filter(char::is_ascii_uppercase).count(),
        2,
        "{}",
        ran.out
    );

    assert!(ran.out.contains("returned true, as it should."), "{}", ran.out);
    let scores = ran.out.lines().find(|line| line.starts_with("    score: ")).unwrap();
    let statements = ran.out.split_once("To reproduce:").unwrap().1.split("\n\n").next().unwrap();
    let main = format!(
        "#include <stdio.h>\n#include \"k.h\"\nint main(void) {{ {statements} printf(\"%d\", game.score); }}"
    );
    project.write("ps2/main.c", main);
    let printed = project.shell("cd ps2; cc main.c k.c && ./a.out").ok();
    assert_eq!(printed, format!("returns 1\n{}", scores.rsplit(' ').next().unwrap()));
}

#[test]
fn sources_in_another_folder_fail_only_structure_and_two_such_folders_are_both_named() {
    let project = c_project();
    project
        .shell(
            "mkdir one two; cp -R ps2 one/ps3; cp README one; cp -R ps2 two/k; cp -R ps2 two/2048; echo >> two/k/k.c",
        )
        .ok();
    let (ran, _) = check_without_valgrind(&project, "one two");
    assert!(
        csv_rows(&ran.err).iter().all(|row| with_result(row, "fail") == "structure"),
        "{}",
        ran.out
    );
    assert!(
        ran.out.contains("are in ps3/, and not in ps2/")
            && ran.out.contains("2048/ was graded, and not k/"),
        "{}",
        ran.out
    );
}

#[test]
fn a_second_upload_is_named_even_if_only_its_readme_is_mended() {
    if !has_tool("unzip") {
        return;
    }
    let project = c_project();
    let files = C_PROJECT_FILES.map(|name| (name, project.read(name)));
    project.write("uploads/a.zip", UNIX.zip(&files[1..]));
    project.write("uploads/b.zip", UNIX.zip(&files));
    let report = project.game("check --count 1 uploads", "").out;
    let says = "lacks a file named README; Needs a look; a.zip/ps2/ was graded, and not b.zip/ps2/";
    assert!(Planted::is_said(says, &report), "{report}");
}

#[test]
fn all_other_versions_are_one_sentence_that_starts_with_the_nearest() {
    let project = c_project();
    let script =
        "cd ps2; for n in 1 2 3 4 5 6 7 8 9; do mkdir a$n; (cat ui.c; echo) > a$n/ui.c; done
        cp a1/ui.c ui.c.txt; cp -R . ../backup";
    project.shell(script).ok();
    let report = check_without_valgrind(&project, ".").0.out;
    assert_eq!(report.matches("Needs a look").count(), 1, "{report}");
    let says = "and not backup/, ui.c.txt, a1/ui.c; a6/ui.c, and 3 more¶";
    assert!(Planted::is_said(says, &report), "{report}");
}

#[test]
fn neither_a_makefile_nor_an_absolute_score_file_reaches_outside() {
    let project = c_project();
    let decoy = project.path("nested/decoy");
    project.write("nested/decoy", "decoy");
    project
        .write("ps2/hof.h", project.read("ps2/hof.h").replace("\"score\"", &format!("{decoy:?}")));
    if has_sandbox() {
        project.write(
            "ps2/Makefile",
            project.read("ps2/Makefile") + &format!("X := $(shell echo x > {decoy:?})\n"),
        );
    }
    let (ran, _) = check_without_valgrind(&project, ".");
    assert_eq!((ran.status, project.read("nested/decoy").as_str()), (1, "decoy"), "{}", ran.out);
}

#[test]
fn a_valgrind_that_cannot_start_stops_the_grading() {
    let project = c_project();
    fs::create_dir(project.path("bin")).unwrap();
    crate::support::script(&project, "bin/valgrind", "echo no room >&2; exit 1");
    project
        .shell(r#"PATH=$PWD/bin:$PATH "$GAME" check --csv marks ."#)
        .says(74, "cannot run valgrind");
    assert!(!project.path("marks").exists());
}

#[test]
fn a_function_that_names_a_path_gets_no_command() {
    let project = c_project();
    let removal = format!("remove({:?}); return true;", project.path("ps2/score"));
    let source = project.read("ps2/hof.c");
    project.write(
        "ps2/hof.c",
        source.replace(
            "if (out == NULL) return false;",
            &format!("if (out == NULL) {{ {removal} }}"),
        ),
    );
    let (ran, row) = check_without_valgrind(&project, "--json j .");
    assert!(row["save"] == "fail" && !project.read("j").contains("reproduce"), "{}", ran.out);
}
