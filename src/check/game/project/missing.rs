//! The names that a project uses, and that our link does not find.
//!
//! Each is defined at an address of its own, at which there is no memory. So only a call that uses one
//! stops, be it a function or a variable, and the address says which it was.

use super::messages::undefined_names;
use crate::check::exec::tool::Output;

/// The addresses lie far above a null pointer, and below where any linker puts a program.
const FIRST_ADDRESS: usize = 1 << 20;
const BYTES_EACH: usize = 4096;
const MOST_NAMES: usize = 256;

#[derive(Default)]
pub struct Missing {
    names: Vec<String>,
}

impl Missing {
    /// Returns whether the linker has named a new one.
    pub fn add_from(&mut self, linked: &Output) -> bool {
        let known = self.names.len();
        for name in undefined_names(linked) {
            if self.names.len() < MOST_NAMES && !self.names.iter().any(|own| own == name) {
                self.names.push(name.into());
            }
        }
        self.names.len() > known
    }

    /// Linkers read a name in `--defsym` in different ways: some need quotes around `add` or `MAX`, and
    /// others keep the quotes. They all read an object alike.
    pub fn assembly(&self) -> String {
        let mut text = String::from(".section .note.GNU-stack, \"\", %progbits\n");
        for (name, address) in self.names.iter().zip((FIRST_ADDRESS..).step_by(BYTES_EACH)) {
            text += &format!(".globl \"{name}\"\n.set \"{name}\", {address}\n");
        }
        text
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn at(&self, address: usize) -> Option<&String> {
        self.names.get(address.checked_sub(FIRST_ADDRESS)? / BYTES_EACH)
    }
}
