//! Failures of the machine that grades.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::failure::{Failure, IO_ERROR};
use crate::text;

/// Its own type, so that it cannot become a fault, and so cannot cost a point.
#[derive(Clone, Debug)]
pub struct HostError(pub String);

impl HostError {
    /// `action` completes "cannot ...".
    pub fn cannot(action: impl Display, cause: impl Display) -> Self {
        Self(format!("cannot {action}: {cause}"))
    }

    pub fn file(verb: &str, path: &Path, cause: io::Error) -> Self {
        Self::cannot(format_args!("{verb} {}", text::path(path)), cause)
    }
}

impl From<HostError> for Failure {
    fn from(HostError(message): HostError) -> Self {
        Self::new(IO_ERROR, message)
    }
}
