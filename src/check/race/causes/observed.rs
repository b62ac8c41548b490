//! Tells what the memory pass and the compiler saw, and no repair settled: the line on which a run
//! ended, and the errors that no lost point was traced to.

use std::mem::discriminant;

use super::ledger::{Instance, Ledger};
use super::memory_pass::MemoryPass;
use super::reproduce;
use crate::check::memory::error::{self, Class, ErrorKind, RuntimeError};
use crate::check::race::judge::compare::accepted_anyway;
use crate::check::race::judge::symptom::{Part, Spot, Symptom};
use crate::check::results::evidence::Evidence;
use crate::check::results::race_rubric::Clause;
use crate::check::results::remark::Remark;

/// Each crash or hang that the sanitized build has too, with the errors of that run.
pub fn tell_endings(pass: &MemoryPass, ledger: &mut Ledger) {
    let seen = |instance: &Instance| pass.seen[instance.index].as_ref();
    let stops_at_denial = |instance: &Instance| {
        let has_stopped = instance.symptom.part == Part::Run
            && ledger.attempts[instance.index].case.race().is_some();
        has_stopped
            && seen(instance)
                .is_some_and(|seen| seen.was_denied && seen.attempt.run.stdout.is_empty())
    };
    let denied = Vec::from_iter(
        ledger
            .open
            .iter()
            .filter(|instance| stops_at_denial(instance))
            .map(|instance| instance.index),
    );
    let denied = ledger.take(|instance| denied.contains(&instance.index));
    if let Some((_, example)) = ledger.example(&denied) {
        let evidence = vec![Evidence::Remark(Remark::Denied)];
        ledger.add_with_cause(Clause::Sandbox, &denied, &example, evidence, None);
    }

    let ending = |instance: &Instance| {
        let error = seen(instance)?.fatal_error()?;
        let is_same_end = match error.kind.class() {
            Class::Hang => instance.symptom.clause == Clause::Timeout,
            // A program that runs out of memory may also give up.
            _ => {
                instance.symptom.clause == Clause::Crash
                    || (error.kind == ErrorKind::MemoryLimit && instance.symptom.part == Part::Run)
            }
        };
        is_same_end.then_some(error)
    };
    while let Some(error) = ledger.open.iter().find_map(ending) {
        // The pass stops at the first hang, which stands for the rest.
        let is_hang = error.kind.class() == Class::Hang;
        let instances = ledger.take(|instance| match ending(instance) {
            Some(other) => other.is_same(error),
            None => {
                is_hang && instance.symptom.clause == Clause::Timeout && seen(instance).is_none()
            }
        });
        let observed = instances.iter().filter(|instance| ending(instance).is_some());
        let (index, example) = ledger.example(observed).expect("one has that ending");
        let seen = pass.seen[index].as_ref().expect("it was observed");
        let error = seen.fatal_error().unwrap_or(error);
        let clause = if error.kind == ErrorKind::MemoryLimit {
            Clause::MemoryLimit
        } else {
            example.symptom.clause
        };

        let mut errors = Vec::from_iter(seen.survived_errors(Spot::END));
        // A bad length or index can reach beyond the stack, whatever its size.
        let reaches_there = |earlier: &&RuntimeError| {
            earlier.place == error.place || matches!(earlier.kind, ErrorKind::ArrayLength(_))
        };
        if error.kind != ErrorKind::StackOverflow || !errors.iter().any(reaches_there) {
            errors.push(error);
        }
        let mut evidence = Vec::new();
        if errors.iter().any(|other| other.place != errors[0].place) {
            evidence.push(Evidence::Remark(Remark::Candidates));
        }
        let on_same_line =
            ledger.original.warnings.errors.iter().filter(|warning| warning.place == error.place);
        evidence.extend(ledger.tell_errors(errors.into_iter().chain(on_same_line)));
        evidence.push(Evidence::Remark(Remark::LastTurn(seen.last_turn.clone())));
        let command = reproduce::symptoms(ledger.repaired, clause, &[&example]);
        ledger.add_with_cause(clause, &instances, &example, evidence, command);
    }
}

/// The errors that no fault has told. We do not know which races read an unset variable, or reach
/// a line that the compiler warns of, so any race may.
pub fn warn(pass: Option<&MemoryPass>, ledger: &mut Ledger) {
    if let Some(pass) = pass {
        warn_of_errors(pass, ledger);
        let unset = Vec::from_iter(pass.unset.iter().filter(|(error, _)| !ledger.has_told(error)));
        if let Some((first, index)) = unset.first() {
            let attempt = &ledger.attempts[*index];
            let mut evidence = vec![Evidence::Input(attempt.case.input.clone())];
            evidence.extend(ledger.tell_errors(unset.iter().map(|(error, _)| error)));
            ledger.warn(
                Clause::Undefined,
                evidence,
                reproduce::unset(ledger.repaired, first, attempt),
                |_| true,
            );
        }
    }
    let warnings =
        ledger.original.warnings.errors.iter().filter(|warning| !ledger.has_told(warning));
    let warnings = Vec::from_iter(warnings);
    for alike in
        warnings.chunk_by(|last, next| discriminant(&last.kind) == discriminant(&next.kind))
    {
        let errors = alike.iter().map(|&warning| Evidence::Error(warning.clone()));
        ledger.warn(
            Clause::Undefined,
            errors.collect(),
            reproduce::warnings(ledger.original),
            |_| true,
        );
    }
}

fn warn_of_errors(pass: &MemoryPass, ledger: &mut Ledger) {
    let mut untold = Vec::new();
    for index in pass.by_size() {
        let Some(seen) = &pass.seen[index] else { continue };
        // What a program does with input that it should have refused belongs to that fault.
        let unchecked = seen.attempt.case.rejection().map(accepted_anyway);
        if unchecked.is_some_and(|clause| ledger.has_fault(clause)) {
            continue;
        }
        // Once that build alone has gone wrong, its errors say nothing about the program.
        let own = seen.attempt.symptoms.iter().filter(|own| !ledger.attempts[index].has_like(own));
        untold.extend(seen.survived_errors(own.map(Symptom::spot).min().unwrap_or(Spot::END)));
    }
    let mut errors = error::distinct(untold);
    errors.retain(|error| !ledger.has_told(error));
    let showing = pass.showing(&mut errors, None);
    if let Some(first) = showing.first() {
        let mut evidence = vec![Evidence::Input(first.case.input.clone())];
        evidence.extend(ledger.tell_errors(&errors));
        let is_among_them = |own: &RuntimeError| errors.iter().any(|error| error.is_same(own));
        let may_show_it = |index: usize| {
            pass.seen[index]
                .as_ref()
                .is_none_or(|seen| seen.errors_up_to(Spot::END).any(is_among_them))
        };
        let command = reproduce::errors(ledger.repaired, &showing);
        ledger.warn(Clause::Memory, evidence, command, may_show_it);
    }
}
