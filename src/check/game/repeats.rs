//! Tells each cause once. The linker, cppcheck and `make` often complain of what is known already.

use super::findings::Finding;
use super::project::messages::{place, undefined_name};
use crate::check::intake::source::Sources;
use crate::check::memory::error::Class;
use crate::check::results::game_rubric::Clause;

/// cppcheck gives these on another line of the function than our tools do.
const ELSEWHERE: [(&str, Class); 4] = [
    ("[resourceLeak]", Class::UnclosedFile),
    ("[memleak]", Class::Leak),
    ("[uninit", Class::Uninitialised),
    ("[legacyUninitvar]", Class::Uninitialised),
];

/// Takes out each line of a tool that another finding tells, and charges that finding instead.
pub fn merge(found: &mut Vec<Finding>, sources: &Sources) {
    for index in (0..found.len()).rev() {
        let is_make = matches!(found[index].clause, Clause::MakeFails(_));
        if !is_make && !matches!(found[index].clause, Clause::Cppcheck | Clause::DoesNotLink) {
            continue;
        }
        let mut finding = found.remove(index);
        let lines = finding.message.len();
        for line in std::mem::take(&mut finding.message) {
            match found.iter_mut().find(|other| tells(other, &line, sources)) {
                Some(other) => other.fault.take_charges_of(&finding.fault),
                None => finding.message.push(line),
            }
        }
        // make has one cause, and its other lines only say where it stopped.
        if finding.message.len() == lines || (!is_make && !finding.message.is_empty()) {
            found.insert(index, finding);
        }
    }
}

fn tells(finding: &Finding, line: &str, sources: &Sources) -> bool {
    match &finding.clause {
        Clause::Undefined(_) => return undefined_name(line) == Some(finding.topic.name()),
        Clause::UsesMissing(name) => return undefined_name(line) == Some(name),
        _ => {}
    }
    let Some((file, number)) = place(line) else { return false };
    if finding.clause == Clause::Cppcheck {
        return finding.message.iter().any(|own| place(own) == Some((file, number)));
    }
    let class = ELSEWHERE.iter().find(|(id, _)| line.contains(id)).map(|(_, class)| *class);
    finding.errors.iter().any(|error| {
        let Some(own) = error.place.as_ref().or(error.origin.as_ref()) else { return false };
        let is_near =
            class == Some(error.kind.class()) && in_one_function(sources, file, own.number, number);
        own.file == file && (own.number == number || is_near)
    })
}

/// Whether no brace at the start of a line lies between these two.
fn in_one_function(sources: &Sources, file: &str, one: usize, other: usize) -> bool {
    let file = sources.files.iter().filter(|own| own.path.ends_with(file));
    let mut between = file
        .flat_map(|file| file.text.lines())
        .skip(one.min(other))
        .take(one.abs_diff(other).saturating_sub(1));
    between.all(|line| !line.starts_with('}'))
}
