//! Builds a C source with what `CC` and `CFLAGS` ask for.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::check::exec::compiler::{self, Compiler, SAME_EVERYWHERE};
use crate::check::exec::host::HostError;
use crate::check::exec::run::MEMORY_MIB;
use crate::check::exec::runner::Runner;
use crate::check::exec::sandbox::Sandbox;
use crate::check::exec::tool::{Output, Tool};
use crate::check::intake::source::{Edit, SourceFile, Sources};
use crate::check::memory::warnings::{self, Warnings};
use crate::text::shell_word;

/// The default of gcc 12. In C23, a `bool` of one's own is an error.
pub const DIALECT: &str = "-std=gnu17";
/// What a program is called in its sandbox. No source has that name.
pub const PROGRAM: &str = ".race";
/// Flags that a path is joined to.
const PATH_FLAGS: [&str; 5] = ["-I", "-L", "-B", "--sysroot=", ""];

/// What the teacher's environment says.
pub struct Request {
    program: Tool,
    flags: Vec<OsString>,
    /// The compiler, and the files and folders that the flags name.
    pub paths: Vec<PathBuf>,
    /// `CC` and `CFLAGS`, as they were given.
    pub words: Vec<String>,
    /// The name and the value of each of the two that is set.
    pub variables: Vec<(&'static str, String)>,
}

impl Request {
    pub fn from_environment() -> Result<Self, HostError> {
        let setting = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
        let cc = setting("CC").unwrap_or_else(|| "cc".into());
        let all = format!("{cc} {}", setting("CFLAGS").unwrap_or_default());
        let words: Vec<&str> = all.split_whitespace().collect();
        let missing = || {
            HostError::cannot(
                format_args!("run the compiler {}", words[0]),
                io::ErrorKind::NotFound,
            )
        };
        // As in "ccache gcc", several words may name the program.
        let naming = cc.split_whitespace().take_while(|word| !word.starts_with('-')).count().max(1);
        let program = Tool::find(words[0]).ok_or_else(missing)?.with(&words[1..naming]);
        let helpers = words[..naming].iter().filter_map(|word| Tool::find(word));
        let mut paths = Vec::from_iter(helpers.map(|tool| tool.path()));

        // The compiler runs in a scratch folder, where a relative path would lead nowhere.
        let mut anchored = |word: &&str| {
            let split = |flag: &&'static str| Some((*flag, Path::new(word.strip_prefix(flag)?)));
            let named = PATH_FLAGS.iter().filter_map(split).find(|(_, path)| path.exists());
            let Some((flag, Ok(path))) = named.map(|(flag, path)| (flag, path.canonicalize()))
            else {
                return OsString::from(word);
            };
            paths.push(path.clone());
            [flag.as_ref(), path.as_os_str()].join("".as_ref())
        };
        let flags = words[naming..].iter().map(&mut anchored).collect();
        let words = words.into_iter().map(String::from).collect();
        let variables =
            ["CC", "CFLAGS"].into_iter().filter_map(|name| Some((name, setting(name)?))).collect();
        Ok(Self { program, flags, paths, words, variables })
    }
}

/// How every source is compiled.
#[derive(Clone)]
pub struct Recipe {
    pub compiler: Compiler,
    /// Ours come first, so that the teacher's win.
    pub own_flags: Vec<&'static str>,
    pub command: Tool,
    /// The same without the flags that would get in the way of the memory pass.
    pub diagnostic: Tool,
    /// The shortest command that builds alike, for a student to paste.
    advice: String,
}

pub struct Compiled {
    pub recipe: Recipe,
    /// With only the units that were compiled.
    pub sources: Sources,
    /// Holds the program. The error has the compiler's messages.
    pub result: Result<Sandbox, Output>,
}

impl Recipe {
    /// Fails unless it can build and run a known good program.
    pub fn new(runner: &Runner, request: &Request) -> Result<Self, HostError> {
        let compiler = Compiler::identify(runner, request.program.clone())?;
        let is_strict =
            request.flags.iter().any(|flag| flag == "-Werror" || flag == "-pedantic-errors");
        let lenient = if is_strict { &[] } else { compiler.lenient_flags() };
        let own_flags = [&[DIALECT], &SAME_EVERYWHERE[..], lenient].concat();
        let command = compiler.tool.with(&own_flags).with(&request.flags);
        let hinders = |flag: &&OsString| {
            let flag = flag.to_string_lossy();
            ["-w", "-s"].contains(&&*flag)
                || ["-W", "-pedantic", "-static", "-fsanitize", "-fno-sanitize"]
                    .iter()
                    .any(|start| flag.starts_with(start) && !flag.starts_with("-Wl,"))
        };
        let harmless = request.flags.iter().filter(|flag| !hinders(flag));
        let diagnostic = compiler
            .tool
            .with([DIALECT])
            .with(SAME_EVERYWHERE)
            .with(compiler.lenient_flags())
            .with(harmless);
        let (program, flags) = request.words.split_at(request.program.words.len());
        let dialect =
            (!lenient.is_empty()).then_some(DIALECT).into_iter().chain(lenient.iter().copied());
        let words = program
            .iter()
            .map(String::as_str)
            .chain(dialect)
            .chain(flags.iter().map(String::as_str));
        let advice = Vec::from_iter(words.map(|word| shell_word(word.as_ref()))).join(" ");
        let recipe = Self { compiler, own_flags, command, diagnostic, advice };
        recipe.prove(runner)?;
        Ok(recipe)
    }

    /// The same in the compiler's own dialect, which is C23 from gcc 15 on.
    fn plain(&self) -> Self {
        let mut plain = self.clone();
        plain.own_flags.retain(|&flag| flag != DIALECT);
        // Ours is the first flag. One of the same name in the teacher's CFLAGS stays.
        for tool in [&mut plain.command, &mut plain.diagnostic] {
            tool.words.remove(self.compiler.tool.words.len());
        }
        plain.advice = self.advice.replacen(&format!(" {DIALECT}"), "", 1);
        plain
    }

    /// Asks the compiler, which no comment or macro misleads. A file that it refuses may have one.
    pub fn has_main(&self, runner: &Runner, sources: &Sources) -> Result<bool, HostError> {
        for recipe in [self, &self.plain()] {
            let command = with_units(&recipe.diagnostic.with(["-w", "-S", "-o", "-"]), sources);
            let output = command.run(runner, &sources.sandbox(runner, &[])?)?;
            if output.succeeded() {
                let is_label = |line: &String| line.trim_start_matches('_').starts_with("main:");
                return Ok(output.lines.iter().any(is_label));
            }
        }
        Ok(true)
    }

    /// What plain `cc` builds is no compile error. If both fail, the one with fewer errors is told.
    pub fn compile(&self, runner: &Runner, sources: Sources) -> Result<Compiled, HostError> {
        let ours = self.clone().compile_once(runner, sources.clone())?;
        if ours.result.is_ok() {
            return Ok(ours);
        }
        self.prove(runner)?;
        let plain = self.plain().compile_once(runner, sources)?;
        let errors = |compiled: &Compiled| {
            let output = compiled.result.as_ref().err()?;
            Some(output.lines.iter().filter(|line| line.contains("error")).count())
        };
        Ok(if errors(&plain) < errors(&ours) { plain } else { ours })
    }

    /// Only the first of the `sources` is compiled, unless it needs the others.
    fn compile_once(self, runner: &Runner, mut sources: Sources) -> Result<Compiled, HostError> {
        let sandbox = sources.sandbox(runner, &[])?;
        let all = std::mem::replace(&mut sources.units, 1);
        let mut output = link(runner, &sandbox, &self.command, &sources)?;
        if all > 1 && output.lines.iter().any(|line| line.contains("undefined reference")) {
            sources.units = all;
            output = link(runner, &sandbox, &self.command, &sources)?;
        }
        let result = if output.succeeded() { Ok(sandbox) } else { Err(output) };
        Ok(Compiled { recipe: self, sources, result })
    }

    /// Builds an edited copy with `command`, which needs the `readable` paths. None if that fails.
    pub fn compile_edited(
        &self,
        runner: &Runner,
        command: &Tool,
        sources: &Sources,
        edits: &[Edit],
        readable: &[&Path],
    ) -> Result<Option<Sandbox>, HostError> {
        let sandbox = sources.edited(edits).sandbox(runner, readable)?;
        sandbox.folder.write(".repairs.h", include_str!("repairs.h"))?;
        let command =
            command.with(["-w", "-include", ".repairs.h"]).with(self.compiler.lenient_flags());
        Ok(link(runner, &sandbox, &command, sources)?.succeeded().then_some(sandbox))
    }

    /// The `sandbox` holds the `sources`.
    pub fn warnings(
        &self,
        runner: &Runner,
        sandbox: &Sandbox,
        sources: &Sources,
    ) -> Result<Warnings, HostError> {
        let own_flags = (!self.compiler.is_clang).then_some(warnings::GCC_FLAG);
        let command = with_units(&self.diagnostic.with(warnings::FLAGS).with(own_flags), sources);
        Ok(Warnings::parse(&command.run(runner, sandbox)?.lines, sources))
    }

    /// The command that leaves `a.out`.
    pub fn for_student(&self, flags: &[&str], sources: &Sources) -> String {
        let is_named_c = |file: &SourceFile| file.path.extension().is_some_and(|end| end == "c");
        let language = if sources.unit_files().iter().all(is_named_c) { "" } else { " -x c" };
        let command = [&[self.advice.as_str()], flags].concat().join(" ");
        format!("{command}{language} {} -lm", sources.for_student())
    }

    fn prove(&self, runner: &Runner) -> Result<(), HostError> {
        compiler::prove(runner, &self.command, &sanitizer_options(), &[]).map(drop)
    }
}

/// For programs that the teacher builds with sanitizers, which would exit with 1, as if refusing.
pub fn sanitizer_options() -> [OsString; 2] {
    let address = format!("abort_on_error=1:detect_leaks=0:hard_rss_limit_mb={MEMORY_MIB}");
    [format!("ASAN_OPTIONS={address}").into(), "UBSAN_OPTIONS=abort_on_error=1".into()]
}

fn link(
    runner: &Runner,
    sandbox: &Sandbox,
    command: &Tool,
    sources: &Sources,
) -> Result<Output, HostError> {
    compiler::link(runner, sandbox, &with_units(command, sources).with(["-lm"]), PROGRAM)
}

fn with_units(command: &Tool, sources: &Sources) -> Tool {
    command
        .with(sources.header_flags())
        .with(["-x", "c"])
        .with(sources.arguments())
        .with(["-x", "none"])
}
