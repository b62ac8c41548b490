//! What went wrong inside a student's program, and on which line.

use std::fmt;

use crate::check::exec::run::{MEMORY_MIB, STACK_MIB};
use crate::check::intake::source::SourceLine;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Read,
    Write,
    /// A read on a line with a `++` or a `+=`, whose write the sanitizer does not report.
    Either,
}

/// An access that missed its array, as far as the tool knows it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bounds {
    pub access: Option<Access>,
    pub index: Option<i64>,
    /// The number of items.
    pub size: Option<i64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ErrorKind {
    OutOfBounds(Bounds),
    /// A variable-length array of this length.
    ArrayLength(i64),
    /// Memory that was freed, or a local variable whose block has ended.
    Dangling,
    BadFree,
    Overlap,
    /// With the function whose local variable it is, if that is known.
    Uninitialised(Option<String>),
    /// A variable, by its name, that is read before it is set.
    UnsetVariable(String),
    UnsetBlock,
    /// A line whose repair put the program right, with what that repair was.
    Repaired(&'static str),
    NoReturn(Option<String>),
    VoidMain,
    /// The compiler's words on a `scanf` or `printf` argument that is missing or of the wrong kind.
    Format {
        message: String,
        lacks_ampersand: bool,
    },
    Overflow {
        sum: String,
        bits: u8,
    },
    Shift,
    DivisionByZero,
    NullPointer,
    BadAddress,
    StackOverflow,
    EndlessRecursion,
    MemoryLimit,
    Assertion(String),
    Abort,
    Spins,
    Sleeps,
    Leak,
    UnclosedFile,
}

/// Errors of one class on one line are one error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    BadAccess,
    Uninitialised,
    Arithmetic,
    Declaration,
    Crash,
    Hang,
    UnclosedFile,
    Leak,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::BadAccess => "a bad memory access",
            Self::Uninitialised => "an uninitialised value",
            Self::Arithmetic => "undefined arithmetic",
            Self::Declaration => "a wrong declaration",
            Self::Crash => "a crash",
            Self::Hang => "a hang",
            Self::UnclosedFile => "a file without its fclose",
            Self::Leak => "a leak",
        })
    }
}

impl ErrorKind {
    pub fn class(&self) -> Class {
        use ErrorKind::*;
        match self {
            OutOfBounds(_) | Dangling | BadFree | Overlap => Class::BadAccess,
            Uninitialised(_) | UnsetVariable(_) | UnsetBlock => Class::Uninitialised,
            Overflow { .. } | Shift | DivisionByZero => Class::Arithmetic,
            ArrayLength(_) | NoReturn(_) | VoidMain | Repaired(_) | Format { .. } => {
                Class::Declaration
            }
            NullPointer | BadAddress | StackOverflow | EndlessRecursion => Class::Crash,
            MemoryLimit | Assertion(_) | Abort => Class::Crash,
            Spins | Sleeps => Class::Hang,
            UnclosedFile => Class::UnclosedFile,
            Leak => Class::Leak,
        }
    }

    pub fn bad(access: Access) -> Self {
        Self::OutOfBounds(Bounds { access: Some(access), ..Bounds::default() })
    }

    /// Whether no run goes on after it.
    pub fn is_fatal(&self) -> bool {
        matches!(self.class(), Class::Crash | Class::Hang) || *self == Self::DivisionByZero
    }

    pub fn writes(&self) -> bool {
        matches!(
            self,
            Self::OutOfBounds(Bounds { access: Some(Access::Write | Access::Either), .. })
        )
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Self::OutOfBounds(bounds) => return bounds.fmt(f),
            Self::ArrayLength(length) => &format!(
                "This declares an array of length {length}, and a length must be above 0: test \
                 the value before the array is declared"
            ),
            Self::Dangling => {
                "This uses memory that was freed, or a variable whose block has ended"
            }
            Self::BadFree => "This frees memory that is freed already, or is not from malloc",
            Self::Overlap => "This copies between two places that overlap",
            Self::Uninitialised(None) => "An uninitialised value is used: nothing has set it yet",
            Self::Uninitialised(Some(function)) => &format!(
                "An uninitialised value is used: it comes from a local variable of {function}() \
                 that nothing has set yet"
            ),
            Self::UnsetVariable(name) => &format!(
                "The variable {name} is uninitialised: the program reads it before it has set it"
            ),
            Self::UnsetBlock => {
                "The memory from this malloc is uninitialised: the program reads it before it has set it"
            }
            Self::Repaired(how) => &format!("The fault goes away {how}"),
            Self::NoReturn(function) => &format!(
                "{} can reach its end without a return of a value",
                function.as_ref().map_or("This function".into(), |name| format!("{name}()"))
            ),
            Self::VoidMain => "main() must return an int, or the exit status is left to chance",
            Self::Format { message, lacks_ampersand: true } => {
                &format!("The compiler warns: {message}. Is an & missing? scanf needs an address")
            }
            Self::Format { message, .. } => &format!("The compiler warns: {message}"),
            Self::Overflow { sum, bits } => {
                let what = if sum.contains('*') { "product" } else { "result" };
                &format!("The {what} {sum} overflows {bits} bits")
            }
            Self::Shift => "This shifts a negative number, or by more bits than fit",
            Self::DivisionByZero => "This is a division by zero",
            Self::NullPointer => "This uses a null pointer",
            Self::BadAddress => "This uses a pointer or an index that leads to no valid memory",
            Self::StackOverflow => &format!(
                "A stack overflow: the local variables of this function need more than the stack's {STACK_MIB} MiB"
            ),
            Self::EndlessRecursion => "A stack overflow: this call recurses too deep",
            Self::MemoryLimit => &format!("This goes beyond the memory limit of {MEMORY_MIB} MiB"),
            Self::Assertion(text) => &format!("The assertion {text} failed"),
            Self::Abort => "The program aborts here",
            Self::Spins => "When the time was up, the program was still going round this loop",
            Self::Sleeps => "The program sleeps here until the time is up",
            Self::Leak => "A leak: the memory that is allocated here is never freed",
            Self::UnclosedFile => "The file that is opened here is never closed with fclose",
        };
        write!(f, "{text}.")
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = match self.access {
            Some(Access::Read) => "reads",
            Some(Access::Write) => "writes",
            Some(Access::Either) | None => "goes",
        };
        write!(f, "This {verb} out of bounds of an array")?;
        match (self.index, self.size) {
            (Some(index), Some(size)) => write!(f, ": index {index}, and its size is {size}."),
            (Some(index), None) => write!(f, ": index {index}."),
            (None, _) => write!(f, "."),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct RuntimeError {
    pub kind: ErrorKind,
    /// None unless a run or the compiler proves the line.
    pub place: Option<SourceLine>,
    /// Where an uninitialised value was made.
    pub origin: Option<SourceLine>,
    /// How many bytes the program had printed by then.
    pub printed: usize,
}

impl RuntimeError {
    pub fn at(kind: ErrorKind, place: Option<SourceLine>) -> Self {
        Self { kind, place, origin: None, printed: 0 }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let is_same_place = match (&self.origin, &other.origin) {
            (Some(one), Some(other)) => one == other,
            _ => self.place == other.place,
        };
        let is_same_kind = match self.kind {
            // One line may declare several.
            ErrorKind::UnsetVariable(_) => self.kind == other.kind,
            _ => self.kind.class() == other.kind.class(),
        };
        is_same_kind && is_same_place
    }

    /// Adds it to a list of distinct errors. Of two reports of one access, UBSan's knows the index,
    /// and AddressSanitizer's whether it wrote.
    pub fn add_to(&self, errors: &mut Vec<Self>) {
        let Some(known) = errors.iter_mut().find(|known| known.is_same(self)) else {
            return errors.push(self.clone());
        };
        if let (ErrorKind::OutOfBounds(known), ErrorKind::OutOfBounds(more)) =
            (&mut known.kind, &self.kind)
        {
            known.access = if more.access == Some(Access::Write) {
                more.access
            } else {
                known.access.or(more.access)
            };
        }
    }
}

/// Each error once, in the order of their lines.
pub fn distinct<'a>(errors: impl IntoIterator<Item = &'a RuntimeError>) -> Vec<RuntimeError> {
    let mut distinct = Vec::new();
    for error in errors {
        error.add_to(&mut distinct);
    }
    distinct.sort_by_key(|error| error.place.as_ref().map(|line| (line.file.clone(), line.number)));
    distinct
}
