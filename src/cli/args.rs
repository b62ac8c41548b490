//! Splits a command line into options and operands.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::str::FromStr;

use super::options::Opt;
use crate::failure::Failure;
use crate::text::{self, Strictness, did_you_mean, nearest, quoted};

pub struct Command {
    /// Empty for the program's own job.
    pub name: &'static str,
    pub help: &'static str,
    /// What it accepts besides `--help` and `--version`.
    pub options: &'static [&'static [Opt]],
    pub run: fn(&Args) -> Result<(), Failure>,
}

#[derive(Default)]
pub struct Args {
    given: Vec<(Opt, OsString)>,
    pub operands: Vec<PathBuf>,
}

impl Args {
    pub fn parse(command: &Command, words: &[OsString]) -> Result<Self, Failure> {
        let mut args = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            match word.as_bytes() {
                b"--" => args.operands.extend(words.by_ref().map(PathBuf::from)),
                b"-h" => args.given.push((Opt::Help, OsString::new())),
                b"-V" => args.given.push((Opt::Version, OsString::new())),
                option @ [b'-', _, ..] => {
                    args.given.push(parse_option(command, option, &mut words)?)
                }
                _ => args.operands.push(word.into()),
            }
        }
        Ok(args)
    }

    /// The value of an option; of the last one, where it is repeated.
    pub fn value(&self, option: Opt) -> Option<&OsStr> {
        self.given.iter().rfind(|(given, _)| *given == option).map(|(_, value)| value.as_os_str())
    }

    pub fn has(&self, option: Opt) -> bool {
        self.value(option).is_some()
    }

    pub fn path(&self, option: Opt) -> Option<PathBuf> {
        self.value(option).map(PathBuf::from)
    }

    pub fn number<T>(&self, option: Opt, range: RangeInclusive<T>) -> Result<Option<T>, Failure>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(value) = self.value(option).map(OsStr::to_string_lossy) else { return Ok(None) };
        match value.parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => Err(Failure::usage(format!(
                "{option} takes a number from {} to {}, not {}",
                range.start(),
                range.end(),
                quoted(&value)
            ))),
        }
    }

    pub fn strictness(&self) -> Strictness {
        if self.has(Opt::Strict) { Strictness::Exact } else { Strictness::Forgiving }
    }

    pub fn at_most(&self, count: usize) -> Result<&[PathBuf], Failure> {
        match self.operands.get(count).map(|extra| text::path(extra)) {
            Some(extra) => Err(Failure::usage(format!("unexpected argument \"{extra}\""))),
            None => Ok(&self.operands),
        }
    }

    /// Exactly one operand for each of the `names`.
    pub fn exactly<const N: usize>(&self, names: [&str; N]) -> Result<&[PathBuf; N], Failure> {
        let missing = |_| Failure::usage(format!("{} is missing", names[self.operands.len()]));
        self.at_most(N)?.try_into().map_err(missing)
    }
}

fn parse_option<'a>(
    command: &Command,
    word: &[u8],
    rest: &mut impl Iterator<Item = &'a OsString>,
) -> Result<(Opt, OsString), Failure> {
    let mut parts = word.splitn(2, |&byte| byte == b'=');
    let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let attached = parts.next().map(OsStr::from_bytes);
    let known = || command.options.iter().copied().flatten().chain(&[Opt::Help, Opt::Version]);

    let Some(&option) = known().find(|option| option.name() == name) else {
        let advice = nearest(&name, known().map(|option| option.name()))
            .map(did_you_mean)
            .unwrap_or_default();
        return Err(Failure::usage(format!("unknown option {}{advice}", quoted(&name))));
    };
    let value = match attached {
        None if option.is_flag() => return Ok((option, OsString::new())),
        Some(_) if option.is_flag() => {
            return Err(Failure::usage(format!("{option} takes no value")));
        }
        Some(value) => Some(value.into()),
        // In `--name --plain`, the name was forgotten.
        None => rest.next().filter(|next| !next.as_bytes().starts_with(b"--")).cloned(),
    };
    match value {
        Some(value) if !value.is_empty() => Ok((option, value)),
        _ => Err(Failure::usage(format!("{option} needs a value"))),
    }
}
