//! `game check`: the K assignment's five checks, on a student's C project.
//!
//! `project/` finds it, builds it and inspects its files. `calls/` puts calls to its functions and
//! says what is wrong with the answers. `grade` goes through these steps, and gathers the `findings`
//! without their `repeats`.

mod calls;
mod findings;
mod grade;
mod machine;
mod project;
mod repeats;

use self::calls::{call, k_calls};
use self::grade::Grader;
use self::machine::{COURSE_FLAGS, Machine};
use super::exec::run::MEMORY_MIB;
use super::exec::runner::Runner;
use super::results::marking::Marking;
use super::results::report::Setup;
use super::{Intake, Report, Settings, counted, grade_class};
use crate::failure::Failure;

pub fn check(intake: &Intake, settings: &Settings, marking: &Marking) -> Result<Report, Failure> {
    let Settings { count, seed, timeout, is_sandboxed, .. } = *settings;
    let random_boards = count.unwrap_or(k_calls::DEFAULT_RANDOM_BOARDS);
    let calls = call::all(random_boards, seed);
    let all_calls = counted(calls.iter().map(Vec::len).sum(), "call");
    let machine = Machine::find();

    Runner::with(settings, &machine.paths(), |runner| {
        let gathered = intake.gather(runner)?;
        let machine = machine.prove(runner)?;
        let seconds = timeout.as_secs_f64();
        let mut setup = vec![
            format!(
                "{all_calls}, with {} from seed {seed}",
                counted(random_boards, "random board")
            ),
            format!(
                "Limits for each call: {seconds} s, {MEMORY_MIB} MiB of memory. {}",
                runner.policy.describe()
            ),
            format!(
                "Compiler: gcc {}. Tools: {}",
                COURSE_FLAGS.join(" "),
                machine.versions.join(", ")
            ),
        ];
        if machine.compiler.as_ref().is_some_and(|(compiler, _)| compiler.is_clang) {
            setup.push("Note: this gcc is really clang, so its warnings fail no project".into());
        }
        setup.extend(gathered.notes.iter().map(|note| format!("Note: {note}")));
        let setup = Setup {
            lines: setup,
            seed: Some(seed),
            count: Some(random_boards),
            timeout,
            is_sandboxed,
            ..Setup::default()
        };
        let grader = Grader { runner, machine, calls, timeout };
        let grade = |submission: &_| grader.grade(submission);
        let is_interrupted = || runner.is_interrupted();
        Ok(grade_class(&runner.jobs, is_interrupted, marking, setup, &gathered.submissions, grade)?)
    })
}
