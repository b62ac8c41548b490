//! Compares a student's `hof.c` with our `hof`, and names the rule that it breaks.

use std::path::Path;
use std::{fs, io};

use super::driver::{Call, from_hex, side_by_side};
use super::verdict::{Problem, broken};
use crate::files;
use crate::game::hof::{self, CAPACITY, HOF_FILE, Player, Table};

#[derive(Clone)]
pub enum Function {
    Load,
    Save,
    AddPlayer(Player),
}

/// The score file before the call.
#[derive(Clone, PartialEq)]
pub enum Disk {
    Missing,
    File(String),
    Unwritable,
}

#[derive(Clone)]
pub struct ListCall {
    pub function: Function,
    pub list: Vec<Player>,
    pub disk: Disk,
}

/// What a call returned, and the list or the file that it left.
struct State {
    result: i32,
    size: i32,
    rows: Vec<String>,
}

impl State {
    fn new(result: i32, list: &[Player]) -> Self {
        Self { result, size: list.len() as i32, rows: list.iter().map(row).collect() }
    }

    fn parse(answer: &[&str]) -> Option<Self> {
        let [result, size, players @ ..] = answer else { return None };
        let player = |[name, score]: &[&str; 2]| {
            Some(row(&Player { name: from_hex(name)?, score: score.parse().ok()? }))
        };
        let rows = players.as_chunks().0.iter().map(player).collect::<Option<_>>()?;
        Some(Self { result: result.parse().ok()?, size: size.parse().ok()?, rows })
    }

    /// Whether `load` and `save` sort is open, and so is therefore the order of their ties.
    fn has_rows_of(&self, expected: &Self) -> bool {
        let scores = |state: &Self| -> Vec<String> {
            state.rows.iter().map(|row| row.rsplit(' ').next().unwrap_or_default().into()).collect()
        };
        scores(self) == scores(expected) && expected.rows.iter().all(|row| self.rows.contains(row))
    }

    fn column(&self) -> Vec<String> {
        let rows = self.rows.iter().take(CAPACITY + 2).map(|row| row.chars().take(48).collect());
        [format!("returns {}, size {}", self.result, self.size)].into_iter().chain(rows).collect()
    }
}

fn row(player: &Player) -> String {
    format!("{} {}", player.name.escape_ascii(), player.score)
}

type Judged = (State, Vec<&'static str>);

impl ListCall {
    fn judge_load(&self, actual: &State) -> Judged {
        let Disk::File(text) = &self.disk else {
            let rule = (actual.result != -1).then_some("does not return -1 for a missing file");
            return (State { size: -1, ..State::new(-1, &[]) }, Vec::from_iter(rule));
        };
        let expected = State::new(
            text.lines().count().min(CAPACITY) as i32,
            &Table::parse(text.as_bytes()).players,
        );
        let is_long = text.lines().count() > CAPACITY;
        let rule = match is_long {
            true if actual.result > expected.result => Some("reads more than ten records"),
            _ if actual.result != expected.result => Some("returns a wrong number of records"),
            // Which ten are kept is open.
            true if text
                .lines()
                .filter(|line| actual.rows.iter().any(|row| row == line))
                .count()
                == CAPACITY =>
            {
                None
            }
            _ => (!actual.has_rows_of(&expected)).then_some("reads wrong records"),
        };
        (expected, Vec::from_iter(rule))
    }

    fn judge_save(&self, actual: &mut State, folder: &Path) -> Judged {
        // A trailing space and a missing last newline are ordinary in this format.
        let written = files::read(&folder.join(HOF_FILE), 64).unwrap_or_default();
        let lines = written.trim_ascii_end().split_inclusive(|&byte| byte == b'\n');
        actual.rows = lines.map(|line| line.trim_ascii_end().escape_ascii().to_string()).collect();

        if self.disk == Disk::Unwritable {
            let rule = (actual.result != 0).then_some("true though the file cannot be written");
            return (State { rows: Vec::new(), ..State::new(0, &self.list) }, Vec::from_iter(rule));
        }
        let expected = State::new(1, &self.list);
        let file_rule = match actual.rows.iter().any(|row| row.starts_with("old")) {
            true => "keeps the file's old contents",
            false => "does not write the list as NAME SCORE lines",
        };
        let rules = [
            (!actual.has_rows_of(&expected), file_rule),
            (actual.result == 0, "false though the file can be written"),
        ];
        (expected, broken(rules))
    }

    fn judge_addition(&self, newcomer: &Player, actual: &State) -> Judged {
        let mut list = self.list.clone();
        let added = hof::add_player(&mut list, newcomer.clone());
        let expected = State::new(added.into(), &list);

        let place = |state: &State| state.rows.iter().position(|other| *other == row(newcomer));
        let is_tie = self.list.iter().any(|player| player.score == newcomer.score);
        let list_rule = match (place(&expected), place(actual)) {
            (Some(wanted), got) if is_tie && got.is_none_or(|got| got > wanted) => {
                "does not put the newcomer before an equal score"
            }
            (wanted, got) if wanted != got => "puts the newcomer in the wrong place",
            _ => "loses or reorders other players",
        };
        let rule = if actual.size != expected.size {
            Some("wrong size")
        } else if actual.rows != expected.rows {
            Some(list_rule)
        } else {
            ((actual.result != 0) != added).then_some("wrong return value")
        };
        (expected, Vec::from_iter(rule))
    }
}

impl Call for ListCall {
    const MODULE: &str = "hof";
    const FUNCTIONS: [&str; 3] = ["load", "save", "add_player"];
    const DRIVER: &str = include_str!("hof_driver.c");

    fn request(&self) -> String {
        let (name, newcomer) = match &self.function {
            Function::Load => ("load", "- 0".into()),
            Function::Save => ("save", "- 0".into()),
            Function::AddPlayer(newcomer) => ("add_player", row(newcomer)),
        };
        self.list.iter().fold(format!("{name} {} {newcomer}", self.list.len()), |line, player| {
            line + " " + &row(player)
        })
    }

    fn prepare(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir(folder)?;
        match &self.disk {
            Disk::Missing => Ok(()),
            Disk::File(text) => fs::write(folder.join(HOF_FILE), text),
            // Unlike a read-only file, a folder with something in it stops root and `remove` too.
            Disk::Unwritable => fs::create_dir_all(folder.join(HOF_FILE).join("full")),
        }
    }

    fn judge(&self, answer: &[&str], folder: &Path) -> Option<Vec<Problem>> {
        let mut actual = State::parse(answer)?;
        let (expected, rules) = match &self.function {
            Function::Load => self.judge_load(&actual),
            Function::Save => self.judge_save(&mut actual, folder),
            Function::AddPlayer(newcomer) => self.judge_addition(newcomer, &actual),
        };
        let evidence =
            || side_by_side(&[("expected", expected.column()), ("actual", actual.column())]);
        Some(rules.into_iter().map(|rule| Problem::new(rule, evidence())).collect())
    }

    fn in_c(&self) -> Vec<String> {
        let literal =
            |player: &Player| format!("{{\"{}\", {}}}", player.name.escape_ascii(), player.score);
        let size = self.list.len();
        let list = match size {
            0 => "struct player list[10];".into(),
            _ => format!(
                "struct player list[10] = {{{}}};",
                Vec::from_iter(self.list.iter().map(literal)).join(", ")
            ),
        };
        let disk = match &self.disk {
            Disk::Missing => "remove(\"score\");".into(),
            Disk::File(text) => format!(
                "FILE *file = fopen(\"score\", \"w\"); fputs({text:?}, file); fclose(file);"
            ),
            Disk::Unwritable => {
                "system(\"mkdir score\"); /* where there is no score file */".into()
            }
        };
        let print = |call: &str| format!("printf(\"%d\\n\", {call});");
        match &self.function {
            Function::Load => vec![disk, list, print("load(list)")],
            Function::Save => vec![disk, list, print(&format!("save(list, {size})"))],
            Function::AddPlayer(newcomer) => {
                let call = format!("add_player(list, &size, (struct player){})", literal(newcomer));
                vec![list, format!("int size = {size};"), print(&call)]
            }
        }
    }
}
