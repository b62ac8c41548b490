//! The course's C functions, for `make k.o hof.o ui.o`. They convert and call, and hold no rules.
//!
//! The headers beside these files state what each function does with any argument. A panic cannot
//! cross into C: `extern "C"` turns it into an abort.

mod hof;
mod k;
mod ui;
