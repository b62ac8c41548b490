//! The course's ten scenarios, and our names for the rules that a program can break.

use crate::race::track::{BadParameter, BadTunnel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

    pub fn judges_refusal(self) -> bool {
        self <= Self::TunnelValidation
    }

    pub fn judges_turns(self) -> bool {
        (Self::PlainRaces..=Self::AllThree).contains(&self)
    }
}

/// From the most basic. Crashes and limits come last, since a broken rule often causes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Surroundings,
    Memory,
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
            Self::Surroundings => "surroundings",
            Self::Memory => "memory",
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

macro_rules! clauses {
    ($($name:ident $(($bad:ident: $kind:ty))?, $rule:ident: $sentence:expr;)*) => {
        /// One way to break a rule. Faults are told in this order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Clause { $($name $(($kind))?,)* }

        impl Clause {
            pub fn rule(self) -> Rule {
                match self { $(Self::$name { .. } => Rule::$rule,)* }
            }

            pub fn sentence(self) -> &'static str {
                match self { $(Self::$name $(($bad))? => $sentence,)* }
            }
        }
    };
}

impl Clause {
    /// Whether legal input was refused.
    pub fn is_refusal(self) -> bool {
        matches!(self, Self::ValidParameters | Self::ValidTunnels)
    }

    /// Whether a number was accepted that may lie outside an array.
    pub fn is_missing_range_check(self) -> bool {
        matches!(self, Self::TunnelRange | Self::BadParameter(_))
    }
}

clauses! {
    System, Surroundings:
        "a program runs on any computer, so it calls no command such as system(\"pause\") or \
         system(\"cls\")";
    InputFile, Surroundings:
        "a program reads stdin and writes stdout, and puts no file in their place with freopen or \
         fopen";
    Sandbox, Surroundings:
        "in the grader's sandbox, a program may use only files in its current folder, and no network. \
         That is no rule of the assignment";
    Memory, Memory:
        "a program stays inside its arrays, and does nothing else that C leaves undefined";
    Undefined, Memory:
        "a program does nothing that C leaves undefined";
    InputOrder, Parameters:
        "the input starts with the seed, the number of tunnels and the track length, in the order s t n";
    ValidParameters, Parameters:
        "any s > 0 and 10 <= n <= 100 with 4t <= n is valid, limits included";
    SilentParameters, Parameters:
        "bad parameters end the program with status 1 and no output at all";
    BadParameter(bad: BadParameter), Parameters: bad.rule();
    SilentTunnels, TunnelCheck:
        "a bad tunnel ends the program with status 2 and no output at all";
    ValidTunnels, TunnelCheck:
        "a tunnel may use any of cells 1 to n-2, and tunnels may share an exit";
    TunnelRange, TunnelCheck:
        "both ends of a tunnel lie on cells 1 to n-2, or else the program ends with status 2";
    BadTunnel(bad: BadTunnel), TunnelCheck: bad.rule();
    Prompt, Format:
        "the assignment allows no prompt: print nothing before the TUNNELS: line, and nothing \
         at all for input that is refused";
    TunnelLine, TunnelLine:
        "the first line lists every tunnel as [enter,exit], ascending by entrance";
    Overflow, Dice:
        "the product state * 16807 needs 64 bits (long long). Here it overflows 32 bits";
    Rand, Dice:
        "the dice come from the course's generator, state = state * 16807 % 2147483647. These are \
         rand()'s dice";
    SeedUnused, Dice:
        "the generator starts from the seed s. These dice are the same for every seed";
    Dice, Dice:
        "each turn rolls R1, then R2: state = state * 16807 % 2147483647 in 64 bits, then 1 + \
         state % 6";
    DiceOrder, Dice:
        "each turn rolls R1, then R2. These are the right dice, but exchanged. C leaves the order of \
         a call's arguments open, so roll each die in a statement of its own";
    Entry, Entry:
        "a car off the track enters on cell R1 + R2 - 7 if that sum is above 7, or else waits";
    Move, Move:
        "a car on the track moves forward by the higher die";
    Swap, Swap:
        "6 and 6 from behind, or 1 and 1 from ahead, swap the cars instead of a move";
    SwapAtFinish, Swap:
        "6 and 6 from behind, or 1 and 1 from ahead, swap the cars instead of any move, even \
         one that would finish";
    NoSwap, Swap:
        "cars swap only if both are on the track, and only on 6 and 6 from behind or 1 and 1 \
         from ahead";
    Teleport, Teleport:
        "a car goes to a tunnel's exit exactly when it moves or enters onto its entrance";
    Elimination, Elimination:
        "a car that ends its turn on the other's cell, even by entering or by a tunnel, sends \
         that one to -1, and nothing else does";
    Finish, Winner:
        "the race goes on until a car reaches n or more and ends right then, and the log shows \
         that position";
    Winner, Winner:
        "the winner is the player whose car passed the last cell";
    Visits, Visits:
        "a turn counts one visit where its car ends up, never on an entrance, and a swap counts \
         both cells";
    TurnFormat, Format:
        "every turn, from turn 1 of player 1, is a line [turn,player] [before] [R1,R2] [after], \
         then S, T, E or T E";
    Format, Format:
        "the log is the TUNNELS: line, the turns, WINNER: and VISITS:, with single spaces, none \
         at the end of a line, and no newline after the last";
    // Apart from the next, since here the status is luck, and the row needs a look.
    VoidMain, ExitStatus:
        "a finished race ends with status 0";
    ExitStatus, ExitStatus:
        "a finished race ends with status 0";
    Compile, Compile:
        "a submission is a C file that compiles, or a program that starts";
    MemoryLimit, Crash:
        "the program stays within the memory limit of 256 MiB";
    Crash, Crash:
        "the program ends by itself, without a crash";
    Timeout, Timeout:
        "the program ends within the time limit";
    OutputLimit, OutputLimit:
        "the program prints the log and then stops";
}
