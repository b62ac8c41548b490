//! The log of a race, byte for byte as the course's samples have it.

use std::io::{self, BufWriter, Write};

use super::track::Track;
use super::turn::{Race, Turn, Visits};

/// Writes the log of a race that ends. Its last line has no newline.
pub fn write(race: &Race, out: &mut impl Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    writeln!(out, "{}", tunnels_line(&race.track))?;
    let mut visits = Visits::new();
    for turn in race.turns() {
        visits.count(turn.before, turn.after, turn.swapped);
        let Turn { number, before, dice, after, .. } = turn;
        write!(out, "[{number},{}] [{before}] [{},{}] [{after}]", turn.player(), dice.0, dice.1)?;
        for (happened, mark) in
            [(turn.swapped, " S"), (turn.teleported(), " T"), (turn.eliminated, " E")]
        {
            if happened {
                write!(out, "{mark}")?;
            }
        }
        writeln!(out)?;
        if turn.wins {
            writeln!(out, "{}", winner_line(turn.player()))?;
        }
    }
    write!(out, "{}", visits_line(&visits, &race.track))?;
    out.flush()
}

fn tunnels_line(track: &Track) -> String {
    track
        .tunnels()
        .fold("TUNNELS:".into(), |line, (enter, exit)| line + &format!(" [{enter},{exit}]"))
}

pub fn winner_line(player: u8) -> String {
    format!("WINNER: {player}")
}

pub fn visits_line(visits: &Visits, track: &Track) -> String {
    visits.on(track).fold("VISITS:".into(), |line, count| line + &format!(" {count}"))
}
