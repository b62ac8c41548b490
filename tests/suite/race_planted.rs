//! `race check` against a C solution with planted faults of the rules.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::planted::Planted;
use crate::support::{Folder, csv_rows, fixture_text, report_on, run};

const POINTS: [f64; 10] = [0.5, 1.0, 0.5, 2.0, 1.0, 1.5, 1.0, 1.0, 0.5, 1.0];

pub fn source_with(title: &str) -> String {
    let mut source = [fixture_text("c/race.c")];
    ["race", "race-causes"]
        .map(Planted::all)
        .iter()
        .flatten()
        .find(|fault| fault.fields[0] == title)
        .unwrap()
        .plant(&mut source);
    source.concat()
}

#[test]
fn each_fault_gets_its_rule_and_costs_only_its_scenarios() {
    let (folder, faults) = (Folder::new(), Planted::all("race"));
    let mut arguments = "check --csv class.csv --timeout 0.3 --no-memory correct.c".to_owned();
    folder.write("correct.c", fixture_text("c/race.c"));
    for (index, fault) in faults.iter().enumerate() {
        folder.write(&format!("{index}.c"), source_with(&fault.fields[0]));
        arguments += &format!(" {index}.c");
    }
    let ran = folder.race(&arguments, "");
    assert_eq!((ran.status, ran.err.as_str()), (1, ""));
    let rows = csv_rows(&folder.read("class.csv"));
    assert_eq!((rows.len(), rows[0]["points"].as_str()), (1 + faults.len(), "10"));

    let mut wrong = Vec::new();
    for (fault, row) in faults.iter().zip(&rows[1..]) {
        let lost: Vec<usize> =
            (1..=10).filter(|number| row[&format!("s{number}")] == "0").collect();
        let points = 10.0 - lost.iter().map(|number| POINTS[number - 1]).sum::<f64>();
        assert_eq!(row["points"], points.to_string());
        let lost = lost.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
        if [&row["rule"], &lost] != [&fault.fields[1], &fault.fields[2]] {
            wrong.push(format!("{:?}: {} | {lost}", fault.fields, row["rule"]));
        }
        // The input is small, unless the fault needs a long race.
        let is_small = row["input"].split_whitespace().count() <= 3 + 2 * 3;
        assert!(is_small || fault.fields[0].contains("1000"), "{row:?}");
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert_eq!(
        ran.out.matches("  Fault: ").count(),
        faults.iter().filter(|fault| !fault.fields[1].is_empty()).count(),
        "each fault is told once"
    );
}

#[test]
fn the_input_shown_reproduces_the_fault_and_compare_gives_the_same_diagnosis() {
    let folder = Folder::new();
    folder.write("stale.c", source_with("keeps a stale position after an elimination"));
    let report = folder.race("check --no-memory --count 77 stale.c --csv one.csv", "").out;
    let input = &csv_rows(&folder.read("one.csv"))[0]["input"];
    assert!(input.ends_with(" 0 10"), "{input}");

    folder.write("input", input);
    folder.shell("cc stale.c").ok();
    let output = run(&mut folder.command(folder.path("a.out"), ""), input).ok();
    let compared = folder.race("compare input -", &output);
    let diagnosis = compared.out.strip_prefix("The output is wrong.\n").unwrap();
    let command = report.lines().find_map(|line| line.strip_prefix("    To reproduce: ")).unwrap();
    assert_eq!(folder.shell(command).ok(), output);
    assert!(
        compared.status == 1 && diagnosis.lines().all(|line| report.contains(line)),
        "{report}{diagnosis}"
    );
    for part in ["Fault: elimination", "First wrong line", "expected \"[", "player 2 is", " rolls "]
    {
        assert!(diagnosis.contains(part), "{part}: {diagnosis}");
    }
}

#[test]
fn several_faults_are_each_reported_and_the_number_of_jobs_changes_nothing() {
    let folder = Folder::new();
    let source = source_with("finishes instead of swapping").replace("n > N_MAX", "n >= N_MAX");
    folder.write("three.c", source.replace("visits[after]++", "visits[after] = 1"));
    folder.write("unlinked.c", "int missing(void); int main(void) { return missing(); }");
    let reports = [1, 5].map(|jobs| {
        let ran = folder.race(
            &format!("check three.c unlinked.c --csv c --junit j --count 77 --jobs {jobs}"),
            "",
        );
        (ran.out, folder.read("c"), folder.read("j"))
    });
    assert_eq!(reports[0], reports[1]);
    let titles: Vec<_> =
        reports[0].0.lines().filter_map(|line| line.strip_prefix("  Fault: ")).collect();
    assert_eq!(titles, ["parameters", "swap", "visits", "compile"]);
    assert!(reports[0].1.contains(" 0 100\n"), "{}", reports[0].1);
}

#[test]
fn two_or_three_faults_together_stop_nothing_and_draw_no_other_rule() {
    const RULES: [&str; 8] = [
        "parameters",
        "tunnel-check",
        "entry",
        "move",
        "swap",
        "teleport",
        "elimination",
        "visits",
    ];
    let all = Planted::all("race");
    let named = |title: &str| all.iter().find(|fault| fault.fields[0] == title).unwrap();
    let mut sets = vec![
        vec![named("moves by the sum"), named("swaps on any two sixes")],
        vec![named("moves by the first die"), named("prints no E")],
    ];
    let mut of_rules =
        Vec::from_iter(all.iter().filter(|fault| RULES.contains(&&*fault.fields[1])));
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    for index in 0..24 {
        sets.push(of_rules.partial_shuffle(&mut random, 2 + index % 2).0.to_vec());
    }

    let folder = Folder::new();
    for (index, set) in sets.iter_mut().enumerate() {
        let mut source = [fixture_text("c/race.c")];
        for fault in std::mem::take(set) {
            if fault.fits(&source[0]) {
                fault.plant(&mut source);
                set.push(fault);
            }
        }
        folder.write(&format!("class/{index}.c"), &source[0]);
    }
    let ran = folder.race("check --count 77 --timeout 0.3 --no-memory --class class", "");
    assert_eq!((ran.status, ran.err.as_str()), (1, ""));
    for (index, set) in sets.iter().enumerate() {
        let report = report_on(&ran.out, &index.to_string());
        let told = Vec::from_iter(report.lines().filter_map(|line| line.strip_prefix("  Fault: ")));
        let is_planted = |rule: &&str| set.iter().any(|fault| fault.fields[1] == *rule);
        let titles = Vec::from_iter(set.iter().map(|fault| &fault.fields[0]));
        assert!(!told.is_empty() && told.iter().all(is_planted), "{titles:?}\n{report}");
    }
}
