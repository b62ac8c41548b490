//! Finds the cases in a folder, for `verify` and for `race check --cases`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::cases::{CaseFiles, Found, Listing, RESULT_EXTENSIONS, whole_status};
use crate::files;
use crate::files::names::{has_extension, is_hidden, is_readme_or_source};

pub const LAYOUTS: &str = "NAME.in with NAME.out or NAME.ans, inputNAME with outputNAME, in/PATH \
                           with out/PATH, input/PATH with output/PATH, and stdin/PATH with \
                           stdout/PATH";

/// A folder of inputs, and the one that mirrors it.
struct Mirror {
    inputs: &'static str,
    outputs: &'static str,
    /// Alone, `input` is a folder like any other, and may hold whole cases.
    needs_both: bool,
}

const MIRRORS: [Mirror; 3] = [
    Mirror { inputs: "in", outputs: "out", needs_both: false },
    Mirror { inputs: "input", outputs: "output", needs_both: true },
    Mirror { inputs: "stdin", outputs: "stdout", needs_both: false },
];

/// A folder that could not be listed, which may lie deep in the one that was named.
pub struct Unreadable {
    pub folder: PathBuf,
    pub cause: io::Error,
}

/// Two files that were named as a pair. The output need not exist.
pub fn pair_files(input: &Path, output: &Path) -> Found {
    let mut case = CaseFiles::new(input, vec![output.into()]);
    let statuses = [output, input].map(|stem| stem.with_extension("status"));
    for status in statuses.into_iter().chain([whole_status(output)]) {
        if status.exists() {
            case.add(&status);
        }
    }
    if output.exists() {
        case.outputs.push(output.into());
    }
    Found::new(Listing { cases: vec![case], ..Listing::default() })
}

/// The cases below `folder`.
pub fn search(folder: &Path) -> Result<Found, Unreadable> {
    let mut listing = Listing::default();
    for file in files_below(folder)? {
        let inner = file.strip_prefix(folder).expect("it is below that folder");
        let mut places = mirrored(folder, inner).map_or(Vec::new(), |mirror| places_at(&mirror));
        places.extend(own_places(&file));
        if is_readme_or_source(&file) {
            listing.others.push(file);
        } else if !places.is_empty() && !is_result(inner) {
            listing.cases.push(CaseFiles::new(&file, places));
        } else if is_reference(folder, inner) {
            listing.references.push(file);
        } else {
            listing.others.push(file);
        }
    }
    Ok(Found::new(listing))
}

/// Each file below `inputs`, with its namesake below `outputs`, which need not exist.
pub fn pair_folders(inputs: &Path, outputs: &Path) -> Result<Found, Unreadable> {
    let mut listing = Listing::default();
    let nested = path_within(outputs, inputs);
    for file in files_apart_from(inputs, outputs)? {
        let inner = file.strip_prefix(inputs).expect("it is below that folder");
        if is_readme_or_source(&file) {
            listing.others.push(file);
        } else if is_result(inner) {
            listing.references.push(file);
        } else {
            // A place among the inputs is spelled as they are, so that it is known for a reference.
            let mirror = match nested.as_ref().and_then(|nested| inner.strip_prefix(nested).ok()) {
                Some(rest) => inputs.join(rest),
                None => outputs.join(inner),
            };
            listing.cases.push(CaseFiles::new(&file, places_at(&mirror)));
        }
    }
    if outputs.exists() {
        for file in files_apart_from(outputs, inputs)? {
            if is_readme_or_source(&file) {
                listing.others.push(file);
            } else {
                listing.references.push(file);
            }
        }
    }
    Ok(Found::new(listing))
}

fn is_result(path: &Path) -> bool {
    RESULT_EXTENSIONS.iter().any(|result| has_extension(path, result))
}

/// Whether some layout has a reference at this path within `folder`.
fn is_reference(folder: &Path, inner: &Path) -> bool {
    is_result(inner)
        || name_after(inner, "output").is_some()
        || mirror_above(folder, inner, |mirror| mirror.outputs).is_some()
}

/// The rest of a file's name that begins with `start`, in any letter case.
fn name_after<'a>(path: &'a Path, start: &str) -> Option<&'a [u8]> {
    let (own, rest) = path.file_name()?.as_bytes().split_at_checked(start.len())?;
    own.eq_ignore_ascii_case(start.as_bytes()).then_some(rest)
}

/// The nearest folder above `inner` that is the given `side` of a mirror.
fn mirror_above<'a>(
    folder: &Path,
    inner: &'a Path,
    side: fn(&Mirror) -> &str,
) -> Option<(&'a Path, &'static Mirror)> {
    inner.parent()?.ancestors().find_map(|above| {
        let own = above.file_name()?;
        let mirror = MIRRORS.iter().find(|mirror| own.eq_ignore_ascii_case(side(mirror)))?;
        let is_there = |name| as_spelled_on_disk(folder.join(above).with_file_name(name)).is_dir();
        let counts = !mirror.needs_both || (is_there(mirror.inputs) && is_there(mirror.outputs));
        counts.then_some((above, mirror))
    })
}

/// `out/PATH` for the path `in/PATH` within `folder`.
fn mirrored(folder: &Path, inner: &Path) -> Option<PathBuf> {
    let (inputs, mirror) = mirror_above(folder, inner, |mirror| mirror.inputs)?;
    let outputs = as_spelled_on_disk(folder.join(inputs).with_file_name(mirror.outputs));
    Some(outputs.join(inner.strip_prefix(inputs).ok()?))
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
fn files_apart_from(folder: &Path, other: &Path) -> Result<Vec<PathBuf>, Unreadable> {
    let mut files = files_below(folder)?;
    if let Some(inner) = path_within(folder, other) {
        files.retain(|file| !file.starts_with(folder.join(&inner)));
    }
    Ok(files)
}

/// The way from `folder` to `other`, if that lies inside it.
fn path_within(folder: &Path, other: &Path) -> Option<PathBuf> {
    Some(other.canonicalize().ok()?.strip_prefix(folder.canonicalize().ok()?).ok()?.into())
}

fn files_below(folder: &Path) -> Result<Vec<PathBuf>, Unreadable> {
    let mut found = Vec::new();
    list(folder, &mut Vec::new(), &mut found)?;
    // To open each input twice would slow a large folder down, and no program is named like one.
    found.retain(|file| has_extension(file, "in") || !files::is_compiled(file));
    Ok(found)
}

/// Leaves out what is hidden, and what editors and systems leave. `above` guards against a loop of links.
fn list(
    folder: &Path,
    above: &mut Vec<PathBuf>,
    found: &mut Vec<PathBuf>,
) -> Result<(), Unreadable> {
    let unreadable = |cause| Unreadable { folder: folder.into(), cause };
    let real = folder.canonicalize().map_err(unreadable)?;
    if above.contains(&real) {
        return Ok(());
    }
    above.push(real);
    let mut entries: Vec<_> =
        fs::read_dir(folder).and_then(Iterator::collect).map_err(unreadable)?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries {
        if is_hidden(entry.file_name()) || entry.file_name().as_bytes().ends_with(b"~") {
            continue;
        } else if !entry.file_type().map_err(unreadable)?.is_file() && entry.path().is_dir() {
            list(&entry.path(), above, found)?;
        } else {
            found.push(entry.path());
        }
    }
    above.pop();
    Ok(())
}
