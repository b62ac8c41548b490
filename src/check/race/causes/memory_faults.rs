//! Decides what a memory error, a crash or a hang is to blame for.
//!
//! If the sanitized build, going on past an error, gets right what the ordinary build got wrong,
//! then the error is the cause. If both are wrong alike, the rule is, and the error is a warning.

use super::group::Sighting;
use super::memory_pass::{MemoryPass, SecondRun};
use super::open::Causes;
use super::shrink;
use crate::check::exec::run::{End, MIB, STACK_MIB};
use crate::check::intake::source::SourceLine;
use crate::check::memory::warnings::Warnings;
use crate::check::memory::{Class, ErrorKind, RuntimeError};
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::judge::output::Lines;
use crate::check::race::judge::symptom::{Part, Symptom};
use crate::check::results::evidence::Evidence;
use crate::check::results::race_rubric::{Clause, Rule};

/// Takes the symptoms that an error explains, and tells each distinct error once.
pub fn tell(pass: &MemoryPass, causes: &mut Causes) {
    let seconds =
        || pass.second_runs.iter().enumerate().filter_map(|(i, one)| Some((i, one.as_ref()?)));
    let mut seconds = Vec::from_iter(seconds());
    seconds.sort_by_key(|(_, second)| shrink::size(&second.attempt.case));
    let mut errors = Vec::new();
    seconds
        .iter()
        .flat_map(|(_, second)| &second.errors)
        .for_each(|one| one.clone().add_to(&mut errors));
    let occurrences = |error: &RuntimeError| {
        let own =
            |second: &&SecondRun| second.errors.iter().find(|one| one.is_same(error)).cloned();
        Vec::from_iter(
            seconds.iter().filter_map(|(index, second)| Some((*index, *second, own(second)?))),
        )
    };

    // Of the errors in a case, the likeliest cause goes first: one that is seldom harmless.
    let harmlessness = |error: &RuntimeError| {
        let all = occurrences(error);
        let passed =
            all.iter().filter(|(index, ..)| causes.attempts[*index].symptoms.is_empty()).count();
        (
            is_fatal(error),
            error.kind.class() == Class::Declaration,
            !error.kind.writes(),
            100 * passed / all.len(),
        )
    };
    errors.sort_by_cached_key(harmlessness);

    // Without a check of the input, what lies outside an array refuses it only by luck.
    let clauses =
        seconds.iter().flat_map(|(_, second)| &second.attempt.symptoms).map(|one| one.clause);
    let unchecked = Vec::from_iter(
        clauses.filter(|clause| matches!(clause, Clause::BadParameter(_) | Clause::BadTunnel(_))),
    );
    let is_unobserved = |&index: &usize| {
        causes.attempts[index].run.end == End::Flooded && pass.second_runs[index].is_none()
    };
    let unobserved_floods = Vec::from_iter((0..pass.second_runs.len()).filter(is_unobserved));

    let untold = pass.warnings.errors.iter().filter(|warning| !causes.has_told(warning));
    let mut warnings = Vec::from_iter(untold.cloned());
    let (mut lines_told, mut harmless) = (Vec::new(), Vec::new());
    for error in errors {
        let all = occurrences(&error);
        let mut example = None;
        for (index, second, own) in &all {
            let attempt = causes.attempts[*index].clone();
            let is_cause = |symptom: &Symptom| {
                !unchecked.contains(&symptom.clause) && explains(own, symptom, &attempt, second)
            };
            let taken = causes.take(*index, is_cause);
            if taken.is_some() && attempt.run.end == End::Flooded {
                unobserved_floods.iter().for_each(|&index| _ = causes.take(index, |_| true));
            }
            if let Some(symptom) = taken.filter(|_| example.is_none()) {
                example = Some((attempt.case, symptom, *second, own));
            }
        }
        match example {
            Some((case, symptom, second, own)) => {
                let own = refined(own, &pass.warnings);
                let on_same_line = warnings.extract_if(.., |warning| warning.place == own.place);
                let mut evidence = vec![Evidence::Error(own.clone())];
                evidence.extend(
                    on_same_line
                        .map(|warning| Evidence::Error(RuntimeError::at(warning.kind, None))),
                );
                lines_told.push(own.place.clone());
                if own.kind.writes() {
                    take_long_overruns(symptom.clause, pass, causes);
                }
                let clause = tell_cause(&own, symptom, second, &mut evidence);
                if clause == Clause::Timeout {
                    causes.take_all(|symptom| symptom.clause == Clause::Timeout);
                }
                causes.conclude(clause, Some(&case), evidence);
            }
            None => harmless.push((error.place, all)),
        }
    }
    if harmless.iter().any(|(place, _)| place.is_some()) {
        harmless.retain(|(place, _)| place.is_some());
    }
    harmless.sort_by_key(|(place, _)| place.as_ref().map(|line| line.number));
    for (_, all) in harmless.iter().filter(|(place, _)| !lines_told.contains(place)) {
        warn(all, causes);
    }
    for warning in warnings {
        causes.conclude(Clause::Undefined, None, vec![Evidence::Error(warning)]);
    }
}

/// A long overrun spoils the sanitized build too. It is still the cause of a `clause` that is broken
/// only in cases with a bad write, if most cases have none.
fn take_long_overruns(clause: Clause, pass: &MemoryPass, causes: &mut Causes) {
    let writing = |index: usize| {
        let second = pass.second_runs[index].as_ref()?;
        second.errors.iter().any(|error| error.kind.writes()).then_some((index, second))
    };
    let attempts = causes.attempts;
    let all = Vec::from_iter((0..attempts.len()).filter_map(writing));
    let needs_one = |(index, _, one): Sighting| one.clause != clause || writing(index).is_some();
    if 2 * all.len() >= attempts.len() || !causes.sightings().all(needs_one) {
        return;
    }
    for (index, second) in all {
        let has_proven_cause = |symptom: &Symptom| {
            second.errors.iter().any(|error| explains(error, symptom, &attempts[index], second))
        };
        causes.take(index, |symptom| symptom.clause == clause && !has_proven_cause(symptom));
    }
}

fn is_fatal(error: &RuntimeError) -> bool {
    matches!(error.kind.class(), Class::Crash | Class::Hang)
        || error.kind == ErrorKind::DivisionByZero
}

/// Whether `error`, in the sanitized run of a attempt, is the cause of the ordinary run's `symptom`.
fn explains(
    error: &RuntimeError,
    symptom: &Symptom,
    attempt: &Attempt,
    second: &SecondRun,
) -> bool {
    let others = &second.attempt.symptoms;
    if is_fatal(error) {
        let rule = if error.kind.class() == Class::Hang { Rule::Timeout } else { Rule::Crash };
        // Memory that runs out may also end in an exit, and a stack that does in anything.
        let is_limit = error.kind == ErrorKind::MemoryLimit;
        return symptom.clause.rule() == rule || (is_limit && symptom.part == Part::Run);
    }
    if symptom.is_consequence {
        return false;
    }
    let is_cut_short = |attempt: &Attempt| !matches!(attempt.run.end, End::Exited(_));
    let Some(wrong) = symptom.mismatch() else {
        // A status or a crash. If the sanitized build dies too, its own last error says why.
        let wrecks_stack = matches!(error.kind, ErrorKind::ArrayLength(..0));
        let has_own_cause = second.errors.iter().any(is_fatal) && !wrecks_stack;
        let is_repeated = others.iter().any(|other| other.clause == symptom.clause);
        let is_stopped = symptom.clause == Clause::Crash && !has_own_cause;
        return is_stopped || !(is_repeated || is_cut_short(&second.attempt));
    };
    // A sanitized run that went wrong earlier, or alike, proves nothing about this line.
    let spoils_proof = |other: &Symptom| match other.mismatch() {
        Some(theirs) => {
            theirs == wrong
                || (theirs.line < wrong.line
                    && (other.part == symptom.part || other.part == Part::Turns))
        }
        None => {
            is_cut_short(&second.attempt)
                && (is_cut_short(attempt) || Lines::of(&second.stdout).len() <= wrong.line)
        }
    };
    !others.iter().any(spoils_proof)
}

/// The stack overflows where the function starts, and the compiler knows which array is to blame.
fn refined(error: &RuntimeError, warnings: &Warnings) -> RuntimeError {
    let is_local = |(bytes, line, function): &&(u64, SourceLine, Option<String>)| {
        let is_below = error.place.as_ref().is_some_and(|place| place.number <= line.number);
        function.is_some()
            && is_below
            && !line.text().contains("static")
            && *bytes > STACK_MIB * MIB / 8
    };
    match warnings.large.iter().find(is_local) {
        _ if error.kind != ErrorKind::StackOverflow(None) => error.clone(),
        Some((bytes, line, _)) => {
            RuntimeError::at(ErrorKind::StackOverflow(Some(*bytes)), Some(line.clone()))
        }
        None => RuntimeError::at(
            error.kind.clone(),
            error.place.clone().or(warnings.largest_frame.clone()),
        ),
    }
}

/// Adds what the error led to, and returns the clause that it breaks.
fn tell_cause(
    error: &RuntimeError,
    symptom: Symptom,
    second: &SecondRun,
    evidence: &mut Vec<Evidence>,
) -> Clause {
    evidence.extend(symptom.evidence_without_story());
    if !is_fatal(error) {
        return Clause::Memory;
    }
    let last_turn = Lines::of(&second.stdout).filter(|line| line.as_turn().is_some()).last();
    evidence.push(Evidence::LastTurn(last_turn.map(|line| line.text.into())));
    if error.kind == ErrorKind::MemoryLimit { Clause::MemoryLimit } else { symptom.clause }
}

/// An error that cost nothing. What only the sanitized build dies of is not the program's fault,
/// and neither is what follows from a fault that has been told.
fn warn(all: &[(usize, &SecondRun, RuntimeError)], causes: &mut Causes) {
    let stands_alone = |(index, _, error): &&(usize, &SecondRun, RuntimeError)| {
        !causes.is_spoiled(*index)
            && (!is_fatal(error) || matches!(causes.attempts[*index].run.end, End::Signalled(_)))
    };
    let Some((index, _, error)) = all.iter().find(stands_alone) else { return };
    let case: Case = causes.attempts[*index].case.clone();
    causes.conclude(Clause::Memory, Some(&case), vec![Evidence::Error(error.clone())]);
}
