//! Takes one project through all the checks.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::calls::call::Call;
use super::calls::driver::{Driver, Mode};
use super::calls::functions::{self, Tested};
use super::calls::memory;
use super::findings::Findings;
use super::machine::Machine;
use super::project::build::Build;
use super::project::find::Project;
use super::project::link::Linked;
use super::project::{analysis, make};
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::exec::tool::install;
use crate::check::intake::archive::is_zip;
use crate::check::intake::handed_in::HandedIn;
use crate::check::intake::submission::Submission;
use crate::check::memory::error::Class;
use crate::check::memory::locate::Locator;
use crate::check::results::evidence::{Evidence, Reproduce};
use crate::check::results::game_rubric::{Check, Clause, Module};
use crate::check::results::graded::Graded;

pub struct Grader<'a> {
    pub runner: &'a Runner<'a>,
    pub machine: Machine,
    pub calls: Vec<(Check, Vec<Call>)>,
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
        let handed_in = HandedIn::by(self.runner, &submission)?;
        match Project::find(
            &handed_in,
            is_operand.then_some(&submission.paths[0]).map(PathBuf::as_path),
            &mut findings,
        )? {
            Some(project) => {
                findings.flags.extend_from_slice(&handed_in.refusals);
                self.check(&project, &mut findings)?;
            }
            None => {
                findings.flags = handed_in.without_source()?;
                findings.fail_all(findings.flags.clone());
            }
        }
        Ok(findings.graded(&submission))
    }

    fn check(&self, project: &Project, findings: &mut Findings) -> Result<(), HostError> {
        let Self { runner, machine, .. } = self;
        let cppcheck = || analysis::cppcheck(runner, machine.cppcheck.as_ref(), project);
        let Some(compiler) = &machine.compiler else {
            findings.merge(cppcheck()?);
            let others = Check::ALL.into_iter().filter(|&check| check != Check::Cppcheck);
            others.for_each(|check| findings.skip(check, install("gcc")));
            return Ok(());
        };
        let build = Build::new(runner, machine, compiler, project, findings)?;
        analysis::globals(&build, findings);
        analysis::playable(&build, findings);
        if machine.make.is_none() {
            findings.skip(Check::Structure, install("make"));
        }
        let make =
            || machine.make.as_ref().map(|tool| make::check(tool, project, &build)).transpose();
        let (tests, (made, analysed)) =
            runner.jobs.join(|| self.test(&build), || runner.jobs.join(make, cppcheck))?;
        [tests, made.unwrap_or_default(), analysed]
            .into_iter()
            .for_each(|more| findings.merge(more));
        Ok(())
    }

    /// The checks that run the student's functions.
    fn test(&self, build: &Build) -> Result<Findings, HostError> {
        let (runner, mut findings) = (self.runner, Findings::default());
        let Some(linked) = Linked::new(build, &mut findings)? else {
            findings.skip(Check::Memory, "no function could be run");
            return Ok(findings);
        };
        for module in [Module::K, Module::Hof] {
            if !module.functions().iter().any(|function| linked.callable.contains(function)) {
                findings
                    .skip(Check::Memory, format!("the functions of {module}.c could not be run"));
            }
        }
        let score_file = &linked.score_file;
        if score_file.contains('/') {
            findings.notes.push(format!(
                "HOF_FILE is {score_file:?}; the tests put a file of their own in its place"
            ));
        }
        let plain = Driver {
            runner,
            path: &linked.plain,
            mode: Mode::Plain,
            score_file,
            timeout: self.timeout,
        };
        let callable =
            Vec::from_iter(self.calls.iter().filter(|(check, _)| linked.callable.contains(check)));
        let test = |(function, calls): &&(Check, Vec<Call>)| {
            functions::test(&plain, calls, build.is_nearly_empty(*function))
        };
        let (tested, path) = runner.jobs.join(
            || runner.jobs.map(&callable, test),
            || Ok(if self.machine.obstacle.is_none() { linked.sanitized(build)? } else { None }),
        )?;
        let sanitized = path.as_ref().map(|path| Driver { path, mode: Mode::Sanitized, ..plain });

        for (&&(function, _), tested) in callable.iter().zip(&tested) {
            report(function, tested, build, [Some(&plain), sanitized.as_ref()], &mut findings)?;
        }
        let calls =
            Vec::from_iter(tested.iter().map(|tested| (&tested.returned[..], &tested.crashed[..])));
        findings.merge(memory::check(build, &plain, sanitized.as_ref(), &calls)?);
        Ok(findings)
    }
}

/// Adds a function's faults, each crash and hang with its line.
fn report(
    function: Check,
    tested: &Tested,
    build: &Build,
    [plain, sanitized]: [Option<&Driver>; 2],
    findings: &mut Findings,
) -> Result<(), HostError> {
    let error_in = |driver: &Driver, log: &str| {
        let errors = Locator::new(build.runner, driver.path.clone(), &build.project.sources)
            .errors(&[log])?
            .remove(0);
        Ok::<_, HostError>(errors.into_iter().rfind(|error| error.place.is_some()))
    };
    let when_sanitized = |call: &Call| {
        let Some(driver) = sanitized else { return Ok(None) };
        let batch = driver.run_within(std::slice::from_ref(call), driver.timeout)?;
        batch.replies.first().map_or(Ok(None), |reply| error_in(driver, &reply.log))
    };
    let mut crash_lines = Vec::new();
    for ((clause, evidence), example) in &tested.faults {
        let mut evidence = evidence.clone();
        if let Some((call, log)) = example {
            let error = match clause {
                // Only the sanitized build can tell a loop's line the same each time.
                Clause::Hangs => {
                    when_sanitized(call)?.filter(|error| error.kind.class() == Class::Hang)
                }
                Clause::Crashes => {
                    match plain.map(|plain| error_in(plain, log)).transpose()?.flatten() {
                        None => when_sanitized(call)?,
                        found => found,
                    }
                }
                _ => None,
            };
            if *clause == Clause::Crashes {
                let line = error.as_ref().and_then(|error| error.place.clone());
                if crash_lines.contains(&line) {
                    continue;
                }
                crash_lines.push(line);
            }
            evidence.splice(..0, error.map(Evidence::Error));
            evidence.push(Evidence::Reproduce(Reproduce {
                command: call.in_c().join(" "),
                statements: call.in_c(),
            }));
        }
        findings.fail(function, clause.clone(), evidence);
    }
    if tested.is_sampled {
        findings
            .notes
            .push(format!("{} is slow, and got only a sample of its calls", function.name()));
    }
    Ok(())
}
