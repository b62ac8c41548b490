//! The checks of a K project, and the ways to fail them.

use std::fmt;

use super::evidence::Evidence;
use crate::check::memory::error::Class;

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
    AddRandomTile,
}

impl Check {
    pub const ALL: [Self; 12] = {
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
            AddRandomTile,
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
            Self::AddRandomTile => "add_random_tile",
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Module {
    K,
    Hof,
}

impl Module {
    pub fn file(self, extension: &str) -> String {
        format!("{self}.{extension}")
    }

    pub fn functions(self) -> Vec<Check> {
        use Check::*;
        match self {
            Self::K => vec![IsGameWon, IsMovePossible, Update, AddRandomTile],
            Self::Hof => vec![Load, Save, AddPlayer],
        }
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::K { "k" } else { "hof" })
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
    NoSources: "there are no sources";
    WrongFolder(folder: String): "the sources are in {folder}, and not in ps2/";
    SeveralFolders(all: String, graded: String): "there are sources in {all}, and none in ps2/ at the root; {graded} was graded";
    Incomplete: "the project is incomplete";
    Changed(module: Module, name: &'static str): "{module}.h changes the course's {name}";
    MakeFails(target: &'static str): "make {target} fails";
    NotMade(target: &'static str, file: &'static str): "make {target} leaves no file named {file}";
    CleanLeaves(files: String): "make clean leaves {files}";
    CleanRemoves(file: &'static str): "make clean removes {file}";
    DoesNotCompile(file: String): "{file} does not compile";
    DoesNotLink: "the game does not link";
    Cppcheck: "cppcheck has findings";
    Globals: "writable variables at file scope";
    Memory(class: Class, function: Check): "{class} in {function}";

    MissingFile(module: Module): "{module}.c is missing";
    CannotBeBuilt(module: Module): "{module}.c does not compile, even leniently";
    DoesNotLinkWithTests: "does not link with the tests";
    Undefined(module: Module): "not defined in {module}.c";
    AlwaysReturns(value: String): "returns {value} whatever it is given, like the skeleton's stub";
    DoesNothing: "changes nothing whatever it is given, like the skeleton's stub";
    WrongFile(opened: String, named: String): "opens the file {opened:?}, and not {named:?}";
    Crashes: "crashes";
    Hangs: "does not return";
    Exits: "ends the program";

    MissesK: "false though a K is on the board";
    InventsK: "true though no K is on the board";
    MissesEmptyCell: "false though a cell is empty";
    MissesPair: "false though two neighbours are equal";
    InventsMove: "true though the board is full and no neighbours are equal";

    WrongDirection(asked: String, got: String): "moves the tiles {got} when it should move them {asked}";
    DoesNotSlide: "did not slide the tiles all the way in the given direction";
    LosesTile: "lost, changed or misplaced a tile";
    KeepsMergedTile: "left both tiles of a merge on the board";
    AddsTile: "added a tile";
    DoesNotMerge: "left equal neighbours unmerged";
    MergesTwice: "merged twice";
    MergesWrongEnd: "merged from the wrong end";
    WrongPoints: "wrong points";
    TrueUnmoved: "true though nothing moved";
    FalseMoved: "false though tiles moved";
    ChangesOnWrongCall: "changed the game on a wrong call";
    TrueOnWrongCall: "true on a wrong call";

    NoNewTile: "adds no tile";
    ChangesBoard: "changes more than one empty cell";
    WrongLetter: "adds a tile that is no A and no B";
    NeverLetter(letter: char): "never adds the letter {letter}";
    NeverCell(row: usize, column: usize): "never fills some empty cells, such as board[{row}][{column}]";

    WrongCount: "returns a wrong number of records";
    WrongRecords: "reads wrong records";
    ReadsTooMany: "reads more than ten records";
    MissingFileUnnoticed: "does not return -1 for a missing file";

    WrongLines: "does not write the list as NAME SCORE lines";
    KeepsOldFile: "keeps the file's old contents";
    ReordersTies: "changes the order of equal scores";
    FalseWritable: "false though the file can be written";
    TrueUnwritable: "true though the file cannot be written";

    WrongSize: "wrong size";
    WrongCopy: "does not store the newcomer's name and score";
    WrongPlace: "puts the newcomer in the wrong place";
    LosesPlayers: "loses or reorders other players";
    AfterEqualScore: "does not put the newcomer before an equal score";
    WrongResult: "wrong return value";
}

impl Clause {
    /// Whether a call did not come back.
    pub fn is_death(&self) -> bool {
        matches!(self, Self::Crashes | Self::Hangs | Self::Exits)
    }
}

/// One thing that is wrong, and what shows it.
pub type Symptom = (Clause, Vec<Evidence>);

/// The clauses whose condition holds.
pub fn broken<const N: usize>(clauses: [(bool, Clause); N]) -> Vec<Clause> {
    clauses.into_iter().filter_map(|(is_broken, clause)| is_broken.then_some(clause)).collect()
}
