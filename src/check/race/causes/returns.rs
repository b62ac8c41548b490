//! A function that returns no value. The compiler knows its line, and runs of an edited copy of the
//! source show whether it is the cause of anything.

use std::collections::{BTreeMap, BTreeSet};

use super::open::Causes;
use crate::check::exec::host::HostError;
use crate::check::intake::source::SourceLine;
use crate::check::memory::{ErrorKind, RuntimeError};
use crate::check::race::judge::attempt::{Attempt, Examiner};
use crate::check::race::judge::symptom::Symptom;
use crate::check::race::program::recipe::Recipe;
use crate::check::results::evidence::Evidence;
use crate::check::results::race_rubric::Clause;

/// False and true to a test, and "the first" and "none" to a search.
const VALUES: [i32; 2] = [0, -1];
/// Each takes two builds, and all the cases twice.
const MOST_FUNCTIONS: usize = 4;

/// The attempts of an edited copy, by their input. Those after a timeout are missing.
type Edited = BTreeMap<String, Attempt>;

pub fn tell(
    examiner: &Examiner,
    recipe: &Recipe,
    warnings: &[RuntimeError],
    causes: &mut Causes,
) -> Result<(), HostError> {
    let is_wanted =
        |error: &&RuntimeError| matches!(error.kind, ErrorKind::NoReturn(_) | ErrorKind::VoidMain);
    let originals = causes.attempts;
    let run_with = |line: &SourceLine, edit: &dyn Fn(&str) -> String| {
        let cases = Vec::from_iter(originals.iter().map(|attempt| attempt.case.clone()));
        let attempts = match examiner.program.edited(recipe, line, edit)? {
            Some(program) => Examiner { program: &program, ..*examiner }.try_all(&cases)?,
            None => Vec::new(),
        };
        let by_input =
            attempts.into_iter().map(|attempt| (attempt.case.input.to_string(), attempt));
        Ok::<_, HostError>(Edited::from_iter(by_input))
    };
    for error in warnings.iter().filter(is_wanted).take(MOST_FUNCTIONS) {
        let Some(line) = &error.place else { continue };
        if causes.sightings().next().is_none() {
            break;
        } else if error.kind == ErrorKind::VoidMain {
            void_main(error, &run_with(line, &|text| text.replacen("void", "int", 1))?, causes);
        } else {
            let [one, other] = VALUES.map(|value| run_with(line, &|text| returning(text, value)));
            missing_return(error, [&one?, &other?], causes);
        }
    }
    Ok(())
}

/// The compiler points at a bare `return`, or else at the function's last brace.
fn returning(line: &str, value: i32) -> String {
    match (line.split_once("return;"), line.rsplit_once('}')) {
        (Some((before, after)), _) => format!("{before}return {value};{after}"),
        (None, Some((before, after))) => format!("{before} return {value}; }}{after}"),
        (None, None) => line.into(),
    }
}

/// It is the cause of each wrong status that an `int main` does not have.
fn void_main(error: &RuntimeError, repaired: &Edited, causes: &mut Causes) {
    let is_cured = |attempt: &Attempt, symptom: &Symptom| {
        let lacks_it = |other: &Attempt| other.symptoms.iter().all(|one| one.part != symptom.part);
        repaired.get(&attempt.case.input.to_string()).is_some_and(lacks_it)
    };
    let attempts = causes.attempts;
    let Some((case, mut evidence)) = causes.example(|index, one| is_cured(&attempts[index], one))
    else {
        return;
    };
    for (index, attempt) in attempts.iter().enumerate() {
        causes.take(index, |symptom| is_cured(attempt, symptom));
    }
    evidence.insert(0, Evidence::Error(error.clone()));
    causes.conclude(Clause::ExitStatus, Some(&case), evidence);
}

/// The function may return the right value by luck. So it is the cause only if some value puts a
/// case right, or if most of the cases that use the value go wrong just where they first use it.
fn missing_return(error: &RuntimeError, edited: [&Edited; 2], causes: &mut Causes) {
    let attempts = causes.attempts;
    let uses = Vec::from_iter(attempts.iter().map(|attempt| Use::find(attempt, edited)));
    let is_proven = |index: usize, symptom: &Symptom| {
        uses[index].as_ref().is_some_and(|used| used.is_cured() || used.shows_in(symptom))
    };
    let proven =
        Vec::from_iter(causes.sightings().filter(|&(index, _, one)| is_proven(index, one)));
    let clauses = BTreeSet::from_iter(proven.iter().map(|(.., symptom)| symptom.clause));
    let proven = BTreeSet::from_iter(proven.into_iter().map(|(index, ..)| index));
    let is_cause = 2 * proven.len() > uses.iter().flatten().count()
        || proven.iter().any(|&index| uses[index].as_ref().is_some_and(Use::is_cured));
    let Some((case, mut evidence)) = causes.example(is_proven).filter(|_| is_cause) else { return };

    for (index, attempt) in attempts.iter().enumerate() {
        let input = attempt.case.input.to_string();
        let is_untried = edited.iter().any(|attempts| !attempts.contains_key(&input));
        if proven.contains(&index) {
            causes.spoil(index);
        }
        if is_untried || uses[index].is_some() {
            causes.take(index, |symptom| clauses.contains(&symptom.clause));
        }
    }
    evidence.insert(0, Evidence::Error(error.clone()));
    causes.conclude(Clause::Undefined, Some(&case), evidence);
}

/// A case in which the value matters, as it ran with each of the [`VALUES`].
struct Use<'a>([&'a Attempt; 2]);

impl<'a> Use<'a> {
    fn find(attempt: &Attempt, edited: [&'a Edited; 2]) -> Option<Self> {
        let [one, other] = edited.map(|attempts| attempts.get(&attempt.case.input.to_string()));
        let (one, other) = one.zip(other)?;
        (!one.ends_like(other)).then_some(Self([one, other]))
    }

    fn is_cured(&self) -> bool {
        self.0.iter().any(|attempt| attempt.symptoms.is_empty())
    }

    /// Whether the wrong line is the first that changes with the value, and neither value gives it.
    fn shows_in(&self, symptom: &Symptom) -> bool {
        let Some(wrong) = symptom.mismatch().filter(|_| symptom.clause != Clause::TurnFormat)
        else {
            return false;
        };
        let [one, other] = self.0.map(|attempt| attempt.run.stdout.split(|&byte| byte == b'\n'));
        let common_lines = one.zip(other).take_while(|(one, other)| one == other).count();
        let mut symptoms = self.0.iter().flat_map(|attempt| &attempt.symptoms);
        common_lines + 1 == wrong.line && symptoms.all(|other| other.mismatch() != Some(wrong))
    }
}
