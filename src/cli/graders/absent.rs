//! Takes the place of the graders in a build without them.

use super::args::Args;
use crate::failure::Failure;

pub use self::{refuse as cases, refuse as compare, refuse as game_check, refuse as race_check};

pub fn refuse(_: &Args) -> Result<(), Failure> {
    Err(Failure::usage(
        "this build has no graders. To get them, run \"make all\" without GRADERS=no",
    ))
}
