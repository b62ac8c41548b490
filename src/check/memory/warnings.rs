//! The compiler's warnings that show a real fault.

use super::error::{ErrorKind, RuntimeError};
use super::log::between;
use crate::check::intake::source::{SourceLine, Sources};

/// Without optimisation, gcc does not follow a variable from one branch to the next.
pub const FLAGS: [&str; 4] = ["-Og", "-Wall", "-Wno-error", "-S"];
pub const GCC_FLAGS: [&str; 2] = ["-Wmaybe-uninitialized", "-Wlarger-than=1000000"];
/// Clang names a function only in the warning about its frame's size, so we ask for that on each.
pub const CLANG_FLAGS: [&str; 3] = ["-Wconditional-uninitialized", "-O0", "-Wframe-larger-than=1"];

#[derive(Default)]
pub struct Warnings {
    pub errors: Vec<RuntimeError>,
    /// Reads that are uninitialised for certain, and those that may be.
    pub uninitialised: Vec<RuntimeError>,
    pub maybe_uninitialised: Vec<RuntimeError>,
    /// The largest variable above a megabyte in each function, with its bytes. Globals have no function.
    pub large: Vec<(u64, SourceLine, Option<String>)>,
    /// The first line of the function with the most local variables, from clang.
    pub largest_frame: Option<SourceLine>,
}

impl Warnings {
    pub fn parse(lines: &[String], sources: &Sources) -> Self {
        let frame = |line: &String| {
            let (start, message) = placed(line, sources)?;
            let bytes: u64 = between(message, "stack frame size (", ")")?.parse().ok()?;
            Some((start, between(message, "'", "'")?.to_owned(), bytes))
        };
        let frames = Vec::from_iter(lines.iter().filter_map(frame));
        let enclosing = |place: &SourceLine| {
            let above = frames
                .iter()
                .filter(|(start, ..)| start.file == place.file && start.number <= place.number);
            above.max_by_key(|(start, ..)| start.number).map(|(_, name, _)| name.clone())
        };

        let (mut found, mut function) = (Self::default(), None);
        for line in lines {
            if line.ends_with(':') && !line.starts_with(' ') {
                function = between(line, "In function '", "'").map(String::from);
            }
            if let Some((place, message)) = placed(line, sources) {
                let function = function.clone().or_else(|| enclosing(&place));
                found.add(message, place, &function);
            }
        }
        found.large.sort_by_key(|&(bytes, ..)| std::cmp::Reverse(bytes));
        found.largest_frame = frames.into_iter().max_by_key(|one| one.2).map(|one| one.0);
        found
    }

    fn add(&mut self, message: &str, place: SourceLine, function: &Option<String>) {
        let (text, flag) = message.rsplit_once(" [-W").unwrap_or((message, ""));
        let lacks_value = [
            "control reaches end",
            "no return statement",
            "does not return a value",
            "with no value",
            "should return a value",
        ];
        if lacks_value.iter().any(|words| text.contains(words)) {
            RuntimeError::at(ErrorKind::NoReturn(function.clone()), Some(place))
                .add_to(&mut self.errors);
        } else if text.starts_with("return type of 'main'") && place.text().contains("void") {
            RuntimeError::at(ErrorKind::VoidMain, Some(place)).add_to(&mut self.errors);
        } else if let Some(kind) = wrong_argument(text).filter(|_| flag.starts_with("format")) {
            RuntimeError::at(kind, Some(place)).add_to(&mut self.errors);
        } else if flag.contains("uninitialized") {
            let is_certain = flag.starts_with("uninitialized");
            let list =
                if is_certain { &mut self.uninitialised } else { &mut self.maybe_uninitialised };
            RuntimeError::at(ErrorKind::Uninitialised(function.clone()), Some(place)).add_to(list);
        } else if flag.starts_with("larger-than") {
            let bytes = text.split(' ').find_map(|word| word.parse().ok());
            self.large.extend(bytes.map(|bytes| (bytes, place, function.clone())));
        }
    }
}

/// A warning's line and its message.
fn placed<'a>(line: &'a str, sources: &Sources) -> Option<(SourceLine, &'a str)> {
    let (location, message) = line.split_once(": warning: ")?;
    let mut parts = location.rsplitn(3, ':').skip(1);
    let number = parts.next()?.parse().ok()?;
    Some((sources.line(parts.next()?, number)?, message))
}

/// An argument that is missing, a number for a pointer, or a pointer for a number. Another type of
/// integer often works.
fn wrong_argument(text: &str) -> Option<ErrorKind> {
    let is_missing = text.contains("expects a matching") || text.starts_with("more '%'");
    let wanted = between(text, "type '", "'").unwrap_or_default();
    let given = text.rsplit_once("has type '").map_or(wanted, |(_, given)| given);
    let is_harmful = is_missing || wanted.contains('*') != given.contains('*');
    let lacks_ampersand = wanted.contains('*') && !["char *", "void *"].contains(&wanted);
    is_harmful.then(|| ErrorKind::Format { message: text.into(), lacks_ampersand })
}
