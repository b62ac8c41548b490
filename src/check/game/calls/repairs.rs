//! The table of repairs for a function of K.

use super::attempt::Attempt;
use super::call::Call;
use super::driver::Driver;
use crate::check::causes::{Experiment, Repairable, Row};
use crate::check::exec::host::HostError;
use crate::check::game::project::link::Linked;
use crate::check::results::game_rubric::{Check, Clause};

type Experiments<'a> = Result<Vec<Experiment<Version<'a>>>, HostError>;

#[derive(Clone)]
pub enum Repair {
    /// Gives the score file the name that the function opens.
    OtherFile(String),
    /// Links our own function in place of this one of the student's.
    StandIn(Check),
}

impl Repair {
    /// Completes a sentence that starts "This is what happens once".
    pub fn effect(&self) -> &'static str {
        match self {
            Self::OtherFile(_) => "the function opens the right file",
            Self::StandIn(Check::AddRandomTile) => "add_random_tile is taken out of update",
            Self::StandIn(_) => "is_move_possible is correct",
        }
    }
}

#[derive(Clone)]
pub struct Version<'a> {
    pub linked: &'a Linked<'a>,
    pub driver: Driver<'a>,
    stand_ins: Vec<Check>,
    other_file: Option<String>,
}

impl<'a> Version<'a> {
    pub fn original(linked: &'a Linked<'a>, driver: Driver<'a>) -> Self {
        Self { linked, driver, stand_ins: Vec::new(), other_file: None }
    }

    pub fn repairs() -> [Row<Self, Attempt>; 2] {
        [Self::other_file, Self::stand_ins]
    }

    fn other_file(&self, attempts: &[Attempt]) -> Experiments<'a> {
        let name =
            attempts.iter().flat_map(|attempt| &attempt.symptoms).find_map(
                |symptom| match symptom {
                    Clause::WrongFile(opened, _) if self.other_file.is_none() => {
                        Some(opened.clone())
                    }
                    _ => None,
                },
            );
        Ok(vec![Experiment::on_all(Vec::from_iter(name.map(Repair::OtherFile)), attempts)])
    }

    /// Gives `update` an `add_random_tile` that adds nothing, and then a correct `is_move_possible`.
    fn stand_ins(&self, attempts: &[Attempt]) -> Experiments<'a> {
        let is_worth_trying = |helper: &Check| {
            attempts[0].call.function() == Check::Update
                && self.linked.callable.contains(helper)
                && !self.stand_ins.contains(helper)
        };
        let helpers =
            [Check::AddRandomTile, Check::IsMovePossible].into_iter().filter(is_worth_trying);
        Ok(helpers
            .map(|helper| Experiment::on_all(vec![Repair::StandIn(helper)], attempts))
            .collect())
    }

    pub fn try_on(&self, calls: &[Call]) -> Result<Vec<Attempt>, HostError> {
        Ok(Attempt::all(calls, self.driver.run(calls)?))
    }
}

impl Repairable for Version<'_> {
    type Attempt = Attempt;
    type Repair = Repair;

    fn with(&self, repair: &Repair) -> Result<Option<Self>, HostError> {
        let mut next = self.clone();
        match repair {
            Repair::OtherFile(name) => next.other_file = Some(name.clone()),
            Repair::StandIn(function) => {
                next.stand_ins.push(*function);
                let Some(path) = self.linked.with_stand_ins(&next.stand_ins)? else {
                    return Ok(None);
                };
                next.driver.path = path;
            }
        }
        Ok(Some(next))
    }

    fn try_again(&self, attempts: &[&Attempt]) -> Result<Vec<Attempt>, HostError> {
        let call = |attempt: &&Attempt| match &self.other_file {
            Some(name) => attempt.call.with_file(name),
            None => attempt.call.clone(),
        };
        let calls = Vec::from_iter(attempts.iter().map(call));
        let has_hung = attempts.iter().any(|attempt| attempt.has(&Clause::Hangs));
        let driver = if has_hung { self.driver.impatient() } else { self.driver.clone() };
        Ok(Attempt::all(&calls, driver.run(&calls)?))
    }
}
