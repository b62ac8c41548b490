//! The table of repairs. To teach the grader a new cause, add a row.

use super::changes::{InputOrder, Prompt};
use super::version::{Repair, Version};
use crate::check::causes::{Experiment, Judged, Repairable, Row};
use crate::check::exec::host::HostError;
use crate::check::intake::source::Edit;
use crate::check::memory::error::{ErrorKind, RuntimeError};
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::Attempt;
use crate::check::race::judge::output::{Line, Lines};
use crate::check::race::judge::symptom::{Part, Symptom};
use crate::check::race::program::tokens::{self, Function, Token};
use crate::check::results::race_rubric::Clause;

type Experiments<'a> = Result<Vec<Experiment<Version<'a>>>, HostError>;

/// What is tried in place of a missing return value, besides the function's parameters: false and
/// true to a test, and "none" to a search.
const VALUES: [&str; 3] = ["0", "1", "-1"];
const MOST_FUNCTIONS: usize = 4;

impl<'a> Version<'a> {
    /// The narrowest repairs come first, since a wide one would also cure what they cure.
    pub fn repairs() -> [Row<Self, Attempt>; 8] {
        [
            Self::input_order,
            Self::surroundings,
            Self::prompt,
            Self::rand,
            Self::narrow_product,
            Self::void_main,
            Self::missing_returns,
            Self::more_memory,
        ]
    }

    /// Gives `s t n` in another order, if that starts a race which the right order does not.
    fn input_order(&self, attempts: &[Attempt]) -> Experiments<'a> {
        let has_wrong_start = |symptom: &Symptom| {
            symptom.clause.is_refusal()
                || matches!(symptom.clause, Clause::TunnelLine | Clause::Dice)
        };
        if self.changes.input_order.is_some()
            || failing(attempts, |symptom| has_wrong_start(symptom) || symptom.part == Part::Run)
                .is_empty()
        {
            return Ok(Vec::new());
        }
        let race = Case::read(b"4999 2 23  14 6  9 17").expect("it is a short race");
        let time = self.program.terms.short_time();
        let ordinary = self.try_on(&race, time)?.symptoms;
        let if_it_starts = |&order: &InputOrder| {
            let repair = Repair::InputOrder(order);
            let Some(reordered) = self.with(&repair)? else { return Ok(None) };
            let attempt = reordered.try_on(&race, time)?;
            let starts = |symptom: &Symptom| {
                (has_wrong_start(symptom) || symptom.part == Part::Run)
                    && attempt.is_rid_of(symptom)
            };
            Ok::<_, HostError>(
                (has_read_its_input(&attempt) && ordinary.iter().any(starts)).then_some(repair),
            )
        };
        let orders = if ordinary.is_empty() { &[][..] } else { &InputOrder::OTHERS };
        let repairs = self.program.runner.jobs.map(orders, if_it_starts)?;
        let repairs = repairs.into_iter().flatten().collect();
        Ok(vec![Experiment { repairs, attempts: failing(attempts, |_| true) }])
    }

    /// Takes out what works only on the student's own computer.
    fn surroundings(&self, attempts: &[Attempt]) -> Experiments<'a> {
        const WITHOUT_CALL: &str = "without this call";
        const IN_OWN_FOLDER: &str = "if this file is in the current folder";
        let tokens = self.tokens();
        let calls = |function| tokens::calls(&tokens, function);
        let temporary = tokens.iter().filter(|token| token.text.starts_with(b"\"/tmp/"));
        let temporary =
            temporary.map(|path| (*path, path.replaced(path.name().replacen("/tmp/", "", 1))));
        let repairs = [
            // What is left of each call is an expression that does nothing, or that gives a stream.
            edit(self, Clause::System, WITHOUT_CALL, replacing(calls("system"), "!sizeof")),
            edit(self, Clause::InputFile, WITHOUT_CALL, replacing(calls("freopen"), "")),
            edit(
                self,
                Clause::InputFile,
                WITHOUT_CALL,
                replacing(calls("fopen"), "1 ? stdin : fopen"),
            ),
            edit(
                self,
                Clause::Sandbox,
                IN_OWN_FOLDER,
                replacing(calls("tmpfile"), "1 ? fopen(\"tmp\", \"w+\") : tmpfile"),
            ),
            edit(self, Clause::Sandbox, IN_OWN_FOLDER, temporary.collect()),
        ];
        let experiment = |repair| Experiment::on_all(vec![repair], attempts);
        Ok(repairs.into_iter().flatten().map(experiment).collect())
    }

    /// Drops the text ahead of the log.
    fn prompt(&self, attempts: &[Attempt]) -> Experiments<'a> {
        let prompt = if self.changes.prompt.is_none() { Prompt::of(attempts) } else { None };
        let repairs = Vec::from_iter(prompt.map(Repair::Prompt));
        Ok(vec![Experiment { repairs, attempts: failing(attempts, |_| true) }])
    }

    /// Puts the course's generator in place of `rand()`.
    fn rand(&self, attempts: &[Attempt]) -> Experiments<'a> {
        let calls = tokens::calls(&self.tokens(), "rand");
        let repairs = Vec::from_iter(edit(
            self,
            Clause::Rand,
            "with the course's generator in place of this rand()",
            replacing(calls, "course_rand"),
        ));
        Ok(vec![Experiment { repairs, attempts: with_doubtful_dice(attempts) }])
    }

    /// Makes the generator multiply in 64 bits.
    fn narrow_product(&self, attempts: &[Attempt]) -> Experiments<'a> {
        let factors = self.tokens().into_iter().filter(|token| token.is("16807")).collect();
        let repairs = Vec::from_iter(edit(
            self,
            Clause::Overflow,
            "if this 16807 becomes 16807LL",
            replacing(factors, "16807LL"),
        ));
        Ok(vec![Experiment { repairs, attempts: with_doubtful_dice(attempts) }])
    }

    /// Makes it an `int main`.
    fn void_main(&self, attempts: &[Attempt]) -> Experiments<'a> {
        let functions = tokens::functions(&self.tokens());
        let main = functions
            .iter()
            .find(|function| function.name.is("main") && function.result.is("void"));
        let repair = main.and_then(|main| {
            let edits = [vec![main.result.replaced("int")], main.returning("0")].concat();
            let error = RuntimeError::at(ErrorKind::VoidMain, self.line_of(&main.name));
            new_edit(self, Clause::VoidMain, vec![error], edits)
        });
        Ok(vec![Experiment {
            repairs: Vec::from_iter(repair),
            attempts: failing(attempts, |_| true),
        }])
    }

    /// Gives a value to each function that the compiler says may return none. The cases that pass are
    /// tried too, since a check that refuses everything would cure every input that should be refused.
    fn missing_returns(&self, attempts: &[Attempt]) -> Experiments<'a> {
        let functions = tokens::functions(&self.tokens());
        let experiment = |function: &Function| {
            let is_inside = |error: &&RuntimeError| {
                let is_at = |token: &Token| {
                    error.place.as_ref().is_some_and(|line| {
                        line.number == token.line && Some(line) == self.line_of(token).as_ref()
                    })
                };
                matches!(error.kind, ErrorKind::NoReturn(_)) && function.body.iter().any(is_at)
            };
            let errors = Vec::from_iter(self.warnings.errors.iter().filter(is_inside).cloned());
            let is_used = function.name.is("main")
                || functions.iter().any(|caller| caller.uses_value_of(function));
            let values = VALUES
                .map(String::from)
                .into_iter()
                .chain(function.parameters.iter().map(Token::name));
            let repair = |value: String| {
                new_edit(self, Clause::Undefined, errors.clone(), function.returning(&value))
            };
            (is_used && !errors.is_empty())
                .then(|| Experiment::on_all(values.filter_map(repair).collect(), attempts))
        };
        Ok(functions.iter().filter_map(experiment).take(MOST_FUNCTIONS).collect())
    }

    /// Raises the limit on memory.
    fn more_memory(&self, attempts: &[Attempt]) -> Experiments<'a> {
        let ends_early = |symptom: &Symptom| {
            symptom.clause.is_refusal()
                || matches!(symptom.clause, Clause::Crash | Clause::ExitStatus)
        };
        let repairs = Vec::from_iter((!self.changes.has_more_memory).then_some(Repair::MoreMemory));
        Ok(vec![Experiment { repairs, attempts: failing(attempts, ends_early) }])
    }
}

/// Whether a race shows that the program has found the tunnels in its input: it lists them, in
/// whatever order, or it has every turn right.
fn has_read_its_input(attempt: &Attempt) -> bool {
    let Attempt { case, symptoms, run, .. } = attempt;
    let lists_all = |line: Line| {
        let numbers = line.integers();
        let mut ends = case.input.tunnels.iter().flat_map(|tunnel| [tunnel.enter, tunnel.exit]);
        ends.all(|end| numbers.contains(&end.into()))
    };
    let has_right_line = symptoms.iter().all(|symptom| symptom.clause != Clause::TunnelLine);
    let has_tunnels = has_right_line || Lines::of(&run.stdout).any(lists_all);
    (has_tunnels && run.stdout.contains(&b'['))
        || symptoms.iter().all(|symptom| !matches!(symptom.part, Part::Run | Part::Turns))
}

/// The indices of the attempts with such a symptom.
fn failing(attempts: &[Attempt], is_wanted: impl Fn(&Symptom) -> bool) -> Vec<usize> {
    (0..attempts.len()).filter(|&index| attempts[index].symptoms.iter().any(&is_wanted)).collect()
}

/// A crash takes the dice with it, and may come from them.
fn with_doubtful_dice(attempts: &[Attempt]) -> Vec<usize> {
    let mut doubtful =
        failing(attempts, |symptom| symptom.clause == Clause::Dice || symptom.end.is_some());
    doubtful.retain(|&index| attempts[index].case.race().is_some());
    doubtful
}

fn replacing<'t>(tokens: Vec<Token<'t>>, text: &str) -> Vec<(Token<'t>, Edit)> {
    tokens.into_iter().map(|token| (token, token.replaced(text))).collect()
}

/// A repair that shows the line of each token that it edits. `how` completes "The fault goes away".
fn edit(
    version: &Version,
    clause: Clause,
    how: &'static str,
    edits: Vec<(Token, Edit)>,
) -> Option<Repair> {
    let mut errors = Vec::new();
    for (token, _) in &edits {
        RuntimeError::at(ErrorKind::Repaired(how), version.line_of(token)).add_to(&mut errors);
    }
    new_edit(version, clause, errors, edits.into_iter().map(|(_, edit)| edit).collect())
}

/// None if there is nothing to edit, or if that place has been edited before.
fn new_edit(
    version: &Version,
    clause: Clause,
    errors: Vec<RuntimeError>,
    edits: Vec<Edit>,
) -> Option<Repair> {
    let first = edits.first()?;
    let is_new = version
        .changes
        .edits
        .iter()
        .all(|old| (old.file, &old.bytes) != (first.file, &first.bytes));
    is_new.then_some(Repair::Edits { clause, errors, edits })
}
