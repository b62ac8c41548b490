//! Every option of both programs.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Opt {
    Cases,
    Count,
    Csv,
    Explain,
    Help,
    Jobs,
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
}

impl Opt {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cases => "--cases",
            Self::Count => "--count",
            Self::Csv => "--csv",
            Self::Explain => "--explain",
            Self::Help => "--help",
            Self::Jobs => "--jobs",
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
