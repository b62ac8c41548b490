//! The `compile` check, and the objects that the later checks need.

use std::ffi::OsString;

use super::find::{Project, SOURCES};
use super::messages::{
    has_only_warnings, is_not_found, linker_errors, not_found_here, undefined_name, undefined_names,
};
use super::unit::{Object, Symbol, Unit};
use crate::check::exec::compiler::{self, Compiler, SAME_EVERYWHERE, errors_first};
use crate::check::exec::host::HostError;
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::{Output, Tool};
use crate::check::game::findings::{Finding, Findings};
use crate::check::game::machine::{COURSE_FLAGS, Machine};
use crate::check::intake::source::{SourceFile, argument};
use crate::check::memory::sanitizers::DEBUG_FLAGS;
use crate::check::results::evidence::{Evidence, Reproduce};
use crate::check::results::game_rubric::{Check, Clause, Module};
use crate::check::results::habit::habit;
use crate::text::shell_word;

/// Tried in turn once the course's flags fail. The first declares `strdup` and its like; the
/// second leaves such names free for a student's helpers; the third is the default from gcc 15 on.
const LENIENT_DIALECTS: [&str; 3] = ["-std=gnu11", "-std=c11", "-std=gnu2x"];

pub struct Build<'a> {
    pub runner: &'a Runner<'a>,
    pub project: &'a Project<'a>,
    pub compiler: &'a Compiler,
    pub machine: &'a Machine,
    /// Our driver's objects, and our headers for a project that lacks its own.
    pub own: &'a Sandbox,
    /// A copy of the sources, and all that is built from them.
    pub sandbox: Sandbox,
    pub libraries: Vec<&'static str>,
    /// The sources of the game.
    pub units: Vec<Unit>,
    /// The project's other sources.
    pub spare: Vec<Unit>,
    pub has_compile_fault: bool,
    /// What the linker had against the whole game.
    pub failed_link: Option<Output>,
}

impl<'a> Build<'a> {
    /// Compiles every source. The game has only the course's four so far, and is not linked.
    pub fn new(
        runner: &'a Runner,
        machine: &'a Machine,
        (compiler, own): &'a (Compiler, Sandbox),
        project: &'a Project,
    ) -> Result<Self, HostError> {
        let sandbox = project.sources.sandbox(runner, &[own.folder.path()])?;
        let mut build = Self {
            runner,
            project,
            compiler,
            machine,
            own,
            sandbox,
            libraries: vec!["-lm"],
            units: Vec::new(),
            spare: Vec::new(),
            has_compile_fault: false,
            failed_link: None,
        };
        if project.sources.files.iter().any(|file| file.text.contains("curses.h")) {
            build.libraries.extend(machine.curses);
        }

        let is_named =
            |file: &&SourceFile| SOURCES.iter().any(|name| file.path.as_os_str() == *name);
        let (named, extra): (Vec<_>, Vec<_>) =
            project.sources.unit_files().iter().partition(is_named);
        build.units = runner.jobs.map(&named, |file| build.compile(file))?;
        build.spare = runner.jobs.map(&extra, |file| build.compile(file))?;
        Ok(build)
    }

    /// A helper may be named like one in another module, or like a function of the system that our
    /// driver calls, such as `fork`. For the tests, each gets a name of its own.
    pub fn rename_namesakes(&mut self) -> Result<(), HostError> {
        let is_own = |name: &str| self.units.iter().any(|unit| unit.defines(name));
        let renamings = |(index, unit): (usize, &Unit)| {
            let new_name = |(name, _): (&str, _)| {
                let is_helper =
                    name != "main" && Check::ALL.iter().all(|check| check.name() != name);
                if is_helper
                    && unit.defines_alone(name)
                    && self.units[..index].iter().any(|other| other.defines_alone(name))
                {
                    Some(format!("-D{name}={name}_{index}"))
                } else {
                    (is_own(name) && self.machine.driver_calls.contains(name))
                        .then(|| format!("-D{name}={name}_0"))
                }
            };
            Vec::from_iter(unit.symbols().filter_map(new_name))
        };
        let renamings = Vec::from_iter(self.units.iter().enumerate().map(renamings));
        for (unit, renamings) in
            self.units.iter_mut().zip(renamings).filter(|(_, all)| !all.is_empty())
        {
            let Some(object) = &mut unit.object else { continue };
            object.command = object.command.with(renamings);
            object
                .command
                .with(["-w", "-o", &object.name, "-c"])
                .with([&unit.source])
                .run(self.runner, &self.sandbox)?;
        }
        Ok(())
    }

    /// Tells what the compiler had against the sources of the game.
    pub fn report(&mut self, findings: &mut Findings) -> Result<(), HostError> {
        if self.compiler.is_clang {
            findings.skip(Check::Compile, "gcc is clang here, whose warnings are not the course's");
        }
        for unit in &self.units {
            let Some(complaint) = &unit.complaint else { continue };
            if unit.lacks_curses {
                findings.skip_without_curses(Check::Compile);
                continue;
            } else if self.compiler.is_clang && unit.object.is_some() {
                continue;
            }
            self.has_compile_fault = true;
            let module = Module::ALL.into_iter().find(|module| module.file("c") == unit.name);
            // A file that lacks only a header of the course still gives an object, with our copy.
            let not_found =
                complaint.lines.iter().find(|line| unit.object.is_none() && is_not_found(line));
            let reason = habit(&self.project.sources, unit.name.as_ref(), &complaint.lines)
                .or(not_found.map(|line| not_found_here(line)));
            if let (None, Some(module)) = (&unit.object, module) {
                let reason = reason.unwrap_or("it does not compile".into());
                findings.flag(&module.functions(), format!("{module}.c never ran, since {reason}"));
            } else if let Some(reason) = reason {
                let reason = format!("{} does not compile, since {reason}", unit.name);
                findings.flag(&[Check::Structure, Check::Compile, Check::Globals], reason);
            }
            let clause = if unit.object.is_some() && has_only_warnings(complaint) {
                Clause::HasWarnings(unit.name.clone())
            } else {
                Clause::DoesNotCompile(unit.name.clone())
            };
            let message = Evidence::Message(errors_first(complaint));
            findings.fail(Check::Compile, clause, vec![message, self.compile_for_student(unit)]);
        }
        if self.has_compile_fault || self.failed_link.is_some() {
            compiler::prove(self.runner, &self.strict(), &[], &[])?;
        }
        Ok(())
    }

    /// The student's own Makefile may lack some of the course's flags.
    fn compile_for_student(&self, unit: &Unit) -> Evidence {
        let mut words = Vec::from_iter(COURSE_FLAGS.map(String::from));
        words.extend(self.project.sources.header_flags().iter().map(|flag| shell_word(flag)));
        let (source, flags) = (shell_word(&unit.source), words.join(" "));
        let enter = self.project.cd_to(&source);
        Evidence::Reproduce(Reproduce::command(format!(
            "({enter}; gcc {flags} -c {source} -o /dev/null)"
        )))
    }

    fn link_for_student(&self) -> Evidence {
        let enter = self.project.cd_to(&shell_word(&self.units[0].source));
        let arguments = self.arguments_for_student(&Vec::from_iter(&self.units));
        Evidence::Reproduce(Reproduce::command(format!(
            "({enter}; gcc -w {arguments} -o /dev/null)"
        )))
    }

    /// What a student gives to gcc to build these `units` together.
    pub fn arguments_for_student(&self, units: &[&Unit]) -> String {
        let dialect = units.iter().filter_map(|unit| Some(unit.object.as_ref()?.dialect)).max();
        let mut words = Vec::from_iter(dialect.map(OsString::from));
        words.extend(self.project.sources.header_flags());
        words.extend(units.iter().map(|unit| unit.source.clone()));
        words.extend(self.libraries.iter().map(OsString::from));
        Vec::from_iter(words.iter().map(|word| shell_word(word))).join(" ")
    }

    /// If the project's own `make all` has linked the game, it has found every name that we lack.
    pub fn report_link(&self, has_make_linked: bool, findings: &mut Findings) {
        let Some(linked) = self.link_fault() else { return };
        let mut errors = linker_errors(linked);
        errors.retain(|line| !has_make_linked || undefined_name(line).is_none());
        let absent = Module::ALL.into_iter().find(|module| self.unit(&module.file("c")).is_none());
        if errors.is_empty() {
            return;
        } else if let Some(module) = absent {
            return findings.fail(Check::Compile, Clause::MissingFile(module), Vec::new());
        }
        for unit in &self.units {
            let includes = self.project.file(&unit.name).map_or(Vec::new(), SourceFile::includes);
            for other in includes.iter().filter_map(|name| self.unit(name.to_str()?)) {
                let is_its_own = |line: &String| {
                    other.symbols().any(|(name, _)| {
                        line.ends_with(&format!("multiple definition of `{name}'"))
                    })
                };
                errors.retain(|line| !is_its_own(line));
                let clause = Clause::IncludesSource(unit.name.clone(), other.name.clone());
                findings.fail(Check::Compile, clause, vec![self.link_for_student()]);
            }
        }
        if !errors.is_empty() {
            let finding =
                Finding::new(Check::Compile, Clause::DoesNotLink, vec![self.link_for_student()], 0);
            findings.add(Finding { message: errors, ..finding });
        }
    }

    pub fn run(&self, command: &Tool) -> Result<Output, HostError> {
        command.run(self.runner, &self.sandbox)
    }

    /// With PIE, a constant table of pointers would look writable to `globals`.
    fn base(&self) -> Tool {
        self.compiler
            .tool
            .with(SAME_EVERYWHERE)
            .with(DEBUG_FLAGS)
            .with(self.project.sources.header_flags())
            .with(self.compiler.is_clang.then_some("-Qunused-arguments"))
    }

    fn strict(&self) -> Tool {
        self.base().with(COURSE_FLAGS)
    }

    pub fn lenient(&self, dialect: &str) -> Tool {
        let flags = self.base().with([dialect, "-w"]).with(self.compiler.lenient_flags());
        flags.with(["-iquote".as_ref(), self.own.folder.path()])
    }

    pub fn compile(&self, file: &SourceFile) -> Result<Unit, HostError> {
        let (name, source) = (file.path.to_string_lossy().into_owned(), argument(&file.path));
        let object = format!(".{}.o", name.replace('/', "-"));
        let attempt = |command: &Tool| {
            self.run(&command.with(["-o", &object, "-x", "c", "-c"]).with([&source]))
        };
        let complaint = Some(attempt(&self.strict())?).filter(|output| !output.succeeded());
        let mut way = complaint.is_none().then(|| (COURSE_FLAGS[0], self.strict()));
        for dialect in LENIENT_DIALECTS {
            if way.is_none() && attempt(&self.lenient(dialect))?.succeeded() {
                way = Some((dialect, self.lenient(dialect)));
            }
        }
        let symbols = way.as_ref().map(|_| self.symbols(&object)).transpose()?.flatten();
        let object =
            way.map(|(dialect, command)| Object { name: object, command, dialect, symbols });
        let lacks_curses =
            complaint.as_ref().is_some_and(|output| self.machine.lacks_curses_for(output));
        Ok(Unit { name, source, complaint, lacks_curses, object })
    }

    fn symbols(&self, object: &str) -> Result<Option<Vec<Symbol>>, HostError> {
        let Some(nm) = &self.machine.nm else { return Ok(None) };
        // GNU nm would load every linker plugin, which takes ten times as long as its work.
        let mut output = self.run(&nm.with(["--plugin=none", "-P", object]))?;
        if !output.succeeded() {
            output = nm.with(["-P", object]).prove(self.runner, &self.sandbox, "run nm")?;
        }
        Ok(Some(output.lines.iter().filter_map(|line| Symbol::parse(line)).collect()))
    }

    pub fn unit(&self, name: &str) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.name == name)
    }

    /// The failed link, if every source gave an object. If not, it says nothing about the code.
    pub fn link_fault(&self) -> Option<&Output> {
        self.failed_link.as_ref().filter(|_| self.units.iter().all(|unit| unit.object.is_some()))
    }

    /// The names that our link of the game has not found.
    pub fn lacking_names(&self) -> Vec<String> {
        self.failed_link.iter().flat_map(undefined_names).map(String::from).collect()
    }

    /// Whether none of the student's sources defines this name, and our own link does not lack it.
    pub fn is_in_library(&self, name: &str) -> bool {
        let is_own = self.units.iter().chain(&self.spare).any(|unit| unit.defines(name));
        !is_own && !self.lacking_names().contains(&name.into())
    }

    /// Whether a function has too little code to be more than the skeleton's stub.
    pub fn is_nearly_empty(&self, function: Check) -> bool {
        const STUB_BYTES: u64 = 64;
        let mut symbols = self.objects().flat_map(|object| object.symbols.iter().flatten());
        symbols.any(|symbol| {
            symbol.name == function.name() && symbol.bytes.is_some_and(|size| size <= STUB_BYTES)
        })
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.units.iter().filter_map(|unit| unit.object.as_ref())
    }

    pub fn link_game(&mut self) -> Result<(), HostError> {
        let linked = self.link(&Vec::from_iter(&self.units))?;
        self.failed_link = Some(linked).filter(|output| !output.succeeded());
        Ok(())
    }

    pub fn link(&self, units: &[&Unit]) -> Result<Output, HostError> {
        let objects = units.iter().filter_map(|unit| Some(&unit.object.as_ref()?.name));
        self.run(
            &self
                .compiler
                .tool
                .with(["-no-pie", "-o", ".game"])
                .with(objects)
                .with(&self.libraries),
        )
    }
}
