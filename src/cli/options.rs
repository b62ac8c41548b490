//! Every option of both programs.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Opt {
    Cases,
    Class,
    Count,
    Csv,
    Explain,
    Help,
    Html,
    Jobs,
    Json,
    Junit,
    MaxTurns,
    Name,
    NoMemory,
    NoSandbox,
    Plain,
    Save,
    Scores,
    Seed,
    Strict,
    Timeout,
    Version,
    WriteMissing,
    Xlsx,
}

impl Opt {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cases => "--cases",
            Self::Class => "--class",
            Self::Count => "--count",
            Self::Csv => "--csv",
            Self::Explain => "--explain",
            Self::Help => "--help",
            Self::Html => "--html",
            Self::Jobs => "--jobs",
            Self::Json => "--json",
            Self::Junit => "--junit",
            Self::MaxTurns => "--max-turns",
            Self::Name => "--name",
            Self::NoMemory => "--no-memory",
            Self::NoSandbox => "--no-sandbox",
            Self::Plain => "--plain",
            Self::Save => "--save",
            Self::Scores => "--scores",
            Self::Seed => "--seed",
            Self::Strict => "--strict",
            Self::Timeout => "--timeout",
            Self::Version => "--version",
            Self::WriteMissing => "--write-missing",
            Self::Xlsx => "--xlsx",
        }
    }

    /// Whether it takes no value.
    pub fn is_flag(self) -> bool {
        use Opt::*;
        matches!(
            self,
            Explain | Help | NoMemory | NoSandbox | Plain | Strict | Version | WriteMissing
        )
    }
}

impl fmt::Display for Opt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
