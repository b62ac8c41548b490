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
        // The sanitizers do not see an unset variable.
        let is_unset = |error: &&Value| error["text"].as_str().unwrap().contains("uninitialised");
        let times_shown = |error: &Value| {
            let place = format!(".c:{}", error["place"]["line"]);
            let is_whole_number = |rest: &&str| !rest.starts_with(char::is_numeric);
            printed.split(&place).skip(1).filter(is_whole_number).count()
        };
        let shown =
            Vec::from_iter(of_kind("error").filter(|error| !is_unset(error)).map(times_shown));
        let is_shown = if fault["rule"] == "timeout" {
            printed.contains(" ended 124")
        } else if fault["rule"] == "compile" {
            printed.contains("error: ")
        } else if command.contains("-Wall") {
            !shown.contains(&0)
        } else if command.contains("-fsanitize") {
            // An index that was itself read from beyond an array differs from build to build.
            let has_all = !shown.contains(&0) || printed.contains("[*]");
            shown[0] > 0 && has_all && command.matches("./a.out").count() == 1
        } else if command.contains("=pattern") || command.contains("MALLOC_PERTURB_") {
            let right = folder.race("", of_kind("input").next().unwrap()["text"].as_str().unwrap());
            !printed.starts_with(&format!("{} status {}", right.out, right.status))
        } else if let Some(wrong) = of_kind("stdout").chain(of_kind("stderr")).next() {
            // A number that luck decides, or an address printed as the winner, may differ from run to run.
            let is_luck = of_kind("error").count() > 0 || fault["rule"] == "winner";
            wrong["actual"].as_str().is_none_or(|line| printed.contains(line))
                || (is_luck && printed.lines().all(|line| wrong["expected"] != line))
        } else if let Some(status) = of_kind("status").next() {
            // The planted statuses that vary have a clock or a process id in them.
            let source = folder.read(command.split(' ').find(|word| word.ends_with(".c")).unwrap());
            let varies = source.contains("clock()") || source.contains("getpid()");
            varies || printed.contains(&format!(" status {}\n", status["actual"]))
        } else {
            !printed.contains(" ended 0")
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
        // An unset variable and a bad access make one fault, or else two warnings.
        let is_of_memory =
            |words: &&String| words.contains("uninitialised") || words.contains("bounds");
        let merged = says.iter().filter(is_of_memory).count().saturating_sub(1);
        assert!(
            says.iter().all(is_named_once) && (says.len() - merged..=says.len()).contains(&blocks),
            "{says:?}\n{report}"
        );
    }
}

#[test]
fn a_run_that_the_machine_holds_up_costs_no_cause_and_no_flag() {
    let folder = Folder::new();
    let slips = Planted::all("race-slips");
    let pause = slips.iter().find(|slip| slip.fields[0] == "a pause").unwrap();
    // The second run, which is the first trial of the repair, takes longer than a trial may.
    let delay = format!(
        r#"FILE *runs = fopen({:?}, "a"); fputc('x', runs); if (ftell(runs) == 2) usleep(600000);"#,
        folder.path("runs")
    );
    let source = with_slips(&[pause]).0.replace("int s, t, n;", &format!("int s, t, n; {delay}"));
    folder.write("a.c", format!("#include <unistd.h>\n{source}"));
    folder.write("cases/short.in", "1 0 9");
    let report =
        folder.race("check --cases cases --no-memory --no-sandbox --timeout 5 a.c", "").out;
    let says = "Fault: surroundings; Needs a look: it calls system(); !Fault: parameters";
    assert!(Planted::is_said(says, &report), "{report}");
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

#[test]
fn a_bad_index_in_any_layout_is_one_fault_with_its_line() {
    const ARRAYS: &str =
        "int exit_of[2 * N_MAX] = {0}, is_exit[2 * N_MAX] = {0}, visits[2 * N_MAX] = {0};";
    const CLEAR: &str = "for (int i = 0; i < n; i++) exit_of[i] = visits[i] = 0;";
    let layouts = [
        "int is_exit[200] = {0}, exit_of[n], visits[n];",
        "int visits[n], exit_of[n], is_exit[200] = {0};",
        "static int is_exit[200]; int *visits = __builtin_malloc(4 * n), *exit_of = __builtin_malloc(4 * n);",
    ];
    let indices = [
        ("if (after != OFF && after < n) visits[after]++;", "if (after != OFF) visits[after]++;"),
        ("if (after != OFF && after < n) visits[after]++;", "if (after < n) visits[after]++;"),
        ("after != OFF && after < n && exit_of[after];", "after != OFF && exit_of[after];"),
        ("after != OFF && after < n && exit_of[after];", "after < n && exit_of[after];"),
    ];
    let (folder, mut programs) = (Folder::new(), Vec::new());
    for (layout, (old, new)) in
        layouts.iter().flat_map(|layout| indices.map(|index| (layout, index)))
    {
        let source = fixture_text("c/race.c").replace(ARRAYS, &format!("{layout} {CLEAR}"));
        let line = 1 + source.lines().position(|line| line.contains(old)).unwrap();
        folder.write(&format!("class/{}.c", programs.len()), source.replace(old, new));
        programs.push(format!("{}.c:{line}: ", programs.len()));
    }
    for compiler in ["gcc", "clang"].into_iter().filter(|compiler| has_tool(compiler)) {
        let mut command = folder.command(RACE, "check --count 40 --timeout 0.3 --class class");
        let whole = run(command.env("CC", compiler), "").out;
        assert!(whole.matches("  Fault: ").count() >= 3, "{whole}");
        for (index, place) in programs.iter().enumerate() {
            // Where luck keeps all the points, the one block is a warning.
            let report = report_on(&whole, &index.to_string());
            let title = if report.contains(": 10 of 10") { "Warning" } else { "Fault" };
            let blocks =
                Vec::from_iter(report.split("\n\n").skip(1).filter(|block| !block.is_empty()));
            let is_right = |block: &str| {
                block.starts_with(&format!("  {title}: memory")) && block.contains(place)
            };
            assert!(matches!(blocks[..], [only] if is_right(only)), "{compiler}\n{report}");
        }
    }
}

#[test]
fn a_crash_on_an_input_that_must_be_refused_says_so() {
    let folder = Folder::new();
    folder.write("a.c", source_with("an array sized by t before its check"));
    folder.write("cases/many.in", "1 3000000 10");
    let report = folder.race("check --cases cases a.c", "").out;
    let says = "Fault: crash; a.c:21: int ends; must be refused with status 1";
    assert!(Planted::is_said(says, &report), "{report}");
}

#[test]
fn a_fault_is_charged_only_with_the_scenarios_that_it_loses() {
    let folder = Folder::new();
    let source =
        fixture_text("c/race.c").replace("after == other;", "after == other && !teleport;");
    folder.write(
        "stops.c",
        source.replace("(after >= n) break", "(after >= n || turn == 400) break"),
    );
    folder.write("dies.c", source.replace("return 0;", "fflush(stdout); __builtin_abort();"));
    let whole = folder.race("check --no-memory stops.c dies.c", "").out;
    for name in ["stops.c", "dies.c"] {
        let fault = report_on(&whole, name).split_once("Fault: elimination").unwrap().1;
        assert_eq!(fault.lines().nth(2), Some("    Costs scenario 8."), "{whole}");
    }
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
        " cases passed  Cause: swap",
    ] {
        assert!(report.contains(part), "{part}\n{report}");
    }
    assert!(!report.contains("finish"), "{report}");
}

#[test]
fn an_array_of_a_negative_length_is_one_fault_and_no_stack_overflow() {
    let folder = Folder::new();
    let array = "int visits[n]; fflush(stdout); for (int i = 0; i < n; i++) visits[i] = 0;";
    let source = fixture_text("c/race.c").replace(", visits[2 * N_MAX] = {0};", ";");
    folder.write("a.c", source.replace("if (s <= 0 ||", &format!("{array}\nif (s <= 0 ||")));
    folder.write("cases/negative.in", "321 0 -20");
    for compiler in ["gcc", "clang"].into_iter().filter(|compiler| has_tool(compiler)) {
        let mut command = folder.command(RACE, "check --cases cases a.c");
        let report = run(command.env("CC", compiler), "").out;
        let blocks = report.matches("  Fault: ").count() + report.matches("  Warning: ").count();
        assert!(
            blocks == 1 && Planted::is_said("length -20; !stack overflow", &report),
            "{report}"
        );
    }
}

#[test]
fn a_memory_fault_shows_no_line_that_exchanged_dice_make_wrong() {
    let folder = Folder::new();
    let source = fixture_text("c/race.c").replace("before, r1, r2, after", "before, r2, r1, after");
    let unset = r#"int mark; if (swap || mark) printf(" S");"#;
    folder.write("unset.c", source.replace(r#"if (swap) printf(" S");"#, unset));
    let overrun =
        "int row[2][1] = {{77777}}; if (after == OFF) after = row[1][after]; printf(\"[%d,%d] [%d]";
    folder.write("overrun.c", source.replace("printf(\"[%d,%d] [%d]", overrun));
    let whole = folder.race("check --count 77 unset.c overrun.c", "").out;
    let faults = Vec::from_iter(whole.split("\n\n").filter(|part| part.contains("Fault: memory")));
    assert_eq!(faults.len(), 2, "{whole}");
    for fault in faults {
        let dice = |label| {
            let line = fault.lines().find_map(|line| line.trim().strip_prefix(label))?;
            line.split_whitespace().nth(2)
        };
        assert_eq!(dice("expected"), dice("actual"), "{fault}");
    }
}

#[test]
fn an_error_is_said_to_cost_nothing_only_if_no_failed_race_has_it() {
    let (folder, correct) = (Folder::new(), fixture_text("c/race.c"));
    let third_car = "if (car[2] >= n || car[1] >= n) break;";
    folder.write("shown.c", correct.replace("if (after >= n) break;", third_car));
    // This one fails only on inputs that end before its bad read.
    let harmless = source_with("reads before an array, and gets away with it");
    folder.write("apart.c", harmless.replace("n / 2) return 1;", "n / 2) return 3;"));
    for (name, page, index) in [
        ("shown", "We cannot tell whether; !no points", "we cannot tell whether; !no points"),
        ("apart", "cost no points; !cannot tell", "Warnings that cost no points; !cannot tell"),
    ] {
        let report = folder.race(&format!("check --count 77 --html {name} {name}.c"), "").out;
        assert!(Planted::is_said(&format!("Fault: ; {page}; !Needs a look"), &report), "{report}");
        assert!(Planted::is_said(page, &folder.read(&format!("{name}/{name}/feedback.html"))));
        assert!(Planted::is_said(index, &folder.read(&format!("{name}/index.html"))));
    }
}
