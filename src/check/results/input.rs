//! The input of a race, as evidence shows it.

use std::fmt;

use crate::race::track::{Parameters, Tunnel};

/// The numbers of an input, valid or not. It displays as they are typed, a tunnel to a line.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub parameters: Parameters,
    /// In rejected input, there may be fewer than announced.
    pub tunnels: Vec<Tunnel>,
}

impl Input {
    pub fn new(seed: i32, length: i32, tunnels: Vec<Tunnel>) -> Self {
        Self { parameters: Parameters { seed, tunnels: tunnels.len() as i32, length }, tunnels }
    }

    pub fn on_one_line(&self) -> String {
        self.to_string().trim_end().replace('\n', " ")
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Parameters { seed, tunnels, length } = self.parameters;
        writeln!(f, "{seed} {tunnels} {length}")?;
        self.tunnels.iter().try_for_each(|Tunnel { enter, exit }| writeln!(f, "{enter} {exit}"))
    }
}
