//! Splits a command line into options and operands.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::failure::Failure;
use crate::text::quoted;

/// What one command accepts, besides `--help` and `--version`.
pub struct Command {
    pub help: &'static str,
    pub flags: &'static [&'static str],
    /// Options that take a value.
    pub options: &'static [&'static str],
    pub run: fn(&Args) -> Result<(), Failure>,
}

#[derive(Default)]
pub struct Args {
    given: Vec<(&'static str, OsString)>,
    pub operands: Vec<PathBuf>,
}

impl Args {
    pub fn parse(command: &Command, words: &[OsString]) -> Result<Self, Failure> {
        let mut args = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            match word.as_bytes() {
                b"--" => args.operands.extend(words.by_ref().map(PathBuf::from)),
                b"-h" | b"--help" => args.given.push(("--help", OsString::new())),
                b"-V" | b"--version" => args.given.push(("--version", OsString::new())),
                option @ [b'-', _, ..] => {
                    args.given.push(parse_option(command, option, &mut words)?)
                }
                _ => args.operands.push(word.into()),
            }
        }
        Ok(args)
    }

    /// The value of an option; of the last one, where it is repeated.
    pub fn value(&self, name: &str) -> Option<&OsStr> {
        self.given.iter().rfind(|(given, _)| *given == name).map(|(_, value)| value.as_os_str())
    }

    pub fn flag(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.value(name).map(PathBuf::from)
    }

    pub fn number<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<Option<T>, Failure>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(value) = self.value(name).map(OsStr::to_string_lossy) else { return Ok(None) };
        match value.parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => Err(Failure::usage(format!(
                "{name} takes a number from {} to {}, not {}",
                range.start(),
                range.end(),
                quoted(&value)
            ))),
        }
    }

    /// Exactly one operand for each of the `names`.
    pub fn exactly<const N: usize>(&self, names: [&str; N]) -> Result<&[PathBuf; N], Failure> {
        self.operands.as_slice().try_into().map_err(|_| match self.operands.get(N) {
            Some(extra) => Failure::usage(format!("unexpected argument \"{}\"", extra.display())),
            None => Failure::usage(format!("{} is missing", names[self.operands.len()])),
        })
    }
}

fn parse_option<'a>(
    command: &Command,
    word: &[u8],
    rest: &mut impl Iterator<Item = &'a OsString>,
) -> Result<(&'static str, OsString), Failure> {
    let mut parts = word.splitn(2, |&byte| byte == b'=');
    let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let attached = parts.next().map(OsStr::from_bytes);
    let among = |known: &[&'static str]| known.iter().copied().find(|&known| known == name);

    if let Some(flag) = among(command.flags) {
        return match attached {
            None => Ok((flag, OsString::new())),
            Some(_) => Err(Failure::usage(format!("{flag} takes no value"))),
        };
    }
    let option = among(command.options)
        .ok_or_else(|| Failure::usage(format!("unknown option {}", quoted(&name))))?;
    let value = match attached {
        Some(value) => Some(value.into()),
        // In `--name --plain`, the name was forgotten.
        None => rest.next().filter(|next| !next.as_bytes().starts_with(b"--")).cloned(),
    };
    match value {
        Some(value) if !value.is_empty() => Ok((option, value)),
        _ => Err(Failure::usage(format!("{option} needs a value"))),
    }
}
