//! Builds a C source with what `CC` and `CFLAGS` ask for.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::check::compiler::{self, Compiler, SAME_EVERYWHERE};
use crate::check::host::HostError;
use crate::check::runner::Runner;
use crate::check::tool::Tool;

/// The default of gcc 12. In C23, a `bool` of one's own is an error.
const DIALECT: &str = "-std=gnu17";
/// Flags that a path is joined to.
const PATH_FLAGS: [&str; 5] = ["-I", "-L", "-B", "--sysroot=", ""];

/// What the teacher's environment says.
pub struct Request {
    program: Tool,
    flags: Vec<OsString>,
    /// The compiler, and the files and folders that the flags name.
    pub paths: Vec<PathBuf>,
    pub command_line: String,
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
        Ok(Self { program, flags, paths, command_line: words.join(" ") + " FILE.c -lm" })
    }
}

pub struct Builder {
    pub compiler: Compiler,
    /// Ours come first, so that the teacher's win.
    pub own_flags: Vec<&'static str>,
    pub command: Tool,
}

impl Builder {
    /// Fails unless it can build and run a known good program.
    pub fn new(runner: &Runner, request: &Request) -> Result<Self, HostError> {
        let compiler = Compiler::identify(runner, request.program.clone())?;
        let is_strict =
            request.flags.iter().any(|flag| flag == "-Werror" || flag == "-pedantic-errors");
        let lenient = if is_strict { &[] } else { compiler.lenient_flags() };
        let own_flags = [&[DIALECT], &SAME_EVERYWHERE[..], lenient].concat();
        let command = compiler.tool.with(&own_flags).with(&request.flags);
        let builder = Self { compiler, own_flags, command };
        builder.prove(runner)?;
        Ok(builder)
    }

    pub fn prove(&self, runner: &Runner) -> Result<(), HostError> {
        compiler::prove(runner, &self.command, &super::program::sanitizer_options()).map(drop)
    }
}
