//! Which errors are to blame, when a build that goes on past them all puts some runs right.

use super::error::RuntimeError;

/// One cause, as far as the runs can tell.
pub struct Suspects {
    /// Empty if no error came early enough.
    pub errors: Vec<RuntimeError>,
    /// Whether each was the only error in some run. If not, they are mere candidates.
    pub are_proven: bool,
    /// The indices of the runs that it explains, the most telling first.
    pub runs: Vec<usize>,
}

/// Each run has the errors that came before its first wrong output.
pub fn blame(runs: &[Vec<RuntimeError>]) -> Vec<Suspects> {
    let alone = runs.iter().filter(|errors| errors.len() == 1).flatten();
    let proven = |errors| Suspects { errors, are_proven: true, runs: Vec::new() };
    let mut all = Vec::from_iter(by_array(alone).into_iter().map(proven));

    let mut order = Vec::from_iter(0..runs.len());
    order.sort_by_key(|&run| (runs[run].is_empty(), runs[run].len()));
    for run in order {
        let errors = &runs[run];
        let is_in_run = |error: &RuntimeError| errors.iter().any(|one| one.is_same(error));
        let explains = |known: &&mut Suspects| match known.are_proven {
            true => known.errors.iter().any(is_in_run),
            false => {
                known.errors.iter().all(is_in_run) && known.errors.is_empty() == errors.is_empty()
            }
        };
        match all.iter_mut().find(explains) {
            Some(known) => known.runs.push(run),
            None => {
                all.push(Suspects { errors: errors.clone(), are_proven: false, runs: vec![run] })
            }
        }
    }
    all.retain(|suspects| !suspects.runs.is_empty());
    all
}

/// The distinct errors, with those of one array together.
pub fn by_array<'a>(errors: impl IntoIterator<Item = &'a RuntimeError>) -> Vec<Vec<RuntimeError>> {
    let mut distinct = Vec::new();
    for error in errors {
        error.add_to(&mut distinct);
    }
    distinct.sort_by_key(|error| error.place.as_ref().map(|line| (line.file.clone(), line.number)));
    let mut groups: Vec<Vec<RuntimeError>> = Vec::new();
    for error in distinct {
        match groups.iter_mut().find(|group| group.iter().any(|one| one.shares_array(&error))) {
            Some(group) => group.push(error),
            None => groups.push(vec![error]),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::intake::source::SourceLine;
    use crate::check::memory::error::{Bounds, ErrorKind};

    /// For each cause, its lines, whether they are proven, and its runs.
    fn blamed(runs: &[&[usize]]) -> Vec<(Vec<usize>, bool, Vec<usize>)> {
        let error = |&number: &usize| {
            let text = ["a[i] = 0;", "x = b[i];", "c[i]++;", "y = a [j];"][number];
            let line =
                SourceLine { file: "a.c".into(), number, context: vec![(number, text.into())] };
            RuntimeError::at(ErrorKind::OutOfBounds(Bounds::default()), Some(line))
        };
        let runs = Vec::from_iter(runs.iter().map(|run| Vec::from_iter(run.iter().map(error))));
        let lines =
            |one: &Suspects| one.errors.iter().flat_map(|e| &e.place).map(|l| l.number).collect();
        blame(&runs).iter().map(|one| (lines(one), one.are_proven, one.runs.clone())).collect()
    }

    #[test]
    fn an_error_that_comes_alone_is_proven_and_takes_the_runs_that_it_is_in() {
        assert_eq!(blamed(&[&[1, 0], &[0], &[3]]), [(vec![0, 3], true, vec![1, 2, 0])]);
    }

    #[test]
    fn errors_that_no_run_parts_are_candidates_and_a_run_with_none_blames_no_line() {
        let expected = [(vec![1, 2], false, vec![2, 0]), (vec![], false, vec![1])];
        assert_eq!(blamed(&[&[0, 1, 2], &[], &[1, 2]]), expected);
    }
}
