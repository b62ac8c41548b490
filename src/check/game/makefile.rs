//! Finds a Makefile's targets by reading it. Even `make -n` would run a student's commands.

use std::collections::HashMap;

/// Bounds the work on variables that refer to one another.
const MOST_EXPANSIONS: usize = 100;
const LONGEST_VALUE: usize = 1 << 16;

/// The names and patterns that have a rule.
pub fn targets(text: &str) -> Vec<String> {
    let mut variables: HashMap<&str, String> = HashMap::new();
    let mut targets = Vec::new();
    let joined = text.replace("\\\n", " ");
    for line in joined.lines().filter(|line| !line.starts_with('\t')) {
        let line = line.split('#').next().unwrap_or_default();
        if let Some((name, operator, value)) = assignment(line) {
            let old = variables.get(name).filter(|_| operator == "+").map_or("", String::as_str);
            let value =
                if operator.contains(':') { expand(value, &variables) } else { value.into() };
            variables.insert(name, format!("{old} {value}").trim().into());
        } else if let Some((names, _)) = expand(line, &variables).split_once(':') {
            targets.extend(names.split_whitespace().map(String::from));
        }
    }
    targets
}

pub fn makes(targets: &[String], name: &str) -> bool {
    let is_pattern = |target: &str| name.ends_with(".o") && matches!(target, "%.o" | ".c.o");
    targets
        .iter()
        .map(|target| target.trim_start_matches("./"))
        .any(|target| target == name || is_pattern(target))
}

/// `NAME = VALUE`, with what stands before the `=` as the operator.
fn assignment(line: &str) -> Option<(&str, &str, &str)> {
    let (left, value) = line.split_once('=')?;
    let name = left.trim_end_matches([':', '+', '?']);
    let operator = &left[name.len()..];
    (!name.contains([':', '$'])).then_some((name.split_whitespace().last()?, operator, value))
}

/// Knows `$(NAME)`, `${NAME}` and `$(NAME:.c=.o)`. Functions expand to nothing.
fn expand(text: &str, variables: &HashMap<&str, String>) -> String {
    let mut text = text.replace("${", "$(").replace('}', ")");
    for _ in 0..MOST_EXPANSIONS {
        let Some(start) = text.rfind("$(").filter(|_| text.len() < LONGEST_VALUE) else { break };
        let Some(end) = text[start..].find(')').map(|length| start + length) else { break };
        let reference = &text[start + 2..end];
        let (name, substitution) = reference.split_once(':').unwrap_or((reference, ""));
        let mut value = variables.get(name).cloned().unwrap_or_default();
        if let Some((from, to)) = substitution.replace('%', "").split_once('=') {
            let replace = |word: &str| {
                word.strip_suffix(from).map_or(word.into(), |stem| format!("{stem}{to}"))
            };
            value = value.split_whitespace().map(replace).collect::<Vec<_>>().join(" ");
        }
        text.replace_range(start..=end, &value.replace("${", "$(").replace('}', ")"));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_is_made_however_its_rule_is_spelled() {
        for text in [
            "k.o: k.c",
            "hof.o \\\n k.o : ; cc -DX=1",
            "%.o: %.c",
            ".c.o:",
            "A = ui.o\nA += k.o\n${A}: %.o: %.c",
            "S := k.c\nO = $(S:.c=.o)\n$(O):",
        ] {
            assert!(makes(&targets(text), "k.o"), "{text}");
        }
    }

    #[test]
    fn a_mere_mention_is_no_rule() {
        for text in [
            "all: k.o",
            "# k.o:",
            "all:\n\techo k.o: done",
            "X = k.o:",
            ".PHONY: k.o",
            "A = $(A) $(A)\n$(A):",
        ] {
            assert!(!makes(&targets(text), "k.o"), "{text}");
        }
    }
}
