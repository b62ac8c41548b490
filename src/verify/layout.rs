//! Finds the cases in a folder, for `verify` and for `race check --cases`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::cases::{CaseFiles, Found, RESULT_EXTENSIONS};
use crate::files::names::{has_extension, is_hidden};

pub const LAYOUTS: &str = "NAME.in with NAME.out or NAME.ans, inputNAME with outputNAME, in/PATH \
                           with out/PATH, and stdin/PATH with stdout/PATH";
/// Each folder of inputs, with the one that mirrors it.
const MIRRORS: [(&str, &str); 2] = [("in", "out"), ("stdin", "stdout")];

/// Two files that were named as a pair. The output need not exist.
pub fn pair_files(input: &Path, output: &Path) -> Found {
    let mut case = CaseFiles::new(input, vec![output.into()]);
    for status in [output, input].map(|stem| stem.with_extension("status")) {
        if status.exists() {
            case.add(&status);
        }
    }
    if output.exists() {
        case.outputs.push(output.into());
    }
    Found { cases: vec![case], without_input: Vec::new() }
}

/// The cases below `folder`.
pub fn search(folder: &Path) -> io::Result<Found> {
    let (mut cases, mut references) = (Vec::new(), Vec::new());
    for file in files_below(folder)? {
        let inner = file.strip_prefix(folder).expect("it is below that folder");
        let places = match mirrored(folder, inner) {
            Some(mirror) => places_at(&mirror),
            None => own_places(&file),
        };
        if !places.is_empty() && !is_result(inner) {
            cases.push(CaseFiles::new(&file, places));
        }
        if is_reference(inner) {
            references.push(file);
        }
    }
    Ok(Found::new(cases, references))
}

/// Each file below `inputs`, with its namesake below `outputs`, which need not exist.
pub fn pair_folders(inputs: &Path, outputs: &Path) -> io::Result<Found> {
    let mut references =
        if outputs.exists() { files_apart_from(outputs, inputs)? } else { Vec::new() };
    let mut cases = Vec::new();
    for file in files_apart_from(inputs, outputs)? {
        let inner = file.strip_prefix(inputs).expect("it is below that folder");
        if is_result(inner) {
            references.push(file);
        } else {
            cases.push(CaseFiles::new(&file, places_at(&outputs.join(inner))));
        }
    }
    Ok(Found::new(cases, references))
}

fn is_result(path: &Path) -> bool {
    RESULT_EXTENSIONS.iter().any(|result| has_extension(path, result))
}

/// Whether some layout has a reference at this path.
fn is_reference(path: &Path) -> bool {
    let is_mirror = |name: &OsStr| MIRRORS.iter().any(|(_, out)| name.eq_ignore_ascii_case(out));
    let is_in_mirror = path.parent().is_some_and(|folders| folders.iter().any(is_mirror));
    is_result(path) || is_in_mirror || name_after(path, "output").is_some()
}

/// The rest of a file's name that begins with `start`, in any letter case.
fn name_after<'a>(path: &'a Path, start: &str) -> Option<&'a [u8]> {
    let (own, rest) = path.file_name()?.as_bytes().split_at_checked(start.len())?;
    own.eq_ignore_ascii_case(start.as_bytes()).then_some(rest)
}

/// `out/PATH` for the path `in/PATH` within `folder`.
fn mirrored(folder: &Path, inner: &Path) -> Option<PathBuf> {
    inner.parent()?.ancestors().find_map(|inputs| {
        let own = inputs.file_name()?;
        let (_, outputs) = MIRRORS.iter().find(|(name, _)| own.eq_ignore_ascii_case(name))?;
        let outputs = as_spelled_on_disk(folder.join(inputs).with_file_name(outputs));
        Some(outputs.join(inner.strip_prefix(inputs).ok()?))
    })
}

/// `OUT` for `out`, if only that one is there.
fn as_spelled_on_disk(folder: PathBuf) -> PathBuf {
    if folder.exists() {
        return folder;
    }
    let entries = fs::read_dir(folder.with_file_name(".")).into_iter().flatten().flatten();
    let mut beside = entries.map(|entry| folder.with_file_name(entry.file_name()));
    beside.find(|other| other.as_os_str().eq_ignore_ascii_case(&folder)).unwrap_or(folder.clone())
}

/// The output's names that follow from the input's: `NAME.out` and `outputNAME`.
fn own_places(input: &Path) -> Vec<PathBuf> {
    let mut places = Vec::new();
    if has_extension(input, "in") {
        places.push(input.with_extension("out"));
    }
    if let Some(rest) = name_after(input, "input") {
        places.push(input.with_file_name(OsStr::from_bytes(&[b"output", rest].concat())));
    }
    places
}

/// In a folder of outputs, the output may also have the input's very name.
fn places_at(mirror: &Path) -> Vec<PathBuf> {
    own_places(mirror).into_iter().chain([mirror.into()]).collect()
}

/// The files below `folder`, without those of the `other` folder if that lies inside it.
fn files_apart_from(folder: &Path, other: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = files_below(folder)?;
    if let Ok(other) = other.canonicalize()
        && let Ok(inner) = other.strip_prefix(folder.canonicalize()?)
    {
        files.retain(|file| !file.starts_with(folder.join(inner)));
    }
    Ok(files)
}

fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    list(folder, &mut Vec::new(), &mut found)?;
    Ok(found)
}

/// Leaves out what is hidden, and what editors and systems leave. `above` guards against a loop of links.
fn list(folder: &Path, above: &mut Vec<PathBuf>, found: &mut Vec<PathBuf>) -> io::Result<()> {
    let real = folder.canonicalize()?;
    if above.contains(&real) {
        return Ok(());
    }
    above.push(real);
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries {
        if is_hidden(entry.file_name()) || entry.file_name().as_bytes().ends_with(b"~") {
            continue;
        } else if !entry.file_type()?.is_file() && entry.path().is_dir() {
            list(&entry.path(), above, found)?;
        } else {
            found.push(entry.path());
        }
    }
    above.pop();
    Ok(())
}
