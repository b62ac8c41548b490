//! Proves that the inputs in `edges.txt` reach every edge.

use std::collections::HashSet;

use super::super::case::Case;
use super::super::events::{Event, Events};
use crate::check::results::input::Input;
use crate::check::results::race_rubric::Scenario::{self, *};
use crate::race::track::{Cell, OFF_TRACK, Parameters, Tunnel};
use crate::race::turn::{Turn, Visits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Act {
    Lands,
    SwapsFrom,
    SwapsTo,
    TeleportsFrom,
    TeleportsTo,
    Eliminates,
}
use Act::*;

/// Of the cells that allow an act: the first, the last, and the last of the longest track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Spot {
    First,
    Last,
    Farthest,
}

/// A `u8` is a player, and a scenario is a kind of race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Edge {
    WinsOn(u8, Cell),
    WinsBy(Scenario, u8, Cell),
    Enters(Scenario, u8, Cell),
    LandsOn(u8, Cell),
    On(Act, Cell),
    At(Scenario, u8, Act, Spot),
    Sees(Scenario, u8, Event),
    /// An act, and another one or two turns later.
    Follows(Scenario, Act, usize, Act),
    /// Of 25 tunnels, by its place as typed and by its place on the track.
    UsesTyped(usize),
    UsesSorted(usize),
    Length(i32),
    Tunnels(usize),
    FullTrack(i32),
    Turns(u64),
    Visited(u64),
}
use Edge::*;

const TURNS: [u64; 3] = [100, 256, 1000];
const VISITS: [u64; 3] = [10, 100, 256];

fn last_cell(act: Act, length: Cell) -> Cell {
    length - if matches!(act, TeleportsFrom | TeleportsTo) { 2 } else { 1 }
}

fn wanted() -> HashSet<Edge> {
    use Event::*;
    let swaps =
        (&[SwapsFrom, SwapsTo][..], &[SwapFromBehind, SwapFromAhead, SwapInsteadOfFinish][..]);
    let teleports = (&[TeleportsFrom, TeleportsTo][..], &[TeleportOnEntry, TeleportBackward][..]);
    let eliminations = (&[Eliminates][..], &[EliminationOnEntry][..]);
    let any =
        [SixesAhead, OnesBehind, SixesOffTrack, OnesOffTrack, SixesAlone, OnesAlone, LandOnExit];
    let mut edges = HashSet::new();
    for (kind, parts) in [
        (PlainRaces, vec![]),
        (Swaps, vec![swaps]),
        (Teleports, vec![teleports]),
        (Eliminations, vec![eliminations]),
        (AllThree, vec![swaps, teleports, eliminations, (&[], &[EliminationByTunnel])]),
    ] {
        for player in [1, 2] {
            edges.extend((10..=105).map(|cell| WinsOn(player, cell)));
            edges.extend((1..=99).map(|cell| LandsOn(player, cell)));
            edges.extend((0..=5).map(|excess| WinsBy(kind, player, excess)));
            edges.extend((1..=5).map(|cell| Enters(kind, player, cell)));
            for &act in parts.iter().flat_map(|part| part.0).chain(&[Lands]) {
                edges.extend(
                    [Spot::First, Spot::Last, Spot::Farthest].map(|s| At(kind, player, act, s)),
                );
                edges.extend((1..=last_cell(act, 100)).map(|cell| On(act, cell)));
            }
            let events = parts.iter().flat_map(|part| part.1).chain(&any).chain(&[WaitOnSeven]);
            edges.extend(events.map(|&event| Sees(kind, player, event)));
        }
        let acts = || parts.iter().filter_map(|part| part.0.first().copied());
        for (first, second) in acts().flat_map(|first| acts().map(move |second| (first, second))) {
            edges.extend([1, 2].map(|gap| Follows(kind, first, gap, second)));
        }
    }
    // An eliminated car must enter before it can swap.
    edges.remove(&Follows(AllThree, Eliminates, 1, SwapsFrom));
    edges.extend((0..25).flat_map(|place| [UsesTyped(place), UsesSorted(place)]));
    edges.extend((10..=100).map(Length).chain((0..=25).map(Tunnels)));
    edges.extend((10..=13).chain(97..=100).map(FullTrack));
    edges.extend(TURNS.map(Turns).into_iter().chain(VISITS.map(Visited)));
    edges
}

fn acts(turn: &Turn) -> impl Iterator<Item = (Act, Cell)> + use<> {
    let all = [
        (turn.after != OFF_TRACK && !turn.wins, Lands, turn.after),
        (turn.swapped, SwapsFrom, turn.before),
        (turn.swapped, SwapsTo, turn.after),
        (turn.teleported(), TeleportsFrom, turn.target),
        (turn.teleported(), TeleportsTo, turn.after),
        (turn.eliminated(), Eliminates, turn.after),
    ];
    all.into_iter().filter_map(|(happened, act, cell)| happened.then_some((act, cell)))
}

fn reached(case: &Case) -> HashSet<Edge> {
    let Some(race) = case.race() else { return HashSet::new() };
    let (kind, length, typed) = (case.kind, race.track.length(), &case.input.tunnels);
    let mut edges = HashSet::from([Length(length.into()), Tunnels(typed.len())]);
    edges.extend((typed.len() == length as usize / 4).then_some(FullTrack(length.into())));
    let (turns, mut visits) = (Vec::from_iter(race.turns()), Visits::new(&race.track));
    for (index, turn) in turns.iter().enumerate() {
        let player = turn.player();
        visits.count(turn.before, turn.after, turn.swapped);
        if turn.wins {
            edges.extend([WinsOn(player, turn.after), WinsBy(kind, player, turn.after - length)]);
        }
        edges.extend((turn.before == OFF_TRACK).then_some(Enters(kind, player, turn.target)));
        edges.insert(LandsOn(player, turn.after));
        let events = Events::of_turn(turn, &race.track);
        edges.extend(Event::ALL.iter().filter(|&&e| events.has(e)).map(|&e| Sees(kind, player, e)));
        for (act, cell) in acts(turn) {
            edges.insert(On(act, cell));
            let spots = [
                (Spot::First, 1),
                (Spot::Last, last_cell(act, length)),
                (Spot::Farthest, last_cell(act, 100)),
            ];
            edges.extend(
                spots.iter().filter(|spot| spot.1 == cell).map(|s| At(kind, player, act, s.0)),
            );
            for (gap, later) in turns[index..].iter().enumerate().skip(1).take(2) {
                edges.extend(acts(later).map(|(second, _)| Follows(kind, act, gap, second)));
            }
        }
        if turn.teleported() && typed.len() == 25 {
            let entrances = || typed.iter().map(|tunnel| tunnel.enter as Cell);
            edges.extend(entrances().position(|cell| cell == turn.target).map(UsesTyped));
            edges.insert(UsesSorted(entrances().filter(|&cell| cell < turn.target).count()));
        }
    }
    let most = visits.0.into_iter().max().unwrap_or(0);
    edges.extend(TURNS.into_iter().filter(|&count| case.turns() >= count).map(Turns));
    edges.extend(VISITS.into_iter().filter(|&count| most >= count).map(Visited));
    edges
}

/// Each limit, broken by little at each place in the input where a program may forget to look.
fn rejections() -> Vec<Input> {
    let full = |count: i32| {
        Vec::from_iter((0..count).map(|k| Tunnel { enter: 2 * k + 3, exit: 2 * k + 2 }))
    };
    let mut inputs =
        Vec::from_iter((10..=13).chain(97..=100).map(|n| Input::new(7, n, full(n / 4 + 1))));
    let stray = vec![Tunnel { enter: 0, exit: 0 }];
    inputs.extend(
        [(0, 20), (i32::MIN, 20), (7, 9), (7, 1000)].map(|(s, n)| Input::new(s, n, stray.clone())),
    );
    // An array that is sized by t before its check then takes more than the stack.
    inputs.push(Input {
        parameters: Parameters { seed: 1, tunnels: 3_000_000, length: 10 },
        tunnels: Vec::new(),
    });
    // Clear of the limits on the parameters, so that a fault in those shows elsewhere.
    for (count, length) in [(2, 13), (23, 99)] {
        let last = count as usize - 1;
        let mut broken = |change: &dyn Fn(&mut [Tunnel])| {
            let mut tunnels = full(count);
            change(&mut tunnels);
            inputs.push(Input::new(7, length, tunnels));
        };
        for (one, other) in [(0, last), (last, last - 1)] {
            for cell in [-1, 0, length - 1, length] {
                broken(&|tunnels| tunnels[one].enter = cell);
                broken(&|tunnels| tunnels[one].exit = cell);
            }
            broken(&|tunnels| tunnels[one].exit = tunnels[one].enter);
            broken(&|tunnels| tunnels[one].enter = tunnels[other].enter);
            broken(&|tunnels| tunnels[one].exit = tunnels[other].enter);
            broken(&|tunnels| tunnels[one].enter = tunnels[other].exit);
        }
    }
    inputs
}

#[test]
fn the_table_reaches_every_edge() {
    let (mut edges, mut inputs) = (wanted(), rejections());
    for case in super::cases() {
        edges = &edges - &reached(&case);
        inputs.retain(|input| *input != case.input || case.race().is_some());
    }
    assert_eq!((edges, inputs), (HashSet::new(), Vec::new()));
}
