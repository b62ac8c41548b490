//! The course's ten scenarios, and our names for the rules that a program can break.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scenario {
    Parameters,
    TunnelValidation,
    TunnelList,
    PlainRaces,
    Swaps,
    Teleports,
    Eliminations,
    AllThree,
    Winner,
    Statistics,
}

impl Scenario {
    /// In the course's order, each with its title and its points.
    const TABLE: [(Self, &str, f64); 10] = [
        (Self::Parameters, "Parameters", 0.5),
        (Self::TunnelValidation, "Tunnel validation", 1.0),
        (Self::TunnelList, "Tunnel list", 0.5),
        (Self::PlainRaces, "Plain races", 2.0),
        (Self::Swaps, "Swaps", 1.0),
        (Self::Teleports, "Teleports", 1.5),
        (Self::Eliminations, "Eliminations", 1.0),
        (Self::AllThree, "All three", 1.0),
        (Self::Winner, "Winner", 0.5),
        (Self::Statistics, "Statistics", 1.0),
    ];

    pub fn all() -> [Self; 10] {
        Self::TABLE.map(|row| row.0)
    }

    pub fn number(self) -> usize {
        self as usize + 1
    }

    pub fn title(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    pub fn points(self) -> f64 {
        Self::TABLE[self as usize].2
    }

    /// How the name of a case says that it belongs here.
    pub fn prefix(self) -> String {
        format!("s{:02}-", self.number())
    }

    pub fn judges_turns(self) -> bool {
        (Self::PlainRaces..=Self::AllThree).contains(&self)
    }
}

/// From the most basic. Crashes and limits come last, since a broken rule often causes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Parameters,
    TunnelCheck,
    TunnelLine,
    Dice,
    Entry,
    Move,
    Swap,
    Teleport,
    Elimination,
    Winner,
    Visits,
    Format,
    ExitStatus,
    Compile,
    Crash,
    Timeout,
    OutputLimit,
}

impl Rule {
    pub fn id(self) -> &'static str {
        match self {
            Self::Parameters => "parameters",
            Self::TunnelCheck => "tunnel-check",
            Self::TunnelLine => "tunnel-line",
            Self::Dice => "dice",
            Self::Entry => "entry",
            Self::Move => "move",
            Self::Swap => "swap",
            Self::Teleport => "teleport",
            Self::Elimination => "elimination",
            Self::Winner => "winner",
            Self::Visits => "visits",
            Self::Format => "format",
            Self::ExitStatus => "exit-status",
            Self::Compile => "compile",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::OutputLimit => "output-limit",
        }
    }
}

/// One clause of a rule. Two faults are the same fault when they break the same clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clause {
    pub rule: Rule,
    pub sentence: &'static str,
}

macro_rules! clauses {
    ($($name:ident, $rule:ident: $sentence:literal;)*) => {
        impl Clause {
            $(pub const $name: Self = Self { rule: Rule::$rule, sentence: $sentence };)*
        }
    };
}

clauses! {
    VALID_PARAMETERS, Parameters:
        "any s > 0 and 10 <= n <= 100 with 4t <= n is valid, limits included";
    VALID_TUNNELS, TunnelCheck:
        "a tunnel may use any of cells 1 to n-2, and tunnels may share an exit";
    SILENT_PARAMETERS, Parameters:
        "bad parameters end the program with status 1 and no output at all";
    SILENT_TUNNELS, TunnelCheck:
        "a bad tunnel ends the program with status 2 and no output at all";
    TUNNEL_LINE, TunnelLine:
        "the first line lists every tunnel as [enter,exit], ascending by entrance";
    DICE, Dice:
        "each turn rolls R1, then R2: state = state * 16807 % 2147483647 in 64 bits, then 1 + \
         state % 6";
    ENTRY, Entry:
        "a car off the track enters on cell R1 + R2 - 7 if that sum is above 7, or else waits";
    MOVE, Move:
        "a car on the track moves forward by the higher die";
    SWAP, Swap:
        "6 and 6 from behind, or 1 and 1 from ahead, swap the cars instead of any move, even \
         one that would finish";
    NO_SWAP, Swap:
        "cars swap only if both are on the track, and only on 6 and 6 from behind or 1 and 1 \
         from ahead";
    TELEPORT, Teleport:
        "a car goes to a tunnel's exit exactly when it moves or enters onto its entrance";
    ELIMINATION, Elimination:
        "a car that ends its turn on the other's cell, even by entering or by a tunnel, sends \
         that one to -1, and nothing else does";
    FINISH, Winner:
        "the race ends as soon as a car reaches n or more, and the log shows that position";
    WINNER, Winner:
        "the winner is the player whose car passed the last cell";
    VISITS, Visits:
        "a turn counts one visit where its car ends up, never on an entrance, and a swap counts \
         both cells";
    TURN_FORMAT, Format:
        "every turn, from turn 1 of player 1, is a line [turn,player] [before] [R1,R2] [after], \
         then S, T, E or T E";
    FORMAT, Format:
        "the log is the TUNNELS: line, the turns, WINNER: and VISITS:, with single spaces, none \
         at the end of a line, and no newline after the last";
    EXIT_STATUS, ExitStatus:
        "a finished race ends with status 0";
    COMPILE, Compile:
        "a submission is a C file that compiles, or a program that starts";
    CRASH, Crash:
        "the program ends by itself, and within the memory limit";
    TIMEOUT, Timeout:
        "the program ends within the time limit";
    OUTPUT_LIMIT, OutputLimit:
        "the program prints the log and then stops";
}
