//! Which C compiler this is, and the flags that make different ones agree.

use std::ffi::OsString;
use std::path::Path;

use super::host::HostError;
use super::run::{End, Job, Limits};
use super::runner::Runner;
use super::sandbox::Sandbox;
use super::tool::{Output, PROC, Tool, excerpt};
use crate::sys::sandbox::set_mode;

/// Every dialect accepts it, with every warning on.
const KNOWN_GOOD: &str = "#include <stdio.h>\nint main(void) { return puts(\"good\") < 0; }\n";

/// Defaults that differ among processors and distributions.
pub const SAME_EVERYWHERE: [&str; 3] =
    ["-fsigned-char", "-fno-stack-protector", "-U_FORTIFY_SOURCE"];

#[derive(Clone)]
pub struct Compiler {
    pub tool: Tool,
    pub is_clang: bool,
    version: [u32; 3],
}

#[derive(Clone, Copy)]
pub enum Filling {
    Zero,
    /// Bytes that are not zero.
    Pattern,
}

impl Compiler {
    /// Asks its macros, since a `gcc` may be clang under another name.
    pub fn identify(runner: &Runner, tool: Tool) -> Result<Self, HostError> {
        let sandbox = runner.sandbox(&[PROC.as_ref()])?;
        let command = tool.with(["-dM", "-E", "-x", "c", "/dev/null"]);
        let macros = command.prove(runner, &sandbox, "run the compiler")?.lines;
        let value = |name: &str| {
            let definition = format!("#define {name} ");
            macros.iter().find_map(|line| line.strip_prefix(&definition)?.parse().ok())
        };
        let is_clang = value("__clang__").is_some();
        let names = match is_clang {
            true => ["__clang_major__", "__clang_minor__", "__clang_patchlevel__"],
            false => ["__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"],
        };
        Ok(Self { tool, is_clang, version: names.map(|name| value(name).unwrap_or(0)) })
    }

    pub fn version(&self) -> String {
        let [major, minor, patch] = self.version;
        format!("{} {major}.{minor}.{patch}", if self.is_clang { "clang" } else { "gcc" })
    }

    /// The flag that fills the local variables that a source leaves unset. Older compilers have none.
    pub fn fill_locals(&self, filling: Filling) -> Option<&'static str> {
        let (flag, first_clang) = match filling {
            Filling::Zero => ("-ftrivial-auto-var-init=zero", 16),
            Filling::Pattern => ("-ftrivial-auto-var-init=pattern", 8),
        };
        (self.version[0] >= if self.is_clang { first_clang } else { 12 }).then_some(flag)
    }

    /// Keeps as warnings what gcc 12 only warned of, and later compilers refuse.
    pub fn lenient_flags(&self) -> &'static [&'static str] {
        match self.version[0] {
            _ if self.is_clang => &[
                "-Wno-error=implicit-function-declaration",
                "-Wno-error=implicit-int",
                "-Wno-error=int-conversion",
                "-Wno-error=incompatible-pointer-types",
                "-Wno-error=return-type",
            ],
            14.. => &["-fpermissive"],
            _ => &[],
        }
    }
}

/// Runs a command that links the program `name`, and makes it executable, which a linker in the
/// sandbox cannot.
pub fn link(
    runner: &Runner,
    sandbox: &Sandbox,
    command: &Tool,
    name: &str,
) -> Result<Output, HostError> {
    let output = command.with(["-o", name]).run(runner, sandbox)?;
    let path = sandbox.folder.join(name);
    if output.succeeded() {
        set_mode(&path, 0o755).map_err(|cause| HostError::file("run", &path, cause))?;
    }
    Ok(output)
}

/// Builds a known good program with `command` and runs it. Returns the sandbox that holds it.
pub fn prove(
    runner: &Runner,
    command: &Tool,
    environment: &[OsString],
    readable: &[&Path],
) -> Result<Sandbox, HostError> {
    let sandbox = runner.sandbox(&[readable, &[PROC.as_ref()]].concat())?;
    runner.ensure_free_space(&sandbox)?;
    sandbox.folder.write("good.c", KNOWN_GOOD)?;
    let built = link(runner, &sandbox, &command.with(["good.c", "-lm"]), "good")?;
    if !built.succeeded() {
        return Err(HostError::cannot("build a known good program", built.excerpt().join(" | ")));
    }
    let words = &[sandbox.folder.join("good").into()];
    let limits = Limits { memory: None, ..command.limits };
    let run = runner.run(&sandbox, &Job { words, environment, input: "", limits })?;
    let detail = match run.end {
        End::Exited(0) if run.stdout == b"good\n" => return Ok(sandbox),
        End::NotStarted(_) => "(is TMPDIR mounted noexec?)".into(),
        _ => String::from_utf8_lossy(&run.stderr).lines().next().unwrap_or_default().to_owned(),
    };
    Err(HostError::cannot("run a known good program", format_args!("it {} {detail}", run.end)))
}

/// A compiler's messages for a report: its errors, then its warnings, each with its source line.
pub fn errors_first(output: &Output) -> Vec<String> {
    let is_context = |line: &&String| {
        line.ends_with("':")
            || line.starts_with("cc1: ")
            || line.starts_with("In file included")
            || line.trim_start().starts_with("from ")
    };
    let lines = Vec::from_iter(output.lines.iter().filter(|line| !is_context(line)).cloned());
    let mut messages = Vec::from_iter(lines.chunk_by(|_, next| next.starts_with(' ')));
    messages
        .sort_by_key(|message| [": warning: ", ": note: "].map(|kind| message[0].contains(kind)));
    excerpt(&messages.concat())
}
