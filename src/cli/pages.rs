//! The folder of `--html`: replaces our pages in it, and touches nothing else.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::check::Report;
use crate::check::report::html::{self, INDEX, STUDENT_PAGE};
use crate::failure::Failure;
use crate::{files, text};

pub struct Pages(pub PathBuf);

impl Pages {
    /// Finds out, without changing anything, that they can be written.
    pub fn at(folder: PathBuf) -> Result<Self, Failure> {
        let pages = Self(folder);
        pages.ensure_no_stranger(INDEX.as_ref())?;
        let existing = pages.0.ancestors().find(|folder| folder.exists()).unwrap_or(".".as_ref());
        let probe = existing.join(format!(".feedback-{}", std::process::id()));
        files::ensure_writable(&probe)
            .map_err(|cause| Failure::file("write in", &pages.0, cause))?;
        Ok(pages)
    }

    pub fn write(&self, report: &Report) -> Result<(), Failure> {
        let mut written = BTreeSet::new();
        for (page, text) in html::render(report) {
            self.ensure_no_stranger(&page)?;
            let path = self.0.join(&page);
            let folder = fs::create_dir_all(path.with_file_name(""));
            let whole = folder.and_then(|()| files::write_whole(&path, text.as_bytes()));
            whole.map_err(|cause| Failure::file("write", &path, cause))?;
            written.insert(page);
        }
        self.remove_stale(&written).map_err(|cause| Failure::file("tidy", &self.0, cause))
    }

    fn remove_stale(&self, written: &BTreeSet<PathBuf>) -> io::Result<()> {
        for entry in fs::read_dir(&self.0)? {
            let entry = entry?;
            let page = Path::new(&entry.file_name()).join(STUDENT_PAGE);
            if entry.file_type()?.is_dir() && !written.contains(&page) && self.is_ours(&page) {
                fs::remove_file(self.0.join(page))?;
                // This fails if the teacher has put anything else there.
                let _ = fs::remove_dir(entry.path());
            }
        }
        Ok(())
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
