//! How a program is fed, edited and read, once some repairs have been kept.

use std::collections::BTreeSet;
use std::time::Duration;

use super::sanitized::{Marked, Trial};
use crate::check::exec::run::Run;
use crate::check::intake::source::Edit;
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::program::executable::Terms;
use crate::check::results::input::Input;
use crate::race::track::Parameters;

/// The order in which a program reads `s t n`.
#[derive(Clone, Copy, PartialEq)]
pub struct InputOrder(pub &'static str);

impl InputOrder {
    pub const OTHERS: [Self; 5] =
        [Self("s n t"), Self("n t s"), Self("t n s"), Self("n s t"), Self("t s n")];
}

/// The words of a prompt, for each stream that has one.
#[derive(Clone)]
pub struct Prompt {
    on_stdout: Option<BTreeSet<Vec<u8>>>,
    on_stderr: Option<BTreeSet<Vec<u8>>>,
}

impl Prompt {
    /// What the races print ahead of their logs, or on stderr.
    pub fn of(attempts: &[Attempt]) -> Option<Self> {
        let races = attempts
            .iter()
            .filter(|attempt| attempt.case.race().is_some())
            .map(|attempt| &attempt.run);
        let vocabulary = |texts: Vec<&[u8]>| {
            let has_text = texts.iter().any(|text| !text.is_empty());
            has_text.then(|| texts.into_iter().flat_map(words).collect())
        };
        let on_stdout =
            vocabulary(races.clone().map(|run| &run.stdout[..log_start(run)]).collect());
        let on_stderr = vocabulary(races.map(|run| &run.stderr[..]).collect());
        (on_stdout.is_some() || on_stderr.is_some()).then_some(Self { on_stdout, on_stderr })
    }

    fn drop_from(&self, run: &mut Run) {
        run.stdout.drain(..log_start(run));
        for (stream, prompt) in
            [(&mut run.stdout, &self.on_stdout), (&mut run.stderr, &self.on_stderr)]
        {
            if prompt.as_ref().is_some_and(|prompt| words(stream).is_subset(prompt)) {
                stream.clear();
            }
        }
    }
}

fn log_start(run: &Run) -> usize {
    run.stdout.windows(8).position(|bytes| bytes == b"TUNNELS:").unwrap_or(0)
}

fn words(text: &[u8]) -> BTreeSet<Vec<u8>> {
    let words = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    words.filter(|word| !word.is_empty()).map(Vec::from).collect()
}

#[derive(Clone, Default)]
pub struct Changes {
    pub input_order: Option<InputOrder>,
    pub prompt: Option<Prompt>,
    pub edits: Vec<Edit>,
    pub has_more_memory: bool,
}

impl Changes {
    /// The input as the program gets it.
    pub fn typed(&self, input: &Input) -> String {
        let Parameters { seed, tunnels, length } = input.parameters;
        let text = input.to_string();
        let Some(InputOrder(order)) = self.input_order else { return text };
        let first_line = order
            .replace('s', &seed.to_string())
            .replace('t', &tunnels.to_string())
            .replace('n', &length.to_string());
        text.replacen(&format!("{seed} {tunnels} {length}"), &first_line, 1)
    }

    pub fn trial<'a>(&self, case: &'a Case, time: Duration, marked: Marked) -> Trial<'a> {
        Trial { case, typed: self.typed(&case.input), time, marked }
    }

    /// Where the output begins to count.
    pub fn log_start(&self, run: &Run) -> usize {
        if self.prompt.is_some() { log_start(run) } else { 0 }
    }

    pub fn judge(&self, case: &Case, mut run: Run, terms: Terms) -> Attempt {
        if let Some(prompt) = &self.prompt {
            prompt.drop_from(&mut run);
        }
        Attempt::of(case, run, terms.strictness)
    }
}
