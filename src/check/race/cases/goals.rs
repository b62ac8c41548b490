//! What the built-in suite aims at: every rule, both sides of every limit, and events that coincide.

use super::events::Event::{self, *};
use crate::check::results::race_rubric::Scenario;
use Place::{Cell, FromEnd};
use Shape::*;

/// How to lay out an input. Whatever a shape does not mention is random, and clear of any limit.
#[derive(Clone, Copy)]
pub enum Shape {
    Ordinary,
    Seed(i32),
    /// This many tunnels, on a track of this length.
    Sized(i32, i32),
    /// One entrance, or one exit, on this cell.
    Enter(Place),
    Exit(Place),
    Loop,
    Neighbours,
    /// Four tunnels, of which the first and the last have something in common.
    SameEntrance,
    SameExit,
    SameTunnel,
    ExitOnEarlierEntrance,
    ExitOnLaterEntrance,
    /// Typed so that neither end, nor the reverse, nor the order as text, is the right order.
    Unsorted,
    /// Two rows of five backward tunnels, which take long to pass.
    Walled,
}

#[derive(Clone, Copy)]
pub enum Place {
    Cell(i32),
    /// Counted from `n`.
    FromEnd(i32),
}

/// A name, a shape, and the events that the race must have; none for input that is rejected.
pub type Goal = (&'static str, Shape, Option<&'static [Event]>);

const fn rejected(name: &'static str, shape: Shape) -> Goal {
    (name, shape, None)
}

const fn accepted(name: &'static str, shape: Shape, events: &'static [Event]) -> Goal {
    (name, shape, Some(events))
}

const fn race(name: &'static str, events: &'static [Event]) -> Goal {
    accepted(name, Ordinary, events)
}

pub fn of(scenario: Scenario) -> &'static [Goal] {
    match scenario {
        Scenario::Parameters => PARAMETERS,
        Scenario::TunnelValidation => TUNNEL_VALIDATION,
        Scenario::TunnelList => TUNNEL_LIST,
        Scenario::PlainRaces => PLAIN_RACES,
        Scenario::Swaps => SWAPS,
        Scenario::Teleports => TELEPORTS,
        Scenario::Eliminations => ELIMINATIONS,
        Scenario::AllThree => ALL_THREE,
        Scenario::Winner => WINNER,
        Scenario::Statistics => STATISTICS,
    }
}

const PARAMETERS: &[Goal] = &[
    rejected("track-of-101", Sized(2, 101)),
    accepted("track-of-100", Sized(2, 100), &[LongestTrack, LastCell, Swap]),
    rejected("track-of-9", Sized(1, 9)),
    accepted("track-of-10", Sized(1, 10), &[ShortestTrack]),
    rejected("seed-0", Seed(0)),
    accepted("seed-1", Seed(1), &[SmallestSeed]),
    rejected("negative-seed", Seed(-1)),
    accepted("largest-seed", Seed(i32::MAX - 1), &[LargestSeed, OnesBehind]),
    accepted("no-tunnels", Sized(0, 20), &[NoTunnels]),
    accepted("tunnels-fill-half", Sized(3, 12), &[MostTunnels]),
    accepted("tunnels-almost-fill-half", Sized(3, 15), &[MostTunnels]),
    accepted("25-tunnels", Sized(25, 100), &[MostTunnels, Swap, Teleport, Elimination]),
    rejected("track-one-cell-short-of-its-tunnels", Sized(4, 15)),
    rejected("one-tunnel-too-many", Sized(6, 20)),
    rejected("26-tunnels", Sized(26, 100)),
    rejected("track-of-0", Sized(0, 0)),
    rejected("negative-track", Sized(0, -20)),
];

const TUNNEL_VALIDATION: &[Goal] = &[
    rejected("entrance-on-first-cell", Enter(Cell(0))),
    accepted("entrance-on-cell-1", Enter(Cell(1)), &[FirstEntrance, TeleportOnEntry]),
    rejected("exit-on-first-cell", Exit(Cell(0))),
    accepted("exit-on-cell-1", Exit(Cell(1)), &[FirstExit, TeleportBackward]),
    rejected("entrance-on-last-cell", Enter(FromEnd(-1))),
    accepted("entrance-before-last-cell", Enter(FromEnd(-2)), &[LastEntrance, TeleportBackward]),
    rejected("exit-on-last-cell", Exit(FromEnd(-1))),
    accepted("exit-before-last-cell", Exit(FromEnd(-2)), &[LastExit, TeleportForward]),
    rejected("negative-entrance", Enter(Cell(-1))),
    rejected("negative-exit", Exit(Cell(-1))),
    rejected("entrance-past-the-end", Enter(FromEnd(0))),
    rejected("exit-past-the-end", Exit(FromEnd(0))),
    rejected("entrance-far-past-the-end", Enter(FromEnd(25))),
    rejected("exit-far-past-the-end", Exit(FromEnd(25))),
    rejected("entrance-is-its-exit", Loop),
    accepted("entrance-beside-its-exit", Neighbours, &[OneCellTunnel, Teleport]),
    rejected("shared-entrance", SameEntrance),
    accepted("shared-exit", SameExit, &[SharedExit, Teleport]),
    rejected("same-tunnel-twice", SameTunnel),
    rejected("exit-is-an-earlier-entrance", ExitOnEarlierEntrance),
    rejected("exit-is-a-later-entrance", ExitOnLaterEntrance),
];

const TUNNEL_LIST: &[Goal] =
    &[accepted("unsorted", Unsorted, &[]), accepted("one-tunnel", Sized(1, 24), &[])];

const PLAIN_RACES: &[Goal] = &[
    race("seven-waits", &[WaitOnSeven]),
    race("eight-enters", &[EntryOnEight]),
    race("overtaking", &[Overtake]),
    accepted("long-track", Sized(1, 80), &[]),
];

const SWAPS: &[Goal] = &[
    race("both-kinds", &[SwapFromBehind, SwapFromAhead]),
    race("from-behind", &[SwapFromBehind]),
    race("from-ahead", &[SwapFromAhead]),
    race("instead-of-finishing", &[SwapInsteadOfFinish]),
    race("sixes-ahead", &[Swap, SixesAhead]),
    race("ones-behind", &[Swap, OnesBehind]),
    race("sixes-off-the-track", &[Swap, SixesOffTrack]),
    race("ones-off-the-track", &[Swap, OnesOffTrack]),
    race("sixes-alone", &[Swap, SixesAlone]),
    race("ones-alone", &[Swap, OnesAlone]),
];

const TELEPORTS: &[Goal] = &[
    race("forward", &[TeleportForward]),
    race("backward", &[TeleportBackward]),
    race("on-entering", &[TeleportOnEntry]),
    race("exit-is-no-entrance", &[Teleport, LandOnExit]),
];

const ELIMINATIONS: &[Goal] = &[
    race("by-first-winner", &[Elimination, FirstWins]),
    race("by-second-winner", &[Elimination, SecondWins]),
    race("on-entering", &[EliminationOnEntry]),
    race("not-by-overtaking", &[Elimination, Overtake]),
];

const ALL_THREE: &[Goal] = &[
    race("elimination-at-an-exit", &[Swap, Teleport, EliminationByTunnel]),
    race("all-on-entering", &[Swap, TeleportOnEntry, EliminationOnEntry, EliminationByTunnel]),
    race("doubles-off-the-track", &[Swap, Teleport, Elimination, SixesOffTrack, OnesAlone]),
    accepted("many-tunnels", Sized(12, 96), &[Swap, Teleport, Elimination]),
    accepted("over-1000-turns", Walled, &[Swap, Teleport, Elimination, ThousandTurns]),
];

const WINNER: &[Goal] = &[
    race("first-player", &[FirstWins, Overshoot]),
    race("second-player", &[SecondWins, Overshoot]),
    race("exactly-n-wins", &[ExactFinish]),
    race("last-cell-does-not-win", &[LastCell]),
    race("swap-on-the-last-cell", &[LastCell, SwapFromAhead, SwapInsteadOfFinish]),
];

const STATISTICS: &[Goal] = &[
    race("all-three", &[Swap, Teleport, EliminationByTunnel]),
    race("last-cell", &[LastCell, ExactFinish]),
    race("swaps", &[SwapFromBehind, SwapFromAhead]),
    race("teleports", &[TeleportOnEntry, LandOnExit]),
    race("eliminations", &[EliminationOnEntry]),
];
