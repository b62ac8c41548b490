//! Links a project's objects to our driver, and says which functions can then be called.

use std::path::PathBuf;

use super::build::Build;
use super::interface::Interface;
use super::messages::linker_errors;
use super::missing::Missing;
use super::unit::{Kind, Unit};
use crate::check::exec::compiler;
use crate::check::exec::host::HostError;
use crate::check::exec::tool::Output;
use crate::check::game::findings::Findings;
use crate::check::memory::sanitizers;
use crate::check::results::game_rubric::{Check, Clause, Module};

/// The first definition wins, so the driver keeps its `main`. With `now`, no lookup leaves its
/// traces on the stack.
const LINKER_FLAGS: &str = "-Wl,--allow-multiple-definition,--wrap=fopen,--wrap=time,-z,now";
const MISSING_NAMES: &str = ".missing.s";

pub struct Linked<'a> {
    pub build: &'a Build<'a>,
    pub plain: PathBuf,
    /// The driver's objects.
    own_objects: Vec<PathBuf>,
    pub callable: Vec<Check>,
    pub score_file: String,
    pub missing: Missing,
}

impl<'a> Linked<'a> {
    /// None if no function can be called. The `findings` get the reason for each that cannot.
    pub fn new(build: &'a Build<'a>, findings: &mut Findings) -> Result<Option<Self>, HostError> {
        let own = |name: &str| build.own.folder.join(name);
        let plain = build.sandbox.folder.join(".plain");
        let own_objects = vec![own("driver.o"), own("probe.o")];
        let mut linked = Self {
            build,
            plain,
            own_objects,
            callable: Vec::new(),
            score_file: String::new(),
            missing: Missing::default(),
        };
        for module in Module::ALL {
            let interface = Interface::check(build, module, findings)?;
            let [source, object] = ["c", "o"].map(|end| format!("{}_driver.{end}", module));
            let mut caller = Some(own(&object));
            if interface.has_own_struct {
                // From the project's folder, `#include` finds the project's header first.
                let (copy, object) = (format!(".{source}"), format!(".{object}"));
                let text = std::fs::read(own(&source))
                    .map_err(|cause| HostError::file("read", &own(&source), cause))?;
                build.sandbox.folder.write(&copy, text)?;
                let command = build.lenient("-std=gnu11").with([
                    "-g0",
                    "-D_GNU_SOURCE=",
                    "-c",
                    &copy,
                    "-o",
                    &object,
                ]);
                caller =
                    build.run(&command)?.succeeded().then(|| build.sandbox.folder.join(&object));
            }
            linked.callable.extend(callable(build, module, &interface, caller.is_some(), findings));
            linked.own_objects.push(caller.unwrap_or(own(&object)));
            linked.score_file = interface.score_file;
        }
        if linked.callable.is_empty() {
            return Ok(None);
        }
        let mut output = linked.link(&[], &[], ".plain")?;
        // A linker may stop after its first few errors.
        while linked.missing.add_from(&output) {
            build.sandbox.folder.write(MISSING_NAMES, linked.missing.assembly())?;
            output = linked.link(&[], &[], ".plain")?;
        }
        if output.succeeded() {
            return Ok(Some(linked));
        }
        findings.flag(&linked.callable, "no function ran, since the tests could not be linked");
        for &function in &linked.callable {
            findings.list(function, Clause::DoesNotLinkWithTests, linker_errors(&output));
        }
        Ok(None)
    }

    /// The same with the modules and their helpers under the sanitizers; none if that fails.
    pub fn sanitized(&self) -> Result<Option<PathBuf>, HostError> {
        let build = self.build;
        let flags = sanitizers::flags(build.compiler, "");
        let units = Vec::from_iter(
            build.units.iter().filter(|unit| !["main.c", "ui.c"].contains(&&*unit.name)),
        );
        let objects = build.runner.jobs.map(&units, |unit| {
            let Some(object) = &unit.object else { return Ok(None) };
            let name = format!(".sanitized{}", object.name);
            let command =
                object.command.with(&flags).with(["-w", "-o", &name, "-c"]).with([&unit.source]);
            Ok::<_, HostError>(build.run(&command)?.succeeded().then_some(name))
        })?;
        let objects = Vec::from_iter(objects.into_iter().flatten());
        let output = self.link(&flags, &objects, ".sanitized")?;
        Ok(output.succeeded().then(|| build.sandbox.folder.join(".sanitized")))
    }

    /// The plain driver with our stand-ins for these of the student's functions; none if that fails.
    pub fn with_stand_ins(&self, functions: &[Check]) -> Result<Option<PathBuf>, HostError> {
        let flags = Vec::from_iter(
            functions.iter().map(|name| format!("-Wl,--defsym={name}=stand_in_{name}")),
        );
        let name = String::from_iter(functions.iter().map(|name| format!(".{name}")));
        Ok(self
            .link(&flags, &[], &name)?
            .succeeded()
            .then(|| self.build.sandbox.folder.join(&name)))
    }

    /// What a student gives to gcc to get a module's functions, with all that they call.
    pub fn arguments_for(&self, module: Module) -> String {
        let Build { units, failed_link, .. } = self.build;
        let mut needed = Vec::from_iter(self.build.unit(&module.file("c")));
        let supplies = |unit: &Unit, needed: &[&Unit]| {
            let is_called = |(name, _)| {
                unit.defines(name) && needed.iter().any(|caller| caller.has(name, Kind::Undefined))
            };
            needed.iter().all(|other| other.name != unit.name) && unit.symbols().any(is_called)
        };
        while let Some(unit) = units.iter().find(|unit| supplies(unit, &needed)) {
            needed.push(unit);
        }
        let mut arguments = self.build.arguments_for_student(&needed);
        if failed_link.is_some() || needed.iter().any(|unit| unit.has("main", Kind::Function)) {
            arguments += " -no-pie -Wl,--allow-multiple-definition,--unresolved-symbols=ignore-all";
        }
        arguments
    }

    /// The `replacements` take the place of the plain objects.
    fn link(
        &self,
        flags: &[String],
        replacements: &[String],
        name: &str,
    ) -> Result<Output, HostError> {
        let build = self.build;
        // A module's own helper wins over a namesake in main.c.
        let mut units = Vec::from_iter(&build.units);
        units.sort_by_key(|unit| ["main.c", "ui.c"].contains(&&*unit.name));
        let plain = units.iter().filter_map(|unit| Some(&unit.object.as_ref()?.name));
        let objects = plain
            .map(|name| replacements.iter().find(|other| other.ends_with(name)).unwrap_or(name));
        let command = build.compiler.tool.with(["-no-pie", LINKER_FLAGS]).with(flags);
        let missing = (!self.missing.is_empty()).then_some(MISSING_NAMES);
        let command = command.with(&self.own_objects).with(missing);
        compiler::link(
            build.runner,
            &build.sandbox,
            &command.with(objects).with(&build.libraries),
            name,
        )
    }
}

fn callable(
    build: &Build,
    module: Module,
    interface: &Interface,
    has_caller: bool,
    findings: &mut Findings,
) -> Vec<Check> {
    let source = module.file("c");
    let unit = build.unit(&source);
    let mut functions = Vec::new();
    let mut undeclared = Vec::new();
    for function in module.functions() {
        let is_defined = build.machine.nm.is_none()
            || build.units.iter().any(|unit| unit.has(function.name(), Kind::Function));
        match unit {
            None => findings.fail(function, Clause::MissingFile(module), Vec::new()),
            Some(unit) if unit.lacks_curses => findings.skip_without_curses(function),
            Some(unit) if unit.object.is_none() => {
                findings.fail(function, Clause::DoesNotCompile(source.clone()), Vec::new())
            }
            Some(_) if !is_defined => {
                findings.fail(function, Clause::Undefined(module), Vec::new())
            }
            Some(_) if !has_caller || interface.uncallable.contains(&function) => {
                findings.block(module, function);
                undeclared.push(function);
            }
            Some(_) => functions.push(function),
        }
    }
    let names = Vec::from_iter(undeclared.iter().map(|function| function.name())).join(", ");
    findings.flag(
        &undeclared,
        format!("{names} never ran, since the declarations are not the course's"),
    );
    functions
}
