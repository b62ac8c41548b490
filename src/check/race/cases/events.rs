//! What is noteworthy about a race: cases are chosen by it, and shrunk with it.

use crate::race::rng::Dice;
use crate::race::track::{LENGTHS, OFF_TRACK, Track};
use crate::race::turn::{ENTRY_SUM, Race, Turn};

macro_rules! events {
    ($($group:ident: $($event:ident)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Event { $($($event,)*)* }

        impl Event {
            pub const ALL: &[Self] = &[$($(Self::$event,)*)*];
        }

        impl Events {
            $(pub const $group: Self = Self(0 $(| 1 << Event::$event as u64)*);)*
            const GROUPS: &[Self] = &[$(Self::$group,)*];
        }
    };
}

// A group holds the events where one kind of fault can show. Any race may have ordinary ones.
events! {
    PARAMETER_LIMITS: SmallestSeed LargestSeed ShortestTrack LongestTrack NoTunnels MostTunnels;
    TUNNEL_LIMITS: FirstEntrance LastEntrance FirstExit LastExit SharedExit OneCellTunnel;
    DOUBLES: Swap SwapFromBehind SwapFromAhead SwapInsteadOfFinish SixesAhead OnesBehind
        SixesOffTrack OnesOffTrack SixesAlone OnesAlone;
    TUNNELS: Teleport TeleportForward TeleportBackward TeleportOnEntry LandOnExit;
    ELIMINATIONS: Elimination EliminationOnEntry EliminationByTunnel;
    FINISH_LIMITS: LastCell ExactFinish;
    ORDINARY: WaitOnSeven EntryOnEight Overtake FirstWins SecondWins Overshoot ThousandTurns;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Events(u64);

impl Events {
    pub fn of(events: &[Event]) -> Self {
        Self(events.iter().fold(0, |bits, &event| bits | 1 << event as u64))
    }

    fn when<const N: usize>(conditions: [(Event, bool); N]) -> Self {
        Self(
            conditions
                .iter()
                .fold(0, |bits, &(event, holds)| bits | u64::from(holds) << event as u64),
        )
    }

    pub fn has(self, event: Event) -> bool {
        self.includes(Self::of(&[event]))
    }

    pub fn includes(self, other: Self) -> bool {
        self.within(other) == other
    }

    pub fn within(self, group: Self) -> Self {
        Self(self.0 & group.0)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether all `wanted` events are here, and none from a group that was not asked for. Then a
    /// fault of another kind cannot fail the case.
    pub fn isolates(self, wanted: Self) -> bool {
        let is_asked_for = |group| {
            group == Self::ORDINARY || wanted.within(group).0 != 0 || self.within(group).0 == 0
        };
        self.includes(wanted) && Self::GROUPS.iter().copied().all(is_asked_for)
    }

    /// For a race that ends.
    pub fn of_race(race: &Race) -> Self {
        race.turns().fold(Self::of_input(race), |events, turn| {
            events.union(Self::of_turn(&turn, &race.track))
        })
    }

    pub fn of_input(race: &Race) -> Self {
        use Event::*;
        let tunnels: Vec<_> = race.track.tunnels().collect();
        let (length, last_inner) = (i32::from(race.track.length()), race.track.length() - 2);
        let any =
            |test: &dyn Fn(i8, i8) -> bool| tunnels.iter().any(|&(enter, exit)| test(enter, exit));
        Self::when([
            (SmallestSeed, race.seed == 1),
            (LargestSeed, race.seed == i32::MAX as u32 - 1),
            (ShortestTrack, length == *LENGTHS.start()),
            (LongestTrack, length == *LENGTHS.end()),
            (NoTunnels, tunnels.is_empty()),
            (MostTunnels, tunnels.len() as i32 == length / 4),
            (FirstEntrance, any(&|enter, _| enter == 1)),
            (LastEntrance, any(&|enter, _| enter == last_inner)),
            (FirstExit, any(&|_, exit| exit == 1)),
            (LastExit, any(&|_, exit| exit == last_inner)),
            (SharedExit, any(&|enter, exit| any(&|other, same| other != enter && same == exit))),
            (OneCellTunnel, any(&|enter, exit| enter.abs_diff(exit) == 1)),
        ])
    }

    pub fn of_turn(turn: &Turn, track: &Track) -> Self {
        use Event::*;
        let Turn { before, opponent, target, after, swapped, wins, .. } = *turn;
        let eliminated = turn.eliminated();
        let (sum, length, teleported) = (turn.dice.sum(), track.length(), turn.teleported());
        let (entering, alone) = (before == OFF_TRACK, opponent == OFF_TRACK);
        let (sixes, ones) = (turn.dice == Dice::SIXES, turn.dice == Dice::ONES);
        Self::when([
            (Swap, swapped),
            (SwapFromBehind, swapped && sixes),
            (SwapFromAhead, swapped && ones),
            (SwapInsteadOfFinish, swapped && before + turn.dice.higher() >= length),
            (SixesAhead, sixes && !alone && before > opponent),
            (OnesBehind, ones && !entering && before < opponent),
            (SixesOffTrack, sixes && entering && !alone),
            (OnesOffTrack, ones && entering && !alone),
            (SixesAlone, sixes && alone),
            (OnesAlone, ones && alone && !entering),
            (Teleport, teleported),
            (TeleportForward, after > target),
            (TeleportBackward, after < target),
            (TeleportOnEntry, teleported && entering),
            (LandOnExit, !teleported && !swapped && track.is_exit(after)),
            (Elimination, eliminated),
            (EliminationOnEntry, eliminated && entering),
            (EliminationByTunnel, eliminated && teleported),
            (LastCell, after == length - 1),
            (ExactFinish, after == length),
            (WaitOnSeven, entering && sum == ENTRY_SUM),
            (EntryOnEight, entering && sum == ENTRY_SUM + 1),
            (Overtake, before < opponent && opponent < target),
            (FirstWins, wins && turn.player() == 1),
            (SecondWins, wins && turn.player() == 2),
            (Overshoot, after > length),
            (ThousandTurns, turn.number > 1000),
        ])
    }
}
