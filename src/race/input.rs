//! Reads `s t n` and the tunnels, and stops at the first that breaks a rule.

use std::fmt;
use std::io::{self, BufRead};

use super::numbers::{NoNumber, Numbers};
use super::track::{BadParameter, BadTunnel, Parameters, Track, Tunnel};
use super::turn::Race;
use crate::failure::Failure;

pub const BAD_PARAMETER_STATUS: u8 = 1;
pub const BAD_TUNNEL_STATUS: u8 = 2;

/// Input that breaks a rule of the assignment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rejection {
    Parameter(BadParameter, Parameters),
    Tunnel { bad: BadTunnel, ordinal: i32, tunnel: Tunnel, length: i32 },
}

impl Rejection {
    pub fn status(&self) -> u8 {
        match self {
            Self::Parameter(..) => BAD_PARAMETER_STATUS,
            Self::Tunnel { .. } => BAD_TUNNEL_STATUS,
        }
    }

    pub fn rule(&self) -> &'static str {
        match self {
            Self::Parameter(bad, _) => bad.rule(),
            Self::Tunnel { bad, .. } => bad.rule(),
        }
    }
}

#[derive(Debug)]
pub enum InputError {
    Rejected(Rejection),
    Unreadable { status: u8, message: String },
    Io(io::Error),
}

impl From<Rejection> for InputError {
    fn from(rejection: Rejection) -> Self {
        Self::Rejected(rejection)
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        match error {
            // The assignment demands silence.
            InputError::Rejected(rejection) => Self::silent(rejection.status()),
            InputError::Unreadable { status, message } => Self::new(status, message),
            InputError::Io(cause) => Self::stdin(cause),
        }
    }
}

pub fn read(source: impl BufRead) -> Result<Race, InputError> {
    let mut reader = Reader::new(source);
    validate(reader.parameters()?, |ordinal| reader.tunnel(ordinal))
}

/// Both validations. Each tunnel is asked for only once all before it has proved valid.
pub fn validate<E: From<Rejection>>(
    parameters: Parameters,
    mut next_tunnel: impl FnMut(i32) -> Result<Tunnel, E>,
) -> Result<Race, E> {
    let Parameters { seed, tunnels, length } = parameters;
    let mut track = Track::new(parameters).map_err(|bad| Rejection::Parameter(bad, parameters))?;
    for ordinal in 1..=tunnels {
        let tunnel = next_tunnel(ordinal)?;
        track.add_tunnel(tunnel).map_err(|bad| Rejection::Tunnel {
            bad,
            ordinal,
            tunnel,
            length,
        })?;
    }
    Ok(Race { seed: seed.unsigned_abs(), track })
}

/// Gives the numbers their meaning, so that an error can say which one is missing.
pub struct Reader<R>(Numbers<R>);

impl<R: BufRead> Reader<R> {
    pub fn new(source: R) -> Self {
        Self(Numbers::new(source))
    }

    pub fn parameters(&mut self) -> Result<Parameters, InputError> {
        let expected = |what| move |error| unreadable(error, BAD_PARAMETER_STATUS, what);
        let seed = self.0.next().map_err(expected("the seed s"))?;
        let tunnels = self.count().map_err(expected("the number of tunnels t"))?;
        let length = self.0.next().map_err(expected("the track length n"))?;
        Ok(Parameters { seed, tunnels, length })
    }

    pub fn tunnel(&mut self, ordinal: i32) -> Result<Tunnel, InputError> {
        let mut end = |end| {
            self.0.next().map_err(|error| {
                unreadable(error, BAD_TUNNEL_STATUS, format_args!("the {end} of tunnel {ordinal}"))
            })
        };
        Ok(Tunnel { enter: end("entrance")?, exit: end("exit")? })
    }

    fn count(&mut self) -> Result<i32, NoNumber> {
        match self.0.next()? {
            count @ 0.. => Ok(count),
            count => Err(self.0.found(format!("{count}, which is negative"))),
        }
    }
}

fn unreadable(error: NoNumber, status: u8, expected: impl fmt::Display) -> InputError {
    match error {
        NoNumber::Io(error) => InputError::Io(error),
        NoNumber::Found { line, what } => InputError::Unreadable {
            status,
            message: format!("line {line}: expected {expected}, found {what}"),
        },
    }
}
