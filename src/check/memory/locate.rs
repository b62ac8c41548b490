//! Turns the addresses in a program's logs into lines of the student's own source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Mutex;

use super::error::{Access, Bounds, ErrorKind, RuntimeError};
use super::log::{self, Entry};
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::exec::tool::Tool;
use crate::check::intake::source::{SourceLine, Sources};

/// A line that a stack has more often than this is a call that recurses.
const MOST_REPEATS: usize = 8;

pub struct Locator<'a> {
    runner: &'a Runner<'a>,
    pub program: PathBuf,
    sources: &'a Sources,
    /// Each address that has been looked up. Those outside the student's code have no line.
    lines: Mutex<BTreeMap<u64, Option<SourceLine>>>,
}

impl<'a> Locator<'a> {
    pub fn new(runner: &'a Runner, program: PathBuf, sources: &'a Sources) -> Self {
        Self { runner, program, sources, lines: Mutex::default() }
    }

    /// The distinct errors in each of the `logs`, in the order in which they happened.
    pub fn errors(&self, logs: &[&str]) -> Result<Vec<Vec<RuntimeError>>, HostError> {
        let logs = Vec::from_iter(logs.iter().map(|log| log::parse(log)));
        let mut lines = self.lines.lock().expect("nothing panics while holding it");
        let frames = logs.iter().flatten().flat_map(|entry| &entry.frames);
        let unknown = BTreeSet::from_iter(frames.filter(|address| !lines.contains_key(address)));
        let unknown = Vec::from_iter(unknown.into_iter().copied().take(10_000));
        lines.extend(unknown.iter().copied().zip(self.look_up(&unknown)?));

        let distinct = |entries: Vec<Entry>| {
            let mut errors = Vec::new();
            entries.into_iter().for_each(|entry| self.located(entry, &lines).add_to(&mut errors));
            errors
        };
        Ok(logs.into_iter().map(distinct).collect())
    }

    fn look_up(&self, addresses: &[u64]) -> Result<Vec<Option<SourceLine>>, HostError> {
        if addresses.is_empty() {
            return Ok(Vec::new());
        }
        let Some(addr2line) = Tool::find("addr2line") else { return Ok(Vec::new()) };
        let command = addr2line
            .with(["-s".as_ref(), "-e".as_ref(), self.program.as_path()])
            .with(addresses.iter().map(|address| format!("{address:x}")));
        let output = command.run(self.runner, &self.runner.sandbox(&[&self.program])?)?;
        let own = |answer: &String| {
            let (file, number) = answer.split(" (discriminator").next()?.rsplit_once(':')?;
            self.sources.line(file, number.parse().ok()?)
        };
        Ok(output.lines.iter().map(own).collect())
    }

    fn located(&self, entry: Entry, lines: &BTreeMap<u64, Option<SourceLine>>) -> RuntimeError {
        let own = Vec::from_iter(entry.frames.iter().filter_map(|at| lines.get(at)?.as_ref()));
        let recurses =
            |line: &&&SourceLine| own.iter().filter(|&other| other == *line).count() > MOST_REPEATS;
        let (mut kind, place) =
            match (entry.kind, own.iter().filter(recurses).min_by_key(|line| line.number)) {
                (ErrorKind::StackOverflow, Some(call)) => (ErrorKind::EndlessRecursion, Some(call)),
                // A block with no statement of its own is put down to some brace.
                (kind, _) if entry.is_loop => {
                    (kind, own.iter().min_by_key(|line| (line.text().len() <= 1, line.number)))
                }
                (kind, _) => (kind, own.first()),
            };
        let stated = entry.place.and_then(|(file, number)| self.sources.line(&file, number));
        let place = stated.or(place.map(|&line| line.clone()));
        if let ErrorKind::OutOfBounds(Bounds { access: access @ Some(Access::Read), .. }) =
            &mut kind
            && place.as_ref().is_some_and(updates_an_item)
        {
            *access = Some(Access::Either);
        }
        RuntimeError { printed: entry.printed, ..RuntimeError::at(kind, place) }
    }
}

fn updates_an_item(line: &SourceLine) -> bool {
    let text = line.text().replace(' ', "");
    ["]++", "]--", "]+=", "]-="].iter().any(|sign| text.contains(sign))
}
