//! `--points`, `--partial`, and the points of K.

use serde_json::Value;

use crate::planted::Planted;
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
fn each_further_fault_of_update_earns_less_under_any_seed() {
    let twice = ("tiles[j] = tiles[j + 1];", "tiles[j] = tiles[j + 1]; i = -1;");
    let misses = ("!= tiles[i + 1])", "!= tiles[i + 1] || (dx == -1 && i == 2))");
    let no_score = ("+= 2 << (tiles[i] - 'A')", "+= 0");
    let always_true = ("return moved;", "return moved || true;");
    let update = |edits: &[_], seed| {
        points_of(&graded_project(edits, &format!("--partial --seed {seed}")), "update")
    };
    let points = [&[misses][..], &[misses, no_score], &[misses, no_score, always_true]]
        .map(|edits| update(edits, 1));
    assert!(points[0] < 3.0 && points[0] > points[1] && points[1] > points[2], "{points:?}");
    assert!(update(&[twice], 1) > points[2]);
    assert_eq!(update(&[misses], 2), points[0]);
}

#[test]
fn each_partial_mark_follows_from_the_counts_on_the_page() {
    let project = c_project();
    project.shell("sed -i 's/tiles\\[i\\]++;/tiles[i] += count == 4 ? 2 : 1;/; s/y + 1 < SIZE &&/y + 2 < SIZE \\&\\&/' ps2/k.c").ok();
    project.write(
        "a.c",
        fixture_text("c/race.c")
            .replace("n > N_MAX", "n >= N_MAX")
            .replace("sum > 7", "sum > 7 && turn != 9"),
    );
    project.shell(&format!(
        r#"{LINK_BUILD_TOOLS}; PATH=$PWD/bin "$GAME" check --partial --html k ps2"#
    ));
    project.race("check --no-memory --partial --html race a.c", "");
    for (page, least, says) in [
        (
            "k/ps2/feedback.html",
            2,
            "of the 63 counted boards with a move.; A failed check earns; !scenario",
        ),
        ("race/a/feedback.html", 6, "counted races.; A failed scenario earns; !check"),
    ] {
        let page = project.read(page);
        assert!(Planted::is_said(says, &page), "{page}");
        let has_count = |text: &str| text.to_lowercase().contains("right in");
        let rows = Vec::from_iter(page.split("class=\"figure fail\">").skip(1));
        let rows = Vec::from_iter(
            rows.iter().map(|row| row.split("</tr>").next().unwrap()).filter(|row| has_count(row)),
        );
        assert!(rows.len() >= least, "{page}");
        for row in rows {
            let numbers = |text: &str| {
                Vec::from_iter(
                    text.split([' ', '%', '<']).filter_map(|word| word.parse::<f64>().ok()),
                )
            };
            let share = |line: &str| match numbers(line)[..] {
                [percent, passed, all] if line.contains('%') => percent / 100.0 * passed / all,
                [passed, all, ..] => passed / all,
                _ => panic!("{line}"),
            };
            let share: f64 = row.lines().filter(|line| has_count(line)).map(share).sum();
            assert!(share > 0.0 && row.contains("<div>Cause: "), "{row}");
            assert_eq!(row.contains("no more than 95%"), share > 0.95, "{row}");
            let [earned, possible, ..] = numbers(row)[..] else { panic!("{row}") };
            assert_eq!(
                earned,
                (possible * share.min(0.95) * 100.0 + 1e-9).floor() / 100.0,
                "{row}"
            );
        }
    }
}

#[test]
fn a_refusal_on_a_limit_takes_nothing_from_another_scenarios_share() {
    let folder = Folder::new();
    let slip = fixture_text("c/race.c")
        .replace("int swap = both_on &&", "int swap = both_on && before + r1 < n &&");
    folder.write("slip.c", &slip);
    folder.write("limit.c", slip.replace("t * 2 > n / 2", "t * 2 >= n / 2"));
    folder.write(
        "tunnel.c",
        slip.replace("exit > n - 2", "exit >= n - 2").replace("s <= 0", "s < 0"),
    );
    folder.race("check --no-memory --partial --timeout 0.3 --csv c slip.c limit.c tunnel.c", "");
    let rows = csv_rows(&folder.read("c"));
    let points = |row: usize, scenario: &str| rows[row][scenario].parse::<f64>().unwrap();
    // The races that are left are fewer, so the share is not quite the same.
    for refusing in [1, 2] {
        assert!((points(refusing, "s8") - points(0, "s8")).abs() < 0.07, "{rows:?}");
    }
    assert!(points(1, "s1") < 0.45 && points(2, "s2") < 0.9, "{rows:?}");
}

#[test]
fn the_share_after_a_hang_says_that_calls_were_not_made() {
    let project = c_project();
    project.shell("sed -i 's/return moved;/add_random_tile(game); return moved;/' ps2/k.c").ok();
    let report = project.game("check --partial --count 1 --timeout 0.3", "").out;
    let table = report.split("Fault: ").next().unwrap();
    assert_eq!(table.matches("the later calls were not made").count(), 1, "{report}");
}

#[test]
fn a_check_with_no_points_flags_no_row() {
    let adds_tile = [("return moved;", "if (moved) add_random_tile(game); return moved;")];
    assert_ne!(graded_project(&adds_tile, "ps2")["look"], "");
    assert_eq!(graded_project(&adds_tile, "--points update=0 ps2")["look"], "");

    let folder = Folder::new();
    let source = fixture_text("c/race.c").replace("before, r1, r2, after", "before, r2, r1, after");
    folder.write("a.c", source);
    for (points, is_flagged) in [("s4=0", true), ("s4=0,s5=0,s6=0,s7=0,s8=0", false)] {
        let report =
            folder.race(&format!("check --count 77 --no-memory --points {points} a.c"), "");
        assert_eq!(report.out.contains("Needs a look"), is_flagged, "{}", report.out);
    }
}

#[test]
fn a_page_with_no_share_says_nothing_of_shares() {
    let folder = Folder::new();
    folder.write("a.c", fixture_text("c/race.c"));
    folder.race("check --count 20 --no-memory --partial --html pages a.c", "").ok();
    let page = folder.read("pages/a/feedback.html");
    assert!(page.ends_with("</table>\n</body></html>\n"), "{page}");
}
