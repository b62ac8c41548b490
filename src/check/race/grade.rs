//! From one submission to its marks and its distinct faults.

use std::collections::BTreeSet;
use std::path::Path;

use super::cases::case::Case;
use super::causes::sanitized::Sanitizers;
use super::causes::version::Version;
use super::causes::{self, hunt};
use super::judge::attempt::Attempt;
use super::judge::scoring::Scoring;
use super::program::attempts::try_all;
use super::program::choose::{Choice, choose};
use super::program::executable::{Compilation, Program, Terms};
use super::program::recipe::{Compiled, DIALECT, Recipe};
use crate::check::causes::guarded;
use crate::check::counted;
use crate::check::exec::compiler;
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::intake::handed_in::HandedIn;
use crate::check::intake::source::Sources;
use crate::check::intake::submission::Submission;
use crate::check::memory::warnings::Warnings;
use crate::check::results::evidence::{Evidence, Reproduce};
use crate::check::results::graded::{Assignment, CheckId, Fault, FaultId, Graded, Outcome, Skip};
use crate::check::results::habit::habit;
use crate::check::results::race_rubric::{Clause, Scenario};
use crate::files::names::{is_c, is_zip};
use crate::text::Forgiven;

const UNFINISHED: &str = "a race that does not end properly, with status 0 and within the limits, \
    fails all its scenarios, even those whose lines it has printed right";

pub struct Grader<'a> {
    pub runner: &'a Runner<'a>,
    /// None if no submission is a source.
    pub recipe: Option<Recipe>,
    /// None if there is no memory pass.
    pub sanitizers: Option<Sanitizers>,
    pub cases: &'a [Case],
    /// Whether the grader may add cases of its own.
    pub hunts: bool,
    pub names_cases: bool,
    pub terms: Terms,
}

impl Grader<'_> {
    pub fn grade(&self, submission: &Submission) -> Result<Graded, HostError> {
        let (path, is_operand) = (&submission.paths[0], submission.student.is_none());
        if let Some(absence) = &submission.absence {
            return Ok(self.unusable(submission, vec![absence.clone()]));
        }
        if is_operand && is_ready_made(path) {
            let program = Program::ready_made(self.runner, self.terms, path);
            return self.grade_program(submission, program, &Warnings::default());
        }
        let recipe = self.recipe.as_ref().expect("there is a recipe if there is a source");
        let is_lone = is_operand && is_c(path) && !path.is_dir();
        let handed_in = if is_lone {
            HandedIn::lone_source(path)
        } else {
            HandedIn::by(self.runner, submission)?
        };
        let Some(Choice { name, mut sources, doubts }) = choose(self.runner, recipe, &handed_in)?
        else {
            let reasons = handed_in.without_source("C source")?;
            return Ok(Graded { flags: reasons.clone(), ..self.unusable(submission, reasons) });
        };
        if is_operand {
            let folder = if is_lone { path.with_file_name("") } else { path.join(&sources.home) };
            sources.shown_folder = folder.strip_prefix(".").unwrap_or(&folder).into();
        }
        let mut graded = self.grade_sources(submission, recipe, sources)?;
        graded.source = (!is_lone).then_some(name);
        graded.flags.extend(doubts.into_iter().chain(handed_in.refusals));
        Ok(graded)
    }

    fn grade_sources(
        &self,
        submission: &Submission,
        recipe: &Recipe,
        sources: Sources,
    ) -> Result<Graded, HostError> {
        let Compiled { recipe, sources, result } = recipe.compile(self.runner, sources)?;
        let mut graded = match result {
            Ok(sandbox) => {
                let warnings = recipe.warnings(self.runner, &sandbox, &sources)?;
                let compilation = Compilation { recipe: &recipe, sources: &sources };
                let program = Program::compiled(self.runner, self.terms, compilation, sandbox);
                self.grade_program(submission, program, &warnings)?
            }
            Err(output) => {
                let mut graded = self.unusable(submission, compiler::errors_first(&output));
                let command = Reproduce::command(recipe.for_student(&[], &sources));
                graded.faults[0].evidence.push(Evidence::Reproduce(command));
                let habit = habit(&sources, &sources.files[0].path, &output.lines);
                let reason = habit.unwrap_or("it does not compile".into());
                graded.flags.push(format!("it never ran, since {reason}"));
                graded
            }
        };
        if !recipe.own_flags.contains(&DIALECT) {
            let note = "it is not C17, so the compiler's own dialect was used, as by plain cc";
            graded.notes.push(note.into());
        }
        Ok(graded)
    }

    fn grade_program(
        &self,
        submission: &Submission,
        program: Program,
        warnings: &Warnings,
    ) -> Result<Graded, HostError> {
        let mut attempts = try_all(&program, self.cases)?;
        if self.hunts {
            attempts.extend(try_all(&program, &hunt::lookalikes(&attempts))?);
        }
        let original = Version::original(program, warnings, self.sanitizers.as_ref());
        marked(submission, self.cases, &attempts, |scoring| {
            causes::explain(&original, &attempts, scoring, self.names_cases)
        })
    }

    fn unusable(&self, submission: &Submission, lines: Vec<String>) -> Graded {
        let costs = scenarios(self.cases).into_iter().map(CheckId::Race).collect();
        let (id, evidence) = (FaultId::Race(Clause::Compile), vec![Evidence::Message(lines)]);
        with_faults(submission, self.cases, vec![Fault::new(id, costs, evidence)])
    }
}

/// The `attempts` alone decide the marks. `explain` gives their faults, and notes.
fn marked(
    submission: &Submission,
    cases: &[Case],
    attempts: &[Attempt],
    explain: impl FnOnce(&Scoring) -> Result<(Vec<Fault>, Vec<String>), HostError>,
) -> Result<Graded, HostError> {
    let scoring = Scoring::new(scenarios(cases), attempts);
    let mut flags = Vec::new();
    let (faults, notes) = guarded(&mut flags, || explain(&scoring))?.unwrap_or_default();

    let mut graded = Graded { flags, ..with_faults(submission, cases, faults) };
    for (mark, scenario) in graded.marks.iter_mut().zip(Scenario::all()) {
        if scoring.is_lost(scenario) {
            (mark.outcome, mark.fraction) = (Outcome::Fail, 0.0);
            mark.shares.extend(scoring.share(scenario, cases, attempts));
            mark.failures = scoring.failures(scenario, attempts);
        }
        let own = graded.faults.iter().filter(|fault| fault.costs.contains(&mark.id));
        mark.flags.extend(own.filter_map(flag).map(String::from));
        mark.tally = mark.skip.is_none().then(|| scoring.tally(scenario, cases, attempts));
    }
    let forgiven = attempts.iter().flat_map(|attempt| &attempt.forgiven).copied().collect();
    graded.notes.extend(Forgiven::note(&forgiven).into_iter().chain(notes));
    if attempts.iter().any(Attempt::is_unfinished_race) {
        graded.notes.push(UNFINISHED.into());
    }
    let tried = attempts.iter().filter(|attempt| attempt.case.name.is_some()).count();
    if tried < cases.len() {
        let left_out = counted(cases.len() - tried, "case");
        graded.notes.push(format!("left out {left_out}, already lost to timeouts"));
    }
    Ok(graded)
}

fn scenarios(cases: &[Case]) -> BTreeSet<Scenario> {
    cases.iter().flat_map(|case| &case.meant_for).copied().collect()
}

fn with_faults(submission: &Submission, cases: &[Case], faults: Vec<Fault>) -> Graded {
    let checks = Vec::from_iter(scenarios(cases).into_iter().map(CheckId::Race));
    let skip = |check| (!checks.contains(&check)).then_some(Skip::NoCases);
    Graded::new(submission, Assignment::Race, faults, skip)
}

/// Whether an operand is a program already, and no source or folder of sources.
pub fn is_ready_made(operand: &Path) -> bool {
    !is_c(operand) && !is_zip(operand) && !operand.is_dir()
}

/// Why the program might have earned the points elsewhere that this fault cost it here.
fn flag(fault: &Fault) -> Option<&'static str> {
    const UNDEFINED: &str =
        "undefined behaviour may have decided the mark, which another compiler may change";
    let is_earlier_error =
        |evidence: &Evidence| matches!(evidence, Evidence::Error(error) if !error.kind.is_fatal());
    match fault.id {
        FaultId::Race(Clause::Memory | Clause::Undefined | Clause::VoidMain) => Some(UNDEFINED),
        FaultId::Race(Clause::Crash | Clause::Timeout) => {
            fault.evidence.iter().any(is_earlier_error).then_some(UNDEFINED)
        }
        FaultId::Race(Clause::DiceOrder) => {
            Some("the dice are exchanged, and another compiler may roll them in the right order")
        }
        FaultId::Race(Clause::Compile) => Some("it never ran, since it is no program"),
        FaultId::Race(Clause::System) => {
            Some("it calls system() for a command that only the student's computer has")
        }
        FaultId::Race(Clause::InputFile) => {
            Some("it uses a file of the student's in place of stdin or stdout")
        }
        FaultId::Race(Clause::Sandbox) => {
            Some("our sandbox denied it something, so try it by hand")
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::exec::run::{End, Run};
    use crate::check::intake::operand;
    use crate::text::Strictness;

    #[test]
    fn a_panic_in_the_search_for_causes_leaves_the_mark() {
        let cases = ["0 0 10", "1 1 10 2 2"].map(|input| Case::read(input.as_bytes()).unwrap());
        let refusal = Run::without_output(End::Exited(2));
        let attempts =
            cases.each_ref().map(|case| Attempt::of(case, refusal.clone(), Strictness::Exact));
        let graded = marked(&operand("a".as_ref()), &cases, &attempts, |_| panic!()).unwrap();
        assert_eq!(graded.points().unwrap().to_string(), "1 of 1.5");
        assert!(graded.flags[0].contains("causes are missing"));
    }
}
