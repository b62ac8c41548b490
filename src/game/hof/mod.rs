//! `hof.c`: the hall of fame, a list of the ten best players kept in a file.

mod format;
pub(crate) mod name;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fmt, io};

pub(crate) use self::format::{Table, lines};
use crate::files::{self, Locked};
use crate::text;

/// The score file's name in the course.
pub const HOF_FILE: &str = "score";
/// The most players that the list holds.
pub const CAPACITY: usize = 10;

/// Ten rows take about 400 bytes, so a file above this is some other file.
const SIZE_LIMIT_MIB: u64 = 1;

/// One row of the list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    /// Bytes, as in C: files from a Slovak Windows are not UTF-8.
    pub name: Vec<u8>,
    /// The score that the game ended with.
    pub score: i32,
}

/// A copy of a score file that held more than a rewrite could keep. It displays as a message.
#[derive(Debug)]
pub struct Backup {
    path: PathBuf,
    reason: String,
}

impl fmt::Display for Backup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the old score file is kept as {}, because {}", self.path.display(), self.reason)
    }
}

/// Reads the first ten records of a score file, and orders them best first.
pub fn load(path: &Path) -> io::Result<Vec<Player>> {
    Ok(Table::parse(&files::read(path, SIZE_LIMIT_MIB)?).players)
}

/// Replaces a score file with `list`, best first. If that fails, the old file is whole.
///
/// A name is stored as one field of at most 29 bytes, with blanks as `_` and no control
/// characters. Whatever [`load`] could not return from the old file is first kept in a [`Backup`].
pub fn save(path: &Path, list: &[Player]) -> io::Result<Option<Backup>> {
    let file = Locked::new(path)?;
    rewrite(&file, &read_or_empty(path)?, list)
}

/// Puts `player` before the first score that is not higher, and returns whether that is among the
/// first ten places.
pub fn add_player(list: &mut Vec<Player>, player: Player) -> bool {
    let Some(place) = place_for(list, player.score) else { return false };
    list.insert(place, player);
    list.truncate(CAPACITY);
    true
}

pub(crate) fn place_for(list: &[Player], score: i32) -> Option<usize> {
    let place = list.iter().take_while(|player| player.score > score).count();
    (place < CAPACITY).then_some(place)
}

/// The list after a game.
pub(crate) struct Recorded {
    pub players: Vec<Player>,
    pub place: Option<usize>,
    pub backup: Option<Backup>,
}

/// Loads, adds and saves under one lock, so that games that end together all get their rows.
/// `before_writing` gets the row as it will be stored, and how many such rows there are so far.
pub(crate) fn record(
    path: &Path,
    player: Player,
    before_writing: impl FnOnce(&Player, usize) -> io::Result<()>,
) -> io::Result<Recorded> {
    let file = Locked::new(path)?;
    let old = read_or_empty(path)?;
    let mut players = Table::parse(&old).players;
    let (place, mut backup) = (place_for(&players, player.score), None);
    if place.is_some() {
        let player = Player { name: name::stored(&player.name), ..player };
        before_writing(&player, players.iter().filter(|&other| *other == player).count())?;
        add_player(&mut players, player);
        backup = rewrite(&file, &old, &players)?;
    }
    Ok(Recorded { players, place, backup })
}

/// As [`load`], but with what could not be read, and a missing file is an empty one.
pub(crate) fn table(path: &Path) -> io::Result<Table> {
    Ok(Table::parse(&read_or_empty(path)?))
}

/// The list as lines for a terminal, with a mark on the `new` row.
pub(crate) fn rows(list: &[Player], new: Option<usize>) -> Vec<String> {
    let names: Vec<String> = list.iter().map(|player| name::shown(&player.name)).collect();
    let width = names.iter().map(|name| text::width(name)).max().unwrap_or(0);
    let row = |(place, (player, name)): (usize, (&Player, String))| {
        let mark = if new == Some(place) { "  <- new" } else { "" };
        format!("{:>2}. {} {:>6}{mark}", place + 1, text::padded(&name, width), player.score)
    };
    list.iter().zip(names).enumerate().map(row).collect()
}

fn read_or_empty(path: &Path) -> io::Result<Vec<u8>> {
    match files::read(path, SIZE_LIMIT_MIB) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        result => result,
    }
}

fn rewrite(file: &Locked, old: &[u8], list: &[Player]) -> io::Result<Option<Backup>> {
    let backup = match Table::parse(old).losses() {
        Some(reason) => Some(Backup { path: file.keep_copy(old)?, reason }),
        None => None,
    };
    let mut list = list.to_vec();
    sort(&mut list);
    file.replace(&lines(&list))
        .inspect_err(|_| backup.iter().for_each(|backup| files::discard(&backup.path)))?;
    Ok(backup)
}

/// Best first; ties keep their order.
fn sort(list: &mut [Player]) {
    list.sort_by_key(|player| Reverse(player.score));
}
