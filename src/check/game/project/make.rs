//! The Makefile's part of `structure`: the real `make` answers, on a copy of the project.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::build::Build;
use super::find::{Project, SOURCES};
use super::messages::{
    Stop, is_in_source, is_not_found, not_found_here, place, symbol_error, undefined_name,
};
use super::required::OTHER_FILES;
use crate::check::exec::host::HostError;
use crate::check::exec::run::{End, MIB};
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::scratch::Scratch;
use crate::check::exec::tool::{Output, PROC, Tool, search_path};
use crate::check::game::findings::Findings;
use crate::check::game::machine::STAND_INS;
use crate::check::intake::source::SourceFile;
use crate::check::intake::tree::Tree;
use crate::check::results::evidence::Evidence;
use crate::check::results::game_rubric::{Check, Clause};
use crate::sys::sandbox::set_mode;
use crate::{files, text};

const TIMEOUT: Duration = Duration::from_secs(20);
const COPIED_BYTES: u64 = 32 * MIB;
const OBJECTS: [(&str, &str); 3] = [("k.o", "k.c"), ("hof.o", "hof.c"), ("ui.o", "ui.c")];

struct Makefile<'a> {
    runner: &'a Runner<'a>,
    sandbox: Sandbox,
    make: Tool,
    /// What was there before make ran.
    original: BTreeSet<PathBuf>,
    build: &'a Build<'a>,
    findings: Findings,
    /// The cause of the first failure. A broken Makefile fails every target alike.
    told: Option<String>,
    is_stuck: bool,
    code_errors: Vec<String>,
}

#[derive(Default)]
pub struct Made {
    pub findings: Findings,
    /// Whether `make all` got as far as a program.
    pub has_linked: bool,
    /// The errors that stopped `make`, and that fail `compile` too.
    code_errors: Vec<String>,
}

impl Made {
    /// Whether `make` has stopped at this fault of `compile`.
    pub fn has_stopped_at(&self, fault: &Clause, build: &Build) -> bool {
        let mut errors = self.code_errors.iter();
        match fault {
            Clause::DoesNotCompile(name) | Clause::HasWarnings(name) => {
                let complaint = build.unit(name).and_then(|unit| unit.complaint.as_ref());
                let own = complaint.iter().flat_map(|output| &output.lines);
                let places = Vec::from_iter(own.filter_map(|line| place(line)));
                errors.filter_map(|line| place(line)).any(|place| places.contains(&place))
            }
            Clause::DoesNotLink | Clause::IncludesSource(..) => {
                errors.any(|line| symbol_error(line).is_some())
            }
            _ => false,
        }
    }
}

pub fn check(make: &Tool, project: &Project, build: &Build) -> Result<Made, HostError> {
    let runner = build.runner;
    let stand_ins = build.own.folder.join(STAND_INS);
    let mut sandbox = runner.sandbox(&[PROC.as_ref(), &stand_ins])?;
    sandbox.folder.enter(&project.sources.home)?;
    let original = copy_files(project, &sandbox.folder)?;
    if !["Makefile", "makefile", "GNUmakefile"]
        .iter()
        .any(|name| original.contains(Path::new(name)))
    {
        return Ok(Made::default());
    }
    let mut make = make.with(["--no-print-directory", "--silent"]);
    make.limits.time = TIMEOUT;
    make.environment = Vec::from_iter(search_path(&[stand_ins]));
    if build.compiler.is_clang {
        // Its warnings are not the course's, so a Makefile's -Werror must not stop at them.
        // Clang adds each word after a "+" to its arguments, and "#" keeps it from saying so.
        let lenient = build.compiler.lenient_flags().join(" +");
        make.environment.push(format!("CCC_OVERRIDE_OPTIONS=# +-w +{lenient}").into());
    }
    let mut makefile = Makefile {
        runner,
        sandbox,
        make,
        original,
        build,
        findings: Findings::default(),
        told: None,
        is_stuck: false,
        code_errors: Vec::new(),
    };

    let is_built = makefile.make("all")?;
    let game = makefile.path("game");
    let has_game = is_built && game.is_file();
    let mut programs = makefile.products();
    programs.retain(|name| is_program(&makefile.path(name)));
    // A later step may fail after the game is linked.
    let has_linked = (is_built && !programs.is_empty()) || programs.contains(&"game".into());
    if is_built && !has_game {
        let others = Vec::from_iter(programs.iter().map(|name| format!("It builds {name}.")));
        let evidence = Vec::from_iter((!others.is_empty()).then_some(Evidence::Message(others)));
        makefile.findings.fail(Check::Structure, Clause::NotMade("all", "game"), evidence);
    } else if has_game && files::is_compiled(&game) && !is_program(&game) {
        makefile.findings.fail(Check::Structure, Clause::GameIsNoProgram, Vec::new());
    }
    makefile.clean(has_game)?;
    // One slip in a rule may fail several targets, so only the first failure is told.
    for (object, _) in
        OBJECTS.into_iter().filter(|(_, source)| has_game && project.file(source).is_some())
    {
        if !makefile.make(object)? {
            break;
        } else if !makefile.path(object).is_file() {
            makefile.findings.fail(Check::Structure, Clause::NotMade(object, object), Vec::new());
            break;
        }
    }
    Ok(Made { findings: makefile.findings, has_linked, code_errors: makefile.code_errors })
}

/// Copies the student's whole tree, the project's own folder first, and returns the paths from there.
/// It leaves out what an earlier build left, which would make a broken rule look done.
fn copy_files(project: &Project, to: &Scratch) -> Result<BTreeSet<PathBuf>, HostError> {
    let Project { handed_in, sources, .. } = project;
    for folder in &handed_in.folders {
        let path = to.root().join(folder);
        fs::create_dir_all(&path).map_err(|cause| HostError::file("create", &path, cause))?;
    }
    let mut files = Vec::from_iter(&handed_in.files);
    files.sort_by_cached_key(|(name, real)| {
        (
            !name.starts_with(&sources.home),
            name.components().count(),
            real.metadata().map_or(0, |file| file.len()),
        )
    });
    let (mut copied, mut bytes) = (BTreeSet::new(), 0);
    for (name, real) in files {
        let path = sources.relative(name);
        if path == Path::new("game") || is_product(real) {
            continue;
        }
        let Some(file) = SourceFile::read(real, &path)? else { continue };
        bytes += file.bytes.len().max(4096) as u64;
        if bytes > COPIED_BYTES {
            break;
        }
        file.copy_to(to.path())?;
        // A recipe may run a script of the project.
        let _ = set_mode(&to.path().join(&path), 0o755);
        copied.insert(path);
    }
    Ok(copied)
}

/// An object or a program.
fn is_product(path: &Path) -> bool {
    files::is_compiled(path) || path.extension().is_some_and(|extension| extension == "o")
}

/// Whether the linker has made it ready to run. An object or a library has no address to start at.
fn is_program(path: &Path) -> bool {
    const ENTRY_POINT: Range<usize> = 24..28;
    let start = files::start_of(path);
    files::is_compiled(path) && start.get(ENTRY_POINT).is_some_and(|address| address != [0; 4])
}

impl Makefile<'_> {
    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.sandbox.folder.path().join(name)
    }

    fn product_paths(&self) -> Vec<PathBuf> {
        let files = Tree::below(self.sandbox.folder.path()).files.into_iter();
        files.filter(|path| !self.original.contains(path) && is_product(&self.path(path))).collect()
    }

    fn products(&self) -> Vec<String> {
        self.product_paths().iter().map(|path| text::path(path)).collect()
    }

    fn run(&mut self, target: &str) -> Result<Output, HostError> {
        let mut output = self.make.with([target]).run(self.runner, &self.sandbox)?;
        let says = |output: &Output, words: &str| {
            !output.succeeded() && output.lines.iter().any(|line| line.contains(words))
        };
        // The linker may not make its program executable, and a recipe may want to run it.
        if says(&output, ": Permission denied") {
            self.product_paths().iter().for_each(|path| _ = set_mode(&self.path(path), 0o755));
            output = self.make.with([target]).run(self.runner, &self.sandbox)?;
        }
        self.is_stuck |= matches!(output.end, End::TimedOut(_));
        Ok(output)
    }

    /// Returns whether it succeeded.
    fn make(&mut self, target: &'static str) -> Result<bool, HostError> {
        if self.is_stuck {
            return Ok(false);
        }
        let output = self.run(target)?;
        if !output.succeeded() {
            self.blame(target, &output);
        }
        Ok(output.succeeded())
    }

    /// The Makefile is not to blame for what `compile` has failed too, or for a missing curses.
    fn blame(&mut self, target: &'static str, output: &Output) {
        let (build, lines) = (self.build, &output.lines);
        if build.machine.lacks_curses_for(output) {
            return self.findings.skip_without_curses(Check::Structure);
        }
        let is_told = |line: &str| build.has_compile_fault && is_in_source(line);
        let not_found = lines.iter().find(|line| is_not_found(line) && !is_told(line));
        if let Some(line) = not_found {
            self.findings.flag(&[Check::Structure, Check::Compile], not_found_here(line));
        }
        let is_unlinkable = build.link_fault().is_some();
        // Whether a library is found depends on the machine, as with `-lm` before the objects.
        let lacks_library =
            |line: &str| undefined_name(line).is_some_and(|name| build.is_in_library(name));
        let is_code_fault = |line: &String| {
            is_told(line) || (is_unlinkable && symbol_error(line).is_some() && !lacks_library(line))
        };
        if lines.iter().any(is_code_fault) {
            self.code_errors.extend(lines.iter().filter(|line| is_code_fault(line)).cloned());
            return self
                .findings
                .forfeit(Check::Structure, format!("make {target} stops where compile fails"));
        }
        let last = match output.end {
            End::Exited(_) => lines.last(),
            _ => lines.first(),
        };
        let stop = match not_found {
            Some(line) => Stop::Build(line),
            None => Stop::of(output, lacks_library),
        };
        let plain = |line: &String| symbol_error(line).unwrap_or_else(|| line.clone());
        let cause = match stop {
            Stop::Build(line) => Some(line),
            Stop::Rule => None,
            Stop::Other(line) => {
                let said = line.or(last).map(plain).unwrap_or_default();
                let reason = format!(
                    "make {target} stops at a step that may work elsewhere ({})",
                    text::cut(&said, 200)
                );
                self.findings.flag(&[Check::Structure], reason);
                line
            }
        };
        // The first line that names a cause, and make's own last word.
        let mut message = Vec::from_iter([cause.map(plain), last.cloned()].into_iter().flatten());
        message.dedup();
        if self.told.as_ref() != message.first() || message.is_empty() {
            self.told = message.first().cloned();
            self.findings.list(Check::Structure, Clause::MakeFails(target), message);
        }
    }

    /// A `clean` may fail on the files that a failed `all` did not leave.
    fn clean(&mut self, is_built: bool) -> Result<(), HostError> {
        if self.is_stuck {
            return Ok(());
        }
        let output = self.run("clean")?;
        let is_broken = output.lines.iter().any(|line| line.ends_with("Stop."));
        if !output.succeeded() && (is_built || is_broken) {
            self.blame("clean", &output);
        } else if output.succeeded() && is_built && !self.products().is_empty() {
            self.findings.fail(
                Check::Structure,
                Clause::CleanLeaves(self.products().join(", ")),
                Vec::new(),
            );
        }
        let is_gone =
            |name: &&str| self.original.contains(Path::new(name)) && !self.path(name).exists();
        if let Some(name) = SOURCES.into_iter().chain(OTHER_FILES).find(is_gone) {
            self.findings.fail(Check::Structure, Clause::CleanRemoves(name), Vec::new());
            self.is_stuck = true;
        }
        self.product_paths().iter().for_each(|path| _ = fs::remove_file(self.path(path)));
        Ok(())
    }
}
