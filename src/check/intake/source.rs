//! A student's C files, read once. Tools only ever see copies of them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::check::exec::host::HostError;
use crate::files;
use crate::text::{self, Encoding};

const SIZE_LIMIT_MIB: u64 = 16;
const MOST_FILES: usize = 100;

pub struct SourceFile {
    /// Relative to the folder of the first file.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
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
        Ok(Self { path: path.into(), bytes })
    }

    pub fn copy_to(&self, folder: &Path) -> Result<(), HostError> {
        let path = folder.join(&self.path);
        let written = fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, &self.bytes));
        written.map_err(|cause| HostError::file("write", &path, cause))
    }

    pub fn text(&self) -> String {
        text::file_text(&self.bytes)
    }

    /// The names in its `#include "..."` lines.
    pub fn includes(&self) -> Vec<PathBuf> {
        let included = |line: &str| {
            let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
            Some(rest.trim_start().strip_prefix('"')?.split('"').next()?.into())
        };
        self.text().lines().filter_map(included).collect()
    }

    /// How to name it to a tool, which would take `-x.c` for an option and `@x.c` for a list of them.
    pub fn argument(&self) -> OsString {
        let is_odd = matches!(self.path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
        if is_odd { Path::new(".").join(&self.path).into() } else { self.path.clone().into() }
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

pub struct Sources {
    pub files: Vec<SourceFile>,
    /// So many of the first files are compiled, and the rest are included.
    units: usize,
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
        Ok(Self { files, units: units.len() })
    }

    pub fn unit_files(&self) -> &[SourceFile] {
        &self.files[..self.units]
    }

    pub fn units(&self) -> Vec<OsString> {
        self.unit_files().iter().map(SourceFile::argument).collect()
    }

    /// None unless `file`, as a tool names it, is one of these.
    pub fn line(&self, file: &str, number: usize) -> Option<SourceLine> {
        const NEIGHBOURS: usize = 2;
        const COLUMNS: usize = 240;
        let name = file.rsplit('/').next()?;
        let is_named = |own: &&SourceFile| {
            let own = own.path.file_name().unwrap_or_default();
            text::readable(own.as_encoded_bytes()) == name || own.to_string_lossy() == name
        };
        let own = self.files.iter().find(is_named)?;
        let is_near = |&(other, _): &(usize, _)| other.abs_diff(number) <= NEIGHBOURS;
        let shown = |line: &str| line.replace('\t', "    ").chars().take(COLUMNS).collect();
        let context = Vec::from_iter(
            (1..).zip(own.text().lines()).filter(is_near).map(|(n, line)| (n, shown(line))),
        );
        let exists = context.iter().any(|&(other, _)| other == number);
        exists.then(|| SourceLine { file: text::path(&own.path), number, context })
    }

    pub fn edited(&self, place: &SourceLine, edit: impl Fn(&str) -> String) -> Self {
        let copy = |file: &SourceFile| {
            let mut lines = Vec::from_iter(file.text().lines().map(String::from));
            let is_meant = text::path(&file.path) == place.file;
            if let Some(line) = lines.get_mut(place.number - 1).filter(|_| is_meant) {
                *line = edit(line);
            }
            SourceFile { path: file.path.clone(), bytes: (lines.join("\n") + "\n").into() }
        };
        Self { files: self.files.iter().map(copy).collect(), units: self.units }
    }

    pub fn copy_to(&self, folder: &Path) -> Result<(), HostError> {
        self.files.iter().try_for_each(|file| file.copy_to(folder))
    }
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
