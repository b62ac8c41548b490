//! Reads what a compiler, a linker and `make` print.

use std::collections::BTreeSet;

use crate::check::exec::tool::Output;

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

/// Whether it is an error of the compiler, of its linker or of cppcheck.
fn is_build_error(line: &str) -> bool {
    let is_from_tool = line.split_once(": ").is_some_and(|(tool, rest)| {
        ["cc", "clang", "collect2", "cppcheck"].iter().any(|name| tool.contains(name))
            && rest.contains("error: ")
    });
    is_from_tool || is_in_source(line) || symbol_error(line).is_some()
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
    format!("something that the project names was not found on the grading machine ({line:.200})")
}

/// What stopped `make`, with the line that says why.
pub enum Stop<'a> {
    /// The compiler, the linker, or something that was not found.
    Build(&'a String),
    Analysis(&'a String),
    /// The text of the Makefile, so that no recipe failed.
    Rule,
    /// Any other command, or our limits. It may work on the student's machine.
    Other(Option<&'a String>),
}

impl<'a> Stop<'a> {
    /// `recipe` is the line of the Makefile at which it stopped.
    pub fn of(output: &'a Output, recipe: Option<&str>) -> Self {
        let is_finding =
            |line: &&String| place(line).is_some() && line.ends_with(']') && !line.contains("[-W");
        // An indented line is source that a tool quotes.
        let lines = output.lines.iter().filter(|line| !line.starts_with(' '));
        let (findings, others): (Vec<_>, Vec<_>) = lines.partition(is_finding);
        // What cppcheck prints is the cause if it was cppcheck that failed, and only then.
        let is_analysis = recipe.is_some_and(|line| line.to_lowercase().contains("cppcheck"));
        if let Some(line) = findings.first().filter(|_| is_analysis) {
            Self::Analysis(line)
        } else if let Some(line) = others.iter().copied().find(|line| is_build_error(line)) {
            let no_file = others.iter().find(|line| line.contains("No such file"));
            Self::Build(no_file.unwrap_or(&line))
        } else if others.last().is_some_and(|line| line.ends_with("Stop.")) {
            Self::Rule
        } else {
            let is_from_command =
                |line: &&String| !line.contains(": *** ") && !line.contains(".c:");
            Self::Other(others.into_iter().rfind(is_from_command))
        }
    }
}
