//! The files of each case, and which reference belongs to which input.

use std::collections::{BTreeSet, HashMap};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::files::names::has_extension;
use crate::{files, text};

pub const RESULT_EXTENSIONS: [&str; 3] = ["out", "ans", "status"];

pub struct CaseFiles {
    pub input: PathBuf,
    /// The reference outputs that exist, and the `.status` files.
    pub outputs: Vec<PathBuf>,
    pub statuses: Vec<PathBuf>,
    /// Where its output may be, the usual place first.
    places: Vec<PathBuf>,
}

impl CaseFiles {
    pub fn new(input: &Path, places: Vec<PathBuf>) -> Self {
        Self { input: input.into(), outputs: Vec::new(), statuses: Vec::new(), places }
    }

    /// Where the layout would put a new reference output.
    pub fn new_output(&self) -> PathBuf {
        let usual = &self.places[0];
        if files::is_compiled(usual) { usual.with_extension("ans") } else { usual.clone() }
    }

    /// Every path at which it may have an output or a status.
    fn wanted(&self) -> Vec<PathBuf> {
        let mut wanted = self.places.clone();
        for stem in self.places.iter().chain([&self.input]) {
            wanted.extend(RESULT_EXTENSIONS.map(|extension| stem.with_extension(extension)));
        }
        wanted
    }

    pub fn add(&mut self, reference: &PathBuf) {
        let is_status = has_extension(reference, "status");
        let own = if is_status { &mut self.statuses } else { &mut self.outputs };
        if *reference != self.input && !own.contains(reference) {
            own.push(reference.clone());
        }
    }
}

pub struct Found {
    /// In the order of their paths.
    pub cases: Vec<CaseFiles>,
    /// The references that belong to no case.
    pub without_input: Vec<PathBuf>,
}

impl Found {
    /// Gives each reference to its case. Letter case does not count, as on Windows, but of `a.in` and
    /// `A.in` only the one that is spelled more like the reference gets it.
    pub fn new(mut cases: Vec<CaseFiles>, mut references: Vec<PathBuf>) -> Self {
        references.retain(|reference| !files::is_compiled(reference));
        let references = BTreeSet::from_iter(references);
        let mut claims: HashMap<PathBuf, Vec<(usize, PathBuf)>> = HashMap::new();
        for (index, case) in cases.iter().enumerate() {
            for wanted in case.wanted() {
                claims.entry(lowercase(&wanted)).or_default().push((index, wanted));
            }
        }
        let mut without_input = Vec::new();
        for reference in &references {
            let claims = claims.get(&lowercase(reference)).into_iter().flatten();
            // A case that has the very file that it wants takes no other spelling of it.
            let claims =
                claims.filter(|(_, wanted)| wanted == reference || !references.contains(wanted));
            let distances = Vec::from_iter(
                claims.map(|(index, wanted)| (*index, differing_bytes(wanted, reference))),
            );
            let nearest = distances.iter().map(|&(_, distance)| distance).min();
            for (index, distance) in distances {
                if Some(distance) == nearest {
                    cases[index].add(reference);
                }
            }
            if nearest.is_none() && cases.iter().all(|case| case.input != *reference) {
                without_input.push(reference.clone());
            }
        }
        Self { cases, without_input }
    }

    /// Names the references that have no input, if there are any.
    pub fn note(&self) -> Option<String> {
        let names = Vec::from_iter(self.without_input.iter().map(|path| text::path(path)));
        (!names.is_empty()).then(|| format!("no input was found for {}", names.join(", ")))
    }
}

fn lowercase(path: &Path) -> PathBuf {
    path.as_os_str().to_ascii_lowercase().into()
}

fn differing_bytes(one: &Path, other: &Path) -> usize {
    let pairs = one.as_os_str().as_bytes().iter().zip(other.as_os_str().as_bytes());
    pairs.filter(|(one, other)| one != other).count()
}
