//! The lists and files that `hof.c` is tried on. All are sorted and all names fit, because the
//! assignment leaves the rest open.

use crate::check::counted;
use crate::check::results::game_rubric::Check;
use crate::check::results::remark::Remark;
use crate::game::hof::{self, CAPACITY, HOF_FILE, Player};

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
/// A newcomer's name that fills the array. Like `zoe`, it comes after all the others in the alphabet.
const LONGEST_NAME: &str = "zoe_with_a_name_of_29_letters";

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
    /// The name of the score file.
    pub file: String,
}

impl ListCall {
    fn new(function: Function, list: &[Player], disk: Disk) -> Self {
        Self { function, list: list.into(), disk, file: HOF_FILE.into() }
    }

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
        format!(
            "{disk} {} {newcomer} {list}|{}|{:.200}",
            self.list.len(),
            text.replace('\n', ";"),
            self.file.replace('\n', " ")
        )
    }

    pub fn situation(&self) -> String {
        let players = counted(self.list.len(), "player");
        let lines = |text: &str| counted(text.lines().count(), "line");
        match (&self.function, &self.disk) {
            (Function::AddPlayer(newcomer), _) => {
                format!("adding \"{}\" to a list of {players}", row(newcomer))
            }
            (Function::Save, Disk::Missing) => format!("saving {players} to a new file"),
            (Function::Save, Disk::File(text)) => {
                format!("saving {players} over a file of {}", lines(text))
            }
            (Function::Save, Disk::Unwritable) => {
                format!("saving {players} when the score file cannot be written")
            }
            (Function::Load, Disk::File(text)) => {
                let oddity = match text {
                    _ if text.contains(" \n") => ", of which one ends in a space",
                    _ if !text.is_empty() && !text.ends_with('\n') => {
                        ", with no newline at its end"
                    }
                    _ => "",
                };
                format!("when the score file has {}{oddity}", lines(text))
            }
            (Function::Load, _) => "when the score file is missing".into(),
        }
    }

    /// The file that it reads, or the list that it is given.
    pub fn given(&self) -> Option<Remark> {
        if let (Function::Load, Disk::File(text)) = (&self.function, &self.disk) {
            return (!text.is_empty()).then(|| Remark::GivenFile(text.clone()));
        }
        let rows = Vec::from_iter(self.list.iter().map(|player| format!("\"{}\"", row(player))));
        (!rows.is_empty()).then(|| Remark::GivenList(rows.join(", ")))
    }

    pub fn constant_answer(&self) -> Option<bool> {
        match (&self.function, &self.disk) {
            (Function::Save, Disk::Unwritable) => Some(false),
            (Function::Save, Disk::Missing) if self.list.is_empty() => Some(true),
            (Function::AddPlayer(newcomer), _)
                if !hof::add_player(&mut self.list.clone(), newcomer.clone()) =>
            {
                Some(false)
            }
            _ => None,
        }
    }

    /// C statements that make the call. A tool that watches memory needs the list as C leaves it, and
    /// without one it is roomy and filled with junk, as in the driver.
    pub fn in_c(&self, is_roomy: bool) -> Vec<String> {
        let literal = |player: &Player| {
            format!("(struct player){{\"{}\", {}}}", player.name.escape_ascii(), player.score)
        };
        let list = if is_roomy {
            "struct player list[99]; memset(list, '?', sizeof list);"
        } else {
            "struct player list[10];"
        };
        let players = self
            .list
            .iter()
            .enumerate()
            .map(|(index, player)| format!(" list[{index}] = {};", literal(player)));
        let call = match &self.function {
            Function::Load => "size = load(list)".into(),
            Function::Save => "save(list, size)".into(),
            Function::AddPlayer(newcomer) => {
                format!("add_player(list, &size, {})", literal(newcomer))
            }
        };
        vec![
            list.into(),
            format!("int size = {};{}", self.list.len(), String::from_iter(players)),
            format!("printf(\"returns %d\\n\", {call});"),
        ]
    }
}

fn row(player: &Player) -> String {
    format!("{} {}", player.name.escape_ascii(), player.score)
}

/// The plainest calls come first, since the first one that fails is the example, and a hang ends the calls.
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

/// Names and scores of other shapes: the longest line that there can be, a name that looks like a
/// score, one with punctuation, and one of a single letter.
fn unusual() -> Vec<Player> {
    [(LONGEST_NAME, i32::MAX), ("2048", 1236), ("j.doe-1", 52), ("X", 4)]
        .map(|(name, score)| Player { name: name.as_bytes().into(), score })
        .into()
}

/// A full list in which nobody has scored.
fn scoreless() -> Vec<Player> {
    distinct(CAPACITY).into_iter().map(|player| Player { score: 0, ..player }).collect()
}

fn lists() -> impl Iterator<Item = Vec<Player>> {
    let extremes = [i32::MAX, 70_000, 0]
        .into_iter()
        .zip(distinct(3))
        .map(|(score, player)| Player { score, ..player });
    let odd = [tied(4), tied(CAPACITY), namesakes(3), extremes.collect(), Vec::new()];
    (1..=CAPACITY).map(distinct).chain(odd)
}

/// These come after all that is done with the other lists.
fn rare_lists() -> [Vec<Player>; 2] {
    [scoreless(), unusual()]
}

fn text(list: &[Player]) -> String {
    String::from_utf8_lossy(&hof::lines(list)).into()
}

fn loads() -> Vec<ListCall> {
    let overlong = [11, 12].map(distinct);
    let mut files = Vec::from_iter(lists().chain(overlong).map(|list| text(&list)));
    for clean in [1, 3, CAPACITY].map(|size| text(&distinct(size))) {
        files.extend([
            clean.replacen('\n', " \n", 1),
            format!("{} \n", clean.trim_end()),
            clean.trim_end().into(),
        ]);
    }
    files.dedup();
    let rare = rare_lists().map(|list| Disk::File(text(&list)));
    let disks = files.into_iter().map(Disk::File).chain([Disk::Missing]).chain(rare);
    disks.map(|disk| ListCall::new(Function::Load, &[], disk)).collect()
}

fn saves() -> Vec<ListCall> {
    let disks = [Disk::Missing, Disk::File("old 1\n".repeat(CAPACITY)), Disk::Unwritable];
    let calls =
        |disk: Disk| lists().map(move |list| ListCall::new(Function::Save, &list, disk.clone()));
    let rare = rare_lists().map(|list| ListCall::new(Function::Save, &list, Disk::Missing));
    disks.into_iter().flat_map(calls).chain(rare).collect()
}

fn additions() -> Vec<ListCall> {
    let mut calls = Vec::new();
    let mut add = |name: &[u8], score, list: &[Player]| {
        // The file holds the list, as in the assignment's examples.
        let function = Function::AddPlayer(Player { name: name.into(), score });
        calls.push(ListCall::new(function, list, Disk::File(text(list))));
    };
    for list in lists().chain(rare_lists()) {
        for score in scores_near(&list) {
            // The last name in the alphabet and the first show whether ties are ordered by name.
            add(b"zoe", score, &list);
            if list.iter().any(|player| player.score == score) {
                add(b"Abe", score, &list);
            }
        }
    }
    // A function may copy the name in another way for each place.
    for list in [1, 0, 3, CAPACITY].map(distinct) {
        for score in scores_near(&list) {
            add(LONGEST_NAME.as_bytes(), score, &list);
        }
    }
    for newcomer in unusual() {
        add(&newcomer.name, newcomer.score, &distinct(1));
    }
    // Each player of a full list comes back with a score for the first place, for the last place, and
    // for none.
    let full = distinct(CAPACITY);
    for namesake in &full {
        for score in [1001, 101, 99] {
            add(&namesake.name, score, &full);
        }
    }
    calls
}

/// A tie in each place, just above and below each, and no points at all.
fn scores_near(list: &[Player]) -> Vec<i32> {
    let near =
        list.iter().flat_map(|player| [1, 0, -1].map(|offset| player.score.saturating_add(offset)));
    let mut scores: Vec<i32> = near.chain([100, 0]).filter(|&score| score >= 0).collect();
    scores.sort_by(|a, b| b.cmp(a));
    scores.dedup();
    scores
}
