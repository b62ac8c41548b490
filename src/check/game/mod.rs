//! `game check`: the K assignment's five checks, on a student's C project.
//!
//! `project` reads it, `build` compiles it, and `analysis` inspects it. Then `functions` and
//! `memory` put the `*_calls` to it through a C `driver`, and the `*_judge`s read the answers.

mod analysis;
mod build;
mod driver;
mod functions;
mod hof_calls;
mod hof_judge;
mod k_calls;
mod k_judge;
mod makefile;
mod memory;
mod project;
mod results;
pub mod rubric;

use std::path::Path;
use std::time::Duration;

use self::build::{Build, COURSE_FLAGS};
use self::driver::Call;
use self::functions::Tested;
use self::hof_calls::ListCall;
use self::k_calls::BoardCall;
use self::project::Project;
use self::results::Results;
use self::rubric::{Check, Clause};
use super::graded::{Assignment, CheckId, Fault, FaultId, Graded};
use super::host::HostError;
use super::parallel::Jobs;
use super::run::MEMORY_MIB;
use super::runner::Runner;
use super::tool::Tool;
use super::{Report, Settings, Submission, counted, grade_class};
use crate::failure::Failure;

pub fn check(submissions: &[Submission], settings: &Settings) -> Result<Report, Failure> {
    let Settings { count, seed, timeout, .. } = *settings;
    let random_boards = count.unwrap_or(k_calls::DEFAULT_RANDOM_BOARDS);
    let grader = Grader { k: k_calls::all(random_boards, seed), hof: hof_calls::all(), timeout };
    let calls = grader.k.iter().map(Vec::len).chain(grader.hof.iter().map(Vec::len)).sum();
    let setup = vec![
        format!(
            "{}, with {} from seed {seed}",
            counted(calls, "call"),
            counted(random_boards, "random board")
        ),
        format!(
            "Limits for each function: {} s, {MEMORY_MIB} MiB of memory",
            timeout.as_secs_f64()
        ),
        format!("Compiler: gcc {}", COURSE_FLAGS.join(" ")),
    ];
    let class = Runner::with(
        settings,
        &Vec::from_iter(Tool::find("gcc").map(|gcc| gcc.path())),
        |runner| {
            let jobs = &runner.jobs;
            grade_class(runner, Assignment::Game, submissions, |submission| {
                Ok(summarise(submission, grader.grade(runner, &submission.path, jobs)?))
            })
        },
    )?;
    Ok(Report { assignment: Assignment::Game, setup, class })
}

/// What is the same for every project.
struct Grader {
    k: [Vec<BoardCall>; 3],
    hof: [Vec<ListCall>; 3],
    timeout: Duration,
}

impl Grader {
    /// The results of each of [`Check::ALL`].
    fn grade(
        &self,
        runner: &Runner,
        folder: &Path,
        jobs: &Jobs,
    ) -> Result<Vec<Results>, HostError> {
        let project = Project::at(folder);
        if !project::SOURCES.iter().any(|name| project.has(name)) {
            let nothing = Results::failed(Clause::NoSources);
            let mut results = vec![nothing; Check::ALL.len()];
            results[0] = project.structure();
            return Ok(results);
        }
        let (compile, globals, modules) = match Tool::find("gcc") {
            Some(gcc) => {
                let build = Build::new(runner, &gcc, &project, jobs)?;
                let modules =
                    jobs.map(&[BoardCall::MODULE, ListCall::MODULE], |&module| match module {
                        BoardCall::MODULE => functions::test(&build, &self.k, self.timeout),
                        _ => functions::test(&build, &self.hof, self.timeout),
                    })?;
                (build.results.clone(), analysis::globals(&build)?, modules)
            }
            None => {
                let gap = Results::needs("gcc");
                (gap.clone(), gap.clone(), vec![Tested::all(gap.clone()), Tested::all(gap)])
            }
        };
        let memory = modules
            .iter()
            .map(|module| module.memory.clone())
            .fold(Results::default(), Results::merged);
        let whole_project =
            [project.structure(), compile, analysis::cppcheck(runner, &project)?, globals, memory];
        Ok(whole_project
            .into_iter()
            .chain(modules.into_iter().flat_map(|module| module.functions))
            .collect())
    }
}

fn summarise(submission: &Submission, results: Vec<Results>) -> Graded {
    let results = Vec::from_iter(Check::ALL.into_iter().zip(results));
    let faults = results.iter().flat_map(|&(check, ref results)| {
        results.symptoms.iter().cloned().map(move |(clause, evidence)| Fault {
            id: FaultId::Game(check, clause),
            costs: [CheckId::Game(check)].into(),
            evidence,
        })
    });
    let skip = |id| results.iter().find(|(check, _)| CheckId::Game(*check) == id)?.1.skip.clone();
    Graded::new(submission, Assignment::Game, faults.collect(), skip)
}
