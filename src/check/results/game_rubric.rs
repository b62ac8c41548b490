//! The checks of a K project, and the ways to fail them.

use std::fmt;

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

    /// The course publishes no weights, so these are ours.
    pub fn points(self) -> f64 {
        match self {
            Self::Update => 3.0,
            Self::AddPlayer => 1.5,
            Self::IsMovePossible | Self::Load | Self::Save => 1.0,
            Self::IsGameWon | Self::Structure | Self::Compile | Self::Memory => 0.5,
            Self::Cppcheck | Self::Globals => 0.25,
            // The skeleton gives it.
            Self::AddRandomTile => 0.0,
        }
    }

    /// The functions come last in the enum.
    pub fn is_function(self) -> bool {
        self > Self::Memory
    }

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
    pub const ALL: [Self; 2] = [Self::K, Self::Hof];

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

/// Parts of a project that are not there, such as `ui.c`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lacks(pub Vec<&'static str>);

impl fmt::Display for Lacks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0[..] {
            [others @ .., last] if !others.is_empty() => {
                write!(f, "{} and {last}", others.join(", "))
            }
            one => f.write_str(&one.concat()),
        }
    }
}

macro_rules! clauses {
    ($($name:ident $(($($field:ident: $kind:ty),*))?: $title:literal;)*) => {
        /// One way to fail a check.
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
    NoSources: "k.c and hof.c are missing";
    WrongFolder(folder: String): "the sources are in {folder}, and not in ps2/";
    Incomplete(lacks: Lacks): "the project lacks {lacks}";
    Changed(module: Module, name: &'static str): "{module}.h changes the course's {name}";
    MakeFails(target: &'static str): "make {target} fails";
    NotMade(target: &'static str, file: &'static str): "make {target} leaves no file named {file}";
    GameIsNoProgram: "make all leaves a file named game, but it is not linked into a program";
    CleanLeaves(files: String): "make clean leaves {files}";
    CleanRemoves(file: &'static str): "make clean removes {file}";
    DoesNotCompile(file: String): "{file} does not compile";
    HasWarnings(file: String): "{file} has warnings, which the course treats as errors";
    DoesNotLink: "the game does not link";
    IncludesSource(file: String, other: String): "{file} includes {other}, so all that is in {other} is defined twice. Include its .h file instead";
    Cppcheck: "cppcheck has findings";
    Globals: "writable variables at file scope";
    Memory(class: Class, function: Check): "{class} in {function}";

    NeverUpdates: "nothing calls update, so the game cannot be played";
    ReadsNoInput: "the program reads no input at all, so the game cannot be played";

    MissingFile(module: Module): "{module}.c is missing";
    DoesNotLinkWithTests: "does not link with the tests";
    Undefined(module: Module): "not defined in {module}.c";
    AlwaysReturns(value: String): "returns {value} whatever it is given, like the skeleton's stub";
    DoesNothing: "changes nothing whatever it is given, like the skeleton's stub";
    WrongFile(opened: String, named: String): "opens the file {opened:?}, and not {named:?}";
    NotReached: "was not tried in some cases, since an earlier call did not return";
    Sandbox: "fails after the grader's sandbox denied it something, such as a file outside its folder. That is no rule of the assignment";
    UsesMissing(name: String): "uses {name}, which is in none of the files and libraries that the grader could link";
    Crashes: "crashes";
    CrashesWithoutFile: "crashes after fopen failed";
    Hangs: "does not return";
    Exits: "ends the program";

    MissesK: "false though a K is on the board";
    InventsK: "true though no K is on the board";
    MissesEmptyCell: "false though a cell is empty";
    MissesPair: "false though two neighbours are equal";
    InventsMove: "true though the board is full and no neighbours are equal";

    CallsAddRandomTile: "added a tile, by calling add_random_tile";
    TrustsIsMovePossible: "goes wrong because it relies on is_move_possible, which is wrong";
    WrongBoard: "wrong board";
    LeavesBoard: "left the board as it was";
    WrongDirection: "moved the tiles in another direction";
    KeepsMergedTile: "left both tiles of a merge on the board";
    AddsTile: "added a tile";
    DoesNotSlide: "did not slide the tiles all the way in the given direction";
    MergesTwice: "merged twice";
    DoesNotMerge: "left equal neighbours unmerged";
    MergesWrongEnd: "merged from the wrong end";
    WrongPoints: "wrong points";
    TrueUnmoved: "true though nothing moved";
    FalseMoved: "false though tiles moved";
    ChangesOnWrongCall: "changed the game though dy and dx are no direction";
    TrueOnWrongCall: "true though dy and dx are no direction";

    NoNewTile: "adds no tile";
    ChangesBoard: "changes something else than one empty cell";
    WrongLetter: "adds a tile that is no A and no B";
    NeverLetter(letter: char): "never adds the letter {letter}";
    NeverCell(row: usize, column: usize): "never fills some empty cells, such as board[{row}][{column}]";

    WrongList: "wrong list";
    WrongCount: "returns a wrong number of records";
    ReadsTooMany: "reads more than ten records";
    MissingFileUnnoticed: "does not return -1 for a missing file";

    WrongLines: "writes a wrong list to the file";
    KeepsOldFile: "keeps the file's old contents";
    FalseWritable: "false though the file can be written";
    TrueUnwritable: "true though the file cannot be written";

    WrongSize: "wrong size";
    NoTerminator: "copies the name without its end, so the name has no terminating zero";
    WrongCopy: "does not store the newcomer's name and score";
    WrongPlace: "puts the newcomer in the wrong place";
    WrongTies: "equal scores end in the wrong order";
    TiesByName: "orders equal scores by name";
    AfterEqualScore: "does not put the newcomer before an equal score";
    WrongResult: "wrong return value";
}

impl Clause {
    /// The plain clause of which this is a more exact name.
    pub fn plain(&self) -> Option<Self> {
        use Clause::*;
        Some(match self {
            CrashesWithoutFile => Crashes,
            LeavesBoard | WrongDirection | KeepsMergedTile | AddsTile => WrongBoard,
            DoesNotSlide | MergesTwice | DoesNotMerge | MergesWrongEnd => WrongBoard,
            ReadsTooMany => WrongCount,
            KeepsOldFile => WrongLines,
            NoTerminator | WrongCopy | WrongPlace => WrongList,
            TiesByName | AfterEqualScore => WrongTies,
            _ => return None,
        })
    }

    /// Whether it is one fault of the project, however many checks it fails.
    pub fn is_shared(&self) -> bool {
        matches!(self, Self::MissingFile(_) | Self::DoesNotCompile(_) | Self::DoesNotLinkWithTests)
    }

    /// Whether the student has not written the function.
    pub fn is_unwritten(&self) -> bool {
        matches!(
            self,
            Self::MissingFile(_) | Self::Undefined(_) | Self::AlwaysReturns(_) | Self::DoesNothing
        )
    }
}
