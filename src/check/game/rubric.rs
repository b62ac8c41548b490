//! The checks of a K project, and the ways to fail them.

use std::fmt;

/// In the order of the CSV's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    Structure,
    Compile,
    Cppcheck,
    Globals,
    Memory,
    IsGameWon,
    IsMovePossible,
    Update,
    Load,
    Save,
    AddPlayer,
}

impl Check {
    pub const ALL: [Self; 11] = {
        use Check::*;
        [
            Structure,
            Compile,
            Cppcheck,
            Globals,
            Memory,
            IsGameWon,
            IsMovePossible,
            Update,
            Load,
            Save,
            AddPlayer,
        ]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Structure => "structure",
            Self::Compile => "compile",
            Self::Cppcheck => "cppcheck",
            Self::Globals => "globals",
            Self::Memory => "memory",
            Self::IsGameWon => "is_game_won",
            Self::IsMovePossible => "is_move_possible",
            Self::Update => "update",
            Self::Load => "load",
            Self::Save => "save",
            Self::AddPlayer => "add_player",
        }
    }
}

macro_rules! clauses {
    ($($name:ident $(($($field:ident: $kind:ty),*))?: $title:literal;)*) => {
        /// One way to fail a check, from the most basic.
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Clause { $($name $(($($kind),*))?,)* }

        impl fmt::Display for Clause {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match self { $(Self::$name $(($($field),*))? => write!(f, $title),)* }
            }
        }
    };
}

clauses! {
    NoFolder(cause: String): "cannot open the folder: {cause}";
    NoSources: "there are no sources";
    Incomplete: "the project is incomplete";
    MissingFile(file: String): "{file} is missing";
    DoesNotCompile(file: String): "{file} does not compile";
    CannotBeBuilt(file: String): "{file} does not compile, even leniently";
    DoesNotLink: "the game does not link";
    DoesNotLinkWithTests(file: String): "{file} does not link with the tests";
    Cppcheck: "cppcheck has findings";
    Globals: "writable variables at file scope";
    Valgrind(what: String): "valgrind: {what}";
    Sanitizer(what: String): "sanitizer: {what}";
    Undefined(module: &'static str): "not defined in {module}.c";

    Crashes: "crashes";
    Hangs: "does not return";
    Exits: "ends the program";

    MissesK: "false though a K is on the board";
    InventsK: "true though no K is on the board";
    MissesEmptyCell: "false though a cell is empty";
    MissesPair: "false though two neighbours are equal";
    InventsMove: "true though the board is full and no neighbours are equal";

    DoesNotSlide: "did not slide the tiles all the way in the given direction";
    LosesTile: "lost, changed or misplaced a tile";
    AddsTile: "added a tile";
    DoesNotMerge: "left equal neighbours unmerged";
    MergesTwice: "merged twice";
    MergesWrongEnd: "merged from the wrong end";
    WrongPoints: "wrong points";
    TrueUnmoved: "true though nothing moved";
    FalseMoved: "false though tiles moved";
    ChangesOnWrongCall: "changed the game on a wrong call";
    TrueOnWrongCall: "true on a wrong call";

    WrongCount: "returns a wrong number of records";
    WrongRecords: "reads wrong records";
    ReadsTooMany: "reads more than ten records";
    MissingFileUnnoticed: "does not return -1 for a missing file";

    WrongLines: "does not write the list as NAME SCORE lines";
    KeepsOldFile: "keeps the file's old contents";
    FalseWritable: "false though the file can be written";
    TrueUnwritable: "true though the file cannot be written";

    WrongSize: "wrong size";
    WrongPlace: "puts the newcomer in the wrong place";
    LosesPlayers: "loses or reorders other players";
    AfterEqualScore: "does not put the newcomer before an equal score";
    WrongResult: "wrong return value";
}

/// One thing that is wrong, and what shows it.
pub type Symptom = (Clause, Vec<crate::check::evidence::Evidence>);

/// The clauses whose condition holds.
pub fn broken<const N: usize>(clauses: [(bool, Clause); N]) -> Vec<Clause> {
    clauses.into_iter().filter_map(|(is_broken, clause)| is_broken.then_some(clause)).collect()
}
