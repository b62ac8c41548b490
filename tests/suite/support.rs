//! Runs programs in a folder of their own.

use std::fs;
use std::io::{Seek, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const RACE: &str = env!("CARGO_BIN_EXE_race");
pub const GAME: &str = env!("CARGO_BIN_EXE_game");

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

pub fn fixture_text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// The output of a run that succeeded without a word on stderr.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!((self.status, self.err.as_str()), (0, ""), "{}", self.out);
        self.out
    }

    /// Asserts the status, and that stderr is one line that holds `message`.
    #[track_caller]
    pub fn says(&self, status: i32, message: &str) {
        let one_line = self.err.lines().count() == 1;
        assert!(self.status == status && one_line && self.err.contains(message), "{self:?}");
    }
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `arguments` are split at blanks.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env("RACE", RACE).env("GAME", GAME).env_remove("CC").env_remove("CFLAGS");
        command
    }

    /// A command for a user whom permissions bind, even if the test runs as root.
    pub fn unprivileged(&self, program: &str, arguments: &str) -> Command {
        let mut command = self.command(program, arguments);
        if self.path("").metadata().unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        command
    }

    pub fn race(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        run(&mut self.command(RACE, arguments), input)
    }

    pub fn game(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        run(&mut self.command(GAME, arguments), input)
    }

    /// The script finds the binaries in `$RACE` and `$GAME`.
    pub fn shell(&self, script: &str) -> Ran {
        run(self.command("sh", "-c").arg(script), "")
    }
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    let output = command.stdin(file).output().unwrap();
    Ran {
        status: output.status.code().unwrap_or_else(|| panic!("{output:?}")),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

/// `text` as editors and shells save it, each form with its name.
pub fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let units = || windows.encode_utf16();
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("BOM", windows.clone().into()),
        ("UTF-16LE", units().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", units().flat_map(u16::to_be_bytes).collect()),
        ("tabs", text.replace(' ', "\t").into()),
        ("no-break spaces", text.replace(' ', "\u{a0}").into()),
        (
            "Windows-1250 no-break spaces",
            text.bytes().map(|b| if b == b' ' { 0xa0 } else { b }).collect(),
        ),
        ("blank lines", format!("\n{}", text.replace('\n', "\n \n")).into()),
        ("trailing spaces", text.replace('\n', "  \n").into()),
        ("no final newline", text.trim_end().into()),
    ]
}

/// Waits for `condition`, and returns false if it never comes. The deadline only ends a test that
/// has already failed; it measures nothing.
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > Duration::from_secs(30) {
            return false;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    true
}

pub fn send_signal(name: &str, process: u32) {
    Folder::new().shell(&format!("kill -{name} {process}")).ok();
}

pub const C_PROJECT_FILES: [&str; 9] = [
    "README",
    "ps2/Makefile",
    "ps2/main.c",
    "ps2/k.c",
    "ps2/hof.c",
    "ps2/ui.c",
    "ps2/k.h",
    "ps2/hof.h",
    "ps2/ui.h",
];

/// A correct solution of the K assignment in C, laid out as the course asks.
pub fn c_project() -> Folder {
    let folder = Folder::new();
    for name in C_PROJECT_FILES {
        folder.write(name, fixture_text(&format!("c/project/{name}")));
    }
    folder
}

/// Shell commands that fill `bin` with what builds a K project, and so with no valgrind or cppcheck.
pub const LINK_BUILD_TOOLS: &str =
    "mkdir bin; for tool in gcc cc as ld nm make rm; do ln -s $(command -v $tool) bin; done";

/// Says so when `tool` is missing, past the capture that would hide it for a passing test.
/// With `CI` set, the test fails instead.
pub fn has_tool(tool: &str) -> bool {
    is_there(tool, Command::new(tool).arg("--version").output().is_ok())
}

pub fn is_there(tool: &str, found: bool) -> bool {
    assert!(found || std::env::var_os("CI").is_none(), "{tool} is missing, and CI is set");
    if !found {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let notice = format!("skipped what needs {tool} in {test}\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    found
}

/// The rows of a CSV file, each by its headings.
pub fn csv_rows(text: &str) -> Vec<std::collections::HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn script(folder: &Folder, name: &str, body: &str) {
    // A file that this process has open for writing, even in another thread's fork, cannot be run.
    folder.write("script.tmp", format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(folder.path("script.tmp"), fs::Permissions::from_mode(0o755)).unwrap();
    run(folder.command("cp", "-- script.tmp").arg(name), "").ok();
}

/// The most basic rule that each submission to `race check` breaks.
pub fn rules(folder: &Folder, arguments: &str) -> Vec<String> {
    folder.race(&format!("check --no-memory --csv rules.csv {arguments}"), "");
    csv_rows(&folder.read("rules.csv")).iter().map(|row| row["rule"].clone()).collect()
}

/// The part of a terminal report that is about one submission.
pub fn report_on<'a>(whole: &'a str, name: &str) -> &'a str {
    let start = whole.find(&format!("\n{name}: ")).unwrap_or_else(|| panic!("{name}: {whole}")) + 1;
    let lines = whole[start..].split_inclusive('\n').enumerate();
    let own = lines.take_while(|(index, line)| *index == 0 || line.starts_with([' ', '\n']));
    &whole[start..][..own.map(|(_, line)| line.len()).sum()]
}
