//! Machines that are set up in another way blame no student and get true advice.

use crate::planted::Planted;
use crate::support::{
    Folder, LINK_BUILD_TOOLS, c_project, fixture_text, has_tool, is_there, script,
};
use crate::zips::UNIX;

#[test]
fn a_compiler_wrapper_gets_a_home_that_it_can_use() {
    let folder = Folder::new();
    folder.write("a.c", fixture_text("c/race.c"));
    std::fs::create_dir(folder.path("bin")).unwrap();
    // ccache refuses a relative path here.
    script(&folder, "bin/cache", "case $HOME in /*) exec cc \"$@\";; esac; exit 1");
    let report = folder.shell(r#"CC=$PWD/bin/cache "$RACE" check --count 20 a.c"#).ok();
    assert!(report.contains("10 of 10 points"), "{report}");
}

#[test]
fn the_teachers_own_limits_stop_nothing_and_are_named() {
    if !has_tool("unzip") {
        return;
    }
    let folder = Folder::new();
    folder.write("class.zip", UNIX.zip(&[("a.c", fixture_text("c/race.c"))]));
    for (limit, advice) in
        [("-f 524288", ""), ("-v 4000000", "ulimit -v"), ("-d 4000000", "ulimit -d")]
    {
        let report = folder
            .shell(&format!(r#"ulimit {limit}; "$RACE" check --count 20 --class class.zip"#))
            .ok();
        assert!(
            report.contains("10 of 10 points")
                && report.contains(advice)
                && !report.contains("install"),
            "{report}"
        );
    }
}

#[test]
fn a_missing_cppcheck_fails_no_makefile_under_any_shell() {
    for shell in ["/bin/sh", "/bin/bash"] {
        let project = c_project();
        let makefile =
            project.read("ps2/Makefile").replace("\t$(CC) $^", "\tcppcheck *.c\n\t$(CC) $^");
        project.write("ps2/Makefile", format!("SHELL = {shell}\n{makefile}"));
        project.shell(LINK_BUILD_TOOLS).ok();
        let report = project.shell(r#"PATH=$PWD/bin "$GAME" check --count 1"#).ok();
        assert!(Planted::is_said("pass      structure; !make all", &report), "{report}");
    }
}

#[test]
fn every_linker_blames_only_the_function_that_uses_a_missing_name() {
    let project = c_project();
    // To GNU ld, the first is a number and the second a keyword.
    let calls = "void add(void), MAX(void), počet(void); add(); MAX(); počet(); return moved;";
    project.write("ps2/k.c", project.read("ps2/k.c").replace("return moved;", calls));
    let gcc = project.shell("command -v gcc").ok();
    std::fs::create_dir(project.path("bin")).unwrap();
    for linker in ["bfd", "gold", "lld", "mold"] {
        if has_tool(&format!("ld.{linker}")) {
            let body = format!(r#"exec {} -fuse-ld={linker} "$@""#, gcc.trim());
            script(&project, "bin/gcc", &body);
            // The sandbox denies the change of mode that gold and mold insist on.
            let check = r#"PATH=$PWD/bin:$PATH "$GAME" check --count 1 --no-sandbox ps2"#;
            let report = project.shell(check).out;
            let says = "update: uses add,; !load:; !is_game_won:; !could not be linked";
            assert!(Planted::is_said(says, &report), "{linker}: {report}");
        }
    }
}

/// The report on a project, on a machine where `tool` is a script with this `body`.
fn report_with_tool(project: &Folder, tool: &str, body: &str) -> String {
    std::fs::create_dir_all(project.path("bin")).unwrap();
    script(project, &format!("bin/{tool}"), body);
    project.shell(r#"PATH=$PWD/bin:$PATH "$GAME" check --count 1 ps2"#).out
}

#[test]
fn a_machine_without_curses_charges_no_student_and_flags_the_row() {
    let project = c_project();
    project.write("ps2/hof.c", format!("#include <curses.h>\n{}", project.read("ps2/hof.c")));
    let gcc = project.shell("command -v gcc").ok();
    let without_curses = format!(
        r#"for word; do case $word in *.c) grep -qs '<curses.h>' "$word" &&
            {{ echo "$word:1:10: fatal error: curses.h: No such file or directory"; exit 1; }}; esac; done
        exec {} "$@""#,
        gcc.trim()
    );
    let report = report_with_tool(&project, "gcc", &without_curses);
    let says = " 0 failed; left out  globals; Needs a look: it uses curses; !blocked";
    assert!(Planted::is_said(says, &report), "{report}");
}

#[test]
fn a_machine_that_calls_the_library_only_ncurses_charges_no_student() {
    let project = c_project();
    let probe = "echo 'int main() {}' | gcc -x c - -lncurses -o /dev/null";
    if !is_there("curses", project.shell(probe).status == 0) {
        return;
    }
    let draw = "void draw(void) { refresh(); }\n";
    project.write("ps2/ui.c", format!("#include <curses.h>\n{}{draw}", project.read("ps2/ui.c")));
    let makefile = project.read("ps2/Makefile").replace("-lm", "-lm -lcurses");
    project.write("ps2/Makefile", format!("CC = gcc\n{makefile}"));
    let only_ncurses = format!(
        r#"case "$*" in *-lcurses*) echo "ld: cannot find -lcurses: No such file"; exit 1;; esac
        exec {} "$@""#,
        project.shell("command -v gcc").ok().trim()
    );
    let report = report_with_tool(&project, "gcc", &only_ncurses);
    let says = " 0 failed; left out  structure; !left out  compile; Needs a look: it uses curses";
    assert!(Planted::is_said(says, &report), "{report}");

    std::fs::remove_file(project.path("README")).unwrap();
    let report = report_with_tool(&project, "gcc", &only_ncurses);
    assert!(report.contains("could not run all of it: install libncurses-dev"), "{report}");
}

#[test]
fn sources_that_stop_cppcheck_keep_it_in_the_total() {
    let cppcheck = r#"case "$*" in *k.c*) echo Aborted; exit 1;; esac; echo Cppcheck 2.10"#;
    let report = report_with_tool(&c_project(), "cppcheck", cppcheck);
    assert!(
        Planted::is_said(
            ", 1 blocked; Needs a look: cppcheck failed; !left out  cppcheck",
            &report
        ),
        "{report}"
    );
}

#[test]
fn a_source_that_a_newer_cppcheck_cannot_read_costs_nothing() {
    let finding = "error: k.c:3: The code contains unhandled character(s) [unhandledChar]";
    let cppcheck =
        format!(r#"case "$*" in *k.c*) echo '{finding}';; *) echo Cppcheck 2.20;; esac"#);
    let report = report_with_tool(&c_project(), "cppcheck", &cppcheck);
    assert!(Planted::is_said(" 0 failed; cppcheck could not read a file", &report), "{report}");
}

#[test]
fn tests_that_break_off_under_valgrind_cost_no_points_unflagged() {
    let valgrind = r#"case "$*" in *.plain*) exit 0;; esac; echo valgrind-3.19"#;
    let report = report_with_tool(&c_project(), "valgrind", valgrind);
    let says = ", 1 blocked; Needs a look: memory earns nothing, since the tests broke off";
    assert!(Planted::is_said(says, &report), "{report}");
}

#[test]
fn where_gcc_is_clang_a_warning_costs_nothing() {
    if !has_tool("clang") {
        return;
    }
    let project = c_project();
    let makefile = project.read("ps2/Makefile");
    assert!(makefile.contains("-Werror"));
    // Students often give -lm to every command, and clang warns of that where nothing is linked.
    project.write("ps2/Makefile", format!("CC = gcc -lm\n{makefile}"));
    let correct = project.read("ps2/ui.c");
    let report_with = |addition: &str| {
        project.write("ps2/ui.c", format!("{correct}{addition}"));
        report_with_tool(&project, "gcc", r#"exec clang "$@""#)
    };
    for warned in ["", "static int unused(void) { return 0; }", "int no_value(void) { return; }"] {
        let report = report_with(warned);
        let says = " 0 failed; left out  compile; !blocked; !Needs a look";
        assert!(Planted::is_said(says, &report), "{warned}: {report}");
    }
    let report = report_with("int broken(void) { return 0 }");
    assert!(Planted::is_said("ui.c does not compile; !left out  compile", &report), "{report}");
}
