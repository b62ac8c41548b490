//! Case folders: writes our layout, and reads those of `verify`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::case::Case;
use crate::check::exec::parallel::Jobs;
use crate::failure::Failure;
use crate::files;
use crate::text::{self, Mismatch, Strictness};
use crate::verify::Reference;
use crate::verify::cases::{CaseFiles, RESULT_EXTENSIONS};
use crate::verify::layout::{self, LAYOUTS, Unreadable};

/// Room for the log of the longest race that the reference plays by default.
pub const SIZE_LIMIT_MIB: u64 = 400;

/// Writes `NAME.in`, `NAME.out` and, unless it is 0, `NAME.status`. If any exists, writes nothing.
pub fn write(folder: &Path, cases: &[Case]) -> Result<(), Failure> {
    let path = |case: &Case, extension: &str| {
        folder.join(format!("{}.{extension}", case.name.as_ref().expect("a suite names its cases")))
    };
    let extensions = || ["in"].into_iter().chain(RESULT_EXTENSIONS);
    let mut paths =
        cases.iter().flat_map(|case| extensions().map(|extension| path(case, extension)));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::usage(format!(
            "{} exists already, so nothing was written",
            taken.display()
        )));
    }
    fs::create_dir_all(folder).map_err(|cause| Failure::file("write", folder, cause))?;
    for case in cases {
        let status =
            (case.status() != 0).then(|| ("status", format!("{}\n", case.status()).into()));
        for (extension, contents) in [("in", case.input.to_string().into()), ("out", case.output())]
            .into_iter()
            .chain(status)
        {
            let path = path(case, extension);
            let written = File::create_new(&path).and_then(|mut file| file.write_all(&contents));
            written.map_err(|cause| Failure::file("write", &path, cause))?;
        }
    }
    Ok(())
}

/// Returns the cases, and notes on the files that make no case.
pub fn read(
    folder: &Path,
    strictness: Strictness,
    jobs: &Jobs,
) -> Result<(Vec<Case>, Vec<String>), Failure> {
    let found = layout::search(folder)
        .map_err(|Unreadable { folder, cause }| Failure::unusable(&folder, cause))?;
    let (mut cases, mut notes) = (Vec::new(), Vec::new());
    for outcome in jobs.map(&found.cases, read_case)? {
        match outcome {
            Ok(case) => cases.push(case),
            Err(note) => notes.push(note),
        }
    }
    if cases.is_empty() {
        if notes.is_empty() {
            notes.push(format!("looked for {LAYOUTS}"));
        }
        notes.truncate(3);
        notes.extend(found.notes(strictness));
        return Err(Failure::unusable(folder, format!("no cases: {}", notes.join("; "))));
    }
    notes.extend(found.notes(strictness));
    Ok((cases, notes))
}

fn read_case(files: &CaseFiles) -> Result<Result<Case, String>, Failure> {
    let read = |path: &Path| {
        files::read(path, SIZE_LIMIT_MIB).map_err(|cause| Failure::unusable(path, cause))
    };
    let name = text::path(&files.input);
    let case = match Case::read(&read(&files.input)?) {
        Ok(case) => case.named(&name),
        Err(reason) => {
            return Ok(Err(format!("{} is not graded: {reason}", name)));
        }
    };
    let outputs = files.outputs.iter().map(|path| (path, case.output()));
    let statuses = files.statuses.iter().map(|path| (path, case.status().to_string().into()));
    for (path, ours) in outputs.chain(statuses) {
        let difference =
            difference(&ours, &read(path)?).map_err(|cause| Failure::unusable(path, cause))?;
        if let Some(mismatch) = difference {
            let [saved, ours] = mismatch.excerpts();
            let how = format!("line {} is {saved}, and not {ours}", mismatch.line);
            return Err(Failure::unusable(path, format!("it contradicts the reference: {how}")));
        }
    }
    Ok(Ok(case))
}

fn difference(ours: &[u8], saved: &[u8]) -> io::Result<Option<Mismatch>> {
    if saved.trim_ascii_end() == ours {
        return Ok(None);
    }
    let mut saved = Reference::new(saved, Strictness::Forgiving)?;
    saved.write_all(ours)?;
    Ok(saved.finish()?.err())
}
