//! `--points`, `--partial`, and the points of K.

use serde_json::Value;

use crate::support::{Folder, LINK_BUILD_TOOLS, c_project, csv_rows, fixture_text};

/// The points of each race program, in the operands' order.
fn race_points(folder: &Folder, arguments: &str) -> Vec<f64> {
    folder.race(&format!("check --no-memory --csv c {arguments}"), "");
    csv_rows(&folder.read("c")).iter().map(|row| row["points"].parse().unwrap()).collect()
}

/// The JSON of the K project after these edits, on a machine without valgrind and cppcheck.
fn graded_project(edits: &[(&str, &str)], arguments: &str) -> Value {
    let project = c_project();
    for name in ["ps2/k.c", "ps2/hof.c"] {
        let edit = |text: String, (old, new): &(&str, &str)| text.replace(old, new);
        project.write(name, edits.iter().fold(project.read(name), edit));
    }
    project.shell(&format!(
        r#"{LINK_BUILD_TOOLS}
        PATH=$PWD/bin "$GAME" check --count 50 --json j {arguments}"#
    ));
    serde_json::from_str::<Value>(&project.read("j")).unwrap()["submissions"][0].take()
}

fn points_of(graded: &Value, check: &str) -> f64 {
    let mut checks = graded["checks"].as_array().unwrap().iter();
    checks.find(|one| one["id"] == check).unwrap()["points"].as_f64().unwrap()
}

#[test]
fn the_teachers_weights_replace_only_those_that_they_name() {
    let folder = Folder::new();
    folder.write("a.c", fixture_text("c/race.c").replace("s <= 0", "s < 0"));
    // Scenario 1 is lost. Scenario 4 had 2 points, and scenario 10 had 1.
    assert_eq!(race_points(&folder, "--points s4=3,s10=0,s1=4 --html pages a.c"), [9.5]);
    assert!(folder.read("pages/a/feedback.html").contains("9.5 of 13.5 points"));
    assert!(folder.read("c").lines().next().unwrap().ends_with(",rule,input,look,group"));
    for (list, reason) in
        [("s11=1", "s11"), ("s4=1,5", "has a dot"), ("s4=-1", "from 0"), ("s4=1,s4=2", "twice")]
    {
        folder.race(&format!("check --points {list} a.c"), "").says(64, reason);
    }
    folder.game("check --points s4=1", "").says(64, "update");
}

#[test]
fn a_rare_slip_keeps_most_points_under_any_seed_and_a_constant_answer_earns_none() {
    let folder = Folder::new();
    let slip = fixture_text("c/race.c")
        .replace("(sum == 2 && before > other)", "(sum == 2 && before > other + 1)");
    folder.write("slip.c", slip);
    for status in [1, 2] {
        folder.write(&format!("{status}.c"), format!("int main(void) {{ return {status}; }}"));
    }
    let whole = race_points(&folder, "slip.c")[0];
    let partial = race_points(&folder, "--partial slip.c 1.c 2.c");
    assert!(whole <= 8.0 && partial[0] > 9.0 && partial[0] < 10.0, "{whole} {partial:?}");
    assert_eq!(partial[1..], [0.0, 0.0]);
    assert_eq!(race_points(&folder, "--partial --seed 5 slip.c"), partial[..1]);
}

#[test]
fn a_check_that_this_machine_cannot_run_is_left_out_of_the_total() {
    let graded = graded_project(&[("== 'K'", "== 'k'")], "");
    // `memory` and `cppcheck` have 0.75 points, and `is_game_won` has 0.5.
    assert_eq!((&graded["points"], &graded["possible"]), (&8.75.into(), &9.25.into()));
    assert_eq!(graded["group"], "A1");
}

#[test]
fn a_project_of_stubs_gets_nothing_even_with_partial() {
    let stubs = [
        ("struct game game)\n{", "struct game game)\n{ return false;"),
        ("int dx)\n{", "int dx)\n{ return false;"),
        ("list[])\n{", "list[])\n{ return 0;"),
        ("int size)\n{", "int size)\n{ return false;"),
        ("player player)\n{", "player player)\n{ return false;"),
    ];
    let graded = graded_project(&stubs, "--partial");
    assert_eq!(graded["points"], 0, "{graded}");
}

#[test]
fn an_update_with_a_wrong_result_earns_more_than_one_that_spoils_boards() {
    let update = |edit, seed| {
        points_of(&graded_project(&[edit], &format!("--partial --seed {seed}")), "update")
    };
    let rare_spoiler = ("tiles[i]++;", "tiles[i] += tiles[i] == 'A' && count == 4 ? 2 : 1;");
    let wrong_result = update(("return moved;", "return moved || dx + dy != 0;"), 1);
    let wrong_board = update(rare_spoiler, 1);
    assert!(0.0 < wrong_board && wrong_board < wrong_result && wrong_result < 3.0);
    assert_eq!(update(rare_spoiler, 2), wrong_board);
}
