//! A mark depends on the program alone: not on load, the teacher's shell, the host or the seed.

use std::process::Stdio;

use crate::planted::Planted;
use crate::race_planted::source_with;
use crate::support::{
    Folder, RACE, csv_rows, eventually, fixture_text, report_on, rules, run, script, send_signal,
};

fn with_solution() -> Folder {
    let folder = Folder::new();
    folder.write("a.c", fixture_text("c/race.c"));
    folder
}

#[test]
fn waiting_for_a_core_does_not_count() {
    let folder = Folder::new();
    let source =
        fixture_text("c/race.c").replace("state = s;", "state = s; while (clock() < 20000) {}");
    folder.write("slow.c", format!("#include <time.h>\n{source}"));
    folder.race("check --count 90 --jobs 64 --no-memory --timeout 0.2 slow.c", "").ok();
}

#[test]
fn a_hang_in_the_shortest_race_costs_a_slow_program_no_other_kind_of_race() {
    let folder = Folder::new();
    let source = fixture_text("c/race.c")
        .replace("state = s;", "state = s; while (clock() < 150000) {}")
        .replace("if (swap) {", "if (swap) { for (;;) {}");
    folder.write("slow.c", format!("#include <time.h>\n{source}"));
    folder.write("cases/refused.in", "0 0 10");
    folder.write("cases/short-with-a-swap.in", "2848 2 12 8 3 4 7");
    folder.write("cases/long-and-plain.in", "1 0 40");
    folder.race("check --cases cases --no-memory --timeout 0.6 --csv c slow.c", "");
    let row = &csv_rows(&folder.read("c"))[0];
    assert_eq!([&row["rule"], &row["s1"], &row["s4"], &row["s8"]], ["timeout", "0.5", "2", "0"]);
}

#[test]
fn sleeping_counts_but_not_while_the_grader_is_suspended() {
    let folder = Folder::new();
    script(&folder, "sleeper", "sleep 99");
    assert_eq!(rules(&folder, "--count 1 --timeout 0.1 sleeper"), ["timeout"]);

    let (started, go) = (folder.path("started"), folder.path("go"));
    script(
        &folder,
        "waiter",
        &format!("touch {started:?}; until [ -e {go:?} ]; do sleep 0.01; done; exit 1"),
    );
    let mut command = folder.command(RACE, "check --count 1 --timeout 1 --no-sandbox waiter");
    let mut grader = command.stdout(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| started.exists()));
    send_signal("STOP", grader.id());
    std::thread::sleep(std::time::Duration::from_millis(1200));
    send_signal("CONT", grader.id());
    folder.write("go", "");
    assert!(grader.wait().unwrap().success());
}

#[test]
fn a_program_has_the_same_world_whatever_the_shell_has() {
    let folder = Folder::new();
    script(
        &folder,
        "world",
        r#"echo "$TERM$SECRET" $(ulimit -s; ulimit -n; ulimit -v; umask; ls /dev/fd)"#,
    );
    let shell = r#"ulimit -Ss 2000; ulimit -Sn 99; umask 77; SECRET=x TERM=y "$RACE" check --count 1 world 7<."#;
    let report = folder.shell(shell).out;
    assert!(report.contains("\" 8192 256 262144 0022 0 1 2 3\""), "{report}");
}

#[test]
fn a_program_has_the_same_addresses_in_every_run() {
    let folder = Folder::new();
    folder.write("a.c", r#"int main(void) { int local; __builtin_printf("%p", &local); }"#);
    let check = || folder.race("check --count 1 --no-memory a.c", "").out;
    let first = check();
    assert!(first.contains("actual   \"0x"), "{first}");
    if crate::support::is_there("fixed addresses", folder.shell("setarch -R true").status == 0) {
        assert_eq!(first, check());
    }
}

#[test]
fn a_host_that_cannot_grade_stops_before_any_mark() {
    let folder = with_solution();
    for (setting, cause) in [
        ("CFLAGS=--no-such-flag", "cannot build a known good program"),
        ("TMPDIR=nowhere", "cannot create"),
        ("ulimit -n 9;", "Too many open files"),
    ] {
        let ran = folder
            .shell(&format!(r#"{setting} "$RACE" check --count 1 --no-memory --csv marks a.c"#));
        ran.says(74, cause);
        assert!(ran.out.is_empty() && !folder.path("marks").exists(), "{setting}");
    }
}

#[test]
fn a_host_fault_midway_leaves_the_points_empty() {
    let folder = with_solution();
    folder.write("b.c", fixture_text("c/race.c"));
    let broken = folder.path("broken");
    let wrapper = format!(
        r#"case "$*" in *b.c*) touch {broken:?};; esac; [ ! -e {broken:?} ] && exec cc "$@""#
    );
    script(&folder, "wrapper", &wrapper);
    let mut command =
        folder.command(RACE, "check --count 10 --jobs 1 --no-sandbox --csv c --junit j a.c b.c");
    run(command.env("CC", "./wrapper"), "").says(74, "b.c is not graded");
    let rows = csv_rows(&folder.read("c"));
    assert_eq!([&rows[0]["points"], &rows[1]["points"], &rows[1]["s1"]], ["10", "", ""]);
    assert_eq!(folder.read("j").matches("<error ").count(), 10);
}

#[test]
fn a_run_that_was_killed_is_judged_only_after_a_second_one_alone() {
    let folder = Folder::new();
    let flag = folder.path("once");
    script(&folder, "unlucky", &format!("mkdir {flag:?} 2>&- && kill -9 $$; exec '{RACE}'"));
    script(&folder, "always", "kill -9 $$");
    assert_eq!(rules(&folder, "--count 1 --no-sandbox unlucky always"), ["", "crash"]);
}

#[test]
fn the_teachers_flags_may_refuse_old_habits() {
    let folder = Folder::new();
    folder.write("old.c", source_with("abs without its header, and a bool of its own"));
    let report =
        run(folder.command(RACE, "check --count 1 --no-memory old.c").env("CFLAGS", "-Werror"), "")
            .out;
    assert!(report.contains("Fault: compile") && report.contains("-std=gnu17"), "{report}");
}

#[test]
fn what_the_compiler_builds_in_its_own_dialect_is_no_compile_error() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("bin")).unwrap();
    // Like gcc 15, it knows `bool` unless it is given a dialect.
    let wrapper = r#"case "$*" in *-std=*) exec cc "$@";; esac; exec cc -include stdbool.h "$@""#;
    script(&folder, "bin/new", wrapper);
    let with_bool = fixture_text("c/race.c").replace("int teleport = 0", "bool teleport = false");
    folder.write("new.c", &with_bool);
    folder.write("broken.c", with_bool.replace("state = s;", "state = seed;"));
    folder.write("old.c", source_with("abs without its header, and a bool of its own"));
    let whole =
        folder.shell(r#"CC=$PWD/bin/new "$RACE" check --count 20 new.c broken.c old.c"#).out;
    for (name, says) in [
        ("new.c", "10 of 10 points; the compiler's own dialect"),
        ("broken.c", "'seed' undeclared; !bool"),
        ("old.c", "10 of 10 points; !dialect"),
    ] {
        assert!(Planted::is_said(says, report_on(&whole, name)), "{whole}");
    }
}

#[test]
fn the_seed_decides_no_mark() {
    let folder = Folder::new();
    folder.write("a.c", source_with("wrong only when the winner lands on cell 102"));
    folder.write("b.c", source_with("steps wrongly from one cell on one roll"));
    for seed in [2, 3] {
        folder.race(&format!("check --no-memory --seed {seed} --csv c a.c b.c"), "");
        let rows = csv_rows(&folder.read("c"));
        assert_eq!([&rows[0]["points"], &rows[1]["points"]], ["9.5", "3.5"], "seed {seed}");
    }
}
