//! Seeded properties of the rules and of the readers.

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::hof::{CAPACITY, Table, name};
use super::k::{self, Direction, EMPTY, Game};
use super::play::script::{Script, ScriptError};
use super::play::session::{Action, Session};

fn random_games() -> impl Iterator<Item = Game> {
    let mut random = Random::seed_from_u64(1);
    (0..20_000).map(move |round| {
        let cells = &b" ABCDEFGHIJ"[round % 2..4 + round % 8];
        let board = [(); 4].map(|()| [(); 4].map(|()| *cells.choose(&mut random).unwrap()));
        Game { board, score: 100 }
    })
}

/// Sums `weight` over the tiles, each given as its power of two.
fn total(game: &Game, weight: fn(i32) -> i32) -> i32 {
    let tiles = game.board.as_flattened().iter().filter(|&&cell| cell != EMPTY);
    tiles.map(|&tile| weight(i32::from(tile - b'@'))).sum()
}

fn noise(random: &mut Random, pieces: &[u8]) -> Vec<u8> {
    let pieces: Vec<&[u8]> = pieces.split(|&byte| byte == b'|').collect();
    let length = random.random_range(0..60);
    let piece = |_| match random.random_ratio(1, 12) {
        true => vec![random.random()],
        false => pieces.choose(random).unwrap().to_vec(),
    };
    (0..length).flat_map(piece).collect()
}

#[test]
fn a_move_keeps_the_total_value_and_scores_what_it_built() {
    // Building 2^p from A tiles scores (p - 1) * 2^p, whatever the order of the merges.
    let (value, cost) = (|p| 1 << p, |p| (p - 1) << p);
    for before in random_games() {
        for (dy, dx) in Direction::ALL.map(Direction::steps) {
            let mut after = before;
            assert_eq!(k::update(&mut after, dy, dx), after != before);
            assert_eq!(total(&after, value), total(&before, value));
            assert_eq!(after.score - before.score, total(&after, cost) - total(&before, cost));
        }
    }
}

#[test]
fn the_four_directions_are_turns_of_one_another() {
    let turned = |game: Game| Game {
        board: std::array::from_fn(|row| std::array::from_fn(|column| game.board[3 - column][row])),
        ..game
    };
    for game in random_games() {
        for (dy, dx) in Direction::ALL.map(Direction::steps) {
            let (mut straight, mut sideways) = (game, turned(game));
            k::update(&mut straight, dy, dx);
            k::update(&mut sideways, dx, -dy);
            assert_eq!(turned(straight), sideways);
        }
    }
}

#[test]
fn a_move_is_possible_exactly_with_a_gap_or_equal_neighbours() {
    for game in random_games() {
        let board = game.board;
        let pair = (0..4).any(|i| {
            (0..3).any(|j| board[i][j] == board[i][j + 1] || board[j][i] == board[j + 1][i])
        });
        assert_eq!(k::is_move_possible(&game), pair || board.as_flattened().contains(&EMPTY));
    }
}

#[test]
fn undone_moves_leave_no_trace_in_the_game() {
    let mut random = Random::seed_from_u64(2);
    for seed in 0..200 {
        let (mut straight, mut wandering) = (Session::new(seed), Session::new(seed));
        for _ in 0..20 {
            let [detour, step] = [(); 2].map(|()| *Direction::ALL.choose(&mut random).unwrap());
            if wandering.apply(Action::Move(detour)) {
                assert!(wandering.apply(Action::Undo));
            }
            assert_eq!(wandering.apply(Action::Move(step)), straight.apply(Action::Move(step)));
            assert_eq!(wandering.game(), straight.game());
        }
    }
}

#[test]
fn any_bytes_give_moves_or_an_error_of_one_harmless_line() {
    let mut random = Random::seed_from_u64(3);
    for _ in 0..20_000 {
        let bytes = noise(&mut random, b"w|AD|up| | |,|\n|\r|#|seed |7|q|\xff\xfe|\xc2|\xa0|\x1b");
        let mut script = Script::new(&bytes[..]);
        let mut steps = 0;
        let result = script.seed().and_then(|_| {
            while script.next()?.is_some() {
                steps += 1;
            }
            Ok(())
        });
        assert!(steps <= bytes.len());
        if let Err(error) = result {
            let ScriptError::Unreadable(message) = error else { panic!("{bytes:?}: {error:?}") };
            assert!(message.starts_with("line ") && !message.contains(char::is_control));
        }
    }
}

#[test]
fn any_bytes_give_a_sorted_table_of_names_that_fit() {
    let mut random = Random::seed_from_u64(4);
    for _ in 0..20_000 {
        let pieces = b"Jan|Maximilian|\xc5\xbd|\x9a| |\t| 5\n| 70\r\n| -1\r|\x1b|\xc2\x9b|\xff\xfe";
        let players = Table::parse(&noise(&mut random, pieces)).players;
        assert!(players.len() <= CAPACITY && players.is_sorted_by(|a, b| a.score >= b.score));
        for player in players {
            assert!((1..=29).contains(&player.name.len()), "{player:?}");
            assert!(player.name.iter().all(|&byte| byte > b' ' && byte != 0x7f), "{player:?}");
            assert!(!name::shown(&player.name).contains(char::is_control), "{player:?}");
        }
    }
}
