//! Gets styled lines onto a terminal, writing only what changed.

use crate::sys::terminal::{Size, Switch};
use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub enum Abilities {
    /// No escape sequences at all.
    Dumb,
    Monochrome,
    Colour,
}

impl Abilities {
    pub fn switch(self) -> Switch {
        match self {
            Self::Dumb => Switch { on: "", off: "\n" },
            // The alternate screen (1049), with no cursor (25), and with no arrow keys from the mouse
            // wheel (1007). A terminal that cannot save and restore that mode gets it turned on, as
            // most have it.
            _ => Switch {
                on: "\x1b[?1049h\x1b[?25l\x1b[?1007s\x1b[?1007l",
                off: "\x1b[0m\x1b[?1007h\x1b[?1007r\x1b[?25h\x1b[?1049l",
            },
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Bold,
    /// Entries of the fixed part of the 256-colour palette, which themes leave alone.
    Colours {
        ink: u8,
        paper: u8,
    },
}

#[derive(Clone, Default, PartialEq)]
pub struct Line(Vec<(Style, String)>);

impl Line {
    pub fn new(style: Style, text: impl Into<String>) -> Self {
        Self(vec![(style, text.into())])
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| text::width(text)).sum()
    }

    pub fn padded(self, width: usize) -> Self {
        let gap = " ".repeat(width.saturating_sub(self.width()));
        self.then(Self::new(Style::Plain, gap))
    }

    fn encoded(&self, abilities: Abilities) -> String {
        let span = |(style, text): &(Style, String)| match (style, abilities) {
            (Style::Colours { ink, paper }, Abilities::Colour) => {
                format!("\x1b[1;38;5;{ink};48;5;{paper}m{text}\x1b[0m")
            }
            (Style::Bold, Abilities::Colour | Abilities::Monochrome) => {
                format!("\x1b[1m{text}\x1b[0m")
            }
            _ => text.clone(),
        };
        self.0.iter().map(span).collect()
    }
}

pub struct Painter {
    abilities: Abilities,
    shown: Vec<Line>,
}

impl Painter {
    pub fn new(abilities: Abilities) -> Self {
        Self { abilities, shown: Vec::new() }
    }

    /// What to write so that the terminal shows `frame`.
    pub fn paint(&mut self, frame: &[Line], size: Size) -> String {
        match self.abilities {
            Abilities::Dumb => self.scroll(frame),
            _ => self.overwrite(frame, size),
        }
    }

    /// Centres the frame and writes over the old one. Clearing first is what flickers.
    fn overwrite(&mut self, frame: &[Line], size: Size) -> String {
        let top = size.rows.saturating_sub(frame.len()) / 2;
        let mut rows = vec![Line::default(); size.rows];
        for (row, line) in rows[top..].iter_mut().zip(frame) {
            let indent = size.columns.saturating_sub(line.width()) / 2;
            *row = Line::default().padded(indent).then(line.clone());
        }
        let mut update = String::new();
        for (index, row) in rows.iter().enumerate() {
            if self.shown.get(index) != Some(row) {
                // After a full row the cursor rests on the last character, which would be erased.
                let erase = if row.width() < size.columns { "\x1b[K" } else { "" };
                update += &format!("\x1b[{};1H{}{erase}", index + 1, row.encoded(self.abilities));
            }
        }
        self.shown = rows;
        update
    }

    /// Prints the frame below the old one; only its last line, if that is all that changed.
    fn scroll(&mut self, frame: &[Line]) -> String {
        let shown = std::mem::replace(&mut self.shown, frame.to_vec());
        match (shown.split_last(), frame.split_last()) {
            _ if shown == frame => String::new(),
            (Some((old, above_old)), Some((new, above_new))) if above_old == above_new => {
                format!("\r{}", new.clone().padded(old.width()).encoded(self.abilities))
            }
            _ => frame.iter().map(|line| format!("\n{}", line.encoded(self.abilities))).collect(),
        }
    }
}
