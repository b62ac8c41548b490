//! The compiler's warnings that show a real fault.

use super::error::{ErrorKind, RuntimeError};
use super::log::{between, file_and_line};
use crate::check::intake::source::{SourceLine, Sources};

pub const FLAGS: [&str; 3] = ["-Wall", "-Wno-error", "-S"];
/// Names each variable of over half the limit on memory. clang has no such warning.
pub const GCC_FLAG: &str = "-Wlarger-than=134217728";

#[derive(Default)]
pub struct Warnings {
    pub errors: Vec<RuntimeError>,
    /// The variables that the limit on memory has hardly any room for.
    pub too_large: Vec<RuntimeError>,
}

impl Warnings {
    pub fn parse(lines: &[String], sources: &Sources) -> Self {
        let mut found = Self::default();
        // Only gcc says which function it is in.
        let mut function = None;
        for line in lines {
            if line.ends_with(':') && !line.starts_with(' ') {
                function = between(line, "In function '", "'");
            }
            if let Some((location, message)) = line.split_once(": warning: ")
                && let Some((file, number)) = file_and_line(location)
                && let Some(place) = sources.line(file, number)
            {
                found.add(message, place, function);
            }
        }
        found
    }

    fn add(&mut self, message: &str, line: SourceLine, function: Option<&str>) {
        let (text, flag) = message.rsplit_once(" [-W").unwrap_or((message, ""));
        let lacks_value = [
            "control reaches end",
            "no return statement",
            "does not return a value",
            "with no value",
            "should return a value",
        ];
        let kind = if lacks_value.iter().any(|words| text.contains(words)) {
            Some(ErrorKind::NoReturn(function.map(String::from)))
        } else if text.starts_with("return type of 'main'") && line.text().contains("void") {
            Some(ErrorKind::VoidMain)
        } else if flag.starts_with("format") {
            wrong_argument(text)
        } else {
            None
        };
        if let Some(kind) = kind {
            RuntimeError::at(kind, Some(line)).add_to(&mut self.errors);
        } else if flag.starts_with("larger-than") {
            self.too_large.push(RuntimeError::at(ErrorKind::MemoryLimit, Some(line)));
        }
    }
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
