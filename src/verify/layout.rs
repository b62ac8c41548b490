//! Finds the cases in a folder, for `verify` and for `race check --cases`.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::files::names::{has_extension, is_hidden};

pub const LAYOUTS: &str = "NAME.in with NAME.out or NAME.ans, inputNAME with outputNAME, in/PATH \
                           with out/PATH, and stdin/PATH with stdout/PATH";
pub const RESULT_EXTENSIONS: [&str; 3] = ["out", "ans", "status"];
/// Each folder of inputs, with the one that mirrors it.
const MIRRORS: [(&str, &str); 2] = [("in", "out"), ("stdin", "stdout")];

pub struct CaseFiles {
    pub input: PathBuf,
    /// The reference outputs that exist, and the `.status` files.
    pub outputs: Vec<PathBuf>,
    pub statuses: Vec<PathBuf>,
    /// Where the layout would put a new reference output.
    pub new_output: PathBuf,
}

impl CaseFiles {
    /// `places` are where the output may be, the usual one first.
    fn new(input: PathBuf, places: Vec<PathBuf>, find: impl Fn(&Path) -> Option<PathBuf>) -> Self {
        let stems = || places.iter().chain([&input]);
        let existing = |paths: Vec<PathBuf>| {
            let found = BTreeSet::from_iter(paths.iter().filter_map(|path| find(path)));
            found.into_iter().filter(|path| *path != input).collect()
        };
        let outputs = stems().flat_map(|stem| ["out", "ans"].map(|end| stem.with_extension(end)));
        Self {
            outputs: existing(outputs.chain(places.iter().cloned()).collect()),
            statuses: existing(stems().map(|stem| stem.with_extension("status")).collect()),
            new_output: places[0].clone(),
            input,
        }
    }

    /// Two files that were named as a pair. The output need not exist.
    pub fn pair(input: &Path, output: &Path) -> Self {
        let find = |path: &Path| path.exists().then(|| path.into());
        let case = Self::new(input.into(), vec![output.into()], find);
        Self { outputs: Vec::from_iter(find(output)), ..case }
    }
}

/// The cases below `folder`, in the order of their paths.
pub fn search(folder: &Path) -> io::Result<Vec<CaseFiles>> {
    let present = files_below(folder)?;
    let find = finder(&present);
    let case = |input: &PathBuf| {
        let inner = input.strip_prefix(folder).ok().filter(|inner| !is_result(inner))?;
        let places = match mirrored(inner) {
            Some(mirror) => places_at(&folder.join(mirror)),
            None => own_places(input),
        };
        (!places.is_empty()).then(|| CaseFiles::new(input.clone(), places, &find))
    };
    Ok(present.iter().filter_map(case).collect())
}

/// Each file below `inputs`, with its namesake below `outputs`, which need not exist.
pub fn pair_folders(inputs: &Path, outputs: &Path) -> io::Result<Vec<CaseFiles>> {
    let mut present = files_below(inputs)?;
    let references = if outputs.exists() { files_below(outputs)? } else { BTreeSet::new() };
    // One folder may lie inside the other.
    let is_nested = outputs.starts_with(inputs);
    present.retain(|path| !(is_nested && references.contains(path)));
    let all = &present | &references;
    let find = finder(&all);
    let case = |input: &PathBuf| {
        let inner = input.strip_prefix(inputs).ok().filter(|inner| !is_result(inner))?;
        Some(CaseFiles::new(input.clone(), places_at(&outputs.join(inner)), &find))
    };
    Ok(present.iter().filter_map(case).collect())
}

/// Looks a path up among the `files`. Without an exact match, letter case does not count, as on Windows.
fn finder(files: &BTreeSet<PathBuf>) -> impl Fn(&Path) -> Option<PathBuf> {
    let lowercase = |path: &Path| PathBuf::from(path.as_os_str().to_ascii_lowercase());
    let by_lowercase: HashMap<_, _> = files.iter().map(|file| (lowercase(file), file)).collect();
    move |path| {
        let in_any_case = by_lowercase.get(&lowercase(path))?;
        Some(files.get(path).unwrap_or(in_any_case).clone())
    }
}

fn is_result(path: &Path) -> bool {
    RESULT_EXTENSIONS.iter().any(|result| has_extension(path, result))
}

/// `out/PATH` for `in/PATH`.
fn mirrored(path: &Path) -> Option<PathBuf> {
    path.parent()?.ancestors().find_map(|inputs| {
        let folder = inputs.file_name()?;
        let (_, outputs) = MIRRORS.iter().find(|(name, _)| folder.eq_ignore_ascii_case(name))?;
        Some(inputs.with_file_name(outputs).join(path.strip_prefix(inputs).ok()?))
    })
}

/// The output's names that follow from the input's: `NAME.out` and `outputNAME`.
fn own_places(input: &Path) -> Vec<PathBuf> {
    let name = input.file_name().unwrap_or_default().as_bytes();
    let start = name.split_at_checked(5).filter(|(start, _)| start.eq_ignore_ascii_case(b"input"));
    let renamed = start.map(|(_, rest)| [b"output", rest].concat());
    let places = has_extension(input, "in").then(|| input.with_extension("out")).into_iter();
    places.chain(renamed.map(|name| input.with_file_name(OsStr::from_bytes(&name)))).collect()
}

/// In a folder of outputs, the output may also have the input's very name.
fn places_at(mirror: &Path) -> Vec<PathBuf> {
    own_places(mirror).into_iter().chain([mirror.into()]).collect()
}

fn files_below(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let mut found = Vec::new();
    list(folder, &mut Vec::new(), &mut found)?;
    Ok(found.into_iter().collect())
}

/// Leaves out what is hidden, and what editors and systems leave. `above` guards against a loop of links.
fn list(folder: &Path, above: &mut Vec<PathBuf>, found: &mut Vec<PathBuf>) -> io::Result<()> {
    let real = folder.canonicalize()?;
    if above.contains(&real) {
        return Ok(());
    }
    above.push(real);
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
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
