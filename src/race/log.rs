//! The lines of the log, byte for byte as the course's samples have them.

use std::fmt;

use super::track::Track;
use super::turn::{Turn, Visits};

pub fn tunnels_line(track: &Track) -> String {
    let mut line = String::from("TUNNELS:");
    for (enter, exit) in track.tunnels() {
        line += &format!(" [{enter},{exit}]");
    }
    line
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { number, before, dice, after, .. } = self;
        write!(f, "[{number},{}] [{before}] [{},{}] [{after}]", self.player(), dice.r1, dice.r2)?;
        if self.swapped {
            write!(f, " S")?;
        }
        if self.teleported() {
            write!(f, " T")?;
        }
        if self.eliminated() {
            write!(f, " E")?;
        }
        Ok(())
    }
}

pub fn winner_line(player: u8) -> String {
    format!("WINNER: {player}")
}

pub fn visits_line(visits: &Visits) -> String {
    let mut line = String::from("VISITS:");
    for count in &visits.0 {
        line += &format!(" {count}");
    }
    line
}
