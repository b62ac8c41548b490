//! One source file once it is compiled, and the names that it defines and uses.

use std::ffi::OsString;

use crate::check::exec::tool::{Output, Tool};
use crate::check::results::game_rubric::Module;

pub struct Unit {
    pub name: String,
    pub source: OsString,
    /// What the course's flags had against it.
    pub complaint: Option<Output>,
    /// Whether it cannot be compiled because this machine has no curses.
    pub lacks_curses: bool,
    pub object: Option<Object>,
}

pub struct Object {
    pub name: String,
    /// The compiler with the flags that gave it.
    pub command: Tool,
    pub dialect: &'static str,
    /// None without `nm`.
    pub symbols: Option<Vec<Symbol>>,
}

pub struct Symbol {
    pub name: String,
    kind: Kind,
    pub bytes: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    Constant,
    Variable,
    /// A variable that several sources may define, as with `-fcommon`. The linker makes them one.
    CommonVariable,
    StaticVariable,
    /// A definition that gives way to any other.
    Weak,
    /// A name that the source uses, and does not define.
    Undefined,
    Other,
}

impl Symbol {
    /// From a line of `nm -P`.
    pub fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split(' ');
        let name = fields.next()?.into();
        let kind = match fields.next()? {
            "T" => Kind::Function,
            "R" => Kind::Constant,
            "B" | "D" | "G" | "S" => Kind::Variable,
            "C" => Kind::CommonVariable,
            "b" | "d" | "g" | "s" => Kind::StaticVariable,
            "V" | "W" => Kind::Weak,
            "U" => Kind::Undefined,
            _ => Kind::Other,
        };
        let bytes = fields.nth(1).and_then(|size| u64::from_str_radix(size, 16).ok());
        Some(Self { name, kind, bytes })
    }
}

impl Kind {
    /// Whether other sources can use it.
    fn is_exported(self) -> bool {
        self.is_exclusive() || matches!(self, Self::CommonVariable | Self::Weak)
    }

    /// Whether a second such definition would not link.
    fn is_exclusive(self) -> bool {
        matches!(self, Self::Function | Self::Constant | Self::Variable)
    }

    pub fn is_writable(self) -> bool {
        matches!(self, Self::Variable | Self::CommonVariable | Self::StaticVariable)
    }
}

impl Unit {
    pub fn symbols(&self) -> impl Iterator<Item = (&str, Kind)> {
        let all = self.object.iter().flat_map(|object| object.symbols.iter().flatten());
        all.map(|symbol| (symbol.name.as_str(), symbol.kind))
    }

    pub fn has(&self, name: &str, kind: Kind) -> bool {
        self.symbols().any(|symbol| symbol == (name, kind))
    }

    /// Whether other sources can use this function or variable of it.
    pub fn defines(&self, name: &str) -> bool {
        self.symbols().any(|(own, kind)| own == name && kind.is_exported())
    }

    /// Whether it defines the name in such a way that a second definition would not link.
    pub fn defines_alone(&self, name: &str) -> bool {
        self.symbols().any(|(own, kind)| own == name && kind.is_exclusive())
    }

    /// The functions other than `main` that it defines, and the `built` source too.
    pub fn shared_functions(&self, built: &Self) -> Vec<&str> {
        // A module that does not compile is meant to define the course's functions.
        let module = Module::ALL
            .into_iter()
            .find(|module| built.object.is_none() && module.file("c") == built.name);
        let meant = module.map_or(Vec::new(), Module::functions);
        let is_shared = |name: &&str| {
            built.has(name, Kind::Function) || meant.iter().any(|function| function.name() == *name)
        };
        let functions =
            self.symbols().filter(|&(name, kind)| kind == Kind::Function && name != "main");
        functions.map(|(name, _)| name).filter(is_shared).collect()
    }
}
