//! The log of a race, byte for byte as the course's samples have it.
//!
//! This is the format's specification. [`super::fast_log`] writes the same bytes, faster.

use std::fmt;

use super::track::Track;
use super::turn::{Turn, Visits};

/// The log of a race that ends. Its last line has no newline.
#[cfg(test)]
pub fn text(race: &super::turn::Race) -> String {
    let mut log = tunnels_line(&race.track) + "\n";
    let (mut visits, mut winner) = (Visits::new(), 0);
    for turn in race.turns() {
        log += &format!("{turn}\n");
        visits.count(turn.before, turn.after, turn.swapped);
        winner = turn.player();
    }
    log + &winner_line(winner) + "\n" + &visits_line(&visits, &race.track)
}

pub fn tunnels_line(track: &Track) -> String {
    let tunnels = track.tunnels().map(|(enter, exit)| format!(" [{enter},{exit}]"));
    tunnels.fold("TUNNELS:".into(), |line, tunnel| line + &tunnel)
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { number, before, dice, after, .. } = self;
        let (player, r1, r2) = (self.player(), dice.first(), dice.second());
        write!(f, "[{number},{player}] [{before}] [{r1},{r2}] [{after}]")?;
        let marks = [(self.swapped, " S"), (self.teleported(), " T"), (self.eliminated(), " E")];
        marks.iter().filter(|(happened, _)| *happened).try_for_each(|(_, mark)| f.write_str(mark))
    }
}

pub fn winner_line(player: u8) -> String {
    format!("WINNER: {player}")
}

pub fn visits_line(visits: &Visits, track: &Track) -> String {
    visits.on(track).fold("VISITS:".into(), |line, count| line + " " + &count.to_string())
}
