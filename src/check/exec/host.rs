//! Failures of the machine that grades, and of the grader itself.

use std::fmt::Display;
use std::io;
use std::panic::{self, AssertUnwindSafe};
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

/// A bug of ours is no more the student's doing than a full disk is.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, HostError> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref().copied()).unwrap_or_default();
        HostError(format!("the grader met a bug of its own ({message})"))
    })
}
