//! Runs the sanitized build on every case, and finds the variables that are read before they are set.
//!
//! That build fills each variable that the source leaves unset. A variable is read unset if a run
//! changes with what it was filled with.

use std::collections::BTreeMap;

use super::sanitized::{Marked, Observation, SanitizedBuild};
use super::setting::Setting;
use super::variables::Variable;
use crate::check::causes::{CONTROLS, Judged, spread};
use crate::check::exec::host::HostError;
use crate::check::exec::run::End;
use crate::check::memory::error::{ErrorKind, RuntimeError};
use crate::check::memory::sanitizers::TIMEOUT_FACTOR;
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::judge::output::Lines;
use crate::check::race::judge::symptom::{Spot, Symptom};
use crate::check::race::program::executable::Terms;
use crate::check::results::evidence::Evidence;

/// Variables are tried on so many of the failing cases, and on as many races with every event.
const SAMPLE: usize = 3;

/// How the sanitized build did in one case.
pub struct Seen {
    pub attempt: Attempt,
    /// Each with the place in the output where it happened.
    pub errors: Vec<(RuntimeError, Spot)>,
    pub last_turn: Option<Vec<u8>>,
    pub was_denied: bool,
}

pub struct MemoryPass {
    /// One for each attempt, unless the pass broke off or left it out.
    pub seen: Vec<Option<Seen>>,
    /// The variables that are read unset, each with the index of an attempt that does so.
    pub unset: Vec<(Variable, usize)>,
    pub has_broken_off: bool,
}

impl MemoryPass {
    pub fn run(
        build: &SanitizedBuild,
        terms: Terms,
        setting: &Setting,
        attempts: &[Attempt],
    ) -> Result<Self, HostError> {
        let seen = attempts.iter().map(|_| None).collect();
        let mut pass = Self { seen, unset: Vec::new(), has_broken_off: false };
        pass.observe(build, terms, setting, attempts)?;
        pass.find_unset(build, terms, setting, attempts)?;
        Ok(pass)
    }

    fn observe(
        &mut self,
        build: &SanitizedBuild,
        terms: Terms,
        setting: &Setting,
        attempts: &[Attempt],
    ) -> Result<(), HostError> {
        // The server stops at a hang, so those come last. A timeout with no symptom was run only to
        // see whether the program refuses that input.
        let mut indices = Vec::from_iter(0..attempts.len());
        indices
            .retain(|&index| !attempts[index].timed_out() || !attempts[index].symptoms.is_empty());
        indices.sort_by_key(|&index| attempts[index].rank_as_example());
        let order = |&index: &usize| {
            let attempt = &attempts[index];
            let time = if attempt.timed_out() {
                terms.time_for(attempt)
            } else {
                terms.timeout * TIMEOUT_FACTOR
            };
            setting.order(&attempt.case, time, Marked::None)
        };
        let observations = build.observe(&Vec::from_iter(indices.iter().map(order)))?;
        for (index, observation) in indices.into_iter().zip(observations) {
            let attempt = &attempts[index];
            self.has_broken_off |= observation.is_none() && !attempt.timed_out();
            self.seen[index] = observation.map(|one| Seen::new(&attempt.case, one, terms, setting));
        }
        Ok(())
    }

    fn find_unset(
        &mut self,
        build: &SanitizedBuild,
        terms: Terms,
        setting: &Setting,
        attempts: &[Attempt],
    ) -> Result<(), HostError> {
        let mut sample = self.by_size();
        sample.retain(|&index| {
            self.seen[index].as_ref().is_some_and(|seen| !seen.attempt.timed_out())
        });
        let differs = |&index: &usize| !self.agrees(index, &attempts[index]);
        let is_rich = |&index: &usize| attempts[index].case.is_rich();
        let differing = Vec::from_iter(sample.iter().copied().filter(differs));
        let rich = sample.iter().copied().filter(is_rich).take(SAMPLE);
        let sample = Vec::from_iter(
            spread(&differing, SAMPLE).into_iter().chain(rich).chain(sample.first().copied()),
        );

        let changing = |orders: Vec<(usize, Marked)>| {
            let order = |&(index, marked): &(usize, Marked)| {
                setting.order(&attempts[index].case, terms.time_for(&attempts[index]), marked)
            };
            let observations = build.observe(&Vec::from_iter(orders.iter().map(order)))?;
            let changes = |(&(index, _), observation): (&(usize, Marked), Option<Observation>)| {
                observation.is_some_and(|one| {
                    !self.agrees(index, &setting.judge(&attempts[index].case, one.run, terms))
                })
            };
            let changes = Vec::from_iter(orders.iter().zip(observations).map(changes));
            Ok::<_, HostError>(orders.into_iter().zip(changes).filter(|one| one.1).map(|one| one.0))
        };
        let with = |marks: &[Marked], indices: &[usize]| {
            indices.iter().flat_map(|&index| marks.iter().map(move |&mark| (index, mark))).collect()
        };
        let telling =
            Vec::from_iter(changing(with(&[Marked::All], &sample))?.map(|(index, _)| index));
        // The runs with nothing marked are the control: a program may vary by itself.
        let each = (0..build.variables.len()).map(Marked::Variable);
        let marks = Vec::from_iter(each.chain([Marked::None; CONTROLS]));
        let mut found = BTreeMap::new();
        for (index, marked) in changing(with(&marks, &telling))? {
            let Marked::Variable(number) = marked else { return Ok(()) };
            found.entry(number).or_insert(index);
        }
        self.unset = found
            .into_iter()
            .map(|(number, index)| (build.variables[number].clone(), index))
            .collect();
        Ok(())
    }

    /// Whether the sanitized build did just what `other` did.
    fn agrees(&self, index: usize, other: &Attempt) -> bool {
        self.seen[index].as_ref().is_some_and(|seen| seen.attempt.ends_like(other))
    }

    /// The indices of the cases that were seen, from the smallest.
    pub fn by_size(&self) -> Vec<usize> {
        let mut indices =
            Vec::from_iter((0..self.seen.len()).filter(|&index| self.seen[index].is_some()));
        indices
            .sort_by_key(|&index| self.seen[index].as_ref().map(|seen| seen.attempt.case.size()));
        indices
    }

    pub fn errors(&self) -> impl Iterator<Item = &RuntimeError> {
        self.seen.iter().flatten().flat_map(|seen| seen.errors_up_to(Spot::END))
    }

    /// Small cases that have all the `errors` among them, starting with the `first` if there is one.
    /// Each error gets the details, such as the index, that it has in the case that shows it.
    pub fn showing(&self, errors: &mut [RuntimeError], first: Option<usize>) -> Vec<&Case> {
        let mut unshown = Vec::from_iter(errors);
        let mut cases = Vec::new();
        for seen in
            first.into_iter().chain(self.by_size()).filter_map(|index| self.seen[index].as_ref())
        {
            let count = unshown.len();
            unshown.retain_mut(|error| {
                let own = seen.errors_up_to(Spot::END).find(|own| own.is_same(error));
                own.map(|own| **error = own.clone()).is_none()
            });
            cases.extend((unshown.len() < count).then_some(&seen.attempt.case));
        }
        cases
    }

    /// The attempts in which it is right about something that the ordinary build has wrong.
    pub fn improved(&self, attempts: &[Attempt]) -> Vec<usize> {
        // What a child process writes to stderr goes to the log in that build.
        let is_comparable = |symptom: &&Symptom| {
            !symptom.evidence.iter().any(|one| matches!(one, Evidence::Stderr(_)))
        };
        let is_improved = |&index: &usize| {
            self.seen[index].as_ref().is_some_and(|seen| {
                attempts[index]
                    .symptoms
                    .iter()
                    .filter(is_comparable)
                    .any(|symptom| seen.attempt.is_rid_of(symptom))
            })
        };
        (0..attempts.len()).filter(is_improved).collect()
    }
}

impl Seen {
    fn new(case: &Case, observation: Observation, terms: Terms, setting: &Setting) -> Self {
        let Observation { run, errors, was_denied } = observation;
        let start = setting.log_start(&run);
        let with_spot = |error: RuntimeError| {
            let spot = Spot::after(run.stdout.get(start..error.printed).unwrap_or_default());
            (error, spot)
        };
        // `int ends[t]` with no tunnels does no harm, and to warn of it makes students refuse t = 0.
        let is_news = |error: &RuntimeError| {
            error.kind != ErrorKind::ArrayLength(0) || case.input.parameters.tunnels != 0
        };
        let errors = errors.into_iter().filter(is_news).map(with_spot).collect();
        let is_cut_short = !matches!(run.end, End::Exited(_));
        let lines = Lines::of(if is_cut_short { &run.stdout } else { &[] });
        let last_turn =
            lines.filter(|line| line.as_turn().is_some()).last().map(|line| line.text.into());
        Self { attempt: setting.judge(case, run, terms), errors, last_turn, was_denied }
    }

    pub fn errors_up_to(&self, spot: Spot) -> impl Iterator<Item = &RuntimeError> {
        self.errors.iter().filter(move |(_, own)| *own <= spot).map(|(error, _)| error)
    }

    /// The error that ended the run, if one did.
    pub fn fatal_error(&self) -> Option<&RuntimeError> {
        self.errors.last().map(|(error, _)| error).filter(|error| error.kind.is_fatal())
    }
}
