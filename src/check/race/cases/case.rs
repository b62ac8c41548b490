//! An input, and what the reference does with it.

use super::events::{Event, Events};
use crate::check::results::input::Input;
use crate::check::results::race_rubric::{Clause, Scenario};
use crate::race::ending::{self, DEFAULT_MAX_TURNS, NoEnd};
use crate::race::input::{self, InputError, Reader, Rejection};
use crate::race::track::Parameters;
use crate::race::turn::Race;

/// Far more than any valid input has, and few enough to fit a pipe.
const MOST_TUNNELS_KEPT: i32 = 100;

#[derive(Clone)]
pub enum Expected {
    Rejection(Rejection),
    Log { race: Box<Race>, turns: u64 },
}

#[derive(Clone)]
pub struct Case {
    /// None for a case that the grader made up along the way.
    pub name: Option<String>,
    pub input: Input,
    pub expected: Expected,
    /// Scenario 1 or 2 for rejected input. For a race, the one of 4 to 8 that its turns make it.
    pub kind: Scenario,
    /// The scenarios that it is meant for. One that no case is meant for is not graded.
    pub meant_for: Vec<Scenario>,
    /// The scenarios that judge it: a race is an input for its kind, and for 3, 9 and 10.
    pub judged_by: Vec<Scenario>,
    /// Whether the suite's seed chose it.
    pub is_seeded: bool,
}

impl Case {
    pub fn new(input: Input, max_turns: u64) -> Result<Self, NoEnd> {
        let tunnel = |ordinal: i32| Ok(input.tunnels[ordinal as usize - 1]);
        let expected = match input::validate(input.parameters, tunnel) {
            Err(rejection) => Expected::Rejection(rejection),
            Ok(race) => {
                Expected::Log { turns: ending::count_turns(&race, max_turns)?, race: race.into() }
            }
        };
        let judged_by = match &expected {
            Expected::Rejection(Rejection::Parameter(..)) => vec![Scenario::Parameters],
            Expected::Rejection(Rejection::Tunnel { .. }) => vec![Scenario::TunnelValidation],
            Expected::Log { race, .. } => {
                vec![kind_of(race), Scenario::TunnelList, Scenario::Winner, Scenario::Statistics]
            }
        };
        let (kind, meant_for) = (judged_by[0], judged_by.clone());
        Ok(Self { name: None, input, expected, kind, meant_for, judged_by, is_seeded: false })
    }

    /// Names it. A race whose name starts like `s05-` is meant for that scenario.
    pub fn named(mut self, name: &str) -> Self {
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let named =
            Scenario::all().into_iter().find(|scenario| file_name.starts_with(&scenario.prefix()));
        if let Some(scenario) = named
            && self.race().is_some()
        {
            self.meant_for = vec![scenario];
            if !self.judged_by.contains(&scenario) {
                self.judged_by.push(scenario);
            }
        }
        Self { name: Some(name.into()), ..self }
    }

    /// The case in a file; an error where the assignment defines no result for it.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        if let Err(InputError::Unreadable { message, .. }) = input::read(bytes) {
            return Err(message);
        }
        // Unlike the reference, a program may read all the tunnels before it checks any.
        let mut reader = Reader::new(bytes);
        let parameters = reader.parameters().expect("they were read just now");
        let ordinals = 1..=parameters.tunnels.min(MOST_TUNNELS_KEPT);
        let tunnels = ordinals.map_while(|ordinal| reader.tunnel(ordinal).ok()).collect();

        let case = Self::new(Input { parameters, tunnels }, DEFAULT_MAX_TURNS);
        case.map_err(|cause| cause.to_string())
    }

    pub fn race(&self) -> Option<&Race> {
        match &self.expected {
            Expected::Rejection(_) => None,
            Expected::Log { race, .. } => Some(race),
        }
    }

    pub fn rejection(&self) -> Option<&Rejection> {
        match &self.expected {
            Expected::Rejection(rejection) => Some(rejection),
            Expected::Log { .. } => None,
        }
    }

    /// The limits that a program may have had in mind, if it broke `clause` by refusing this case.
    /// To refuse n = 100 is one fault, and to refuse 4t = n another.
    pub fn limits(&self, clause: Clause) -> Events {
        match (self.race(), clause) {
            (Some(race), Clause::ValidParameters) => {
                Events::of_input(race).within(Events::PARAMETER_LIMITS)
            }
            (Some(race), Clause::ValidTunnels) => {
                Events::of_input(race).within(Events::TUNNEL_LIMITS)
            }
            _ => Events::default(),
        }
    }

    /// Whether it is a race in which every rule applies.
    pub fn is_rich(&self) -> bool {
        let all = Events::of(&[Event::Swap, Event::Teleport, Event::Elimination]);
        self.kind == Scenario::AllThree
            && self.race().is_some_and(|race| Events::of_race(race).includes(all))
    }

    pub fn is_on_a_limit(&self) -> bool {
        let limits = Events::PARAMETER_LIMITS.union(Events::TUNNEL_LIMITS);
        self.race().is_some_and(|race| Events::of_input(race).within(limits) != Events::default())
    }

    pub fn turns(&self) -> u64 {
        match self.expected {
            Expected::Rejection(_) => 0,
            Expected::Log { turns, .. } => turns,
        }
    }

    /// For choosing examples. A race makes a better one than rejected input. Then fewer tunnels,
    /// cells and turns do.
    pub fn size(&self) -> impl Ord + use<> {
        let Parameters { seed, tunnels, length } = self.input.parameters;
        (self.status(), tunnels, length.unsigned_abs(), self.turns(), seed.unsigned_abs())
    }

    /// How much of a program's output can tell what went wrong. The rest is a flood.
    pub fn telling_bytes(&self) -> usize {
        4096 + 64 * self.turns() as usize
    }

    pub fn status(&self) -> u8 {
        match self.expected {
            Expected::Rejection(rejection) => rejection.status(),
            Expected::Log { .. } => 0,
        }
    }

    pub fn output(&self) -> Vec<u8> {
        let mut output = Vec::new();
        if let Some(race) = self.race() {
            crate::race::play(race, &mut output).expect("a vector takes any write");
        }
        output
    }
}

fn kind_of(race: &Race) -> Scenario {
    let happened = race.turns().fold([false; 3], |[swap, teleport, elimination], turn| {
        [swap | turn.swapped, teleport | turn.teleported(), elimination | turn.eliminated()]
    });
    match happened {
        [false, false, false] => Scenario::PlainRaces,
        [true, false, false] => Scenario::Swaps,
        [false, true, false] => Scenario::Teleports,
        [false, false, true] => Scenario::Eliminations,
        _ => Scenario::AllThree,
    }
}
