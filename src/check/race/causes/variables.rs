//! The memory that a source leaves unset, and the edits that fill it.

use crate::check::intake::source::{Edit, Sources};
use crate::check::memory::error::{ErrorKind, RuntimeError};
use crate::check::race::program::tokens::{self, Token};

/// A local variable with no initialiser, or a call of `malloc`.
pub struct Variable {
    pub error: RuntimeError,
    /// The edit that lets the fork server choose.
    pub filled: Edit,
}

pub fn unset(sources: &Sources) -> Vec<Variable> {
    let mut all: Vec<Variable> = Vec::new();
    for function in tokens::functions(&tokens::tokens(sources)) {
        let error =
            |kind, token: Token| RuntimeError::at(kind, sources.line_in(token.file, token.line));
        // A pointer that is declared beside the variable gives the call a place among its neighbours.
        for (name, end) in function.unset_variables() {
            let (number, variable) = (all.len(), name.name());
            let call = format!("server_fill({number}, (void *)&{variable}, sizeof {variable})");
            all.push(Variable {
                filled: end.preceded_by(format!(", *unset_{number} = {call}")),
                error: error(ErrorKind::UnsetVariable(variable), name),
            });
        }
        for call in function.body.windows(2).filter(|pair| pair[0].is("malloc") && pair[1].is("("))
        {
            let bytes = call[0].offset..call[1].offset + 1;
            let filled =
                Edit { bytes, ..call[0].replaced(format!("server_malloc({}, ", all.len())) };
            all.push(Variable { filled, error: error(ErrorKind::UnsetBlock, call[0]) });
        }
    }
    all
}
