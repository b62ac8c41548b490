//! Every worked example of the K assignment, and the cases that it leaves open.

use race_and_k::game::hof::{self, Player};
use race_and_k::game::k::{self, Game};
use race_and_k::game::ui;

use crate::support::Folder;

fn game(rows: &str, score: i32) -> Game {
    let mut rows = rows.split('|');
    let mut row = || rows.next().unwrap_or("    ").as_bytes().try_into().unwrap();
    Game { board: [row(), row(), row(), row()], score }
}

#[track_caller]
fn assert_update(mut before: Game, (dy, dx): (i32, i32), after: Game) {
    let changes = before != after;
    assert_eq!((k::update(&mut before, dy, dx), before), (changes, after));
}

fn player(name: &str, score: i32) -> Player {
    Player { name: name.into(), score }
}

const RIGHT: (i32, i32) = (0, 1);

#[test]
fn is_game_won() {
    assert!(k::is_game_won(&game("ABCD|EFGH|IJKA|BCDE", 0)));
    assert!(!k::is_game_won(&game("A   |    |   A|B   ", 0)));
}

#[test]
fn is_move_possible() {
    assert!(k::is_move_possible(&game("AACD|AFGH|IJJA|BCDE", 0)));
    assert!(!k::is_move_possible(&game("ABCD|EFGH|IJKA|BCDE", 0)));
}

#[test]
fn single_lines() {
    for (before, after, points) in [
        ("A A ", "   B", 4),
        ("A AA", "  AB", 4),
        ("AAAA", "  BB", 8),
        ("BAA ", "  BB", 4),
        ("HH  ", "   I", 512),
    ] {
        assert_update(game(before, 0), RIGHT, game(after, points));
    }
}

/// The assignment draws these boards with the next turn's tile, which is left out here.
#[test]
fn the_score_illustration() {
    assert_update(game("A   |A   |A   |A   ", 0), (-1, 0), game("B   |B   ", 8));
    assert_update(game("B   |B  B", 8), RIGHT, game("   B|   C", 16));
}

#[test]
fn whole_boards_and_wrong_calls() {
    let board = game("A   |B  B|CCC |DDDD", 0);
    assert_update(board, RIGHT, game("   A|   C|  CD|  EE", 88));
    for wrong in [(1, 1), (-1, 1), (0, 0), (0, 2), (i32::MIN, 0)] {
        assert_update(board, wrong, board);
    }
    let stuck = game("ABCD|ABCD|ABCD|ABCD", 1234);
    assert_update(stuck, (0, -1), stuck);
}

#[test]
fn what_the_text_leaves_open() {
    assert_update(
        game("KK  |ZZ  |aa  |YY  ", 0),
        RIGHT,
        game("   L|  ZZ|  aa|   Z", 4096 + (1 << 26)),
    );
    assert_update(game("AA  ", i32::MAX - 1), RIGHT, game("   B", i32::MAX));
    let mut full = game("ZZZZ|ZZZZ|ZZZZ|ZZZZ", 0);
    assert!(!k::is_move_possible(&full));
    assert_eq!(k::add_random_tile(&mut full, || panic!("nothing is drawn")), None);

    let mut shown = Vec::new();
    ui::render(&game("A\x1b\0 ", 0), &mut shown).unwrap();
    assert!(String::from_utf8(shown).unwrap().contains("| A | ? | ? |   |"));
}

#[test]
fn add_player_to_an_empty_list() {
    let mut list = Vec::new();
    assert!(hof::add_player(&mut list, player("John", 100)));
    assert_eq!(list, [player("John", 100)]);
}

#[test]
fn add_player_to_a_full_list() {
    let scores = [5000, 4000, 3000, 2000, 1000, 500, 400, 300, 200, 100];
    let lines = scores.map(|score| format!("manager {score}\n"));
    let folder = Folder::new();
    for (score, place) in [(400, Some(6)), (100, Some(9)), (99, None)] {
        folder.write("score", lines.concat());
        let mut list = hof::load(&folder.path("score")).unwrap();
        assert_eq!(hof::add_player(&mut list, player("john", score)), place.is_some());
        hof::save(&folder.path("score"), &list).unwrap();

        let mut expected = lines.to_vec();
        expected.insert(place.unwrap_or(10), format!("john {score}\n"));
        assert_eq!(folder.read("score"), expected[..10].concat());
    }
    assert!(hof::load(&folder.path("missing")).is_err());
}
