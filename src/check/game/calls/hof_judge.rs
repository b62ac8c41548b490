//! Compares a student's `hof.c` with our `hof`, and names the rule that it breaks.

use super::call::Call;
use super::driver::from_hex;
use super::functions::Example;
use super::hof_calls::{Disk, Function, ListCall};
use crate::check::results::evidence::{Evidence, List, Row};
use crate::check::results::game_rubric::{Clause, Symptom, broken};
use crate::game::hof::{self, CAPACITY, Player, Table};
use crate::text;

struct Answer {
    list: List,
    /// What was opened, if the score file was not.
    other_file: Vec<u8>,
    /// The score file after the call.
    file: Vec<u8>,
}

impl Answer {
    fn parse(answer: &[String]) -> Option<Self> {
        let [result, size, other_file, file, players @ ..] = answer else { return None };
        let player = |[name, score]: &[String; 2]| {
            Some(Row::Player { name: from_hex(name)?, score: score.parse().ok()? })
        };
        let rows = players.as_chunks().0.iter().map(player).collect::<Option<_>>()?;
        let list = List { result: result.parse().ok()?, size: size.parse().ok()?, rows };
        Some(Self { list, other_file: from_hex(other_file)?, file: from_hex(file)? })
    }
}

/// A symptom for each clause that the answer breaks; none if the answer is garbled.
pub fn judge(call: &ListCall, answer: &[String]) -> Option<Vec<Symptom>> {
    let Answer { list: mut actual, file, .. } = Answer::parse(answer)?;
    let (expected, clauses) = match &call.function {
        Function::Load => call.judge_load(&actual),
        Function::Save => {
            actual.rows = rows_of(&file);
            call.judge_save(&actual)
        }
        Function::AddPlayer(newcomer) => call.judge_addition(newcomer, &actual),
    };
    let players = Evidence::Players { expected, actual };
    Some(clauses.into_iter().map(|clause| (clause, vec![players.clone()])).collect())
}

/// One cause for all that has been `found`, if the answers together show one. It then takes their place.
pub fn judge_all(
    answers: &[(&Call, &[String])],
    found: &mut Vec<Example>,
    score_file: &str,
    may_be_stub: bool,
) -> Vec<Symptom> {
    let parsed = answers.iter().filter_map(|(call, answer)| match call {
        Call::List(call) => Some((call, Answer::parse(answer)?)),
        Call::Board(_) => None,
    });
    let parsed = Vec::from_iter(parsed);
    let Some((first, Answer { list, other_file, .. })) =
        parsed.first().filter(|_| !found.is_empty())
    else {
        return Vec::new();
    };
    let all = |holds: &dyn Fn(&ListCall, &Answer) -> bool| {
        parsed.iter().all(|(call, answer)| holds(call, answer))
    };
    let keeps_file = all(&|call, answer| match &call.disk {
        Disk::File(text) => answer.file == text.as_bytes(),
        _ => answer.file.is_empty(),
    });
    let opened = parsed
        .iter()
        .map(|(_, answer)| &answer.other_file)
        .find(|name| !name.is_empty())
        .unwrap_or(other_file);
    let clause = match first.function {
        Function::Load | Function::Save if keeps_file && !opened.is_empty() => {
            Clause::WrongFile(text::readable(opened), score_file.into())
        }
        _ if !may_be_stub => return Vec::new(),
        _ if found.iter().any(|example| example.symptom.0.is_death()) => return Vec::new(),
        Function::Load if all(&|_, answer| answer.list.result == list.result) => {
            Clause::AlwaysReturns(list.result.to_string())
        }
        Function::Save if keeps_file => Clause::DoesNothing,
        Function::AddPlayer(_)
            if all(&|call, answer| answer.list.rows == List::new(0, &call.list).rows) =>
        {
            Clause::DoesNothing
        }
        _ => return Vec::new(),
    };
    found.retain(|example| example.symptom.0.is_death());
    vec![(clause, Vec::new())]
}

impl List {
    fn new(result: i32, list: &[Player]) -> Self {
        Self { result, size: list.len() as i32, rows: list.iter().map(row).collect() }
    }

    /// In any order of the ties.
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

    fn judge_save(&self, actual: &List) -> Judged {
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
        let gave_up = actual.result == 0 && actual.rows == old;
        let rules = [
            (!actual.has_rows_of(&expected) && !gave_up, file_rule),
            (actual.has_rows_of(&expected) && actual.rows != expected.rows, Clause::ReordersTies),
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
        // The others have made room, and what stands there is not the newcomer.
        let is_miscopied = |place: usize| {
            let mut pairs = expected.rows.iter().zip(&actual.rows).enumerate();
            pairs.all(|(index, (wanted, got))| index == place || wanted == got)
                && actual.rows != List::new(0, &self.list).rows
        };
        let list_rule = match (place(&expected), place(actual)) {
            (Some(wanted), None) if is_miscopied(wanted) => Clause::WrongCopy,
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
