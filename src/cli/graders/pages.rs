//! The folder of `--html`: replaces the pages of the students in this run, and touches nothing else.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::check::Report;
use crate::check::report::html::{self, EarlierPage, INDEX, STUDENT_PAGE};
use crate::failure::Failure;
use crate::{files, text};

pub struct Pages(pub PathBuf);

impl Pages {
    /// Finds out, without changing anything, that they can be written.
    pub fn at(folder: PathBuf) -> Result<Self, Failure> {
        let pages = Self(folder);
        pages.ensure_no_stranger(INDEX.as_ref())?;
        files::ensure_writable_folder(&pages.0)
            .map_err(|cause| Failure::file("write in", &pages.0, cause))?;
        Ok(pages)
    }

    pub fn write(&self, report: &Report) -> Result<(), Failure> {
        for (page, text) in html::render(report, &self.earlier()) {
            self.ensure_no_stranger(&page)?;
            let path = self.0.join(&page);
            files::write_with_folders(&path, text.as_bytes())
                .map_err(|cause| Failure::file("write", &path, cause))?;
        }
        Ok(())
    }

    /// The students' pages that are there already.
    fn earlier(&self) -> Vec<EarlierPage> {
        const LARGEST_PAGE_MIB: u64 = 64;
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let paths = entries.map(|entry| Path::new(&entry.file_name()).join(STUDENT_PAGE));
        let read = |path: PathBuf| {
            let bytes = files::read(&self.0.join(&path), LARGEST_PAGE_MIB).ok()?;
            Some(EarlierPage::new(path, &String::from_utf8_lossy(&bytes)))
        };
        paths.filter(|path| self.is_ours(path)).filter_map(read).collect()
    }

    pub fn is_ours(&self, page: &Path) -> bool {
        let (path, signature) = (self.0.join(page), html::signature(page));
        let mut start = vec![0; signature.len()];
        path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == signature.as_bytes()
    }

    fn ensure_no_stranger(&self, page: &Path) -> Result<(), Failure> {
        let path = self.0.join(page);
        match path.exists() && !self.is_ours(page) {
            true => Err(Failure::usage(format!(
                "--html would overwrite {}, which it did not write",
                text::path(&path)
            ))),
            false => Ok(()),
        }
    }
}
