//! The checks that run none of the student's code: `cppcheck` and `globals`.

use super::build::Build;
use super::project::Project;
use super::results::Results;
use super::rubric::Clause;
use crate::check::host::HostError;
use crate::check::runner::Runner;
use crate::check::tool::{Output, Tool};

pub fn cppcheck(runner: &Runner, project: &Project) -> Result<Results, HostError> {
    let Some(cppcheck) = Tool::find("cppcheck") else { return Ok(Results::needs("cppcheck")) };
    let sources: Vec<String> =
        project.code().into_iter().filter(|name| name.ends_with(".c")).collect();
    let template = "--template={severity}: {file}:{line}: {message} [{id}]";
    let command = cppcheck.with(["--quiet", "--enable=performance", "--std=c11", template]);
    let mut output = command.with(sources).run(runner, &project.copy(runner)?)?;
    if !output.succeeded() {
        return Ok(unfinished("cppcheck", &output));
    }
    output.lines.retain(|line| line.starts_with("error: ") || line.starts_with("performance: "));
    Ok(Results::listing(Clause::Cppcheck, output.excerpt()))
}

/// Asks the objects and not the text, so no macro, comment or header can mislead it.
pub fn globals(build: &Build) -> Result<Results, HostError> {
    let Some(nm) = Tool::find("nm") else { return Ok(Results::needs("binutils")) };
    let (mut variables, mut gaps) = (Vec::new(), Results::default());
    for unit in &build.units {
        let Some((object, _)) = &unit.built else {
            gaps = gaps.merged(Results::skipped(format!("{} could not be compiled", unit.name)));
            continue;
        };
        let output =
            nm.with(["-P".as_ref(), object.as_path()]).run(build.runner, &build.sandbox)?;
        if !output.succeeded() {
            gaps = gaps.merged(unfinished("nm", &output));
        }
        let names = output.lines.iter().filter_map(|line| writable_variable(line));
        variables.extend(names.map(|name| format!("{name}, in {}", unit.name)));
    }
    Ok(Results::listing(Clause::Globals, variables).merged(gaps))
}

/// The name in a line of `nm -P`. gcc calls a static inside a function `name.N`.
fn writable_variable(line: &str) -> Option<&str> {
    let mut fields = line.split(' ');
    let (name, kind) = (fields.next()?, fields.next()?);
    (matches!(kind, "b" | "B" | "C" | "d" | "D" | "g" | "G" | "s" | "S") && !name.contains('.'))
        .then_some(name)
}

fn unfinished(tool: &str, output: &Output) -> Results {
    Results::skipped(format!(
        "{tool} failed: {}",
        output.excerpt().first().map_or("", String::as_str)
    ))
}
