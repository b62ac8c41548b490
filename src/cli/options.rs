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
    Partial,
    Plain,
    Points,
    Save,
    Scores,
    Seed,
    Strict,
    Timeout,
    Upload,
    Version,
    Worksheet,
    WriteMissing,
    Xlsx,
}

/// With any of these, a grader's CSV has the columns for a gradebook too.
pub const GRADEBOOK_OPTIONS: &[Opt] = &[Opt::Points, Opt::Partial, Opt::Worksheet, Opt::Upload];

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
            Self::Partial => "--partial",
            Self::Plain => "--plain",
            Self::Points => "--points",
            Self::Save => "--save",
            Self::Scores => "--scores",
            Self::Seed => "--seed",
            Self::Strict => "--strict",
            Self::Timeout => "--timeout",
            Self::Upload => "--upload",
            Self::Version => "--version",
            Self::Worksheet => "--worksheet",
            Self::WriteMissing => "--write-missing",
            Self::Xlsx => "--xlsx",
        }
    }

    /// Whether it takes no value.
    pub fn is_flag(self) -> bool {
        use Opt::*;
        matches!(
            self,
            Explain
                | Help
                | NoMemory
                | NoSandbox
                | Partial
                | Plain
                | Strict
                | Version
                | WriteMissing
        )
    }
}

impl fmt::Display for Opt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
