//! The files of each case, and which reference belongs to which input.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::files;
use crate::files::names::{has_extension, is_readme_or_source};
use crate::text::{self, Strictness};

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
    fn wanted(&self) -> Vec<(PathBuf, Fit)> {
        let mut wanted = Vec::new();
        for place in &self.places {
            wanted.push((place.clone(), Fit::WholeName));
            wanted.push((whole_status(place), Fit::WholeName));
        }
        for stem in self.places.iter().chain([&self.input]) {
            wanted.extend(RESULT_EXTENSIONS.map(|result| (stem.with_extension(result), Fit::Stem)));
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

/// `output.2.status` for `output.2`.
pub fn whole_status(output: &Path) -> PathBuf {
    let mut name = output.as_os_str().to_owned();
    name.push(".status");
    name.into()
}

/// How much of a case's name a file has, the better fit first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholeName,
    Stem,
}

struct Claim {
    case: usize,
    wanted: PathBuf,
    fit: Fit,
}

/// The paths that the cases want, by their spelling in lowercase.
#[derive(Default)]
struct Claims(HashMap<PathBuf, Vec<Claim>>);

impl Claims {
    fn of(cases: &[CaseFiles]) -> Self {
        let mut claims = Self::default();
        for (case, files) in cases.iter().enumerate() {
            for (wanted, fit) in files.wanted() {
                claims.0.entry(lowercase(&wanted)).or_default().push(Claim { case, wanted, fit });
            }
        }
        claims
    }

    /// The cases that get `file`. Letter case does not count, as on Windows, but of `a.in` and `A.in`
    /// only the one that is spelled more like the file gets it. After that, the better fit wins.
    fn owners(&self, file: &Path, existing: &HashSet<PathBuf>) -> BTreeSet<usize> {
        let claims = self.0.get(&lowercase(file)).into_iter().flatten();
        // A case that has the very file that it wants takes no other spelling of it.
        let claims =
            claims.filter(|claim| claim.wanted == file || !existing.contains(&claim.wanted));
        let rank = |claim: &Claim| (differing_bytes(&claim.wanted, file), claim.fit);
        let best = claims.clone().map(rank).min();
        claims.filter(|claim| Some(rank(claim)) == best).map(|claim| claim.case).collect()
    }
}

/// The files below a folder, by what their names make of them.
#[derive(Default)]
pub struct Listing {
    pub cases: Vec<CaseFiles>,
    pub references: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
}

/// Each file of a [`Listing`] is in a case, or in one of the two lists.
pub struct Found {
    /// In the order of their paths.
    pub cases: Vec<CaseFiles>,
    /// The references that belong to no case.
    pub without_input: Vec<PathBuf>,
    others: Vec<PathBuf>,
    claims: Claims,
}

impl Found {
    pub fn new(Listing { mut cases, mut references, mut others }: Listing) -> Self {
        let inputs = cases.iter().map(|case| &case.input);
        let existing = HashSet::from_iter(references.iter().chain(inputs).cloned());

        // A name may fit two layouts, as `out/input1` does. One case's reference is no input.
        let mut claims = Claims::of(&cases);
        let mut index = 0..;
        let taken = cases.extract_if(.., |case| {
            let own = index.next();
            claims.owners(&case.input, &existing).into_iter().any(|owner| Some(owner) != own)
        });
        let taken = Vec::from_iter(taken.map(|case| case.input));
        if !taken.is_empty() {
            references.extend(taken);
            claims = Claims::of(&cases);
        }

        let mut without_input = Vec::new();
        for reference in references {
            let owners = claims.owners(&reference, &existing);
            owners.iter().for_each(|&owner| cases[owner].add(&reference));
            if owners.is_empty() {
                without_input.push(reference);
            }
        }
        // A note may name only the first few, and a misnamed case matters more than a source.
        others.sort_by_cached_key(|file| is_readme_or_source(file));
        Self { cases, without_input, others, claims }
    }

    /// An error if a new file at `path` would belong to another case, too.
    pub fn ensure_unshared(&self, case: &CaseFiles, path: &Path) -> io::Result<()> {
        let owners = self.claims.owners(path, &HashSet::new());
        let mut inputs = owners.iter().map(|&owner| &self.cases[owner].input);
        match inputs.find(|input| **input != case.input) {
            Some(other) => {
                let [own, other] = [&case.input, other].map(|input| text::path(input));
                Err(io::Error::other(format!("{own} and {other} would share it")))
            }
            None => Ok(()),
        }
    }

    /// Where a new status belongs to `case` alone.
    pub fn new_status(&self, case: &CaseFiles) -> PathBuf {
        let output = &case.places[0];
        let short = output.with_extension("status");
        // Another extension may be all that tells two cases apart, as in `output.1` and `output.2`.
        let is_usual = ["out", "ans", "txt"].iter().any(|usual| has_extension(output, usual));
        if is_usual && self.ensure_unshared(case, &short).is_ok() {
            short
        } else {
            whole_status(output)
        }
    }

    /// Names the files that are part of no case.
    pub fn notes(&self, strictness: Strictness) -> Vec<String> {
        let named = |paths: &[PathBuf]| {
            let names = Vec::from_iter(paths.iter().map(|path| text::path(path)));
            match strictness {
                Strictness::Exact => names.join(", "),
                Strictness::Forgiving => text::first_few(&names),
            }
        };
        let mut notes = Vec::new();
        if !self.without_input.is_empty() {
            notes.push(format!("no input was found for {}", named(&self.without_input)));
        }
        if !self.others.is_empty() {
            notes.push(format!("part of no case, and so not read: {}", named(&self.others)));
        }
        notes
    }
}

fn lowercase(path: &Path) -> PathBuf {
    path.as_os_str().to_ascii_lowercase().into()
}

fn differing_bytes(one: &Path, other: &Path) -> usize {
    let pairs = one.as_os_str().as_bytes().iter().zip(other.as_os_str().as_bytes());
    pairs.filter(|(one, other)| one != other).count()
}
