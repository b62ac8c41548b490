//! Case folders: writes our layout, and reads the common ones.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::case::Case;
use super::output::{self, Strictness};
use crate::check::parallel;
use crate::failure::Failure;
use crate::files;
use crate::text::Chars;

/// Room for the log of the longest race that the reference plays by default.
pub const SIZE_LIMIT_MIB: u64 = 400;
/// Each folder of inputs, with the one that mirrors it.
const MIRRORS: [(&str, &str); 2] = [("in", "out"), ("stdin", "stdout")];
const RESULT_EXTENSIONS: [&str; 3] = ["out", "ans", "status"];

/// Writes `NAME.in`, `NAME.out` and, unless it is 0, `NAME.status`. If any exists, writes nothing.
pub fn write(folder: &Path, cases: &[(String, Case)]) -> Result<(), Failure> {
    let path = |name: &str, extension: &str| folder.join(format!("{name}.{extension}"));
    let extensions = || ["in"].into_iter().chain(RESULT_EXTENSIONS);
    let mut paths =
        cases.iter().flat_map(|(name, _)| extensions().map(|extension| path(name, extension)));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::usage(format!(
            "{} exists already, so nothing was written",
            taken.display()
        )));
    }
    fs::create_dir_all(folder).map_err(|cause| Failure::file("write", folder, cause))?;
    for (name, case) in cases {
        let status =
            (case.status() != 0).then(|| ("status", format!("{}\n", case.status()).into()));
        for (extension, contents) in [("in", case.input.to_string().into()), ("out", case.output())]
            .into_iter()
            .chain(status)
        {
            let path = path(name, extension);
            let written = File::create_new(&path).and_then(|mut file| file.write_all(&contents));
            written.map_err(|cause| Failure::file("write", &path, cause))?;
        }
    }
    Ok(())
}

/// Returns the cases, and a note on each input that the assignment defines no result for.
pub fn read(folder: &Path, jobs: usize) -> Result<(Vec<Case>, Vec<String>), Failure> {
    let mut present = BTreeSet::new();
    list(folder, Path::new(""), &mut Vec::new(), &mut present)
        .map_err(|cause| unusable(folder, cause))?;
    let with_results = |input: &PathBuf| {
        let results = result_files(input)?.into_iter().filter(|path| present.contains(path));
        Some((folder.join(input), results.map(|path| folder.join(path)).collect::<Vec<_>>()))
    };
    let inputs: Vec<_> = present.iter().filter_map(with_results).collect();

    let (mut cases, mut notes) = (Vec::new(), Vec::new());
    for outcome in parallel::map(&inputs, jobs, |(input, results)| read_case(input, results))? {
        match outcome {
            Ok(case) => cases.push(case),
            Err(note) => notes.push(note),
        }
    }
    if cases.is_empty() {
        let layouts = "expected NAME.in files, or inputs under in/ or stdin/";
        let reason =
            if notes.is_empty() { layouts.into() } else { notes[..notes.len().min(3)].join("; ") };
        return Err(unusable(folder, format!("no cases: {reason}")));
    }
    Ok((cases, notes))
}

/// Collects the files below `root/inner`, as paths from `root`. `above` guards against a link loop.
fn list(
    root: &Path,
    inner: &Path,
    above: &mut Vec<PathBuf>,
    found: &mut BTreeSet<PathBuf>,
) -> io::Result<()> {
    let real = root.join(inner).canonicalize()?;
    if above.contains(&real) {
        return Ok(());
    }
    let entries = fs::read_dir(&real)?;
    above.push(real);
    for entry in entries {
        let entry = entry?;
        let path = inner.join(entry.file_name());
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if !entry.file_type()?.is_file() && entry.path().is_dir() {
            list(root, &path, above, found)?;
        } else {
            found.insert(path);
        }
    }
    above.pop();
    Ok(())
}

/// Where the results for `path` may be, if it is an input.
fn result_files(path: &Path) -> Option<Vec<PathBuf>> {
    let extension = path.extension().unwrap_or_default();
    let mirror = path.parent()?.ancestors().find_map(|inputs| {
        let (_, outputs) = MIRRORS.iter().find(|(name, _)| inputs.ends_with(name))?;
        Some(inputs.with_file_name(outputs).join(path.strip_prefix(inputs).ok()?))
    });
    if RESULT_EXTENSIONS.iter().any(|result| extension == *result)
        || (extension != "in" && mirror.is_none())
    {
        return None;
    }
    let stems = [Some(path), mirror.as_deref()].into_iter().flatten();
    let beside =
        stems.flat_map(|stem| RESULT_EXTENSIONS.map(|extension| stem.with_extension(extension)));
    Some(beside.chain(mirror.clone()).collect())
}

fn read_case(input: &Path, results: &[PathBuf]) -> Result<Result<Case, String>, Failure> {
    let read =
        |path: &Path| files::read(path, SIZE_LIMIT_MIB).map_err(|cause| unusable(path, cause));
    let name = input.file_name().unwrap_or_default().to_string_lossy();
    let case = match Case::read(&name, &read(input)?) {
        Ok(case) => case,
        Err(reason) => return Ok(Err(format!("{} is not graded: {reason}", input.display()))),
    };
    for path in results {
        let is_status = path.extension().is_some_and(|extension| extension == "status");
        let reference = if is_status { case.status().to_string().into() } else { case.output() };
        if let Some(difference) = difference(&reference, &read(path)?) {
            return Err(unusable(path, format!("it contradicts the reference: {difference}")));
        }
    }
    Ok(Ok(case))
}

fn difference(reference: &[u8], saved: &[u8]) -> Option<String> {
    if saved.trim_ascii_end() == reference {
        return None;
    }
    let saved = Chars::decode_all(saved);
    let [ours, theirs] =
        [reference, saved.as_bytes()].map(|text| output::lines(text, Strictness::Forgiving));
    let same = ours.iter().zip(&theirs).take_while(|(a, b)| a.text == b.text).count();
    let [ours, theirs] = [&ours, &theirs].map(|lines| lines.get(same));
    let [ours_shown, theirs_shown] = output::excerpts(ours, theirs);
    ours.or(theirs)
        .map(|line| format!("line {} is {theirs_shown}, and not {ours_shown}", line.number))
}

fn unusable(path: &Path, reason: impl std::fmt::Display) -> Failure {
    Failure::usage(format!("cannot use {}: {reason}", path.display()))
}
