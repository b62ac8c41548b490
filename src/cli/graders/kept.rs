//! Before a file is replaced, it is kept beside itself under the next free number.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::failure::Failure;
use crate::files::{self, numbered};
use crate::text;

#[derive(Default)]
pub struct Kept {
    /// What the terminal says of the kept files.
    pub lines: Vec<String>,
    /// On the kept indexes that were graded in another way.
    pub warnings: Vec<String>,
}

impl Kept {
    /// Writes `new` to `path`. The old file is kept first, unless it is empty or the same.
    pub fn replace(&mut self, path: &Path, new: &[u8]) -> Result<(), Failure> {
        self.keep(path, new)?;
        files::write_with_folders(path, new).map_err(|cause| Failure::file("write", path, cause))
    }

    /// Keeps a file that nothing replaces, and frees its name.
    pub fn set_aside(&mut self, path: &Path) -> Result<(), Failure> {
        if self.keep(path, b"")? {
            fs::remove_file(path)
                .map_err(|cause| Failure::file("remove the earlier", path, cause))?;
        }
        Ok(())
    }

    /// Returns whether it made a copy.
    fn keep(&mut self, path: &Path, new: &[u8]) -> Result<bool, Failure> {
        if files::is_stream(path) || !path.is_file() {
            return Ok(false);
        }
        let cannot = |cause: io::Error| {
            let path = text::path(path);
            Failure::io(format_args!("keep a copy of {path}, so it stays as it was"), cause)
        };
        let old = fs::read(path).map_err(cannot)?;
        if old.is_empty() || old == new {
            return Ok(false);
        }
        let real = files::followed(path);
        let copy = numbered::write(names(&real), real.metadata().ok().as_ref(), &old);
        self.note(path, &copy.map_err(cannot)?);
        Ok(true)
    }

    pub fn note(&mut self, path: &Path, copy: &Path) {
        self.lines.push(format!(
            "The earlier {} is kept as {}",
            text::path(path),
            text::path(copy)
        ));
    }
}

/// `marks-1.xlsx`, `marks-2.xlsx` and so on, for `marks.xlsx`.
fn names(path: &Path) -> impl Iterator<Item = PathBuf> {
    (1..).map(move |number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        if let Some(extension) = path.extension() {
            name.push(".");
            name.push(extension);
        }
        path.with_file_name(name)
    })
}

/// `marks.xlsx` for `marks-1.xlsx`. None if `path` is no file with such a name.
pub fn original(path: &Path) -> Option<PathBuf> {
    let (stem, number) = path.file_stem()?.to_str()?.rsplit_once('-')?;
    let name = match path.extension() {
        Some(extension) => format!("{stem}.{}", extension.to_str()?),
        None => stem.into(),
    };
    (number.parse::<u32>().is_ok() && path.is_file()).then(|| path.with_file_name(name))
}
