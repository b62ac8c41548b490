//! `game check` against a C project, whole and with one planted fault at a time.

use std::collections::HashMap;
use std::fs;

use crate::planted::Planted;
use crate::support::{C_PROJECT_FILES, Folder, GAME, Ran, c_project, csv_rows, has_tool, run};

const CHECKS: &str = "structure,compile,cppcheck,globals,memory,is_game_won,is_move_possible,update,load,save,add_player";

fn check(project: &Folder, arguments: &str) -> (Ran, HashMap<String, String>) {
    let ran = project.game(&format!("check --count 100 --csv /dev/stderr {arguments}"), "");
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

fn planted_share(share: usize) {
    let missing = missing_tools();
    for fault in Planted::all("game").iter().skip(share).step_by(2) {
        let [title, failing, said] = &fault.fields[..] else { panic!("{:?}", fault.fields) };
        if !missing.is_empty()
            && (failing.is_empty() || missing.iter().any(|check| failing.contains(check)))
        {
            continue;
        }
        let project = c_project();
        let mut files = C_PROJECT_FILES.map(|name| project.read(name));
        fault.plant(&mut files);
        C_PROJECT_FILES.iter().zip(files).for_each(|(name, text)| project.write(name, text));

        let (ran, row) = check(&project, ".");
        assert_eq!(&with_result(&row, "fail"), failing, "{title}\n{}", ran.out);
        assert!(ran.out.contains(said), "{title}\n{}", ran.out);
        assert_eq!(ran.status, i32::from(!failing.is_empty()));
    }
}

// In two tests, so that they run side by side.
#[test]
fn each_even_fault_fails_its_check_and_no_other() {
    planted_share(0);
}

#[test]
fn each_odd_fault_fails_its_check_and_no_other() {
    planted_share(1);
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
    let (ran, row) = check(&project, ". nowhere");
    assert_eq!(with_result(&row, "fail"), "structure compile load save add_player");
    assert!(with_result(&row, "pass").ends_with("is_game_won is_move_possible update"));
    assert_eq!(with_result(&csv_rows(&ran.err)[1], "fail"), CHECKS.replace(',', " "));
}

#[test]
fn curses_and_a_further_source_file_are_linked() {
    let project = c_project();
    project.write("ps2/ui.c", "#include <curses.h>\n#include \"ui.h\"\nvoid render(struct game g) { printw(\"%d\", g.score); refresh(); }\n");
    project.write(
        "ps2/k.c",
        "int size_of(int);\n".to_owned() + &project.read("ps2/k.c").replace("abs(", "size_of("),
    );
    project.write("ps2/util.c", "int size_of(int n) { return n < 0 ? -n : n; }\n");
    let (ran, row) = check(&project, ".");
    assert_eq!((ran.status, row["update"].as_str()), (0, "pass"), "{}", ran.out);
    assert!(row["compile"] == "pass" || ran.out.contains("install libncurses-dev"));
}

#[test]
fn a_check_whose_tool_is_missing_is_skipped_and_says_what_to_install() {
    let project = c_project();
    let link = "mkdir bin; for tool in gcc as ld nm; do ln -s $(command -v $tool) bin; done";
    project.shell(link).ok();
    for (path, skipped, advice) in
        [("bin", 2, "apt install valgrind"), ("empty", 10, "apt install gcc")]
    {
        let mut command = project.command(GAME, "check --count 1 --junit report.xml .");
        let report = run(command.env("PATH", project.path(path)), "").ok();
        assert!(report.contains(&format!("0 failed, {skipped} skipped")), "{report}");
        assert!(report.contains(advice) && report.contains("apt install cppcheck"));
        assert_eq!(project.read("report.xml").matches("<skipped ").count(), skipped);
    }
}

#[test]
fn a_failure_shows_its_smallest_board_and_c_that_reproduces_it() {
    let project = c_project();
    project.write(
        "ps2/k.c",
        project
            .read("ps2/k.c")
            .replace("tiles[i]++;", "tiles[i]++; if (game->score > 999) game->score++;"),
    );
    let (ran, _) = check(&project, ".");
    let given = ran.out.lines().filter(|line| line.starts_with("    | ")).map(|line| &line[..21]);
    assert_eq!(
        given.flat_map(str::chars).filter(char::is_ascii_uppercase).count(),
        2,
        "{}",
        ran.out
    );

    assert!(ran.out.contains("returned true, as it should."), "{}", ran.out);
    let scores = ran.out.lines().find(|line| line.starts_with("    score: ")).unwrap();
    let (_, statements) = ran.out.split_once("To reproduce:").unwrap();
    let main = format!(
        "#include <stdio.h>\n#include \"k.h\"\nint main(void) {{ {statements} printf(\"%d\", game.score); }}"
    );
    project.write("ps2/main.c", main);
    let printed = project.shell("cd ps2; cc main.c k.c && ./a.out").ok();
    assert_eq!(printed, format!("1\n{}", scores.rsplit(' ').next().unwrap()));
}
