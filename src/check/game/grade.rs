//! Takes one project through all the checks.

use std::time::Duration;

use super::build::Build;
use super::calls::Call;
use super::driver::{Driver, Mode};
use super::functions::{self, Tested};
use super::link::Linked;
use super::project::Project;
use super::results::Results;
use super::rubric::{Check, Clause, Module};
use super::tools::Tools;
use super::{analysis, make, memory};
use crate::check::Submission;
use crate::check::evidence::Evidence;
use crate::check::graded::Graded;
use crate::check::host::HostError;
use crate::check::intake::HandedIn;
use crate::check::memory::{Class, locate};
use crate::check::runner::Runner;
use crate::check::tool::install;

pub struct Grader<'a> {
    pub runner: &'a Runner<'a>,
    pub tools: Tools,
    pub calls: Vec<(Check, Vec<Call>)>,
    pub timeout: Duration,
}

impl Grader<'_> {
    pub fn grade(&self, submission: &Submission) -> Result<Graded, HostError> {
        let mut results = Results::default();
        let handed_in = submission
            .student
            .as_ref()
            .map(|_| HandedIn::by(self.runner, submission))
            .transpose()?;
        let project = match &handed_in {
            Some(handed_in) => Project::among(handed_in, &mut results),
            None => Project::find(&submission.paths[0], true, &mut results),
        };
        match project {
            Some(project) => self.check(&project, &mut results)?,
            None => {
                results.flags.push("no sources were found".into());
                Check::ALL[1..]
                    .iter()
                    .for_each(|&check| results.fail(check, Clause::NoSources, Vec::new()));
            }
        }
        Ok(results.graded(submission))
    }

    fn check(&self, project: &Project, results: &mut Results) -> Result<(), HostError> {
        let Self { runner, tools, .. } = self;
        let cppcheck = || analysis::cppcheck(runner, tools.cppcheck.as_ref(), project);
        let Some(compiler) = &tools.compiler else {
            results.merge(cppcheck()?);
            let others = Check::ALL.into_iter().filter(|&check| check != Check::Cppcheck);
            others.for_each(|check| results.skip(check, install("gcc")));
            return Ok(());
        };
        let build = Build::new(runner, tools, compiler, project, results)?;
        analysis::globals(&build, results);
        analysis::playable(&build, results);
        if tools.make.is_none() {
            results.skip(Check::Structure, install("make"));
        }
        let make =
            || tools.make.as_ref().map(|tool| make::check(tool, project, &build)).transpose();
        let (tests, (made, analysed)) =
            runner.jobs.join(|| self.test(&build), || runner.jobs.join(make, cppcheck))?;
        [tests, made.unwrap_or_default(), analysed]
            .into_iter()
            .for_each(|more| results.merge(more));
        Ok(())
    }

    /// The checks that run the student's functions.
    fn test(&self, build: &Build) -> Result<Results, HostError> {
        let (runner, mut results) = (self.runner, Results::default());
        let Some(linked) = Linked::new(build, &mut results)? else {
            results.skip(Check::Memory, "no function could be run");
            return Ok(results);
        };
        for module in [Module::K, Module::Hof] {
            if !module.functions().iter().any(|function| linked.callable.contains(function)) {
                results
                    .skip(Check::Memory, format!("the functions of {module}.c could not be run"));
            }
        }
        let score_file = &linked.score_file;
        if score_file.contains('/') {
            results.notes.push(format!(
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
            || Ok(if self.tools.has_sanitizers { linked.sanitized(build)? } else { None }),
        )?;
        let sanitized = path.as_ref().map(|path| Driver { path, mode: Mode::Sanitized, ..plain });

        for (&&(function, _), tested) in callable.iter().zip(&tested) {
            report(function, tested, build, [Some(&plain), sanitized.as_ref()], &mut results)?;
        }
        let calls =
            Vec::from_iter(tested.iter().map(|tested| (&tested.returned[..], &tested.crashed[..])));
        results.merge(memory::check(build, &plain, sanitized.as_ref(), &calls)?);
        Ok(results)
    }
}

/// Adds a function's faults, each crash and hang with its line.
fn report(
    function: Check,
    tested: &Tested,
    build: &Build,
    [plain, sanitized]: [Option<&Driver>; 2],
    results: &mut Results,
) -> Result<(), HostError> {
    let error_in = |driver: &Driver, log: &str| {
        let errors = locate(build.runner, driver.path, &build.project.sources, &[log])?.remove(0);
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
            evidence.push(Evidence::Reproduce(call.in_c()));
        }
        results.fail(function, clause.clone(), evidence);
    }
    if tested.is_sampled {
        results
            .notes
            .push(format!("{} is slow, and got only a sample of its calls", function.name()));
    }
    Ok(())
}
