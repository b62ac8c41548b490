//! The memory that a source leaves unset, and the edits that fill it.

use crate::check::intake::source::{Edit, Sources};
use crate::check::memory::error::{ErrorKind, RuntimeError};
use crate::check::race::program::tokens::{self, Token};

/// A local variable with no initialiser, or a call of `malloc`.
#[derive(Clone)]
pub struct Variable {
    pub error: RuntimeError,
    /// The edit that sets it to zeroes.
    pub zeroed: Edit,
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
            let beside = |call: String| end.preceded_by(format!(", *unset_{number} = {call}"));
            all.push(Variable {
                zeroed: beside(format!(
                    "__builtin_memset((void *)&{variable}, 0, sizeof {variable})"
                )),
                filled: beside(format!(
                    "server_fill({number}, (void *)&{variable}, sizeof {variable})"
                )),
                error: error(ErrorKind::UnsetVariable(variable), name),
            });
        }
        for call in function.body.windows(2).filter(|pair| pair[0].is("malloc") && pair[1].is("("))
        {
            let instead = |text: String| Edit {
                bytes: call[0].offset..call[1].offset + 1,
                ..call[0].replaced(text)
            };
            all.push(Variable {
                zeroed: instead("__builtin_calloc(1, ".into()),
                filled: instead(format!("server_malloc({}, ", all.len())),
                error: error(ErrorKind::UnsetBlock, call[0]),
            });
        }
    }
    all
}
