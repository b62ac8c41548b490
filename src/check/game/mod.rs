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
mod verdict;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::build::{Build, COURSE_FLAGS};
use self::driver::Call;
use self::functions::{MEMORY_MIB, Tested};
use self::hof_judge::ListCall;
use self::k_judge::BoardCall;
use self::project::Project;
use self::verdict::{Problem, Verdict};
use super::report::{Check, Finding, Graded, Outcome, Report};
use super::runner::Runner;
use super::tool::Tool;
use super::{Settings, counted, grade_class, parallel};
use crate::failure::Failure;

fn columns() -> Vec<String> {
    let whole_project = ["structure", "compile", "cppcheck", "globals", "memory"];
    whole_project
        .iter()
        .chain(&BoardCall::FUNCTIONS)
        .chain(&ListCall::FUNCTIONS)
        .map(|&name| name.into())
        .collect()
}

pub fn check(folders: &[PathBuf], settings: &Settings) -> Result<Report, Failure> {
    let Settings { count, seed, timeout, jobs } = *settings;
    let random_boards = count.unwrap_or(k_calls::DEFAULT_RANDOM_BOARDS);
    let exam = Exam { k: k_calls::all(random_boards, seed), hof: hof_calls::all(), timeout };
    let calls = exam.k.iter().map(Vec::len).chain(exam.hof.iter().map(Vec::len)).sum();
    let preamble = vec![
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
    let class = Runner::with(|runner| {
        grade_class(folders, jobs, |folder, jobs| {
            Ok(summarise(folder, exam.take(runner, folder, jobs)?))
        })
    })?;
    Ok(Report { command: "game check", preamble, columns: columns(), class })
}

/// What is the same for every project.
struct Exam {
    k: [Vec<BoardCall>; 3],
    hof: [Vec<ListCall>; 3],
    timeout: Duration,
}

impl Exam {
    /// A verdict for each of the [`columns`].
    fn take(&self, runner: &Runner, folder: &Path, jobs: usize) -> Result<Vec<Verdict>, Failure> {
        let project = Project::at(folder);
        if !project::SOURCES.iter().any(|name| project.has(name)) {
            let nothing = Verdict::of([Problem::new("there are no sources", Vec::new())]);
            let mut verdicts = vec![nothing; columns().len()];
            verdicts[0] = project.structure();
            return Ok(verdicts);
        }
        let (compile, globals, modules) = match Tool::find("gcc") {
            Some(gcc) => {
                let build = Build::new(runner, &gcc, &project, jobs)?;
                let modules =
                    parallel::map(&[BoardCall::MODULE, ListCall::MODULE], jobs, |&module| {
                        match module {
                            BoardCall::MODULE => functions::test(&build, &self.k, self.timeout),
                            _ => functions::test(&build, &self.hof, self.timeout),
                        }
                    })?;
                (build.verdict.clone(), analysis::globals(&build)?, modules)
            }
            None => {
                let gap = Verdict::needs("gcc");
                (gap.clone(), gap.clone(), vec![Tested::all(gap.clone()), Tested::all(gap)])
            }
        };
        let memory = modules
            .iter()
            .map(|module| module.memory.clone())
            .fold(Verdict::default(), Verdict::and);
        let whole_project =
            [project.structure(), compile, analysis::cppcheck(runner, &project)?, globals, memory];
        Ok(whole_project
            .into_iter()
            .chain(modules.into_iter().flat_map(|module| module.functions))
            .collect())
    }
}

fn summarise(folder: &Path, verdicts: Vec<Verdict>) -> Graded {
    let (mut checks, mut findings) = (Vec::new(), Vec::new());
    for (index, (name, verdict)) in columns().into_iter().zip(verdicts).enumerate() {
        let outcome = verdict.outcome();
        let first_title = verdict.problems.first().map(|problem| match verdict.problems.len() {
            1 => problem.title.clone(),
            count => format!("{}, and {} more", problem.title, count - 1),
        });
        let remark = Vec::from_iter(first_title.into_iter().chain(verdict.gap)).join("; ");
        // A problem with no details is told in full by the remark.
        let detailed = verdict.problems.into_iter().filter(|problem| !problem.lines.is_empty());
        findings.extend(detailed.map(|Problem { title, lines }| Finding {
            title: format!("{name}: {title}"),
            checks: vec![index],
            lines,
        }));
        checks.push(Check { name, outcome, remark });
    }
    let cells = checks.iter().map(|check| check.outcome.word().into()).collect();
    let name = folder.display().to_string();
    let mut graded =
        Graded { name, headline: String::new(), cells, checks, findings, notes: Vec::new() };
    let [passed, failed, skipped] =
        [Outcome::Pass, Outcome::Fail, Outcome::Skipped].map(|outcome| graded.count(outcome));
    graded.headline = format!("{passed} passed, {failed} failed, {skipped} skipped");
    graded
}
