//! The track, and the assignment's two validations: of the parameters and of the tunnels.

use std::ops::{Index, IndexMut, Range, RangeInclusive};

pub const LENGTHS: RangeInclusive<i32> = 10..=100;

/// Where a car is: a cell of the track, [`OFF_TRACK`], or a few cells past the finish.
pub type Cell = i8;
pub const OFF_TRACK: Cell = -1;

/// A value for every possible [`Cell`], so that no position needs a bounds check.
#[derive(Clone)]
pub struct ByCell<T>([T; 256]);

impl<T> ByCell<T> {
    pub fn new(mut value: impl FnMut(Cell) -> T) -> Self {
        Self(std::array::from_fn(|index| value(index as Cell)))
    }
}

impl<T> Index<Cell> for ByCell<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.0[usize::from(cell as u8)]
    }
}

impl<T> IndexMut<Cell> for ByCell<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[usize::from(cell as u8)]
    }
}

/// `s`, `t` and `n`, as typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    pub seed: i32,
    pub tunnels: i32,
    pub length: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BadParameter {
    Seed,
    TooShort,
    TooLong,
    TooManyTunnels,
}

impl BadParameter {
    pub fn rule(self) -> &'static str {
        match self {
            Self::Seed => "the seed s must be above 0",
            Self::TooShort => "the track length n must be at least 10",
            Self::TooLong => "the track length n must be at most 100",
            Self::TooManyTunnels => "tunnel ends may take at most half the track (4t <= n)",
        }
    }
}

/// A tunnel as typed, which may lie anywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tunnel {
    pub enter: i32,
    pub exit: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BadTunnel {
    OffTrack,
    FirstOrLastCell,
    Loop,
    SharedEntrance,
    Chained,
}

impl BadTunnel {
    pub fn rule(self) -> &'static str {
        match self {
            Self::OffTrack => "both ends of a tunnel must lie on the track",
            Self::FirstOrLastCell => "no end of a tunnel may lie on the first or the last cell",
            Self::Loop => "a tunnel's entrance and exit must differ",
            Self::SharedEntrance => "no two tunnels may share an entrance",
            Self::Chained => "no tunnel's exit may be another's entrance, whichever comes first",
        }
    }
}

/// A valid track.
#[derive(Clone)]
pub struct Track {
    length: Cell,
    /// Where a car that arrives on a cell ends up: on an exit, or on that same cell.
    landing: ByCell<Cell>,
}

impl Track {
    /// A track with room for the tunnels, which are yet to be added.
    pub fn new(parameters: Parameters) -> Result<Self, BadParameter> {
        let Parameters { seed, tunnels, length } = parameters;
        if seed <= 0 {
            Err(BadParameter::Seed)
        } else if length < *LENGTHS.start() {
            Err(BadParameter::TooShort)
        } else if length > *LENGTHS.end() {
            Err(BadParameter::TooLong)
        } else if tunnels > length / 4 {
            Err(BadParameter::TooManyTunnels)
        } else {
            Ok(Self { length: length as Cell, landing: ByCell::new(|cell| cell) })
        }
    }

    pub fn add_tunnel(&mut self, tunnel: Tunnel) -> Result<(), BadTunnel> {
        let (enter, exit) = (self.inner_cell(tunnel.enter)?, self.inner_cell(tunnel.exit)?);
        if enter == exit {
            Err(BadTunnel::Loop)
        } else if self.is_entrance(enter) {
            Err(BadTunnel::SharedEntrance)
        } else if self.is_entrance(exit) || self.is_exit(enter) {
            Err(BadTunnel::Chained)
        } else {
            self.landing[enter] = exit;
            Ok(())
        }
    }

    fn inner_cell(&self, typed: i32) -> Result<Cell, BadTunnel> {
        match Cell::try_from(typed).ok().filter(|cell| self.cells().contains(cell)) {
            None => Err(BadTunnel::OffTrack),
            Some(cell) if cell == 0 || cell == self.length - 1 => Err(BadTunnel::FirstOrLastCell),
            Some(cell) => Ok(cell),
        }
    }

    pub fn length(&self) -> Cell {
        self.length
    }

    pub fn cells(&self) -> Range<Cell> {
        0..self.length
    }

    pub fn landing(&self, cell: Cell) -> Cell {
        self.landing[cell]
    }

    pub fn is_entrance(&self, cell: Cell) -> bool {
        self.landing(cell) != cell
    }

    pub fn is_exit(&self, cell: Cell) -> bool {
        self.tunnels().any(|(_, exit)| exit == cell)
    }

    /// Each entrance with its exit, in ascending order.
    pub fn tunnels(&self) -> impl Iterator<Item = (Cell, Cell)> {
        self.cells().filter(|&cell| self.is_entrance(cell)).map(|cell| (cell, self.landing(cell)))
    }
}
