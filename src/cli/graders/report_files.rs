//! The reports that go to files: each is written whole, and never over someone's work.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::kept::{self, Kept};
use super::pages::Pages;
use super::upload::Upload;
use crate::check::Report;
use crate::check::report::upload::FEEDBACK;
use crate::check::report::{csv, html, json, junit, terminal, xlsx};
use crate::cli::args::Args;
use crate::cli::options::{GRADEBOOK_OPTIONS, Opt};
use crate::cli::streams;
use crate::failure::Failure;
use crate::files::names::{is_c, is_zip};
use crate::{files, text};

#[derive(Clone, Copy)]
struct Format {
    option: Opt,
    extension: &'static str,
    /// What a report of ours has in its first bytes.
    start: &'static str,
    render: fn(&Report) -> Vec<u8>,
}

const FORMATS: [Format; 4] = [
    Format {
        option: Opt::Csv,
        extension: "csv",
        start: "submission,",
        render: |r| csv::render(r).into(),
    },
    Format {
        option: Opt::Junit,
        extension: "xml",
        start: "<testsuites name=",
        render: |r| junit::render(r).into(),
    },
    Format {
        option: Opt::Json,
        extension: "json",
        start: "{\"version\"",
        render: |r| json::render(r).into(),
    },
    Format {
        option: Opt::Xlsx,
        extension: "xlsx",
        start: "[Content_Types].xml<?xml",
        render: xlsx::render,
    },
];

impl Format {
    fn is_in(&self, start: &[u8]) -> bool {
        start.windows(self.start.len()).any(|part| part == self.start.as_bytes())
    }
}

pub struct ReportFiles {
    files: Vec<(Format, PathBuf)>,
    pages: Option<Pages>,
    pub upload: Upload,
}

impl ReportFiles {
    /// Finds out before the grading, and without changing anything, that they can be written.
    pub fn parse(args: &Args, submissions: &[PathBuf]) -> Result<Self, Failure> {
        let mut files = Vec::from_iter(
            FORMATS.into_iter().filter_map(|format| Some((format, args.path(format.option)?))),
        );
        if GRADEBOOK_OPTIONS.iter().any(|&option| args.has(option))
            && let Some((format, _)) =
                files.iter_mut().find(|(format, _)| format.option == Opt::Csv)
        {
            format.render = |report| csv::render_all(report).into();
        }
        let upload = Upload::parse(args)?;
        let pages = args.path(Opt::Html);

        let mut paths =
            Vec::from_iter(files.iter().map(|(format, path)| (format.option, path.clone())));
        paths.extend(upload.paths().into_iter().map(|path| (Opt::Upload, path)));
        paths.extend(pages.iter().flat_map(|folder| {
            [(Opt::Html, folder.clone()), (Opt::Html, folder.join(html::INDEX))]
        }));
        ensure_distinct(&paths, args)?;
        for (format, path) in &files {
            if is_submission(format, path, submissions) {
                let (option, path) = (format.option, text::path(path));
                return Err(Failure::usage(format!(
                    "{option} would overwrite the submission {path}"
                )));
            }
            files::ensure_writable(path).map_err(|cause| Failure::file("write", path, cause))?;
        }
        let is_taken = |folder: &&PathBuf| {
            folder.is_file() || submissions.iter().any(|submission| is_one_file(submission, folder))
        };
        if let Some(folder) = pages.as_ref().filter(is_taken) {
            return Err(Failure::usage(format!(
                "--html needs a folder of its own, and not {}",
                text::path(folder)
            )));
        }
        Ok(Self { files, pages: pages.map(Pages::at).transpose()?, upload })
    }

    /// Whether `path` is a report of ours, from this run or from an earlier one, or a kept file.
    pub fn is_report(&self, path: &Path) -> bool {
        let own = self
            .files
            .iter()
            .map(|(_, path)| path)
            .chain(self.pages.as_ref().map(|pages| &pages.0))
            .chain(&self.upload.folder);
        let start = files::start_of(path);
        let is_table = |format: &Format| format.is_in(&start);
        own.into_iter().any(|own| is_one_file(own, path))
            || self.is_kept(path)
            || (!is_c(path) && !is_zip(path) && FORMATS.iter().any(is_table))
            || [path, &path.join(FEEDBACK)]
                .iter()
                .any(|zip| zip.ends_with(FEEDBACK) && zip.is_file())
            || Pages(path.into()).is_ours(html::INDEX.as_ref())
    }

    fn is_kept(&self, path: &Path) -> bool {
        kept::original(path).is_some_and(|original| {
            original.ends_with(FEEDBACK) || (original.is_file() && self.is_report(&original))
        })
    }

    /// Also says which files were kept. One that fails does not keep the others from being written.
    pub fn write(&self, report: &Report) -> Result<(), Failure> {
        let mut kept = Kept::default();
        let (to_streams, to_files): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|(_, path)| files::is_stream(path));
        // The upload is first, since `--csv` may name the `grades.csv` that it sets aside.
        let mut results = vec![self.upload.write(report, &mut kept)];
        for (format, path) in to_files {
            results.push(kept.replace(path, &(format.render)(report)));
        }
        results.extend(self.pages.iter().map(|pages| pages.write(report, &mut kept)));
        let remarks = terminal::paragraph(&kept.lines) + &terminal::paragraph(&kept.warnings);
        results.push(streams::print_result(&remarks));
        // These come last, so that no remark is taken for a part of a report on stdout.
        for (format, path) in to_streams {
            results.push(kept.replace(path, &(format.render)(report)));
            streams::skip_to_end();
        }
        results.into_iter().filter_map(Result::err).reduce(Failure::and).map_or(Ok(()), Err)
    }
}

/// No two of the `paths` to write may be one file, and none may be what came from Moodle.
fn ensure_distinct(paths: &[(Opt, PathBuf)], args: &Args) -> Result<(), Failure> {
    for (index, (option, path)) in paths.iter().enumerate() {
        let is_this = |other: Option<PathBuf>| other.is_some_and(|other| is_one_file(&other, path));
        let shown = text::path(path);
        if let Some((other, _)) = paths[..index].iter().find(|other| is_one_file(&other.1, path)) {
            return Err(Failure::usage(format!("{other} and {option} name the same file")));
        } else if is_this(args.path(Opt::Worksheet)) {
            return Err(Failure::usage(format!("{option} would overwrite the worksheet {shown}")));
        } else if *option == Opt::Upload && is_this(args.path(Opt::Class)) {
            return Err(Failure::usage(format!("{option} would overwrite the download {shown}")));
        }
    }
    Ok(())
}

fn is_one_file(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        let path = files::followed(path);
        Some(path.with_file_name(".").canonicalize().ok()?.join(path.file_name()?))
    };
    match (fs::metadata(one), fs::metadata(other)) {
        (Ok(one), Ok(other)) => files::is_same(&one, &other),
        _ => place(one).is_some_and(|one| Some(one) == place(other)),
    }
}

/// In `--csv alice bob` and in `--csv *.c`, the report's name was forgotten.
fn is_submission(format: &Format, path: &Path, submissions: &[PathBuf]) -> bool {
    if !path.is_file() || path.starts_with("/dev") {
        return false;
    }
    let start = files::start_of(path);
    // On a Windows drive, every file is executable.
    let is_report = format.is_in(&start)
        || path.extension().is_some_and(|extension| extension == format.extension);
    let is_executable = path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0);
    let is_program = files::is_compiled(path) || start.starts_with(b"#!");
    is_c(path)
        || is_program
        || is_zip(path)
        || (is_executable && !is_report)
        || submissions.iter().any(|submission| is_one_file(submission, path))
}
