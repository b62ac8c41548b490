//! The folder of `--html`: replaces the pages of the students in this run, and touches nothing else.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use super::kept::Kept;
use crate::check::Report;
use crate::check::report::html::{self, EarlierPage, INDEX, STUDENT_PAGE};
use crate::failure::Failure;
use crate::{files, text};

pub struct Pages(pub PathBuf);

impl Pages {
    /// Finds out, without changing anything, that the index can be written.
    pub fn at(folder: PathBuf) -> Result<Self, Failure> {
        let pages = Self(folder);
        pages.ensure_writable(INDEX.as_ref())?;
        Ok(pages)
    }

    /// Writes nothing unless every path can be written.
    pub fn write(&self, report: &Report, kept: &mut Kept) -> Result<(), Failure> {
        let paths = html::student_paths(report, &self.earlier_pages());
        for path in paths.iter().chain([&INDEX.into()]) {
            self.ensure_writable(path)?;
        }
        let mut earlier = self.kept_indexes();
        let mut index = html::index_page(report, &paths, &earlier);
        if let Some(old) = self.read(INDEX.as_ref(), INDEX.as_ref())
            && html::drops_record(&old, &index)
        {
            let number = self.kept_numbers().last().map_or(1, |&last| u64::from(last) + 1);
            self.write_page(&kept_name(number), &html::as_kept(&old))?;
            kept.note(&self.0.join(INDEX), &self.0.join(kept_name(number)));
            earlier.push(EarlierPage::new(kept_name(number), &old));
            index = html::index_page(report, &paths, &earlier);
        }
        for (graded, path) in report.class.iter().zip(&paths) {
            self.write_page(path, &html::student_page(report, graded, path))?;
        }
        kept.warnings = html::other_gradings(report, &paths, &earlier).concat();
        self.write_page(INDEX.as_ref(), &index)
    }

    fn write_page(&self, page: &Path, text: &str) -> Result<(), Failure> {
        let path = self.0.join(page);
        files::write_with_folders(&path, text.as_bytes())
            .map_err(|cause| Failure::file("write", &path, cause))
    }

    /// None unless we wrote that page, under the name `written_as`.
    fn read(&self, page: &Path, written_as: &Path) -> Option<String> {
        const LARGEST_PAGE_MIB: u64 = 64;
        let bytes = files::read(&self.0.join(page), LARGEST_PAGE_MIB).ok()?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        text.starts_with(&html::signature(written_as)).then_some(text)
    }

    fn names(&self) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.file_name().into())
    }

    fn earlier_pages(&self) -> Vec<EarlierPage> {
        let page =
            |path: PathBuf| self.read(&path, &path).map(|html| EarlierPage::new(path, &html));
        self.names().map(|folder| folder.join(STUDENT_PAGE)).filter_map(page).collect()
    }

    /// The N of each `index-N.html`.
    fn kept_numbers(&self) -> BTreeSet<u32> {
        let number = |name: PathBuf| {
            name.to_str()?.strip_prefix("index-")?.strip_suffix(".html")?.parse().ok()
        };
        self.names().filter_map(number).collect()
    }

    fn kept_indexes(&self) -> Vec<EarlierPage> {
        let index = |path: PathBuf| {
            self.read(&path, INDEX.as_ref()).map(|html| EarlierPage::new(path, &html))
        };
        self.kept_numbers().into_iter().map(kept_name).filter_map(index).collect()
    }

    pub fn is_ours(&self, page: &Path) -> bool {
        self.read(page, page).is_some()
    }

    fn ensure_writable(&self, page: &Path) -> Result<(), Failure> {
        let path = self.0.join(page);
        if path.exists() && !self.is_ours(page) {
            let path = text::path(&path);
            return Err(Failure::usage(format!(
                "--html would overwrite {path}, which it did not write, so no page was written"
            )));
        }
        let folder = path.parent().unwrap_or(&self.0);
        files::ensure_writable_folder(folder)
            .map_err(|cause| Failure::file("write in", folder, cause))
    }
}

fn kept_name(number: impl Display) -> PathBuf {
    format!("index-{number}.html").into()
}
