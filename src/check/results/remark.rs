//! The evidence that is one sentence, and reads the same in every report.

use std::fmt;

use super::input::Input;
use crate::check::counted;
use crate::check::exec::run::End;
use crate::race::input::Rejection;
use crate::race::track::BadTunnel;
use crate::text;

#[derive(Clone)]
pub enum Remark {
    End(End),
    /// The last turn that a program printed before it died, if any.
    LastTurn(Option<Vec<u8>>),
    /// The order in which a program must be given `s t n` to start the right race.
    ReadsInOrder(&'static str),
    TunnelEnd(TunnelEnd),
    /// Several of the errors that follow happen in one call.
    Candidates,
    /// The example does not have all of the errors that follow.
    OtherCalls,
    MustRefuse(Rejection),
    MendAndRunAgain,
    TestTheIndex,
    NoLine,
    SomeVariable,
    PerhapsAVariable,
    /// The last turn of a log in which nobody finishes.
    StopsShort(i64),
    Hidden,
    Denied,
    /// In how many calls of a K function a fault shows.
    Calls {
        failed: usize,
        all: usize,
    },
    /// The situation of one call, in words.
    Example(String),
    /// The directions in which `update` has this fault, if it does not have it in all four.
    OnlyMoving(Vec<&'static str>),
    /// How many calls came after one that hung.
    NotMade(usize),
    /// The players that a function of `hof.c` is given, and the text of the score file.
    GivenList(String),
    GivenFile(String),
    UseHofFile,
    /// With the number of calls that this repair cures.
    RightWithoutTile(usize),
    RightWithStandIn(usize),
    /// With what each repair does.
    OnceMended(Vec<&'static str>),
    /// The name of the file that `save` should write.
    RowsOfFile(String),
    OrderOfTies,
    OutdatedComment,
    NeedsEarlierCall,
    NotAgain,
}

/// Which half of a rule about tunnels an input breaks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TunnelEnd {
    EntranceTooLow,
    EntranceTooHigh,
    ExitTooLow,
    ExitTooHigh,
    ExitOnEarlierEntrance,
    EntranceOnEarlierExit,
}

impl TunnelEnd {
    pub fn of(rejection: &Rejection, input: &Input) -> Option<Self> {
        let Rejection::Tunnel { bad, ordinal, tunnel, length } = *rejection else { return None };
        let mut earlier = input.tunnels.iter().take(ordinal as usize - 1);
        Some(match bad {
            BadTunnel::Loop | BadTunnel::SharedEntrance => return None,
            BadTunnel::Chained if earlier.any(|other| other.enter == tunnel.exit) => {
                Self::ExitOnEarlierEntrance
            }
            BadTunnel::Chained => Self::EntranceOnEarlierExit,
            _ if tunnel.enter < 1 => Self::EntranceTooLow,
            _ if tunnel.enter > length - 2 => Self::EntranceTooHigh,
            _ if tunnel.exit < 1 => Self::ExitTooLow,
            _ => Self::ExitTooHigh,
        })
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::End(end) => return write!(f, "The program {end}."),
            Self::LastTurn(None) => "It had printed no turn yet.",
            Self::LastTurn(Some(line)) => {
                return write!(f, "The last turn that it printed: {}", text::cut(&text::visible(line), 80));
            }
            Self::ReadsInOrder(order) => {
                return write!(f, "The program reads them as {order}: given in that order, it starts the right race.");
            }
            Self::TunnelEnd(TunnelEnd::EntranceTooLow) => "It accepts an entrance below 1.",
            Self::TunnelEnd(TunnelEnd::EntranceTooHigh) => "It accepts an entrance above n-2.",
            Self::TunnelEnd(TunnelEnd::ExitTooLow) => "It accepts an exit below 1.",
            Self::TunnelEnd(TunnelEnd::ExitTooHigh) => "It accepts an exit above n-2.",
            Self::TunnelEnd(TunnelEnd::ExitOnEarlierEntrance) => "It accepts an exit on an earlier tunnel's entrance.",
            Self::TunnelEnd(TunnelEnd::EntranceOnEarlierExit) => "It accepts an entrance on an earlier tunnel's exit.",
            Self::Candidates => "At least one of these lines is the cause, so mend them all.",
            Self::OtherCalls => "The example shows the first of the lines below. Some of the others come from other calls.",
            Self::MustRefuse(rejection) => {
                let (status, rule) = (rejection.status(), rejection.rule());
                return write!(f, "This input must be refused with status {status}, before its numbers are used: {rule}.");
            }
            Self::MendAndRunAgain => "Mend each line above, and grade the program again. Until then, other faults may be hidden.",
            Self::TestTheIndex => "An index must be at least 0 and below the size of its array. Test the index before you use it, or make the array larger if it is too small.",
            Self::SomeVariable => "This case also goes right if the compiler gives every local variable a first value, so look for one that is unset.",
            Self::PerhapsAVariable => "Giving every local variable a first value helps too, but may only hide the error. Mend these lines first, and if the fault stays, look for a variable that is never set.",
            Self::StopsShort(turn) => return write!(f, "Its log stops at turn {turn}, with no car past the last cell."),
            Self::NoLine => "A build that lays out memory in another way gives another result, so luck decides this case. No line is proven to be the cause.",
            Self::Hidden => "Another fault hides this one. You will see it once that one is mended.",
            Self::Calls { failed, all } => return write!(f, "It happens in {failed} of {all} calls."),
            Self::Example(situation) => return write!(f, "For example, {situation}:"),
            Self::OnlyMoving(directions) => return write!(f, "It happens only when moving {}.", directions.join(" or ")),
            Self::NotMade(calls) => return write!(f, "After this hang, {} could not be made. They count as wrong.", counted(*calls, "call")),
            Self::GivenList(players) => return write!(f, "The list holds {players}."),
            Self::GivenFile(text) => return write!(f, "The file's text is {text:?}."),
            Self::UseHofFile => "Give fopen the macro HOF_FILE, with no quotes around it.",
            Self::RightWithoutTile(calls) => return write!(f, "add_random_tile belongs in main. Taking it out of update removes this fault from {}.", counted(*calls, "call")),
            Self::RightWithStandIn(calls) => return write!(f, "A correct is_move_possible in place of yours removes this fault from {} of update.", counted(*calls, "call")),
            Self::OnceMended(repairs) => return write!(f, "This is what happens once {}.", repairs.join(" and ")),
            Self::RowsOfFile(name) => return write!(f, "The rows are the contents of the file {name:?} after the call."),
            Self::OrderOfTies => "Among equal scores, a newcomer goes first, and the others keep their order.",
            Self::OutdatedComment => "A comment in the course's hof.h orders equal scores alphabetically. It is outdated, and the assignment's text overrides it: a newcomer goes before equal scores, and the others keep their order.",
            Self::NeedsEarlierCall => "It takes a second call to show: an earlier one leaves something behind, as in a static variable.",
            Self::NotAgain => "This call did not go wrong in that way when it was made again, alone.",
            Self::Denied => "The last system call that failed before the program stopped was one that the sandbox denies.",
        })
    }
}
