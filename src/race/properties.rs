//! Seeded properties of the rules and of the reader.

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::ending::count_turns;
use super::input::{self, InputError, Rejection};
use super::track::{OFF_TRACK, Parameters, Track, Tunnel};
use super::turn::{Race, Visits};
use super::{fast, play};

fn random_race(random: &mut Random) -> Race {
    let (seed, length) = (random.random_range(1..i32::MAX), random.random_range(10..=100));
    let mut track = Track::new(Parameters { seed, tunnels: 0, length }).unwrap();
    for _ in 0..random.random_range(0..=length / 4) {
        let [enter, exit] = [(); 2].map(|()| random.random_range(0..length));
        let _refused = track.add_tunnel(Tunnel { enter, exit });
    }
    Race { seed: seed as u32, track }
}

#[test]
fn cars_never_share_a_cell_or_rest_on_an_entrance_and_every_arrival_is_a_visit() {
    let mut random = Random::seed_from_u64(1);
    for _ in 0..2_000 {
        let race = random_race(&mut random);
        let Ok(length) = count_turns(&race, 10_000) else { continue };
        let (mut visits, mut arrivals) = (Visits::new(&race.track), 0);
        for turn in race.turns() {
            let next = turn.next_position();
            assert!(next.mover != next.opponent || next.mover == OFF_TRACK, "{turn:?}");
            assert!(!race.track.is_entrance(turn.after), "{turn:?}");
            assert!(!turn.swapped || !(turn.teleported() || turn.eliminated() || turn.wins));
            assert_eq!(turn.wins, turn.number == length);
            visits.count(turn.before, turn.after, turn.swapped);
            arrivals += u64::from(turn.after != OFF_TRACK && !turn.wins) + u64::from(turn.swapped);
        }
        assert_eq!(visits.0.iter().sum::<u64>(), arrivals);
    }
}

#[test]
fn the_fast_path_prints_the_plain_log_or_gives_up_for_the_same_reason() {
    let mut random = Random::seed_from_u64(4);
    let long = input::read(&include_bytes!("../../fixtures/long/354995-turns.in")[..]).unwrap();
    // The bridge lets a car pass the wall, unless both have missed it for good.
    let bridged =
        input::read(&b"1 7 40  20 11  21 12  22 13  23 14  24 15  25 16  2 30"[..]).unwrap();
    let mut races = Vec::from_iter((0..300).map(|_| (random_race(&mut random), 10_000)));
    for seed in 1..10 {
        for race in [&long, &bridged] {
            races.push((Race { seed, ..race.clone() }, random.random_range(1..50_000)));
        }
    }
    races.push((long, u64::MAX));
    for (race, max_turns) in races {
        let (mut fast, mut plain) = (Vec::new(), Vec::new());
        let refusal = fast::play(&race, max_turns, &mut fast).err().and_then(|why| why.message);
        let ending = count_turns(&race, max_turns).map(|_| play(&race, &mut plain).unwrap());
        assert_eq!(refusal, ending.err().map(|cause| cause.to_string()), "seed {}", race.seed);
        assert!(fast == plain, "seed {}", race.seed);
    }
}

#[test]
fn a_layout_is_accepted_exactly_when_the_five_conditions_hold() {
    let mut random = Random::seed_from_u64(2);
    for _ in 0..20_000 {
        let mut end = || random.random_range(-1..=12);
        let tunnels = [(); 3].map(|()| Tunnel { enter: end(), exit: end() });
        let entrances_on = |cell| tunnels.iter().filter(|other| other.enter == cell).count();
        let legal = tunnels.iter().all(|&Tunnel { enter, exit }| {
            [enter, exit].iter().all(|cell| (1..=10).contains(cell))
                && entrances_on(enter) == 1
                && entrances_on(exit) == 0
        });
        let parameters = Parameters { seed: 1, tunnels: 3, length: 12 };
        let race = input::validate::<Rejection>(parameters, |n| Ok(tunnels[n as usize - 1]));
        assert_eq!(race.is_ok(), legal, "{tunnels:?}");
    }
}

#[test]
fn any_bytes_give_a_race_or_an_error_of_one_harmless_line() {
    let pieces: Vec<&[u8]> =
        b"1|0|20|7| | |\n|\r|,|;|#|-|+|x|\xff\xfe|\xd8|\xe2|\xa0|\0|\x1b|99999999999"
            .split(|&byte| byte == b'|')
            .collect();
    let mut random = Random::seed_from_u64(3);
    let mut races = 0;
    for _ in 0..50_000 {
        let mut bytes = Vec::new();
        for _ in 0..random.random_range(0..14) {
            match random.random_ratio(1, 10) {
                true => bytes.push(random.random()),
                false => bytes.extend(*pieces.choose(&mut random).unwrap()),
            }
        }
        match input::read(&bytes[..]) {
            Ok(_) => races += 1,
            Err(InputError::Rejected(_)) => {}
            Err(InputError::Unreadable { message, .. }) => {
                assert!(message.starts_with("line ") && !message.contains(char::is_control));
            }
            Err(InputError::Io(error)) => panic!("{bytes:?}: {error}"),
        }
    }
    assert!(races > 0, "the generator never reached valid input");
}
