//! Compares a student's `hof.c` with our `hof`, and names the rule that it breaks.

use super::driver::from_hex;
use super::hof_calls::{Disk, Function, ListCall};
use super::verdict::{Verdict, holding};
use crate::check::results::evidence::{Evidence, List, Row};
use crate::check::results::game_rubric::Clause;
use crate::game::hof::{self, CAPACITY, Player, Table};

struct Comparison {
    expected: List,
    symptoms: Vec<Clause>,
    kinds: Vec<Clause>,
}

/// None if the answer is garbled.
pub fn judge(call: &ListCall, answer: &[String]) -> Option<Verdict> {
    let [result, size, file, players @ ..] = answer else { return None };
    let player =
        |[name, score]: &[String; 2]| Some(Row::player(&from_hex(name)?, score.parse().ok()?));
    let rows = players.as_chunks().0.iter().map(player).collect::<Option<_>>()?;
    let mut actual = List { result: result.parse().ok()?, size: size.parse().ok()?, rows };
    let old_file =
        if let Disk::File(text) = &call.disk { rows_of(text.as_bytes()) } else { Vec::new() };

    let (Comparison { expected, symptoms, kinds }, has_effect) = match &call.function {
        Function::Load => (load(call, &old_file, &actual), false),
        Function::Save => {
            actual.rows = rows_of(&from_hex(file)?);
            (save(call, &old_file, &actual), actual.rows != old_file)
        }
        Function::AddPlayer(newcomer) => {
            (add_player(call, newcomer, &actual), actual.rows != list(0, &call.list).rows)
        }
    };
    Some(Verdict {
        symptoms,
        kinds,
        returned: actual.result,
        game: None,
        has_effect,
        evidence: Evidence::Players { expected, actual, is_mended: false },
    })
}

fn list(result: i32, players: &[Player]) -> List {
    List { result, size: players.len() as i32, rows: players.iter().map(row).collect() }
}

fn row(player: &Player) -> Row {
    Row::player(&player.name, player.score)
}

/// The lines of a score file. A trailing space and a missing last newline are ordinary in it.
fn rows_of(file: &[u8]) -> Vec<Row> {
    let player = |line: &[u8]| {
        let (name, digits) = str::from_utf8(line).ok()?.split_once(' ')?;
        let score = digits.parse().ok().filter(|score: &i32| score.to_string() == digits)?;
        Some(Row::player(name.as_bytes(), score))
    };
    let lines = file.trim_ascii_end().split_inclusive(|&byte| byte == b'\n');
    let row = |line: &[u8]| player(line).unwrap_or_else(|| Row::Other(line.into()));
    lines.map(<[u8]>::trim_ascii_end).map(row).collect()
}

/// Whether the `actual` rows have the `expected` scores, and each is another one of the `known`.
fn differs_only_in_ties(actual: &[Row], expected: &[Row], known: &[Row]) -> bool {
    let count = |rows: &[Row], row| rows.iter().filter(|&other| other == row).count();
    actual.iter().map(Row::score).eq(expected.iter().map(Row::score))
        && actual.iter().all(|row| count(actual, row) <= count(known, row))
}

/// Whether `copy` is the `original`, apart from anything that follows its name.
fn is_copy_of(copy: &Row, original: &Row) -> bool {
    copy.score() == original.score() && copy.name().starts_with(original.name())
}

fn has_ties_by_name(rows: &[Row]) -> bool {
    rows.is_sorted_by(|one, next| one.score() != next.score() || one.name() <= next.name())
}

fn load(call: &ListCall, file: &[Row], actual: &List) -> Comparison {
    let Disk::File(text) = &call.disk else {
        let symptoms = holding([(actual.result != -1, Clause::MissingFileUnnoticed)]);
        return Comparison {
            expected: List { size: -1, ..list(-1, &[]) },
            symptoms,
            kinds: Vec::new(),
        };
    };
    let expected = list(file.len().min(CAPACITY) as i32, &Table::parse(text.as_bytes()).players);
    // Which ten of a longer file are kept is open.
    let has_any_ten = file.len() > CAPACITY
        && file.iter().filter(|row| actual.rows.contains(row)).count() == CAPACITY;
    let is_right =
        has_any_ten || differs_only_in_ties(&actual.rows, &expected.rows, &expected.rows);
    let symptoms = holding([
        (actual.result != expected.result, Clause::WrongCount),
        (actual.result == expected.result && !is_right, Clause::WrongList),
    ]);
    let has_eleventh = actual.rows.get(CAPACITY).is_some_and(|row| file.contains(row));
    let is_copy = |row: &Row| file.iter().any(|original| is_copy_of(row, original));
    let kinds = holding([
        (has_eleventh, Clause::ReadsTooMany),
        (
            actual.rows.iter().all(is_copy) && actual.rows.iter().any(|row| !file.contains(row)),
            Clause::NoTerminator,
        ),
    ]);
    Comparison { expected, symptoms, kinds }
}

fn save(call: &ListCall, old_file: &[Row], actual: &List) -> Comparison {
    if call.disk == Disk::Unwritable {
        let symptoms = holding([(actual.result != 0, Clause::TrueUnwritable)]);
        return Comparison {
            expected: List { rows: Vec::new(), ..list(0, &call.list) },
            symptoms,
            kinds: Vec::new(),
        };
    }
    let expected = list(1, &call.list);
    let has_all = differs_only_in_ties(&actual.rows, &expected.rows, &expected.rows);
    let gave_up = actual.result == 0 && actual.rows == old_file;
    let symptoms = holding([
        (!has_all && !gave_up, Clause::WrongLines),
        (has_all && actual.rows != expected.rows, Clause::WrongTies),
        (actual.result == 0, Clause::FalseWritable),
    ]);
    let kinds = holding([
        (actual.rows.iter().any(|row| old_file.contains(row)), Clause::KeepsOldFile),
        (has_ties_by_name(&actual.rows), Clause::TiesByName),
    ]);
    Comparison { expected, symptoms, kinds }
}

fn add_player(call: &ListCall, newcomer: &Player, actual: &List) -> Comparison {
    let mut players = call.list.clone();
    let is_added = hof::add_player(&mut players, newcomer.clone());
    let expected = list(is_added.into(), &players);
    let (old, new) = (list(0, &call.list).rows, row(newcomer));

    let symptom = if actual.size != expected.size {
        Some(Clause::WrongSize)
    } else if actual.rows == expected.rows {
        ((actual.result != 0) != is_added).then_some(Clause::WrongResult)
    } else if differs_only_in_ties(
        &actual.rows,
        &expected.rows,
        &[&old[..], std::slice::from_ref(&new)].concat(),
    ) {
        Some(Clause::WrongTies)
    } else {
        Some(Clause::WrongList)
    };

    let others = Vec::from_iter(actual.rows.iter().filter(|&row| *row != new).cloned());
    let keeps_others = old.starts_with(&others);
    let ahead = actual.rows.iter().take_while(|&row| *row != new);
    let equals_ahead = Vec::from_iter(ahead.filter(|row| row.score() == new.score()));
    let is_late = keeps_others && !equals_ahead.is_empty();
    // What stands in the newcomer's place, if all the other rows are right.
    let mut wrong_rows =
        expected.rows.iter().zip(&actual.rows).filter(|(wanted, got)| wanted != got);
    let copy = wrong_rows
        .next()
        .filter(|(wanted, _)| **wanted == new && wrong_rows.next().is_none())
        .map(|(_, got)| got);
    let kinds = holding([
        (
            has_ties_by_name(&actual.rows)
                || (is_late && equals_ahead.iter().all(|row| row.name() <= new.name())),
            Clause::TiesByName,
        ),
        (is_late, Clause::AfterEqualScore),
        (copy.is_some_and(|copy| is_copy_of(copy, &new)), Clause::NoTerminator),
        (copy.is_some() && actual.rows != old, Clause::WrongCopy),
        (keeps_others && actual.rows.contains(&new), Clause::WrongPlace),
    ]);
    Comparison { expected, symptoms: Vec::from_iter(symptom), kinds }
}
