//! From one submission to its points and its distinct faults.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use super::cases::case::Case;
use super::cases::hunt;
use super::causes::explain::explain;
use super::causes::group::{Sighting, group};
use super::causes::memory_pass::MemoryPass;
use super::causes::open::Causes;
use super::judge::attempt::{Attempt, Examiner};
use super::judge::scoring::Scoring;
use super::judge::symptom::Part;
use super::program::choose::{Choice, choose};
use super::program::executable::{Program, Unusable};
use super::program::recipe::Recipe;
use super::program::reproduce;
use super::program::sanitized::{Builds, Toolkit};
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::intake::HandedIn;
use crate::check::intake::source::{self, Sources};
use crate::check::memory::ErrorKind;
use crate::check::results::evidence::Evidence;
use crate::check::results::graded::{Assignment, CheckId, Fault, FaultId, Graded};
use crate::check::results::race_rubric::{Clause, Scenario};
use crate::check::{Submission, counted};
use crate::text::{self, Forgiven, Strictness};

pub struct Grader<'a> {
    pub runner: &'a Runner<'a>,
    /// None if no submission is a source.
    pub recipe: Option<Recipe>,
    /// None if there is no memory pass.
    pub toolkit: Option<Toolkit>,
    pub cases: &'a [Case],
    /// Whether the grader may add cases of its own.
    pub hunts: bool,
    pub names_cases: bool,
    pub timeout: Duration,
    pub strictness: Strictness,
}

impl Grader<'_> {
    pub fn grade(&self, submission: &Submission) -> Result<Graded, HostError> {
        let path = &submission.paths[0];
        if submission.student.is_some() {
            return self.grade_student(submission);
        } else if !source::is_c(path) {
            return self.grade_program(
                submission,
                Program::ready_made(self.runner, path),
                (None, path),
            );
        }
        // Any other C file beside it is a classmate's.
        let is_header = |path: &Path| path.extension().is_some_and(|extension| extension == "h");
        match Sources::read(
            &path.with_file_name(""),
            &[path.file_name().unwrap_or_default()],
            is_header,
        ) {
            Ok(sources) => self.grade_sources(submission, sources, path),
            Err(cause) => Ok(self
                .unusable(submission, vec![format!("Cannot open {}: {cause}", text::path(path))])),
        }
    }

    fn grade_student(&self, submission: &Submission) -> Result<Graded, HostError> {
        let handed_in = HandedIn::by(self.runner, submission)?;
        let Choice { name, sources, doubt } = match choose(&handed_in) {
            Ok(choice) => choice,
            Err(reasons) => {
                return Ok(Graded { flags: reasons.clone(), ..self.unusable(submission, reasons) });
            }
        };
        let path = sources.files[0].path.clone();
        let mut graded =
            Graded { source: Some(name), ..self.grade_sources(submission, sources, &path)? };
        graded.flags.extend(doubt.into_iter().chain(handed_in.refusals));
        Ok(graded)
    }

    /// `path` is how the student would name the first of the `sources`.
    fn grade_sources(
        &self,
        submission: &Submission,
        sources: Sources,
        path: &Path,
    ) -> Result<Graded, HostError> {
        let recipe = self.recipe.as_ref().expect("there is a recipe if there is a source");
        let objects = self.toolkit.as_ref().map(|toolkit| toolkit.objects.folder.path());
        let program = Program::build(self.runner, recipe, sources, objects.as_slice())?;
        self.grade_program(submission, program, (Some(&recipe.advice), path))
    }

    fn grade_program(
        &self,
        submission: &Submission,
        program: Result<Program, Unusable>,
        (build, path): (Option<&str>, &Path),
    ) -> Result<Graded, HostError> {
        let (mut graded, units) = match program {
            Ok(program) => {
                (self.examine(submission, &program)?, program.built.map(|built| built.units))
            }
            Err(lines) => (self.unusable(submission, lines), None),
        };
        for fault in &mut graded.faults {
            let command = reproduce::command(
                fault,
                build,
                path,
                units.as_ref().map_or(&[], |units| &units[1..]),
            );
            fault.evidence.extend(command.map(|command| Evidence::Reproduce(vec![command])));
        }
        Ok(graded)
    }

    fn unusable(&self, submission: &Submission, lines: Unusable) -> Graded {
        let costs = self.scenarios().into_iter().map(CheckId::Race).collect();
        let (id, evidence) = (FaultId::Race(Clause::Compile), vec![Evidence::Message(lines)]);
        self.graded(submission, vec![Fault { id, costs, evidence }])
    }

    fn examine(&self, submission: &Submission, program: &Program) -> Result<Graded, HostError> {
        let Self { timeout, strictness, .. } = *self;
        let examiner = Examiner { program, jobs: &self.runner.jobs, timeout, strictness };
        let mut attempts = examiner.try_all(self.cases)?;
        let left_out = self.cases.len() - attempts.len();
        let lookalikes = if self.hunts { lookalikes(&attempts) } else { Vec::new() };
        attempts.extend(examiner.try_all(&lookalikes)?);

        let scoring = Scoring::new(self.scenarios(), &attempts);
        let pass = match (&self.toolkit, &program.built) {
            (Some(toolkit), Some(built)) => MemoryPass::run(
                &Builds { runner: self.runner, toolkit, built, timeout },
                &attempts,
                strictness,
            )?,
            _ => MemoryPass::default(),
        };
        let causes = Causes::new(&attempts, &scoring, self.names_cases);
        let faults = explain(&examiner, self.recipe.as_ref(), &pass, causes)?;

        let mut graded = self.graded(submission, faults);
        for (check, scenario) in graded.marks.iter_mut().zip(Scenario::all()) {
            check.tally =
                check.skip.is_none().then(|| scoring.tally(scenario, self.cases, &attempts));
        }
        let forgiven = attempts.iter().flat_map(|attempt| &attempt.forgiven).copied().collect();
        graded.notes.extend(Forgiven::note(&forgiven));
        graded.notes.extend(pass.notes);
        if graded.faults.iter().any(is_left_to_chance) {
            let flag = "undefined behaviour decided the mark, which another compiler may change";
            graded.flags.push(flag.into());
        }
        if left_out > 0 {
            graded
                .notes
                .push(format!("left out {}, already lost to timeouts", counted(left_out, "case")));
        }
        Ok(graded)
    }

    fn scenarios(&self) -> BTreeSet<Scenario> {
        self.cases.iter().flat_map(|case| &case.listed).copied().collect()
    }

    fn graded(&self, submission: &Submission, faults: Vec<Fault>) -> Graded {
        let checks = Vec::from_iter(self.scenarios().into_iter().map(CheckId::Race));
        let skip = |check| (!checks.contains(&check)).then(|| "no cases".into());
        Graded::new(submission, Assignment::Race, faults, skip)
    }
}

/// Whether it cost points that the program might have earned with another compiler.
fn is_left_to_chance(fault: &Fault) -> bool {
    let is_void_main =
        |one: &Evidence| matches!(one, Evidence::Error(error) if error.kind == ErrorKind::VoidMain);
    !fault.costs.is_empty()
        && (matches!(fault.id, FaultId::Race(Clause::Memory | Clause::Undefined))
            || fault.evidence.iter().any(is_void_main))
}

/// For each fault, races like those that show it, of the kinds that no fault has cost yet.
fn lookalikes(attempts: &[Attempt]) -> Vec<Case> {
    let sightings = attempts
        .iter()
        .flat_map(|attempt| attempt.symptoms.iter().map(|one| (0, &attempt.case, one)));
    let groups = group(sightings);
    let lost =
        BTreeSet::from_iter(groups.values().flatten().flat_map(|(_, case, one)| one.costs(case)));
    let open = Scenario::all().into_iter().filter(|one| one.judges_turns() && !lost.contains(one));
    let open = Vec::from_iter(open);
    let passing =
        attempts.iter().filter(|attempt| attempt.symptoms.is_empty() && !attempt.case.is_seeded);
    let passing = Vec::from_iter(passing.map(|attempt| &attempt.case));

    let mut cases = Vec::new();
    for members in groups.values().filter(|_| !open.is_empty()) {
        let spoils_turns = |(_, case, symptom): &&Sighting| {
            let spoils = matches!(symptom.part, Part::Run | Part::Turns);
            spoils && case.race().is_some() && !symptom.clause.is_refusal()
        };
        let failing = members.iter().filter(spoils_turns);
        let mut failing =
            Vec::from_iter(failing.map(|(_, case, one)| (*case, one.turn.map(|t| t.number))));
        if failing.iter().any(|(case, _)| !case.is_seeded) {
            failing.retain(|(case, _)| !case.is_seeded);
        }
        if !failing.is_empty() {
            cases.extend(hunt::lookalikes(&failing, &passing, &open));
        }
    }
    cases
}
