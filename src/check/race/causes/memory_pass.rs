//! Runs the sanitized build on every case, and finds the variables that are read before they are set.
//!
//! That build fills each variable that the source leaves unset, with zeroes and then with ones. A
//! variable is read unset if the run changes. So a read that does not change the output is left out.

use std::collections::BTreeMap;

use super::changes::Changes;
use super::sanitized::{Marked, Observation, SanitizedBuild};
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

/// Variables are tried on so many of the failing cases, and on as many races with every event.
const SAMPLE: usize = 3;

/// How the sanitized build did in one case.
pub struct Seen {
    pub attempt: Attempt,
    /// Each with the place in the output where it happened.
    pub errors: Vec<(RuntimeError, Spot)>,
    pub last_turn: Option<Vec<u8>>,
    pub was_denied: bool,
    /// A failing case with ones in every unset variable, if some variable is read unset.
    with_ones: Option<Attempt>,
}

#[derive(Default)]
pub struct MemoryPass {
    /// One for each attempt, unless the pass broke off or left it out.
    pub seen: Vec<Option<Seen>>,
    /// The variables that are read unset, each with the index of an attempt that does so.
    pub unset: Vec<(RuntimeError, usize)>,
    pub has_broken_off: bool,
    /// Whether the program differs from run to run, so that no difference between builds tells anything.
    varies: bool,
}

impl MemoryPass {
    pub fn run(
        build: &SanitizedBuild,
        terms: Terms,
        changes: &Changes,
        attempts: &[Attempt],
    ) -> Result<Self, HostError> {
        let mut pass = Self { seen: attempts.iter().map(|_| None).collect(), ..Self::default() };
        // The server stops at a hang, so those come last. A timeout with no symptom was run only to
        // see whether the program refuses that input.
        let mut indices = Vec::from_iter(0..attempts.len());
        indices
            .retain(|&index| !attempts[index].timed_out() || !attempts[index].symptoms.is_empty());
        indices.sort_by_key(|&index| attempts[index].rank_as_example());
        let trial = |&index: &usize| {
            let attempt = &attempts[index];
            let time = if attempt.timed_out() {
                terms.time_for(attempt)
            } else {
                terms.timeout * TIMEOUT_FACTOR
            };
            changes.trial(&attempt.case, time, Marked::None)
        };
        let observations = build.observe(&Vec::from_iter(indices.iter().map(trial)))?;
        for (index, observation) in indices.into_iter().zip(observations) {
            let attempt = &attempts[index];
            pass.has_broken_off |= observation.is_none() && !attempt.timed_out();
            pass.seen[index] =
                observation.map(|seen| Seen::new(&attempt.case, seen, terms, changes));
        }

        // Each of the attempts with these indices, with each of the marks.
        let rerun = |indices: &[usize], marks: &[Marked]| {
            let pairs =
                indices.iter().flat_map(|&index| marks.iter().map(move |&mark| (index, mark)));
            let trial = |(index, marked): (usize, Marked)| {
                changes.trial(&attempts[index].case, terms.time_for(&attempts[index]), marked)
            };
            let observations = build.observe(&Vec::from_iter(pairs.clone().map(trial)))?;
            let judged = pairs.zip(observations).filter_map(|((index, marked), observation)| {
                let attempt = changes.judge(&attempts[index].case, observation?.run, terms);
                Some(Rerun { index, marked, attempt })
            });
            Ok(judged.collect())
        };
        pass.find_unset(build, attempts, rerun)?;
        Ok(pass)
    }

    fn find_unset(
        &mut self,
        build: &SanitizedBuild,
        attempts: &[Attempt],
        rerun: impl Fn(&[usize], &[Marked]) -> Result<Vec<Rerun>, HostError>,
    ) -> Result<(), HostError> {
        let mut ending = self.by_size();
        // A run that reaches a limit is slow, and with less time it would end in another way.
        let is_quick = |seen: &Seen| {
            !seen.attempt.timed_out()
                && seen.fatal_error().is_none_or(|error| error.kind != ErrorKind::MemoryLimit)
        };
        ending.retain(|&index| self.seen[index].as_ref().is_some_and(is_quick));
        let differs = |&index: &usize| !self.agrees(index, &attempts[index]);
        let differing = spread(&Vec::from_iter(ending.iter().copied().filter(differs)), SAMPLE);
        let rich = ending.iter().filter(|&&index| attempts[index].case.is_rich()).take(SAMPLE);
        let sample = Vec::from_iter(differing.iter().chain(rich).chain(ending.first()).copied());

        let has_changed = |run: &Rerun| !self.agrees(run.index, &run.attempt);
        let changed = rerun(&sample, &[Marked::All])?.into_iter().filter(has_changed);
        let telling = Vec::from_iter(changed.map(|run| run.index));
        let controls = rerun(&[&differing[..], &telling].concat(), &[Marked::None; CONTROLS])?;
        if controls.iter().any(has_changed) {
            self.varies = controls.windows(2).any(|pair| {
                pair[0].index == pair[1].index && !pair[0].attempt.ends_like(&pair[1].attempt)
            });
            return Ok(());
        }
        let each = Vec::from_iter((0..build.variables.len()).map(Marked::Variable));
        let mut found = BTreeMap::new();
        for Rerun { index, marked, .. } in rerun(&telling, &each)?.into_iter().filter(has_changed) {
            if let Marked::Variable(number) = marked {
                found.entry(number).or_insert((build.variables[number].error.clone(), index));
            }
        }
        self.unset = found.into_values().collect();

        ending.retain(|&index| !self.unset.is_empty() && !attempts[index].symptoms.is_empty());
        for Rerun { index, attempt, .. } in rerun(&ending, &[Marked::All])? {
            self.seen[index].as_mut().expect("only seen cases are run again").with_ones =
                Some(attempt);
        }
        Ok(())
    }

    /// Whether the sanitized build did just what `other` did.
    fn agrees(&self, index: usize, other: &Attempt) -> bool {
        self.seen[index].as_ref().is_some_and(|seen| seen.attempt.ends_like(other))
    }

    /// The errors that came before a `symptom` of the attempt with this index. There are none if the
    /// sanitized build goes wrong in just the same way, unless the wrong value is itself garbage.
    pub fn errors_behind(&self, index: usize, symptom: &Symptom) -> Vec<&RuntimeError> {
        let Some(seen) = &self.seen[index] else { return Vec::new() };
        let is_shared = seen.attempt.has_like(symptom) && !symptom.has_wild_number();
        let unset = self.unset.iter().map(|(error, _)| error);
        if self.varies || (is_shared && !seen.changes_with_unset(symptom)) {
            return Vec::new();
        } else if is_shared {
            return unset.collect();
        }
        let up_to = |spot: Spot| {
            let errors = seen.errors_up_to(spot.end_of_line());
            Vec::from_iter(errors.filter(|error| !error.kind.is_fatal()))
        };
        // Once that build has gone wrong, its later errors may only follow from the first.
        let own_spots = seen.attempt.symptoms.iter().map(Symptom::spot);
        let mut errors = up_to(own_spots.fold(symptom.spot(), Spot::min));
        if errors.is_empty() {
            errors = up_to(symptom.spot());
        }
        if !seen.with_ones.as_ref().is_some_and(|ones| ones.ends_like(&seen.attempt)) {
            errors.extend(unset);
        }
        errors
    }

    /// Whether the sanitized build is rid of the ordinary one's `symptom`.
    pub fn is_luck(&self, index: usize, symptom: &Symptom) -> bool {
        // What a child process writes to stderr goes to the log in that build.
        let is_comparable = symptom.stderr.is_none();
        let is_right = |seen: &Seen| seen.attempt.is_rid_of(symptom);
        !self.varies && is_comparable && self.seen[index].as_ref().is_some_and(is_right)
    }

    /// Whether each sanitized run prints the `symptom`'s line alike, up to and with its first wrong
    /// byte. Then another fault may be why that byte is wrong.
    pub fn shares_wrong_line(&self, index: usize, symptom: &Symptom) -> bool {
        let (Some(seen), Some(wrong)) = (&self.seen[index], &symptom.stdout) else { return false };
        let start = |line: &[u8]| Vec::from_iter(line.iter().copied().take(wrong.column() + 1));
        let has_it = |other: &Attempt| {
            let line = Lines::of(&other.run.stdout).nth(wrong.line - 1);
            !other.symptoms.is_empty()
                && line.map(|line| start(line.text)) == wrong.actual.as_deref().map(start)
        };
        has_it(&seen.attempt) && seen.with_ones.iter().all(has_it)
    }

    /// The indices of the cases that were seen, from the smallest.
    pub fn by_size(&self) -> Vec<usize> {
        let mut indices =
            Vec::from_iter((0..self.seen.len()).filter(|&index| self.seen[index].is_some()));
        indices
            .sort_by_key(|&index| self.seen[index].as_ref().map(|seen| seen.attempt.case.size()));
        indices
    }

    /// Attempts on small cases that have all the `errors` among them, starting with the `first` if there is one.
    /// Each error gets the details, such as the index, that it has in the case that shows it.
    pub fn showing(&self, errors: &mut [RuntimeError], first: Option<usize>) -> Vec<&Attempt> {
        let indices = Vec::from_iter(first.into_iter().chain(self.by_size()));
        let mut attempts = BTreeMap::new();
        for error in errors {
            let shown = indices.iter().enumerate().find_map(|(rank, &index)| {
                let seen = self.seen[index].as_ref()?;
                let own = seen.errors_up_to(Spot::END).find(|own| own.is_same(error))?;
                Some((rank, &seen.attempt, own))
            });
            if let Some((rank, attempt, own)) = shown {
                *error = own.clone();
                attempts.insert(rank, attempt);
            }
        }
        attempts.into_values().collect()
    }
}

/// A further run of the attempt with this index.
struct Rerun {
    index: usize,
    marked: Marked,
    attempt: Attempt,
}

impl Seen {
    fn new(case: &Case, observation: Observation, terms: Terms, changes: &Changes) -> Self {
        let Observation { run, errors, was_denied } = observation;
        let start = changes.log_start(&run);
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
        let attempt = changes.judge(case, run, terms);
        Self { attempt, errors, last_turn, was_denied, with_ones: None }
    }

    /// Whether the wrong value changes with what the unset variables hold, and not because something
    /// else went wrong before it.
    fn changes_with_unset(&self, symptom: &Symptom) -> bool {
        let is_new_and_earlier = |own: &Symptom| {
            own.clause != symptom.clause
                && own.spot() <= symptom.spot()
                && !self.attempt.has_like(own)
        };
        self.with_ones.as_ref().is_some_and(|ones| {
            !ones.has_like(symptom) && !ones.symptoms.iter().any(is_new_and_earlier)
        })
    }

    pub fn errors_up_to(&self, spot: Spot) -> impl Iterator<Item = &RuntimeError> {
        self.errors.iter().filter(move |(_, own)| *own <= spot).map(|(error, _)| error)
    }

    /// The errors up to the `spot` that have a line and did not end the run.
    pub fn survived_errors(&self, spot: Spot) -> impl Iterator<Item = &RuntimeError> {
        self.errors_up_to(spot).filter(|error| error.place.is_some() && !error.kind.is_fatal())
    }

    /// The error that ended the run, if one did.
    pub fn fatal_error(&self) -> Option<&RuntimeError> {
        self.errors.last().map(|(error, _)| error).filter(|error| error.kind.is_fatal())
    }
}
