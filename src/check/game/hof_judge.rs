//! Compares a student's `hof.c` with our `hof`, and names the rule that it breaks.

use std::path::Path;

use super::driver::{Judge, from_hex};
use super::hof_calls::{Disk, Function, ListCall};
use super::rubric::{Clause, Symptom, broken};
use crate::check::evidence::{Evidence, List, Row};
use crate::files;
use crate::game::hof::{self, CAPACITY, HOF_FILE, Player, Table};

impl List {
    fn new(result: i32, list: &[Player]) -> Self {
        Self { result, size: list.len() as i32, rows: list.iter().map(row).collect() }
    }

    fn parse(answer: &[&str]) -> Option<Self> {
        let [result, size, players @ ..] = answer else { return None };
        let player = |[name, score]: &[&str; 2]| {
            Some(Row::Player { name: from_hex(name)?, score: score.parse().ok()? })
        };
        let rows = players.as_chunks().0.iter().map(player).collect::<Option<_>>()?;
        Some(Self { result: result.parse().ok()?, size: size.parse().ok()?, rows })
    }

    /// Whether `load` and `save` sort is open, and so is therefore the order of their ties.
    fn has_rows_of(&self, expected: &Self) -> bool {
        self.rows.iter().map(Row::score).eq(expected.rows.iter().map(Row::score))
            && expected.rows.iter().all(|row| self.rows.contains(row))
    }
}

fn row(player: &Player) -> Row {
    Row::Player { name: player.name.clone(), score: player.score }
}

/// The lines of a score file. A trailing space and a missing last newline are ordinary in it.
fn rows_of(file: &[u8]) -> Vec<Row> {
    let player = |line: &[u8]| {
        let (name, digits) = str::from_utf8(line).ok()?.split_once(' ')?;
        let score = digits.parse().ok().filter(|score: &i32| score.to_string() == digits)?;
        Some(Row::Player { name: name.into(), score })
    };
    let lines = file.trim_ascii_end().split_inclusive(|&byte| byte == b'\n');
    let row = |line: &[u8]| player(line).unwrap_or_else(|| Row::Other(line.into()));
    lines.map(<[u8]>::trim_ascii_end).map(row).collect()
}

type Judged = (List, Vec<Clause>);

impl ListCall {
    fn judge_load(&self, actual: &List) -> Judged {
        let Disk::File(text) = &self.disk else {
            let rule = (actual.result != -1).then_some(Clause::MissingFileUnnoticed);
            return (List { size: -1, ..List::new(-1, &[]) }, Vec::from_iter(rule));
        };
        let expected = List::new(
            text.lines().count().min(CAPACITY) as i32,
            &Table::parse(text.as_bytes()).players,
        );
        let is_long = text.lines().count() > CAPACITY;
        let rule = match is_long {
            true if actual.result > expected.result => Some(Clause::ReadsTooMany),
            _ if actual.result != expected.result => Some(Clause::WrongCount),
            // Which ten are kept is open.
            true if rows_of(text.as_bytes())
                .iter()
                .filter(|row| actual.rows.contains(row))
                .count()
                == CAPACITY =>
            {
                None
            }
            _ => (!actual.has_rows_of(&expected)).then_some(Clause::WrongRecords),
        };
        (expected, Vec::from_iter(rule))
    }

    fn judge_save(&self, actual: &mut List, folder: &Path) -> Judged {
        actual.rows = rows_of(&files::read(&folder.join(HOF_FILE), 64).unwrap_or_default());

        if self.disk == Disk::Unwritable {
            let rule = (actual.result != 0).then_some(Clause::TrueUnwritable);
            return (List { rows: Vec::new(), ..List::new(0, &self.list) }, Vec::from_iter(rule));
        }
        let expected = List::new(1, &self.list);
        let old =
            if let Disk::File(text) = &self.disk { rows_of(text.as_bytes()) } else { Vec::new() };
        let file_rule = match actual.rows.iter().any(|row| old.contains(row)) {
            true => Clause::KeepsOldFile,
            false => Clause::WrongLines,
        };
        let rules = [
            (!actual.has_rows_of(&expected), file_rule),
            (actual.result == 0, Clause::FalseWritable),
        ];
        (expected, broken(rules))
    }

    fn judge_addition(&self, newcomer: &Player, actual: &List) -> Judged {
        let mut list = self.list.clone();
        let added = hof::add_player(&mut list, newcomer.clone());
        let expected = List::new(added.into(), &list);

        let place = |state: &List| state.rows.iter().position(|other| *other == row(newcomer));
        let is_tie = self.list.iter().any(|player| player.score == newcomer.score);
        let list_rule = match (place(&expected), place(actual)) {
            (Some(wanted), got) if is_tie && got.is_none_or(|got| got > wanted) => {
                Clause::AfterEqualScore
            }
            (wanted, got) if wanted != got => Clause::WrongPlace,
            _ => Clause::LosesPlayers,
        };
        let rule = if actual.size != expected.size {
            Some(Clause::WrongSize)
        } else if actual.rows != expected.rows {
            Some(list_rule)
        } else {
            ((actual.result != 0) != added).then_some(Clause::WrongResult)
        };
        (expected, Vec::from_iter(rule))
    }
}

impl Judge for ListCall {
    fn judge(&self, answer: &[&str], folder: &Path) -> Option<Vec<Symptom>> {
        let mut actual = List::parse(answer)?;
        let (expected, rules) = match &self.function {
            Function::Load => self.judge_load(&actual),
            Function::Save => self.judge_save(&mut actual, folder),
            Function::AddPlayer(newcomer) => self.judge_addition(newcomer, &actual),
        };
        let players = Evidence::Players { expected, actual };
        Some(rules.into_iter().map(|rule| (rule, vec![players.clone()])).collect())
    }
}
