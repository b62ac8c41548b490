//! `race check` names the true cause and its line.

use serde_json::Value;

use crate::planted::Planted;
use crate::race_planted::source_with;
use crate::support::{Folder, RACE, csv_rows, fixture_text, has_tool, report_on, run};

fn planted_share(share: usize) {
    let (folder, faults) = (Folder::new(), Planted::all("race-causes"));
    let faults = Vec::from_iter(faults.iter().skip(share).step_by(2));
    let mut arguments = "check --count 77 --timeout 0.3 --csv c --json j".to_owned();
    for (index, fault) in faults.iter().enumerate() {
        folder.write(&format!("{index}.c"), source_with(&fault.fields[0]));
        arguments += &format!(" {index}.c");
    }
    let whole = folder.race(&arguments, "").out;
    for (index, (fault, row)) in faults.iter().zip(csv_rows(&folder.read("c"))).enumerate() {
        let [title, rule, says, line] = &fault.fields[..] else { panic!("{:?}", fault.fields) };
        let report = report_on(&whole, &format!("{index}.c"));
        assert!(
            row["rule"] == *rule || (rule == "?" && ["", "memory"].contains(&&*row["rule"])),
            "{title}\n{report}"
        );
        assert_eq!(
            report.matches("  Fault: ").count(),
            usize::from(!row["rule"].is_empty()),
            "{title}\n{report}"
        );
        assert!(Planted::is_said(says, report), "{title}\n{report}");
        let source = source_with(title);
        let place = (1..)
            .zip(source.lines())
            .find(|(_, text)| text.contains(line))
            .filter(|_| !line.is_empty());
        if let Some((number, text)) = place {
            assert!(
                report.contains(&format!("{index}.c:{number}: {}", text.trim())),
                "{title}\n{report}"
            );
        }
        assert!(
            !report.contains("0x") && !report.contains("Sanitizer") && report.lines().count() < 45,
            "{report}"
        );
    }
    run_every_command(&folder);
}

/// Each command to reproduce a fault in the JSON report `j` must show what that fault says.
fn run_every_command(folder: &Folder) {
    let json: Value = serde_json::from_str(&folder.read("j")).unwrap();
    let submissions = json["submissions"].as_array().unwrap();
    for fault in submissions.iter().flat_map(|one| one["faults"].as_array().unwrap()) {
        let evidence = fault["evidence"].as_array().unwrap();
        let of_kind = |kind| evidence.iter().filter(move |one| one["kind"] == kind);
        let Some(command) = of_kind("reproduce").next().and_then(|one| one["lines"][0].as_str())
        else {
            continue;
        };
        let ran = run(
            folder.command("timeout", "3 sh -c").arg(format!("{command}; echo \" ended $?\"")),
            "",
        );
        let printed = ran.out + &ran.err;
        let has_lines = || {
            of_kind("error")
                .all(|error| printed.contains(&format!(".c:{}", error["place"]["line"])))
        };
        let is_shown = if fault["rule"] == "timeout" {
            !printed.contains(" ended ")
        } else if fault["rule"] == "compile" {
            printed.contains("error: ")
        } else if command.contains("-Wall")
            || (command.contains("-fsanitize") && of_kind("error").count() > 0)
        {
            has_lines()
        } else if let Some(wrong) = of_kind("stdout").chain(of_kind("stderr")).next() {
            // A number that luck decides, or an address printed as the winner, may differ from run to run.
            let is_luck = of_kind("error").count() > 0 || fault["rule"] == "winner";
            wrong["actual"].as_str().is_none_or(|line| printed.contains(line))
                || (is_luck && printed.lines().all(|line| wrong["expected"] != line))
        } else if command.contains("=pattern") || command.contains("MALLOC_PERTURB_") {
            let input = of_kind("input").next().unwrap()["text"].as_str().unwrap();
            !printed.contains(&format!("{} status 0", folder.race("", input).out))
        } else {
            // A status that varies may be right in this one run.
            !printed.contains(" ended 0") || printed.contains(" status ")
        };
        assert!(is_shown, "{fault}\n{printed}");
    }
}

/// The solution with these of the slips in `race-slips.txt`, and what its report must say.
fn with_slips(slips: &[&Planted]) -> (String, Vec<String>) {
    let mut source = [format!("#include <stdlib.h>\n{}", fixture_text("c/race.c"))];
    slips.iter().for_each(|slip| slip.plant(&mut source));
    (source.concat(), slips.iter().map(|slip| slip.fields[1].clone()).collect())
}

#[test]
fn any_two_slips_and_some_three_are_each_named_once() {
    let (folder, slips) = (Folder::new(), Planted::all("race-slips"));
    let mut programs = Vec::new();
    for (index, first) in slips.iter().enumerate() {
        programs.extend(slips[index + 1..].iter().map(|second| with_slips(&[first, second])));
    }
    programs.extend(slips.chunks(3).map(|three| with_slips(&Vec::from_iter(three))));
    for (index, (source, _)) in programs.iter().enumerate() {
        folder.write(&format!("class/{index}.c"), source);
    }
    let whole = folder.race("check --count 77 --timeout 0.5 --class class", "").out;
    for (index, (_, says)) in programs.iter().enumerate() {
        let report = report_on(&whole, &index.to_string());
        let blocks = report.matches("  Fault: ").count() + report.matches("  Warning: ").count();
        let is_named_once = |words: &String| report.matches(words).count() == 1;
        assert!(says.iter().all(is_named_once) && blocks == says.len(), "{says:?}\n{report}");
    }
}

#[test]
fn clang_names_an_unset_variable_too() {
    if !has_tool("clang") {
        return;
    }
    let folder = Folder::new();
    folder.write("a.c", source_with("an unset flag, and a harmless read after all output"));
    let report = run(folder.command(RACE, "check --count 77 a.c").env("CC", "clang"), "").out;
    assert!(
        Planted::is_said(
            "The variable teleport is uninitialised; out of bounds; !Fault: swap",
            &report
        ),
        "{report}"
    );
}

// In two tests, so that they run side by side.
#[test]
fn each_even_cause_is_named_with_its_line() {
    planted_share(0);
}

#[test]
fn each_odd_cause_is_named_with_its_line() {
    planted_share(1);
}

#[test]
fn a_rule_that_both_builds_break_is_the_cause_and_the_error_is_told_besides() {
    let folder = Folder::new();
    let source = source_with("reads before an array, and gets away with it");
    folder.write("harmless.c", &source);
    folder.write("both.c", source.replace("sum - 7", "sum - 6"));
    let report = folder.race("check --count 20 both.c", "").out;
    let titles = Vec::from_iter(
        report.lines().filter(|line| line.starts_with("  Fault") || line.starts_with("  Warn")),
    );
    assert_eq!(titles, ["  Fault: entry", "  Warning: memory"]);
    assert!(report.lines().count() <= 50 && report.matches("--explain").count() == 1, "{report}");
    assert!(folder.race("check --count 20 harmless.c", "").ok().contains("Warning: memory"));
    assert!(!folder.race("check --count 20 --no-memory harmless.c", "").ok().contains("Warning"));
}

#[test]
fn the_fork_server_finds_the_errors_that_plain_runs_find() {
    let folder = Folder::new();
    let source = source_with("reads before an array, and gets away with it");
    let source = source.replace("visits[2 * N_MAX] = {0}", "visits[12] = {0}, spare[99] = {0}");
    folder.write(
        "a.c",
        source.replace("is_exit[exit] = 1;", "is_exit[exit] = 1; s = s * 2000000000;"),
    );
    folder.race("cases cases --count 20", "").ok();
    let plain = r#"cc -g -fsanitize=undefined a.c; for case in cases/*.in; do ./a.out < $case; done 2>&1 >/dev/null |
        grep -o '^a.c:[0-9]*' | sort -u"#;
    let report = folder.race("check --cases cases a.c", "").out;
    let places = report.lines().filter_map(|line| line.strip_prefix("    a.c:")?.split(':').next());
    let places = std::collections::BTreeSet::from_iter(places.map(|line| format!("a.c:{line}\n")));
    assert!(places.len() >= 3, "{report}");
    assert_eq!(String::from_iter(places), folder.shell(plain).ok(), "{report}");
}

#[test]
fn an_overflow_is_named_even_when_the_teachers_sanitizer_stops_the_program() {
    let folder = Folder::new();
    folder.write("a.c", source_with("the generator overflows an int"));
    let mut command = folder.command(RACE, "check --count 20 a.c");
    let report =
        run(command.env("CFLAGS", "-fsanitize=undefined -fno-sanitize-recover=all"), "").out;
    assert!(
        report.contains("overflows 32 bits") && report.matches("  Fault: ").count() == 1,
        "{report}"
    );
}

#[test]
fn a_clean_program_draws_no_line_and_an_executable_is_told_what_it_misses() {
    let folder = Folder::new();
    folder.write(
        "a.c",
        fixture_text("c/race.c").replace("state = s;", "state = s; __builtin_malloc(9);"),
    );
    let report = run(folder.command(RACE, "check --count 20 a.c").arg(RACE), "").ok();
    assert!(
        !report.contains("a.c:1")
            && !report.contains("Warning")
            && report.contains("Give its .c file"),
        "{report}"
    );
}

#[test]
fn a_fault_says_what_it_cost_names_its_cases_and_shows_the_earlier_swap() {
    let folder = Folder::new();
    folder.write("a.c", source_with("decides a swap on positions that the last swap left stale"));
    folder.race("cases cases", "").ok();
    let report = folder.race("check --no-memory --cases cases a.c", "").out;
    for part in [
        "Costs scenarios 5, 8.",
        "Failing cases: cases/s05-",
        "after an earlier swap",
        " cases passed  swap",
    ] {
        assert!(report.contains(part), "{part}\n{report}");
    }
    assert!(!report.contains("finish"), "{report}");
}
