//! A student's project on disk, and the `structure` check.

use std::path::{Path, PathBuf};

use super::makefile;
use super::results::Results;
use super::rubric::Clause;
use crate::check::{
    host::HostError,
    runner::Runner,
    sandbox::Sandbox,
    source::{SourceFile, is_within},
    tool::PROC,
};
use crate::files;
use crate::text::Chars;

pub const SOURCES: [&str; 4] = ["k.c", "hof.c", "ui.c", "main.c"];
const OTHER_FILES: [&str; 4] = ["k.h", "hof.h", "ui.h", "Makefile"];
const TARGETS: [&str; 5] = ["k.o", "hof.o", "ui.o", "all", "clean"];

pub struct Project {
    /// The folder with the sources.
    pub folder: PathBuf,
    /// The project's root, from `folder`.
    root: &'static str,
}

impl Project {
    /// `given` is the root, or the folder with the sources.
    pub fn at(given: &Path) -> Self {
        let has_sources = |folder: &Path| SOURCES.iter().any(|name| folder.join(name).is_file());
        let nested = given.join("ps2");
        if has_sources(&nested) || (nested.is_dir() && !has_sources(given)) {
            return Self { folder: nested, root: ".." };
        }
        let is_ps2 = given.canonicalize().is_ok_and(|real| real.ends_with("ps2"));
        let has_readme = |root| given.join(root).join("README").is_file();
        let is_nested = if is_ps2 {
            has_readme("..") || !has_readme(".")
        } else {
            !has_readme(".") && has_readme("..")
        };
        Self { folder: given.into(), root: if is_nested { ".." } else { "." } }
    }

    pub fn has(&self, name: &str) -> bool {
        self.folder.join(name).is_file()
    }

    pub fn text(&self, name: &str) -> std::io::Result<String> {
        Ok(Chars::decode_all(&files::read(&self.folder.join(name), 16)?))
    }

    /// The names of the `.c` and `.h` files, sorted.
    pub fn code(&self) -> Vec<String> {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        // gcc would take "-x.c" for an option and "@x.c" for a list of them.
        let is_code = |name: &String| {
            (name.ends_with(".c") || name.ends_with(".h"))
                && !name.starts_with(['.', '-', '@'])
                && self.has(name)
        };
        let mut names: Vec<String> = names.filter(is_code).collect();
        names.sort();
        names
    }

    pub fn copy(&self, runner: &Runner) -> Result<Sandbox, HostError> {
        let sandbox = runner.sandbox(&[PROC.as_ref()])?;
        for name in self.code().iter().filter(|name| is_within(&self.folder, name.as_ref())) {
            let file = SourceFile::read(&self.folder, name.as_ref());
            sandbox.folder.write(name, file.map(|file| file.bytes).unwrap_or_default())?;
        }
        Ok(sandbox)
    }

    pub fn structure(&self) -> Results {
        if let Err(cause) = self.folder.read_dir() {
            return Results::failed(Clause::NoFolder(cause.to_string()));
        }
        let missing = SOURCES.into_iter().chain(OTHER_FILES).filter(|name| !self.has(name));
        let mut lines: Vec<String> = missing.map(|name| format!("{name} is missing")).collect();
        match self.text("Makefile") {
            Ok(text) => {
                let targets = makefile::targets(&text);
                let absent = TARGETS.iter().filter(|name| !makefile::makes(&targets, name));
                lines.extend(absent.map(|name| format!("Makefile has no target {name}")));
            }
            Err(cause) if self.has("Makefile") => {
                lines.push(format!("cannot read Makefile: {cause}"))
            }
            Err(_) => {}
        }
        let readme = format!("{}/README", self.root);
        match self.text(&readme) {
            Ok(text) if text.lines().any(is_group_line) => {}
            Ok(_) => lines.push("README has no line such as \"GROUP : A1\"".into()),
            Err(cause) if self.has(&readme) => lines.push(format!("cannot read README: {cause}")),
            Err(_) => lines
                .push("README, by exactly that name, is missing from the project's root".into()),
        }
        Results::listing(Clause::Incomplete, lines)
    }
}

/// A letter and a number, or for a repeating student an O and a letter.
fn is_group_line(line: &str) -> bool {
    let Some((label, group)) = line.split_once(':') else { return false };
    label.trim() == "GROUP"
        && match group.trim().as_bytes() {
            [b'O', b'A'..=b'Z'] => true,
            [b'A'..=b'Z', number @ ..] => {
                !number.is_empty() && number.iter().all(u8::is_ascii_digit)
            }
            _ => false,
        }
}
