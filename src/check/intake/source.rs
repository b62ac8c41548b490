//! A student's C files, read once. Tools only ever see copies of them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::handed_in::HandedIn;
use super::tree::LARGEST_SOURCE_MIB;
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::PROC;
use crate::files;
use crate::text::{self, Encoding, shell_word};

const MOST_FILES: usize = 100;

#[derive(Clone)]
pub struct SourceFile {
    /// Relative to the folder of the first file.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub text: String,
}

impl SourceFile {
    /// Reads the file at `real`, and calls it `path`. None if it is too large to be a source. No
    /// compiler reads UTF-16, so that is recoded, and all else stays as it is.
    pub fn read(real: &Path, path: &Path) -> Result<Option<Self>, HostError> {
        let mut bytes = match files::read(real, LARGEST_SOURCE_MIB) {
            Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => return Ok(None),
            read => read.map_err(|cause| HostError::file("read", real, cause))?,
        };
        match bytes[..] {
            [1..0x80, 0, _, 0, ..] => drop(bytes.splice(..0, [0xff, 0xfe])),
            [0, 1..0x80, 0, ..] => drop(bytes.splice(..0, [0xfe, 0xff])),
            _ => {}
        }
        if Encoding::of(&bytes) != Encoding::Bytes {
            bytes = text::file_text(&bytes).into();
        }
        Ok(Some(Self { path: path.into(), text: text::file_text(&bytes), bytes }))
    }

    pub fn copy_to(&self, folder: &Path) -> Result<(), HostError> {
        let path = folder.join(&self.path);
        let written = fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, &self.bytes));
        written.map_err(|cause| HostError::file("write", &path, cause))
    }

    /// The names in its `#include` lines.
    pub fn includes(&self) -> Vec<PathBuf> {
        let included = |line: &str| {
            let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
            Some(rest.trim_start().strip_prefix(['"', '<'])?.split(['"', '>']).next()?.into())
        };
        self.text.lines().filter_map(included).collect()
    }
}

/// A line of a student's source, among its neighbours.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceLine {
    pub file: String,
    pub number: usize,
    /// Each with its number.
    pub context: Vec<(usize, String)>,
}

impl SourceLine {
    pub fn text(&self) -> &str {
        self.context
            .iter()
            .find(|(number, _)| *number == self.number)
            .map_or("", |(_, text)| text.trim())
    }
}

/// Text that takes the place of some bytes of one of the [`Sources::files`].
#[derive(Clone)]
pub struct Edit {
    pub file: usize,
    pub bytes: Range<usize>,
    pub text: String,
}

#[derive(Clone, Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
    /// So many of the first files are compiled, and the rest are included.
    pub units: usize,
    /// The folder of the first file in the student's tree. All other paths here start from it.
    pub home: PathBuf,
    /// The folders with headers that the student's own build must have been told of.
    header_folders: BTreeSet<PathBuf>,
    /// Where the files are, for a command that a person will type.
    pub shown_folder: PathBuf,
    /// The included names that are a file's only if letter case does not count.
    pub miscased: Vec<String>,
}

impl Sources {
    /// Reads the `units`, and whatever of the student's they include.
    pub fn read(handed_in: &HandedIn, units: &[&PathBuf]) -> Result<Self, HostError> {
        let mut all = Self { home: units[0].with_file_name(""), ..Self::default() };
        units.iter().try_for_each(|name| all.add(handed_in, name))?;
        all.units = all.files.len();
        let mut next = 0;
        while next < MOST_FILES
            && let Some(file) = all.files.get(next)
        {
            let beside = all.home.join(file.path.with_file_name(""));
            for name in file.includes() {
                if let Some(path) =
                    resolved(&beside.join(&name)).filter(|path| handed_in.find(path).is_some())
                {
                    all.add(handed_in, &path)?;
                } else if let Some(path) = handed_in
                    .visible()
                    .filter(|path| path.ends_with(&name))
                    .min_by_key(|path| all.relative(path).components().count())
                {
                    all.add(handed_in, path)?;
                    let folder = path.ancestors().nth(name.components().count()).unwrap_or(path);
                    all.header_folders.insert(Path::new(".").join(all.relative(folder)));
                } else if handed_in.has_in_other_case(&name) {
                    all.miscased.push(text::path(&name));
                }
            }
            next += 1;
        }
        Ok(all)
    }

    fn add(&mut self, handed_in: &HandedIn, name: &Path) -> Result<(), HostError> {
        let path = self.relative(name);
        if let Some(real) = handed_in.find(name)
            && self.files.iter().all(|file| file.path != path)
        {
            self.files.extend(SourceFile::read(&real, &path)?);
        }
        Ok(())
    }

    /// The way from [`Self::home`] to a path of the student's tree.
    pub fn relative(&self, name: &Path) -> PathBuf {
        let shared = self
            .home
            .components()
            .zip(name.components())
            .take_while(|(one, other)| one == other)
            .count();
        let up = self.home.components().skip(shared).map(|_| Component::ParentDir);
        up.chain(name.components().skip(shared)).collect()
    }

    /// The system's own headers still come first.
    pub fn header_flags(&self) -> Vec<OsString> {
        self.header_folders.iter().flat_map(|folder| ["-idirafter".into(), folder.into()]).collect()
    }

    pub fn unit_files(&self) -> &[SourceFile] {
        &self.files[..self.units]
    }

    /// What a compiler is given.
    pub fn arguments(&self) -> Vec<OsString> {
        self.unit_files().iter().map(|file| argument(&file.path)).collect()
    }

    /// The same for a shell.
    pub fn for_student(&self) -> String {
        let word = |file: &SourceFile| shell_word(&argument(&self.shown_folder.join(&file.path)));
        let headers = self
            .header_folders
            .iter()
            .map(|folder| format!("-I {}", shell_word(self.shown_folder.join(folder).as_os_str())));
        Vec::from_iter(headers.chain(self.unit_files().iter().map(word))).join(" ")
    }

    /// None unless `file`, as a tool names it, is one of these.
    pub fn line(&self, file: &str, number: usize) -> Option<SourceLine> {
        let name = file.rsplit('/').next()?;
        let is_named = |own: &SourceFile| {
            text::readable(own.path.file_name().unwrap_or_default().as_encoded_bytes()) == name
        };
        self.line_in(self.files.iter().position(is_named)?, number)
    }

    /// `file` is an index into [`Self::files`].
    pub fn line_in(&self, file: usize, number: usize) -> Option<SourceLine> {
        const NEIGHBOURS: usize = 2;
        const COLUMNS: usize = 240;
        let own = &self.files[file];
        let is_near = |&(other, _): &(usize, _)| other.abs_diff(number) <= NEIGHBOURS;
        let shown = |line: &str| text::cut(&line.replace('\t', "    "), COLUMNS);
        let lines = (1..).zip(own.text.lines()).filter(is_near);
        let context = Vec::from_iter(lines.map(|(number, line)| (number, shown(line))));
        let exists = context.iter().any(|&(other, _)| other == number);
        exists.then(|| SourceLine { file: text::path(&own.path), number, context })
    }

    /// No two of the `edits` may overlap.
    pub fn edited(&self, edits: &[Edit]) -> Self {
        let (mut copy, mut edits) = (self.clone(), edits.to_vec());
        edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
        for Edit { file, bytes, text } in edits.into_iter().rev() {
            copy.files[file].bytes.splice(bytes, text.bytes());
        }
        copy
    }

    /// A sandbox with a copy of the files, from which tools can also read the `readable` paths.
    pub fn sandbox(&self, runner: &Runner, readable: &[&Path]) -> Result<Sandbox, HostError> {
        let mut sandbox = runner.sandbox(&[readable, &[PROC.as_ref()]].concat())?;
        sandbox.folder.enter(&self.home)?;
        self.files.iter().try_for_each(|file| file.copy_to(sandbox.folder.path()))?;
        Ok(sandbox)
    }

    #[cfg(test)]
    pub fn of_text(text: &str) -> Self {
        let file = SourceFile { path: "a.c".into(), bytes: text.into(), text: text.into() };
        Self { files: vec![file], units: 1, ..Self::default() }
    }
}

/// How to name a file to a tool, which would take `-x.c` for an option and `@x.c` for a list of them.
pub fn argument(path: &Path) -> OsString {
    let is_odd = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    if is_odd { Path::new(".").join(path).into() } else { path.into() }
}

/// Without `.` and `..`. None if it leaves the student's tree.
fn resolved(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}
