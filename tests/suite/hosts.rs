//! Machines that are set up in another way blame no student and get true advice.

use crate::support::{Folder, LINK_BUILD_TOOLS, c_project, fixture_text, has_tool, script};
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
        assert!(report.contains("make ran without its cppcheck step"), "{report}");
    }
}
