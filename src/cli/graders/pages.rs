//! The folder of `--html`: replaces the pages of the students in this run, and touches nothing else.

use std::fs;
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
        let pages = html::student_paths(report, &self.earlier());
        for (graded, page) in report.class.iter().zip(&pages) {
            self.write_page(page, &html::student_page(report, graded, page))?;
        }
        let kept_name = |number: usize| PathBuf::from(format!("index-{number}.html"));
        let mut kept =
            Vec::from_iter((1..).map(kept_name).take_while(|name| self.0.join(name).exists()));
        let old = self.read(INDEX.as_ref()).unwrap_or_default();
        let mut index = html::index_page(report, &pages, &kept);
        if html::drops_students(&old, &index) {
            let name = kept_name(kept.len() + 1);
            self.write_page(&name, &old)?;
            kept.push(name);
            index = html::index_page(report, &pages, &kept);
        }
        self.write_page(INDEX.as_ref(), &index)
    }

    fn write_page(&self, page: &Path, text: &str) -> Result<(), Failure> {
        self.ensure_no_stranger(page)?;
        let path = self.0.join(page);
        files::write_with_folders(&path, text.as_bytes())
            .map_err(|cause| Failure::file("write", &path, cause))
    }

    /// None unless we wrote that page.
    fn read(&self, page: &Path) -> Option<String> {
        const LARGEST_PAGE_MIB: u64 = 64;
        let bytes = files::read(&self.0.join(page), LARGEST_PAGE_MIB).ok()?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        text.starts_with(&html::signature(page)).then_some(text)
    }

    /// The students' pages that are there already.
    fn earlier(&self) -> Vec<EarlierPage> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let paths = entries.map(|entry| Path::new(&entry.file_name()).join(STUDENT_PAGE));
        paths
            .filter_map(|path| self.read(&path).map(|html| EarlierPage::new(path, &html)))
            .collect()
    }

    pub fn is_ours(&self, page: &Path) -> bool {
        self.read(page).is_some()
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
