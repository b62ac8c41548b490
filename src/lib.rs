//! Two university C assignments in Rust, and the graders for them.
//!
//! | In C | Here |
//! |---|---|
//! | Quantum Racing's one file | `race/`, with its `main` in `race/mod.rs` |
//! | `k.c`, `k.h` | [`game::k`] |
//! | `hof.c`, `hof.h` | [`game::hof`] |
//! | `ui.c`, `ui.h` | [`game::ui`] |
//! | K's `main.c` | `game/play/` |
//!
//! The port does not depend on the graders in `check/`, nor on the C interface in `capi/`.

// Some of the shared helpers serve only the graders. The full build finds any that serve nobody.
#![cfg_attr(not(feature = "graders"), allow(dead_code, unused_imports))]

#[cfg(feature = "capi")]
#[allow(unsafe_code)]
mod capi;
#[cfg(feature = "graders")]
mod check;
pub mod cli;
mod failure;
mod files;
pub mod game;
mod race;
#[allow(unsafe_code)]
mod sys;
mod text;
mod verify;
