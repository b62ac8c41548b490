//! `--worksheet` and `--upload`: the file that comes from Moodle, and the folder that goes back.

use std::path::PathBuf;

use super::kept::Kept;
use crate::check::report::upload::{self, FEEDBACK, GRADES};
use crate::check::{Report, Worksheet, gradebook};
use crate::cli::args::Args;
use crate::cli::options::Opt;
use crate::failure::Failure;
use crate::files;

const WORKSHEET_LIMIT_MIB: u64 = 64;

pub struct Upload {
    pub folder: Option<PathBuf>,
    pub worksheet: Option<Worksheet>,
}

impl Upload {
    /// Reads the worksheet, and finds out that the folder can be written.
    pub fn parse(args: &Args) -> Result<Self, Failure> {
        if let Some(option) = [Opt::Worksheet, Opt::Upload]
            .into_iter()
            .find(|&option| args.has(option) && !args.has(Opt::Class))
        {
            return Err(Failure::usage(format!(
                "{option} needs --class, with a download from Moodle"
            )));
        }
        let read = |path: PathBuf| {
            let bytes = files::read(&path, WORKSHEET_LIMIT_MIB)
                .map_err(|cause| Failure::file("read", &path, cause))?;
            Worksheet::read(&bytes).map_err(|reason| Failure::unusable(&path, reason))
        };
        let worksheet = args.path(Opt::Worksheet).map(read).transpose()?;
        let folder = args.path(Opt::Upload);
        if let Some(folder) = &folder {
            files::ensure_writable_folder(folder)
                .map_err(|cause| Failure::file("write in", folder, cause))?;
        }
        Ok(Self { folder, worksheet })
    }

    /// The files that it will write.
    pub fn paths(&self) -> Vec<PathBuf> {
        let names = [FEEDBACK].into_iter().chain(self.worksheet.as_ref().map(|_| GRADES));
        names.filter_map(|name| Some(self.folder.as_ref()?.join(name))).collect()
    }

    /// Adds Moodle's grades to the report, and what the teacher should read before the upload.
    pub fn prepare(&self, report: &mut Report) {
        if self.worksheet.is_none() && self.folder.is_none() {
            return;
        }
        gradebook::prepare(report, self.worksheet.as_ref());
        if self.folder.is_none() {
            let advice =
                "Nothing was filled in: add --upload DIR to get the worksheet with its grades";
            report.gradebook.insert(0, advice.into());
        }
    }

    pub fn write(&self, report: &Report, kept: &mut Kept) -> Result<(), Failure> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let grades = folder.join(GRADES);
        match &self.worksheet {
            Some(sheet) => kept.replace(&grades, upload::grades(report, sheet).as_bytes())?,
            // Or old marks would go up with the new pages.
            None => kept.set_aside(&grades)?,
        }
        kept.replace(&folder.join(FEEDBACK), &upload::feedback(report))
    }
}
