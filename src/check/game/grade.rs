//! Takes one project through all the checks.

use std::path::Path;
use std::time::Duration;

use super::calls::call::Call;
use super::calls::driver::{Driver, Mode};
use super::calls::memory::{self, Errors};
use super::calls::repairs::Version;
use super::calls::{faults, functions};
use super::findings::Findings;
use super::machine::Machine;
use super::project::build::Build;
use super::project::find::{self, Project};
use super::project::link::Linked;
use super::project::{analysis, helpers, make, other_versions, required};
use super::repeats;
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::exec::tool::install;
use crate::check::intake::submission::Submission;
use crate::check::memory::locate::Locator;
use crate::check::results::game_rubric::{Check, Module};
use crate::check::results::graded::Graded;
use crate::files::names::{is_c, is_zip};

pub struct Grader<'a> {
    pub runner: &'a Runner<'a>,
    pub machine: Machine,
    pub calls: Vec<Vec<Call>>,
    pub timeout: Duration,
}

impl Grader<'_> {
    pub fn grade(&self, submission: &Submission) -> Result<Graded, HostError> {
        let (mut findings, mut submission) = (Findings::default(), submission.clone());
        let is_operand = submission.student.is_none();
        // A file stands for the project around it.
        if is_operand && submission.paths[0].is_file() && !is_zip(&submission.paths[0]) {
            submission.paths[0] = Path::new(".").join(submission.paths[0].with_file_name(""));
        }
        if let Some(absence) = &submission.absence {
            findings.fail_all(vec![absence.clone()]);
            return Ok(findings.graded(&submission));
        }
        let handed_in = find::files_of(self.runner, &submission)?;
        match Project::find(&handed_in, is_operand, &mut findings)? {
            Some(project) => {
                let operand = is_operand.then_some(submission.paths[0].as_path());
                required::check(&project, operand, &mut findings)?;
                other_versions::find_uploads(&project, &mut findings);
                findings.flags.extend_from_slice(&handed_in.refusals);
                self.check(&project, &mut findings)?;
            }
            None => {
                findings.flags = handed_in.without_source("k.c or hof.c")?;
                findings.flags.extend(required::misnamed_modules(&handed_in));
                if handed_in.visible().any(|name| is_c(name)) {
                    findings
                        .flags
                        .push("If this is Quantum Racing, grade it with \"race check\"".into());
                }
                findings.fail_all(findings.flags.clone());
            }
        }
        Ok(findings.graded(&submission))
    }

    fn check(&self, project: &Project, findings: &mut Findings) -> Result<(), HostError> {
        let Self { runner, machine, .. } = self;
        let cppcheck =
            |units| analysis::cppcheck(runner, machine.cppcheck.as_ref(), project, units);
        let Some(compiler) = &machine.compiler else {
            findings.merge(cppcheck(&[])?);
            let others = Check::ALL.into_iter().filter(|&check| check != Check::Cppcheck);
            others.for_each(|check| findings.skip(check, install("gcc")));
            return Ok(());
        };
        let mut build = Build::new(runner, machine, compiler, project)?;
        helpers::add_and_link(&mut build)?;
        helpers::note_possible_mocks(&build, findings)?;
        other_versions::find_sources(&build, findings)?;
        build.report(findings)?;
        build.rename_namesakes()?;
        analysis::globals(&build, findings);
        analysis::playable(&build, findings);
        if machine.make.is_none() {
            findings.skip(Check::Structure, install("make"));
        }
        let make =
            || machine.make.as_ref().map(|tool| make::check(tool, project, &build)).transpose();
        let (tests, (made, analysed)) = runner
            .jobs
            .join(|| self.test(&build), || runner.jobs.join(make, || cppcheck(&build.units)))?;
        let made = made.unwrap_or_default();
        build.report_link(made.has_linked, findings);
        findings.blame(Check::Structure, |finding| made.has_stopped_at(&finding.clause, &build));
        for more in [tests, analysed, made.findings] {
            findings.merge(more);
        }
        repeats::merge(&mut findings.found, &project.sources);
        Ok(())
    }

    /// The checks that run the student's functions.
    fn test(&self, build: &Build) -> Result<Findings, HostError> {
        let (runner, mut findings) = (self.runner, Findings::default());
        let linked = Linked::new(build, &mut findings)?;
        let can_call = |function: &Check| {
            linked.as_ref().is_some_and(|linked| linked.callable.contains(function))
        };
        for module in Module::ALL {
            if build.unit(&module.file("c")).is_some_and(|unit| unit.lacks_curses) {
                findings.skip_without_curses(Check::Memory);
            } else if !module.functions().iter().any(can_call) {
                let reason = format!("the functions of {module}.c could not be run");
                findings.forfeit(Check::Memory, reason);
                findings.blame(Check::Memory, |finding| {
                    module.functions().into_iter().any(|function| finding.costs_or_blocks(function))
                });
            }
        }
        let Some(linked) = linked else { return Ok(findings) };
        let score_file = &linked.score_file;
        if score_file.contains('/') {
            findings.notes.push(format!(
                "HOF_FILE is {score_file:?}; the tests put a file of their own in its place"
            ));
        }
        let plain = Driver {
            runner,
            path: linked.plain.clone(),
            mode: Mode::Plain,
            timeout: self.timeout,
            missing: &linked.missing,
        };
        let original = Version::original(&linked, plain.clone());
        let callable = Vec::from_iter(
            self.calls.iter().filter(|calls| linked.callable.contains(&calls[0].function())),
        );
        let test = |calls: &&Vec<Call>| {
            functions::test(
                &original,
                &Vec::from_iter(calls.iter().map(|call| call.with_file(score_file))),
            )
        };
        let (tested, sanitized) = runner.jobs.join(
            || runner.jobs.map(&callable, test),
            || Ok(if self.machine.obstacle.is_none() { linked.sanitized()? } else { None }),
        )?;

        let mut errors = match sanitized {
            Some(path) => {
                let locator = Locator::new(runner, path.clone(), &build.project.sources);
                let driver = Driver { path, mode: Mode::Sanitized, ..plain };
                runner.jobs.map(&tested, |function| Errors::find(&driver, &locator, function))?
            }
            None => {
                match &self.machine.obstacle {
                    Some(obstacle) => findings.skip(Check::Memory, obstacle),
                    None => findings
                        .forfeit_unproven(Check::Memory, "the sanitized build does not link"),
                }
                tested.iter().map(|_| Errors::default()).collect()
            }
        };
        memory::add_from_valgrind(&original, &tested, &mut errors, &mut findings)?;
        for (function, errors) in tested.iter().zip(&errors) {
            faults::tell(function, errors, &mut findings)?;
        }
        memory::tell(&original, &tested, &errors, &mut findings);
        Ok(findings)
    }
}
