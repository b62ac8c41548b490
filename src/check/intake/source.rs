//! A student's C files, read once. Tools only ever see copies of them.

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::PROC;
use crate::files;
use crate::text::{self, Encoding, shell_word};

const SIZE_LIMIT_MIB: u64 = 16;
const MOST_FILES: usize = 100;

#[derive(Clone)]
pub struct SourceFile {
    /// Relative to the folder of the first file.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub text: String,
}

impl SourceFile {
    /// No compiler reads UTF-16, so that is recoded. All else stays as it is.
    pub fn read(folder: &Path, path: &Path) -> io::Result<Self> {
        let mut bytes = files::read(&folder.join(path), SIZE_LIMIT_MIB)?;
        match bytes[..] {
            [1..0x80, 0, _, 0, ..] => drop(bytes.splice(..0, [0xff, 0xfe])),
            [0, 1..0x80, 0, ..] => drop(bytes.splice(..0, [0xfe, 0xff])),
            _ => {}
        }
        if Encoding::of(&bytes) != Encoding::Bytes {
            bytes = text::file_text(&bytes).into();
        }
        Ok(Self { path: path.into(), text: text::file_text(&bytes), bytes })
    }

    pub fn copy_to(&self, folder: &Path) -> Result<(), HostError> {
        let path = folder.join(&self.path);
        let written = fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, &self.bytes));
        written.map_err(|cause| HostError::file("write", &path, cause))
    }

    /// The names in its `#include "..."` lines.
    pub fn includes(&self) -> Vec<PathBuf> {
        let included = |line: &str| {
            let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
            Some(rest.trim_start().strip_prefix('"')?.split('"').next()?.into())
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

#[derive(Clone)]
pub struct Sources {
    pub files: Vec<SourceFile>,
    /// So many of the first files are compiled, and the rest are included.
    pub units: usize,
    /// Where the files are, for a command that a person will type.
    pub shown_folder: PathBuf,
}

impl Sources {
    /// Reads the `units` in `folder`, and what they include from there, if it `may_include` that.
    pub fn read(
        folder: &Path,
        units: &[&OsStr],
        may_include: impl Fn(&Path) -> bool,
    ) -> io::Result<Self> {
        let read = |name: &&OsStr| SourceFile::read(folder, Path::new(name));
        let mut files = units.iter().map(read).collect::<io::Result<Vec<_>>>()?;
        let mut next = 0;
        while let Some(file) = files.get(next).filter(|_| next < MOST_FILES) {
            let beside = file.path.with_file_name("");
            for path in file.includes().iter().map(|name| beside.join(name)) {
                let path =
                    PathBuf::from_iter(path.components().filter(|part| part.as_os_str() != "."));
                let is_new = files.iter().all(|file| file.path != path);
                if is_new && may_include(&path) && is_within(folder, &path) {
                    files.extend(SourceFile::read(folder, &path).ok());
                }
            }
            next += 1;
        }
        Ok(Self { files, units: units.len(), shown_folder: PathBuf::new() })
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
        Vec::from_iter(self.unit_files().iter().map(word)).join(" ")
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
        let shown = |line: &str| line.replace('\t', "    ").chars().take(COLUMNS).collect();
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
        let sandbox = runner.sandbox(&[readable, &[PROC.as_ref()]].concat())?;
        self.files.iter().try_for_each(|file| file.copy_to(sandbox.folder.path()))?;
        Ok(sandbox)
    }

    #[cfg(test)]
    pub fn of_text(text: &str) -> Self {
        let file = SourceFile { path: "a.c".into(), bytes: text.into(), text: text.into() };
        Self { files: vec![file], units: 1, shown_folder: PathBuf::new() }
    }
}

/// How to name a file to a tool, which would take `-x.c` for an option and `@x.c` for a list of them.
pub fn argument(path: &Path) -> OsString {
    let is_odd = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    if is_odd { Path::new(".").join(path).into() } else { path.into() }
}

/// Whether `path` leads to something below `folder`, and not to a classmate by `..` or a link.
pub fn is_within(folder: &Path, path: &Path) -> bool {
    let descends = path.components().all(|part| matches!(part, std::path::Component::Normal(_)));
    match [folder.join("."), folder.join(path)].map(|path| path.canonicalize()) {
        [Ok(folder), Ok(real)] => descends && real.starts_with(folder),
        _ => false,
    }
}

/// Whether a file's name says that it is C, however Windows or an IDE has named it.
pub fn is_c(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let name = name.strip_suffix(".txt").unwrap_or(&name);
    [".c", ".cpp", ".cc"].iter().any(|extension| name.ends_with(extension))
}
