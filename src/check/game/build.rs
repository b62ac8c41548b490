//! The `compile` check, and the objects and drivers that the later checks need.

use std::path::{Path, PathBuf};

use super::project::{Project, SOURCES};
use super::results::Results;
use super::rubric::Clause;
use crate::check::host::HostError;
use crate::check::parallel::Jobs;
use crate::check::runner::Runner;
use crate::check::scratch::Scratch;
use crate::check::tool::{Output, Tool};

pub const COURSE_FLAGS: [&str; 4] = ["-std=c11", "-Werror", "-Wall", "-Wconversion"];
/// Tried in turn once the course's flags fail. The first declares `strdup` and its like; the
/// second leaves such names free for a student's helpers.
const LENIENT_DIALECTS: [&str; 2] = ["-std=gnu11", "-std=c11"];
/// gcc 14 made these errors.
const LENIENT_FLAGS: [&str; 6] = [
    "-w",
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=implicit-int",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
    "-fpermissive",
];
/// `bounds-strict` sees `board[y][4]`, which stays inside the struct.
const SANITIZERS: [&str; 2] = ["-fsanitize=address,bounds-strict", "-fno-sanitize-recover=all"];
const HEADERS: [(&str, &str); 3] = [
    ("k.h", include_str!("../../capi/k.h")),
    ("hof.h", include_str!("../../capi/hof.h")),
    ("ui.h", include_str!("../../capi/ui.h")),
];

pub struct Build<'a> {
    pub runner: &'a Runner<'a>,
    pub project: &'a Project,
    gcc: &'a Tool,
    /// Our headers, for a project that lacks its own.
    headers: Scratch,
    products: Scratch,
    pub sandbox: crate::check::sandbox::Sandbox,
    libraries: Vec<&'static str>,
    pub units: Vec<Unit>,
    pub results: Results,
}

/// One source file.
pub struct Unit {
    pub name: String,
    /// What the course's flags had against it.
    complaint: Option<Output>,
    /// The object, and the compiler flags that gave it.
    pub built: Option<(PathBuf, Tool)>,
}

impl Unit {
    fn lacks_curses(&self) -> bool {
        self.complaint
            .iter()
            .flat_map(|output| &output.lines)
            .any(|line| line.contains("curses.h: No such file"))
    }

    fn results(&self) -> Results {
        match &self.complaint {
            None => Results::default(),
            Some(_) if self.lacks_curses() => Results::needs("libncurses-dev"),
            Some(output) => {
                Results::listing(Clause::DoesNotCompile(self.name.clone()), output.excerpt())
            }
        }
    }
}

/// A student's module, linked to the program that calls it.
pub struct Drivers {
    pub plain: PathBuf,
    /// None where gcc lacks its sanitizer libraries.
    pub sanitized: Option<PathBuf>,
    _folder: Scratch,
}

impl<'a> Build<'a> {
    pub fn new(
        runner: &'a Runner<'a>,
        gcc: &'a Tool,
        project: &'a Project,
        jobs: &Jobs,
    ) -> Result<Self, HostError> {
        let sandbox = project.copy(runner)?;
        let (headers, products) = (sandbox.folder.inner()?, sandbox.folder.inner()?);
        HEADERS.iter().try_for_each(|(name, text)| headers.write(name, text))?;
        let code = project.code();
        let mentions = |name: &str, what| {
            project.text(name).is_ok_and(|text| text.replace(' ', "").contains(what))
        };
        let mut build = Self {
            runner,
            project,
            gcc,
            headers,
            products,
            sandbox,
            libraries: vec!["-lm"],
            units: Vec::new(),
            results: Results::default(),
        };
        if code.iter().any(|name| mentions(name, "curses.h"))
            && build.has_library("libcurses.so")?
        {
            build.libraries.push("-lcurses");
        }

        let sources = code.iter().filter(|name| name.ends_with(".c"));
        let (named, mut extra): (Vec<_>, Vec<_>) =
            sources.partition(|name| SOURCES.contains(&name.as_str()));
        build.units = jobs.map(&named, |name| build.compile(name))?;
        let mut linked = build.link_game()?;
        // Further files may be old copies or tests, so they join only if the game is not whole.
        extra.retain(|name| !mentions(name, "main("));
        if !linked.succeeded() && !extra.is_empty() {
            build.units.extend(jobs.map(&extra, |name| build.compile(name))?);
            linked = build.link_game()?;
        }

        build.results =
            build.units.iter().map(Unit::results).fold(Results::default(), Results::merged);
        if !linked.succeeded() && build.units.iter().all(|unit| unit.built.is_some()) {
            build.results =
                build.results.merged(Results::listing(Clause::DoesNotLink, linked.excerpt()));
        }
        Ok(build)
    }

    fn run(&self, command: &Tool, output: &Path) -> Result<Output, HostError> {
        crate::check::compiler::link(self.runner, &self.sandbox, command, &output.to_string_lossy())
    }

    fn has_library(&self, name: &str) -> Result<bool, HostError> {
        let output =
            self.gcc.with([format!("-print-file-name={name}")]).run(self.runner, &self.sandbox)?;
        Ok(output.lines.first().is_some_and(|path| path != name))
    }

    /// With PIE, a constant table of pointers would look writable to `globals`.
    fn compiler(&self) -> Tool {
        self.gcc.with(["-g", "-fno-pie"])
    }

    fn compile(&self, name: &str) -> Result<Unit, HostError> {
        let object = self.products.join(name).with_extension("o");
        let attempt = |flags: &Tool| self.run(&flags.with(["-c", name]), &object);
        let strict = self.compiler().with(COURSE_FLAGS);
        let output = attempt(&strict)?;
        if output.succeeded() {
            return Ok(Unit { name: name.into(), complaint: None, built: Some((object, strict)) });
        }
        let mut built = None;
        for dialect in LENIENT_DIALECTS {
            let lenient = self.compiler().with([dialect]).with(LENIENT_FLAGS);
            let lenient = lenient.with(["-iquote".as_ref(), self.headers.path()]);
            if attempt(&lenient)?.succeeded() {
                built = Some((object, lenient));
                break;
            }
        }
        Ok(Unit { name: name.into(), complaint: Some(output), built })
    }

    fn objects(&self) -> impl Iterator<Item = &PathBuf> {
        self.units.iter().filter_map(|unit| Some(&unit.built.as_ref()?.0))
    }

    fn link_game(&self) -> Result<Output, HostError> {
        let command = self.gcc.with(["-no-pie"]).with(self.objects()).with(&self.libraries);
        self.run(&command, &self.products.join("game"))
    }

    /// The inner error is the results on each function of a module that cannot be called.
    pub fn drivers(
        &self,
        module: &str,
        source: &str,
    ) -> Result<Result<Drivers, Results>, HostError> {
        let name = format!("{module}.c");
        let Some(unit) = self.units.iter().find(|unit| unit.name == name) else {
            return Ok(Err(Results::failed(Clause::MissingFile(name))));
        };
        let (object, flags) = match &unit.built {
            Some(built) => built,
            None if unit.lacks_curses() => return Ok(Err(unit.results())),
            None => return Ok(Err(Results::failed(Clause::CannotBeBuilt(name)))),
        };

        // A folder of its own, so that `#include` finds only the header that it is offered.
        let folder = self.products.inner()?;
        folder.write("driver.c", source)?;
        let [driver, driver_object, checked_object, plain, sanitized] =
            ["driver.c", "driver.o", "checked.o", "plain", "sanitized"]
                .map(|name| folder.join(name));
        for headers in [Path::new("."), self.headers.path()] {
            let command = self.compiler().with(["-std=c11", "-w", "-iquote"]).with([
                headers,
                "-c".as_ref(),
                &driver,
            ]);
            if self.run(&command, &driver_object)?.succeeded() {
                break;
            }
        }

        // The first definition wins, so the module keeps its own helpers and the driver its `main`.
        // What nobody defines crashes only the function that calls it.
        let link = |module_object: &PathBuf| {
            let flags =
                ["-no-pie", "-Wl,--allow-multiple-definition,--unresolved-symbols=ignore-all"];
            let others = self.objects().filter(|&other| other != object);
            self.gcc
                .with(flags)
                .with([&driver_object, module_object])
                .with(others)
                .with(&self.libraries)
        };
        let linked = self.run(&link(object), &plain)?;
        if !linked.succeeded() {
            return Ok(Err(Results::listing(Clause::DoesNotLinkWithTests(name), linked.excerpt())));
        }
        let has_sanitizers = self
            .run(&flags.with(SANITIZERS).with(["-w", "-c", &name]), &checked_object)?
            .succeeded()
            && self.run(&link(&checked_object).with(SANITIZERS), &sanitized)?.succeeded();
        Ok(Ok(Drivers { plain, sanitized: has_sanitizers.then_some(sanitized), _folder: folder }))
    }
}
