//! The one mechanism that finds causes, for both graders: a cause is what an experiment shows.
//!
//! A grader has an ordered table of repairs. Each is applied, and the program is judged again. The
//! repair is blamed for the symptoms that vanish, and is kept, so that the next one can show a
//! second cause. What is left at the end belongs to the rules of the assignment.

use crate::check::exec::host::{HostError, catch_panic};

/// A repair is tried on about so many cases before it gets the rest.
const SAMPLE: usize = 12;
/// A program that varies by itself passes so many controls at most once in a thousand times.
pub const CONTROLS: usize = 5;
/// The control is run on at most so many cases.
const WITNESSES: usize = 3;

/// One case, and how a program did in it.
pub trait Judged: Clone {
    type Symptom: Clone;

    fn symptoms(&self) -> &[Self::Symptom];

    /// Whether this run is right where another run of the same case had the `symptom`.
    fn is_rid_of(&self, symptom: &Self::Symptom) -> bool;

    /// Whether two cases have symptoms of the same kinds.
    fn fails_like(&self, other: &Self) -> bool;
}

/// A program, with the repairs that have been kept so far.
pub trait Repairable: Sized {
    type Attempt: Judged;
    type Repair: Clone;

    /// None if the repair cannot be applied, as when an edited source does not compile.
    fn with(&self, repair: &Self::Repair) -> Result<Option<Self>, HostError>;

    /// Runs and judges the cases of these attempts.
    fn try_again(&self, attempts: &[&Self::Attempt]) -> Result<Vec<Self::Attempt>, HostError>;

    /// Whether it says anything that the `repair` made this `cure`. After undefined behaviour, any
    /// rebuild may seem to cure something.
    fn is_proof(
        &self,
        _repair: &Self::Repair,
        _cure: &Cure<Self::Attempt>,
        _attempts: &[Self::Attempt],
    ) -> Result<bool, HostError> {
        Ok(true)
    }
}

pub struct Experiment<P: Repairable> {
    /// Ways to repair one thing. The one that cures the most cases counts.
    pub repairs: Vec<P::Repair>,
    /// The indices of the attempts that they could change. One that passes must still pass.
    pub attempts: Vec<usize>,
}

impl<P: Repairable> Experiment<P> {
    pub fn on_all(repairs: Vec<P::Repair>, attempts: &[P::Attempt]) -> Self {
        Self { repairs, attempts: (0..attempts.len()).collect() }
    }
}

/// A row of the table: the experiments that are worth making on a program with these attempts.
pub type Row<P, A> = fn(&P, &[A]) -> Result<Vec<Experiment<P>>, HostError>;

/// An attempt from before a repair, and the symptoms that it lost.
pub struct Cure<A: Judged> {
    pub index: usize,
    pub before: A,
    pub symptoms: Vec<A::Symptom>,
}

pub struct Cause<P: Repairable> {
    /// The program before this repair.
    pub program: P,
    pub repair: P::Repair,
    pub cures: Vec<Cure<P::Attempt>>,
}

pub struct Search<P: Repairable> {
    /// The program and its attempts after all the repairs.
    pub program: P,
    pub attempts: Vec<P::Attempt>,
    pub causes: Vec<Cause<P>>,
}

impl<P: Repairable> Search<P> {
    pub fn run(
        program: P,
        attempts: Vec<P::Attempt>,
        table: &[Row<P, P::Attempt>],
    ) -> Result<Self, HostError> {
        let mut search = Self { program, attempts, causes: Vec::new() };
        // One cause may hide the proof of another, so each success starts the table again.
        let mut next = 0;
        while next < table.len() && !(0..search.attempts.len()).all(|index| search.passes(index)) {
            let known = search.causes.len();
            for experiment in table[next](&search.program, &search.attempts)? {
                search.make(&experiment)?;
            }
            next = if search.causes.len() > known { 0 } else { next + 1 };
        }
        Ok(search)
    }

    fn make(&mut self, experiment: &Experiment<P>) -> Result<(), HostError> {
        let (failing, passing): (Vec<_>, Vec<_>) =
            experiment.attempts.iter().partition(|&&index| !self.passes(index));
        let sample = self.sample(&failing);
        let Some(Sampled { repair, repaired, mut after }) =
            self.best(&experiment.repairs, &sample, &self.sample(&passing))?
        else {
            return Ok(());
        };
        let rest = failing.into_iter().filter(|index| !sample.contains(index));
        after.extend(self.judge(&repaired, &Vec::from_iter(rest))?);
        after.sort_by_key(|&(index, _)| index);

        let cures = self.cures(&after);
        if !self.passes_control(&repair, &repaired, &cures)? {
            return Ok(());
        }
        for (index, attempt) in after {
            self.attempts[index] = attempt;
        }
        let program = std::mem::replace(&mut self.program, repaired);
        self.causes.push(Cause { program, repair, cures });
        Ok(())
    }

    fn passes(&self, index: usize) -> bool {
        self.attempts[index].symptoms().is_empty()
    }

    /// An even spread of the attempts, with one at least of each way to fail.
    fn sample(&self, indices: &[usize]) -> Vec<usize> {
        let mut sample = spread(indices, SAMPLE);
        for &index in indices {
            if !sample.iter().any(|&other| self.attempts[other].fails_like(&self.attempts[index])) {
                sample.push(index);
            }
        }
        sample
    }

    /// The repair that cures most of the `sample` and breaks none of the `passing`, if there is one.
    fn best(
        &self,
        repairs: &[P::Repair],
        sample: &[usize],
        passing: &[usize],
    ) -> Result<Option<Sampled<P>>, HostError> {
        let (mut best, mut most) = (None, 0);
        for repair in repairs {
            if most == sample.len() {
                break;
            }
            let Some(repaired) = self.program.with(repair)? else { continue };
            let after = self.judge(&repaired, sample)?;
            let cured = self.cures(&after).len();
            if cured > most
                && self
                    .judge(&repaired, passing)?
                    .iter()
                    .all(|(_, attempt)| attempt.symptoms().is_empty())
            {
                best = Some(Sampled { repair: repair.clone(), repaired, after });
                most = cured;
            }
        }
        Ok(best)
    }

    fn judge(&self, repaired: &P, indices: &[usize]) -> Result<Tried<P>, HostError> {
        let before = Vec::from_iter(indices.iter().map(|&index| &self.attempts[index]));
        Ok(indices.iter().copied().zip(repaired.try_again(&before)?).collect())
    }

    fn cures(&self, after: &Tried<P>) -> Vec<Cure<P::Attempt>> {
        let cure = |(index, after): &(usize, P::Attempt)| {
            let before = &self.attempts[*index];
            let gone = before.symptoms().iter().filter(|symptom| after.is_rid_of(symptom));
            let symptoms = Vec::from_iter(gone.cloned());
            (!symptoms.is_empty()).then(|| Cure { index: *index, before: before.clone(), symptoms })
        };
        after.iter().filter_map(cure).collect()
    }

    /// Whether some symptom comes every time without the repair, and never with it.
    fn passes_control(
        &self,
        repair: &P::Repair,
        repaired: &P,
        cures: &[Cure<P::Attempt>],
    ) -> Result<bool, HostError> {
        let mut proofs = Vec::new();
        for cure in cures {
            if self.program.is_proof(repair, cure, &self.attempts)? {
                proofs.push(cure);
            }
        }
        for Cure { before, symptoms, .. } in proofs.into_iter().take(WITNESSES) {
            let again = [before; CONTROLS];
            let is_gone = |attempt: &P::Attempt| attempt.is_rid_of(&symptoms[0]);
            if repaired.try_again(&again)?.iter().all(is_gone)
                && !self.program.try_again(&again)?.iter().any(is_gone)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A bug in the `search` for causes must not cost the mark. It gives None, and adds to the `flags`.
pub fn guarded<T>(
    flags: &mut Vec<String>,
    search: impl FnOnce() -> Result<T, HostError>,
) -> Result<Option<T>, HostError> {
    let result = catch_panic(search).map_err(|HostError(bug)| {
        flags.push(format!("the mark stands, but causes are missing, since {bug}"))
    });
    result.ok().transpose()
}

/// At most `count` of the items, evenly spread.
pub fn spread<T: Clone>(items: &[T], count: usize) -> Vec<T> {
    items.iter().step_by(items.len().div_ceil(count).max(1)).cloned().collect()
}

/// A repair, the program with it, and how that did on a sample.
struct Sampled<P: Repairable> {
    repair: P::Repair,
    repaired: P,
    after: Tried<P>,
}

/// New attempts, each with the index of the one that it repeats.
type Tried<P> = Vec<(usize, <P as Repairable>::Attempt)>;

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// A program whose slips are letters. Repairing a letter takes it out.
    struct Toy<'a> {
        slips: String,
        runs: &'a Cell<u32>,
    }

    impl Judged for Vec<char> {
        type Symptom = char;

        fn symptoms(&self) -> &[char] {
            self
        }

        /// A run that stops at `!` shows nothing else, right or wrong.
        fn is_rid_of(&self, symptom: &char) -> bool {
            !self.contains(symptom) && !self.contains(&'!')
        }

        fn fails_like(&self, other: &Self) -> bool {
            self == other
        }
    }

    impl Repairable for Toy<'_> {
        type Attempt = Vec<char>;
        type Repair = char;

        fn with(&self, repair: &char) -> Result<Option<Self>, HostError> {
            Ok(Some(Self { slips: self.slips.replace(*repair, ""), runs: self.runs }))
        }

        fn try_again(&self, attempts: &[&Vec<char>]) -> Result<Vec<Vec<char>>, HostError> {
            Ok(attempts.iter().map(|_| self.run()).collect())
        }
    }

    impl Toy<'_> {
        /// The slip `?` shows in two runs of three.
        fn run(&self) -> Vec<char> {
            self.runs.set(self.runs.get() + 1);
            let shows = |&slip: &char| slip != '?' || !self.runs.get().is_multiple_of(3);
            if self.slips.contains('!') {
                vec!['!']
            } else {
                self.slips.chars().filter(shows).collect()
            }
        }

        fn row<const FIRST: char, const SECOND: char>(
            &self,
            attempts: &[Vec<char>],
        ) -> Result<Vec<Experiment<Self>>, HostError> {
            Ok(vec![Experiment::on_all(vec![FIRST, SECOND], attempts)])
        }
    }

    /// The causes in the order found, and the symptoms that are left.
    fn search(slips: &str) -> (String, String) {
        let toy = Toy { slips: slips.into(), runs: &Cell::new(0) };
        let attempts = Vec::from_iter((0..40).map(|_| toy.run()));
        let table = [Toy::row::<'x', 'a'>, Toy::row::<'b', 'y'>, Toy::row::<'!', 'z'>];
        let search = Search::run(toy, attempts, &table).unwrap();
        assert!(search.causes.iter().all(|cause| cause.cures.len() == 40));
        let found = search.causes.iter().map(|cause| cause.repair).collect();
        (found, search.attempts[0].iter().collect())
    }

    #[test]
    fn each_slip_is_named_once_and_the_rest_is_left_to_the_rules() {
        assert_eq!(search("bra"), ("ab".into(), "r".into()));
        assert_eq!(search("r"), ("".into(), "r".into()));
    }

    #[test]
    fn a_slip_that_another_hides_is_found_on_the_next_round() {
        assert_eq!(search("a!b"), ("!ab".into(), "".into()));
    }

    #[test]
    fn a_symptom_that_comes_and_goes_by_itself_proves_nothing() {
        assert_eq!(search("?").0, "");
    }
}
