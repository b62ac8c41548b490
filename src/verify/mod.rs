//! `race verify` and `game verify`: the port's output beside reference files.

pub mod cases;
pub mod layout;
mod reference;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;

use self::cases::{CaseFiles, Found};
pub use self::reference::Reference;
use crate::failure::Failure;
use crate::files::{self, numbered};
use crate::sys;
use crate::text::{self, Forgiven, Strictness, harmless, quoted};

/// One of the two programs, as a function from its input to its output. A failure with no message
/// is one of the assignment's silent rejections.
pub type Port<'a> = &'a dyn Fn(BufReader<File>, &mut dyn Write) -> Result<(), Failure>;

pub struct Verifier<'a> {
    pub port: Port<'a>,
    pub strictness: Strictness,
    pub writes_missing: bool,
}

enum Outcome {
    Matches {
        forgiven: BTreeSet<Forgiven>,
        /// Whether the input is refused, and no `.status` file says that it should be.
        is_unstated_refusal: bool,
    },
    /// The lines that say how.
    Differs(Vec<String>),
    Missing,
}

impl Verifier<'_> {
    /// Hands each part of the report to `print` as it comes. Returns whether all is well.
    pub fn run(
        &self,
        found: &Found,
        mut print: impl FnMut(&str) -> Result<(), Failure>,
    ) -> Result<bool, Failure> {
        let (mut matched, mut differing, mut missing, mut written) = (0, 0, 0, 0);
        let (mut forgiven, mut refused) = (BTreeSet::new(), Vec::new());
        for case in &found.cases {
            let name = text::path(&case.input);
            let outcome = self
                .outcome(case)
                .unwrap_or_else(|failure| Outcome::Differs(Vec::from_iter(failure.message)));
            let may_write = self.writes_missing && case.outputs.is_empty();
            let lines = match outcome {
                Outcome::Differs(how) => {
                    differing += 1;
                    [vec![format!("differs: {name}")], how].concat()
                }
                _ if may_write => {
                    written += 1;
                    self.write_reference(case, found)?
                }
                Outcome::Missing => {
                    missing += 1;
                    vec![format!("missing: {name} has no {}", text::path(&case.new_output()))]
                }
                Outcome::Matches { forgiven: overlooked, is_unstated_refusal } => {
                    matched += 1;
                    if is_unstated_refusal {
                        refused.push(harmless(&name));
                    }
                    forgiven.extend(overlooked);
                    continue;
                }
            };
            print(&(Vec::from_iter(lines.iter().map(|line| harmless(line))).join("\n  ") + "\n"))?;
        }
        if let Some(note) = Forgiven::note(&forgiven) {
            print(&format!("Note: {note}\n"))?;
        }
        if !refused.is_empty() {
            let names = refused.join(", ");
            print(&format!("Note: refused, with no .status file that expects it: {names}\n"))?;
        }
        for note in found.notes(self.strictness) {
            print(&format!("Note: {}\n", harmless(&note)))?;
        }
        if self.strictness == Strictness::Exact {
            missing += found.without_input.len();
        }
        let written = if written > 0 { format!(", {written} written") } else { String::new() };
        print(&format!("{matched} matched, {differing} differing, {missing} missing{written}\n"))?;
        Ok(differing + missing == 0)
    }

    /// An error is about one of the case's files, and fails that case alone.
    fn outcome(&self, case: &CaseFiles) -> Result<Outcome, Failure> {
        let (mut forgiven, mut differences) = (BTreeSet::new(), Vec::new());
        let mut ending = None;
        for path in &case.outputs {
            let cannot = |cause| Failure::file("read", path, cause);
            let mut reference = Reference::new(open(path)?, self.strictness).map_err(cannot)?;
            ending = Some((self.port)(open(&case.input)?, &mut reference));
            match reference.finish().map_err(cannot)? {
                Ok(overlooked) => forgiven.extend(overlooked),
                Err(mismatch) => {
                    differences.push(format!("Reference: {}", text::path(path)));
                    differences.extend(mismatch.contrast());
                }
            }
        }
        let ending = match ending {
            Some(ending) => ending,
            None => (self.port)(open(&case.input)?, &mut io::sink()),
        };
        let Failure { status, message } = ending.err().unwrap_or(Failure::silent(0));

        let mut is_status_stated = false;
        for path in &case.statuses {
            match stated_status(path)? {
                stated if stated == status => is_status_stated = true,
                stated => {
                    differences.push(format!("Reference: {}", text::path(path)));
                    differences.push(format!("Exit status: expected {stated}, actual {status}"));
                }
            }
        }
        Ok(match message {
            Some(cause) if !is_status_stated => Outcome::Differs(vec![cause]),
            _ if !differences.is_empty() => Outcome::Differs(differences),
            _ if case.outputs.is_empty() && !self.rejects(case, status)? => Outcome::Missing,
            _ => {
                Outcome::Matches { forgiven, is_unstated_refusal: status != 0 && !is_status_stated }
            }
        })
    }

    /// Whether the port refuses the input before it prints anything.
    fn rejects(&self, case: &CaseFiles, status: u8) -> Result<bool, Failure> {
        let mut first_byte = [0];
        let mut room = &mut first_byte[..];
        Ok(status != 0 && (self.port)(open(&case.input)?, &mut room).is_err() && room.len() == 1)
    }

    /// Returns the lines that say what was written.
    fn write_reference(&self, case: &CaseFiles, found: &Found) -> Result<Vec<String>, Failure> {
        let output = case.new_output();
        found
            .ensure_unshared(case, &output)
            .map_err(|cause| Failure::file("write", &output, cause))?;
        let input = open(&case.input)?;
        let mut status = 0;
        create(&output, |out| match (self.port)(input, out) {
            Err(failure) if failure.status == crate::failure::IO_ERROR => Err(failure),
            ending => {
                status = ending.err().map_or(0, |failure| failure.status);
                Ok(())
            }
        })?;
        let mut lines = vec![format!("written: {}", text::path(&output))];
        if status != 0 && case.statuses.is_empty() {
            let path = &found.new_status(case);
            create(path, |out| {
                writeln!(out, "{status}").map_err(|cause| Failure::file("write", path, cause))
            })?;
            // With that file there, no later run notes the refusal.
            let [input, output, status_file] =
                [&case.input, &output, path].map(|file| text::path(file));
            lines.push(format!(
                "{input} was refused with status {status}, which {status_file} now expects."
            ));
            lines.push(format!(
                "If the input has a mistake, mend it, and delete {output} and {status_file}."
            ));
        }
        Ok(lines)
    }
}

fn open(path: &Path) -> Result<BufReader<File>, Failure> {
    let file = files::ensure_regular(path).and_then(|()| File::open(path));
    file.map(BufReader::new).map_err(|cause| Failure::file("read", path, cause))
}

/// Never overwrites. The file is hidden until it is whole, so that even Ctrl-C leaves no half of one.
fn create(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let cannot = |cause| Failure::file("write", path, cause);
    if path.symlink_metadata().is_ok() {
        return Err(cannot(io::ErrorKind::AlreadyExists.into()));
    }
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(cannot)?;
    let name = path.file_name().unwrap_or_default();
    let hidden = path.with_file_name(format!(".{}", name.display()));
    let (file, hidden) =
        numbered::create(numbered::with_suffix(&hidden, "part"), None).map_err(cannot)?;
    let mut out = BufWriter::new(file);
    fill(&mut out)
        .and_then(|()| close_and_rename(out, &hidden, path).map_err(cannot))
        .inspect_err(|_| files::discard(&hidden))
}

/// The shared folders of a virtual machine may refuse to rename a file that is open.
fn close_and_rename(out: BufWriter<File>, from: &Path, to: &Path) -> io::Result<()> {
    sys::close(out.into_inner()?)?;
    fs::rename(from, to)
}

fn stated_status(path: &Path) -> Result<u8, Failure> {
    let cannot = |cause| Failure::file("read", path, cause);
    let text = text::file_text(&files::read(path, 1).map_err(cannot)?);
    let not_a_status = |_| io::Error::other(format!("{} is no exit status", quoted(text.trim())));
    text.trim().parse().map_err(not_a_status).map_err(cannot)
}
