//! The checks that run none of the student's code: `cppcheck` and `globals`.

use super::build::Build;
use super::project::Project;
use super::verdict::Verdict;
use crate::check::runner::Runner;
use crate::check::tool::{Said, Tool};
use crate::failure::Failure;

pub fn cppcheck(runner: &Runner, project: &Project) -> Result<Verdict, Failure> {
    let Some(cppcheck) = Tool::find("cppcheck") else { return Ok(Verdict::needs("cppcheck")) };
    let sources: Vec<String> =
        project.code().into_iter().filter(|name| name.ends_with(".c")).collect();
    let template = "--template={severity}: {file}:{line}: {message} [{id}]";
    let command = cppcheck.with(["--quiet", "--enable=performance", "--std=c11", template]);
    let mut said = command.with(sources).run(runner, &project.folder)?;
    if !said.succeeded {
        return Ok(unfinished("cppcheck", &said));
    }
    said.lines.retain(|line| line.starts_with("error: ") || line.starts_with("performance: "));
    Ok(Verdict::listing("cppcheck has findings", said.excerpt()))
}

/// Asks the objects and not the text, so no macro, comment or header can mislead it.
pub fn globals(build: &Build) -> Result<Verdict, Failure> {
    let Some(nm) = Tool::find("nm") else { return Ok(Verdict::needs("binutils")) };
    let (mut variables, mut gaps) = (Vec::new(), Verdict::default());
    for unit in &build.units {
        let Some((object, _)) = &unit.built else {
            gaps = gaps.and(Verdict::skipped(format!("{} could not be compiled", unit.name)));
            continue;
        };
        let said =
            nm.with(["-P".as_ref(), object.as_path()]).run(build.runner, &build.project.folder)?;
        if !said.succeeded {
            gaps = gaps.and(unfinished("nm", &said));
        }
        let names = said.lines.iter().filter_map(|line| writable_variable(line));
        variables.extend(names.map(|name| format!("{name}, in {}", unit.name)));
    }
    Ok(Verdict::listing("writable variables at file scope", variables).and(gaps))
}

/// The name in a line of `nm -P`. gcc calls a static inside a function `name.N`.
fn writable_variable(line: &str) -> Option<&str> {
    let mut fields = line.split(' ');
    let (name, kind) = (fields.next()?, fields.next()?);
    (matches!(kind, "b" | "B" | "C" | "d" | "D" | "g" | "G" | "s" | "S") && !name.contains('.'))
        .then_some(name)
}

fn unfinished(tool: &str, said: &Said) -> Verdict {
    Verdict::skipped(format!(
        "{tool} failed: {}",
        said.excerpt().first().map_or("", String::as_str)
    ))
}
