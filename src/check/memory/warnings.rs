//! The compiler's warnings that show a real fault.

use super::error::{ErrorKind, RuntimeError};
use super::log::between;
use crate::check::source::{SourceLine, Sources};

/// Without optimisation, gcc does not follow a variable from one branch to the next.
pub const FLAGS: [&str; 4] = ["-Og", "-Wall", "-Wno-error", "-S"];
pub const GCC_FLAGS: [&str; 2] = ["-Wmaybe-uninitialized", "-Wlarger-than=1000000"];
pub const CLANG_FLAGS: [&str; 1] = ["-Wconditional-uninitialized"];

#[derive(Default)]
pub struct Warnings {
    pub errors: Vec<RuntimeError>,
    /// Reads that are uninitialised for certain, and those that may be.
    pub uninitialised: Vec<RuntimeError>,
    pub maybe_uninitialised: Vec<RuntimeError>,
    /// The largest variable above a megabyte in each function, with its bytes. Globals have no function.
    pub large: Vec<(u64, SourceLine, Option<String>)>,
}

impl Warnings {
    pub fn parse(lines: &[String], sources: &Sources) -> Self {
        let (mut found, mut function) = (Self::default(), None);
        for line in lines {
            if line.ends_with(':') && !line.starts_with(' ') {
                function = between(line, "In function '", "'").map(String::from);
            }
            let Some((location, message)) = line.split_once(": warning: ") else { continue };
            let mut parts = location.rsplitn(3, ':').skip(1);
            let number = parts.next().and_then(|number| number.parse().ok());
            let Some(place) = parts.next().zip(number).and_then(|(file, n)| sources.line(file, n))
            else {
                continue;
            };
            found.add(message, place, &function);
        }
        found.large.sort_by_key(|&(bytes, ..)| std::cmp::Reverse(bytes));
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
        let wanted_type = between(text, "type '", "'").unwrap_or_default();
        if lacks_value.iter().any(|words| text.contains(words)) {
            RuntimeError::at(ErrorKind::NoReturn(function.clone()), Some(place))
                .add_to(&mut self.errors);
        } else if flag.starts_with("format") && wanted_type.ends_with('*') && is_harmful(text) {
            RuntimeError::at(ErrorKind::Format(text.into()), Some(place)).add_to(&mut self.errors);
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

/// An argument that is no pointer at all. One to another type of integer often works.
fn is_harmful(text: &str) -> bool {
    text.rsplit_once("has type '").is_some_and(|(_, given)| !given.contains('*'))
}
