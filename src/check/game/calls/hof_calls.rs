//! The lists and files that `hof.c` is tried on. All are sorted and all names fit, because the
//! assignment leaves the rest open.

use crate::check::results::game_rubric::Check;
use crate::game::hof::{self, CAPACITY, Player};

/// In no alphabetical order, with the longest name that fits.
const NAMES: [&str; 12] = [
    "mia",
    "Bo",
    "r2d2",
    "ann",
    "a_name_of_twenty_nine_letters",
    "Kim",
    "eve",
    "tom",
    "dan",
    "lu",
    "max",
    "ida",
];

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

impl ListCall {
    pub fn check(&self) -> Check {
        match self.function {
            Function::Load => Check::Load,
            Function::Save => Check::Save,
            Function::AddPlayer(_) => Check::AddPlayer,
        }
    }

    /// For `hof_driver.c`.
    pub fn arguments(&self) -> String {
        let (disk, text) = match &self.disk {
            Disk::Missing => ('m', ""),
            Disk::File(text) => ('f', text.as_str()),
            Disk::Unwritable => ('u', ""),
        };
        let newcomer = if let Function::AddPlayer(player) = &self.function {
            row(player)
        } else {
            "- 0".into()
        };
        let list = String::from_iter(self.list.iter().map(|player| row(player) + " "));
        format!("{disk} {} {newcomer} {list}|{}", self.list.len(), text.replace('\n', ";"))
    }

    pub fn in_c(&self) -> Vec<String> {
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

fn row(player: &Player) -> String {
    format!("{} {}", player.name.escape_ascii(), player.score)
}

pub fn all() -> [Vec<ListCall>; 3] {
    [loads(), saves(), additions()]
}

/// Scores fall by 100, down to 100.
fn distinct(size: usize) -> Vec<Player> {
    let player = |(place, name): (usize, &&str)| Player {
        name: name.as_bytes().into(),
        score: 100 * (size - place) as i32,
    };
    NAMES.iter().take(size).enumerate().map(player).collect()
}

fn tied(size: usize) -> Vec<Player> {
    distinct(size)
        .into_iter()
        .map(|player| Player { score: (player.score + 200) / 300 * 300, ..player })
        .collect()
}

fn namesakes(size: usize) -> Vec<Player> {
    distinct(size).into_iter().map(|player| Player { name: "zoe".into(), ..player }).collect()
}

fn lists() -> impl Iterator<Item = Vec<Player>> {
    let extremes = [i32::MAX, 70_000, 0]
        .into_iter()
        .zip(distinct(3))
        .map(|(score, player)| Player { score, ..player });
    (0..=CAPACITY).map(distinct).chain([extremes.collect(), namesakes(3), tied(4), tied(CAPACITY)])
}

fn text(list: &[Player]) -> String {
    String::from_utf8_lossy(&hof::lines(list)).into()
}

fn loads() -> Vec<ListCall> {
    let mut files: Vec<String> = lists().map(|list| text(&list)).collect();
    for clean in [1, 3, CAPACITY].map(|size| text(&distinct(size))) {
        files.extend([
            clean.replacen('\n', " \n", 1),
            format!("{} \n", clean.trim_end()),
            clean.trim_end().into(),
        ]);
    }
    files.extend([11, 12].map(|size| text(&distinct(size))));
    files.sort_by_key(String::len);
    files.dedup();
    let disks = [Disk::Missing].into_iter().chain(files.into_iter().map(Disk::File));
    disks.map(|disk| ListCall { function: Function::Load, list: Vec::new(), disk }).collect()
}

fn saves() -> Vec<ListCall> {
    let disks = [Disk::Missing, Disk::File("old 1\n".repeat(CAPACITY)), Disk::Unwritable];
    let calls = |list: Vec<Player>| {
        disks.clone().map(|disk| ListCall { function: Function::Save, list: list.clone(), disk })
    };
    lists().flat_map(calls).collect()
}

fn additions() -> Vec<ListCall> {
    let mut calls = Vec::new();
    for list in lists() {
        // A tie in each place, just above and below each, and no points at all.
        let near = list
            .iter()
            .flat_map(|player| [1, 0, -1].map(|offset| player.score.saturating_add(offset)));
        let mut scores: Vec<i32> = near.chain([100, 0]).filter(|&score| score >= 0).collect();
        scores.sort_by(|a, b| b.cmp(a));
        scores.dedup();
        // The file holds the list, as in the assignment's examples.
        calls.extend(scores.into_iter().map(|score| ListCall {
            function: Function::AddPlayer(Player { name: "zoe".into(), score }),
            list: list.clone(),
            disk: Disk::File(text(&list)),
        }));
    }
    calls
}
