//! Reads what a compiler, a linker and `make` print.

use std::collections::BTreeSet;

use crate::check::exec::tool::Output;
use crate::text;

/// As GNU ld and lld say it, before the name.
const UNDEFINED: [&str; 2] = ["undefined reference to ", "undefined symbol: "];

/// The lines that name a symbol, each once, or else all lines.
pub fn linker_errors(output: &Output) -> Vec<String> {
    let causes = BTreeSet::from_iter(output.lines.iter().filter_map(|line| symbol_error(line)));
    if causes.is_empty() { output.lines.clone() } else { Vec::from_iter(causes) }
}

/// The linker's line on a symbol, without its addresses and the names of objects.
pub fn symbol_error(line: &str) -> Option<String> {
    let mut signs = UNDEFINED.into_iter().chain(["multiple definition", "duplicate symbol"]);
    let start = signs.find_map(|words| line.find(words))?;
    let place = line[..start]
        .split([' ', ':'])
        .find(|word| word.ends_with(".c"))
        .map(|file| format!("{file}: "));
    Some(place.unwrap_or_default() + line[start..].split(';').next()?)
}

/// The name of which the linker says that nothing defines it.
pub fn undefined_name(line: &str) -> Option<&str> {
    let (_, name) = UNDEFINED.into_iter().find_map(|words| line.split_once(words))?;
    Some(name.trim_matches(['`', '\'']))
}

/// Each such name in the linker's `output`.
pub fn undefined_names(output: &Output) -> impl Iterator<Item = &str> {
    output.lines.iter().filter_map(|line| undefined_name(line))
}

/// The first `FILE:LINE:` in a tool's line.
pub fn place(line: &str) -> Option<(&str, usize)> {
    line.split(' ').find_map(|word| {
        let mut parts = word.trim_start_matches("./").split(':');
        Some((parts.next().filter(|file| file.contains('.'))?, parts.next()?.parse().ok()?))
    })
}

/// Whether it is a compiler's error about a line of C.
pub fn is_in_source(line: &str) -> bool {
    line.split_once(':').is_some_and(|(file, rest)| {
        (file.ends_with(".c") || file.ends_with(".h")) && rest.contains("error: ")
    })
}

/// Whether each error of a compiler is a warning that `-Werror` has made one.
pub fn has_only_warnings(output: &Output) -> bool {
    let mut errors = output.lines.iter().filter(|line| is_in_source(line)).peekable();
    errors.peek().is_some() && errors.all(|line| line.contains("[-Werror"))
}

/// Whether the compiler or its linker says, in its own name, why it has stopped.
fn is_from_compiler(line: &str) -> bool {
    const TOOLS: [&str; 7] = ["cc", "cc1", "clang", "collect2", "gcc", "ld", "mold"];
    let Some((path, rest)) = line.split_once(": ") else { return false };
    let mut words = path.rsplit('/').take(1).flat_map(|name| name.split(['-', '.']));
    words.any(|word| TOOLS.contains(&word))
        && !rest.starts_with("warning: ")
        && !rest.starts_with("note: ")
}

/// Whether it is an error of the compiler or its linker that every machine would give.
fn is_students_error(line: &str) -> bool {
    const WRONG_FILES: [&str; 4] =
        ["o such file", "no input files", "cannot specify", "same as output"];
    // A file with a full path belongs to this machine.
    let has_wrong_files =
        WRONG_FILES.iter().any(|words| line.contains(words)) && !line.contains(" /");
    is_in_source(line)
        || symbol_error(line).is_some()
        || (is_from_compiler(line) && has_wrong_files)
}

/// Whether it says that a header, a library or a command is not there.
pub fn is_not_found(line: &str) -> bool {
    const SIGNS: [&str; 7] = [
        ".h: No such file",
        ".h' file not found",
        "cannot find -l",
        "unable to find library",
        ": not found",
        "command not found",
        "was not found",
    ];
    let is_makes_own = line.starts_with("make") && line.contains("No such file");
    // A compiler indents the source that it quotes.
    !line.starts_with(' ') && (is_makes_own || SIGNS.iter().any(|words| line.contains(words)))
}

/// The reason for a look at a project of which a tool has said this `line`.
pub fn not_found_here(line: &str) -> String {
    let line = text::cut(line, 200);
    format!("something that the project names was not found on the grading machine ({line})")
}

/// What stopped `make`, with the line that says why.
pub enum Stop<'a> {
    /// An error in the sources or in the list of files, or something that was not found.
    Build(&'a String),
    /// The text of the Makefile, so that no recipe failed.
    Rule,
    /// An option, a linker, a library, any other command, or our limits. It may work on the student's
    /// machine.
    Other(Option<&'a String>),
}

impl<'a> Stop<'a> {
    /// `lacks_library` says whether a line is about a name that some library has.
    pub fn of(output: &'a Output, lacks_library: impl Fn(&str) -> bool) -> Self {
        // An indented line is source that a tool quotes. An analyser's finding ends with its id.
        let is_finding =
            |line: &str| place(line).is_some() && line.ends_with(']') && !line.contains("[-W");
        let lines = output.lines.iter().filter(|line| !line.starts_with(' ') && !is_finding(line));
        if let Some(line) =
            lines.clone().find(|line| is_students_error(line) && !lacks_library(line))
        {
            Self::Build(line)
        } else if let Some(line) = lines.clone().find(|line| lacks_library(line)) {
            Self::Other(Some(line))
        } else if output.lines.last().is_some_and(|line| line.ends_with("Stop.")) {
            Self::Rule
        } else {
            let is_from_command =
                |line: &&String| !line.contains(": *** ") && !line.contains(".c:");
            let refusal = lines.clone().find(|line| is_from_compiler(line));
            Self::Other(refusal.or(lines.clone().rfind(is_from_command)))
        }
    }
}
