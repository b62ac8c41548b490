//! Help, wrong usage and broken streams, on both programs.

use crate::support::{Folder, GAME, RACE, fixture, run};

#[test]
fn every_command_has_help_with_an_example_and_a_version() {
    for (program, name, commands) in [
        (RACE, "race", &["", "verify", "check", "cases", "compare"][..]),
        (GAME, "game", &["", "verify", "scores", "check"]),
    ] {
        let ask = |arguments: &str| run(&mut Folder::new().command(program, arguments), "").ok();
        for command in commands {
            let help = ask(&format!("{command} --help"));
            assert!(help.contains(&format!("Usage: {name} {command}")) && help.contains("Example"));
            assert_eq!(ask(&format!("help {command}")), help);
            assert!(help.lines().all(|line| line.len() <= 80), "{help}");
        }
        assert_eq!(ask("--version"), format!("{name} {}\n", env!("CARGO_PKG_VERSION")));
    }
}

#[test]
fn wrong_usage_names_the_mistake_and_the_help() {
    let mistakes = [
        (RACE, "--fast", "unknown option \"--fast\" (see \"race --help\")"),
        (RACE, "one.txt two.txt", "unexpected argument \"two.txt\""),
        (RACE, "--max-truns 5", "did you mean \"--max-turns\"?"),
        (RACE, "-explain", "did you mean \"--explain\"?"),
        (RACE, "chekc a.c", "unknown command \"chekc\": did you mean \"check\"?"),
        (RACE, "help verfy", "did you mean \"verify\"?"),
        (GAME, "score", "did you mean \"scores\"?"),
        (RACE, "--max-turns", "--max-turns needs a value"),
        (RACE, "--max-turns many", "not \"many\""),
        (RACE, "--explain=yes", "--explain takes no value"),
        (GAME, "--seed -1", "from 0 to 4294967295"),
        (GAME, "--seed 4294967296", "from 0 to 4294967295"),
        (GAME, "--name --plain", "--name needs a value"),
        (GAME, "--name=", "--name needs a value"),
        (GAME, "--\x1b[2J", r"--\x1b[2J"),
        (GAME, "scores --seed 1", "(see \"game scores --help\")"),
    ];
    for (program, arguments, message) in mistakes {
        let ran = run(&mut Folder::new().command(program, arguments), "");
        ran.says(64, message);
        assert_eq!(ran.out, "");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_stream_that_fails_is_status_74() {
    let folder = Folder::new();
    folder.shell(r#"echo 1 0 10 | "$RACE" > /dev/full"#).says(74, "cannot write the output");
    folder.shell(r#""$GAME" > /dev/full"#).says(74, "cannot write the output");
    folder.shell(r#""$RACE" < ."#).says(74, "cannot read the input");
    folder.shell(r#""$GAME" < ."#).says(74, "cannot read the input");
}

#[test]
fn a_closed_pipe_ends_quietly_and_costs_no_score() {
    let folder = Folder::new();
    for (command, input) in [
        (r#""$RACE""#, "long/3566786-turns.in"),
        (r#""$GAME" --seed 2048 --name Eva"#, "options/game/seed-2048-won.in"),
    ] {
        let input = fixture(input);
        folder.shell(&format!("({command} < '{}'; echo $? > status) | true", input.display())).ok();
        assert_eq!(folder.read("status"), "0\n");
    }
    assert!(folder.read("score").starts_with("Eva "));
}

#[test]
fn a_file_is_read_like_stdin_unless_a_command_has_its_name() {
    let folder = Folder::new();
    for (name, text) in [("chek", "1 0 10"), ("scores", "aawds"), ("bad", "1 0 9")] {
        folder.write(name, text);
    }
    assert_eq!(folder.race("chek", "").ok(), folder.race("-", "1 0 10").ok());
    assert_eq!(folder.race("bad", ""), folder.race("", "1 0 9"));
    assert_eq!(folder.game("./scores", "").ok(), folder.game("", "aawds").ok());
    assert_eq!(folder.game("scores", "").ok(), "The hall of fame is empty.\n");
    folder.race("nowhere.txt", "").says(74, "cannot read nowhere.txt");
}
