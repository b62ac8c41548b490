//! One call, and how a function did in it.

use super::call::Call;
use super::driver::{Batch, Opened, Reply};
use super::verdict::Verdict;
use super::{hof_judge, k_judge};
use crate::check::causes::Judged;
use crate::check::exec::run::End;
use crate::check::memory::sanitizers::DENIED;
use crate::check::results::evidence::{Boards, Evidence};
use crate::check::results::game_rubric::{Check, Clause};
use crate::check::results::remark::Remark;

#[derive(Clone)]
pub struct Attempt {
    pub call: Call,
    pub symptoms: Vec<Clause>,
    /// How the call ended the program, if it did not return.
    pub outcome: Result<Verdict, End>,
    pub opened: Vec<Opened>,
}

impl Attempt {
    /// One for each of the `calls`.
    pub fn all(calls: &[Call], batch: Batch) -> Vec<Self> {
        let Batch { mut replies, end, .. } = batch;
        // The first call without a reply ended the whole driver.
        if end != End::Exited(0) {
            replies.push(Reply {
                answer: Err(end.clone()),
                log: String::new(),
                opened: Vec::new(),
                kept_bytes: 0,
                missing: None,
            });
        }
        let mut replies = replies.into_iter();
        let attempt = |call: &Call| match replies.next() {
            Some(reply) => Self::of(call.clone(), reply),
            None => Self {
                call: call.clone(),
                symptoms: vec![Clause::NotReached],
                outcome: Err(end.clone()),
                opened: Vec::new(),
            },
        };
        calls.iter().map(attempt).collect()
    }

    fn of(call: Call, Reply { answer, opened, log, missing, .. }: Reply) -> Self {
        let judge = |words: Vec<String>| match &call {
            Call::Board(call) => k_judge::judge(call, &words),
            Call::List(call) => hof_judge::judge(call, &words),
        };
        // Only a function that writes over the driver's memory can garble the answer.
        let outcome = answer.and_then(|words| judge(words).ok_or(End::Signalled(libc::SIGSEGV)));
        let mut symptoms = match &outcome {
            Ok(verdict) => verdict.symptoms.clone(),
            Err(End::TimedOut(_) | End::Flooded | End::FilledDisk) => vec![Clause::Hangs],
            Err(End::Exited(_)) => vec![Clause::Exits],
            Err(_) => vec![Clause::Crashes],
        };
        if let Some(name) = missing {
            symptoms = vec![Clause::UsesMissing(name)];
        } else if !symptoms.is_empty() && log.contains(DENIED) {
            symptoms = vec![Clause::Sandbox];
        }
        if let (Call::List(list_call), Some(other)) = (&call, opened.first())
            && !symptoms.is_empty()
            && call.function() != Check::AddPlayer
            && !opened.iter().any(|file| file.is_score_file)
        {
            symptoms.insert(0, Clause::WrongFile(other.name.clone(), list_call.file.clone()));
        }
        Self { call, symptoms, outcome, opened }
    }

    pub fn has(&self, symptom: &Clause) -> bool {
        self.symptoms.contains(symptom)
    }

    /// The name whose use ended the call, since our link lacks it.
    pub fn missing_name(&self) -> Option<&str> {
        self.symptoms.iter().find_map(|symptom| match symptom {
            Clause::UsesMissing(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Whether two versions of a function did the same in this call.
    pub fn ends_like(&self, other: &Self) -> bool {
        let answer =
            |attempt: &Self| attempt.outcome.as_ref().ok().map(|own| (own.returned, own.game));
        self.symptoms == other.symptoms && answer(self) == answer(other)
    }

    /// The more exact names that fit it.
    pub fn kinds(&self) -> &[Clause] {
        match &self.outcome {
            Ok(verdict) => &verdict.kinds,
            Err(_) if self.opened.last().is_some_and(|file| file.has_failed) => {
                &[Clause::CrashesWithoutFile]
            }
            Err(_) => &[],
        }
    }

    /// `is_mended` says whether it comes from after a repair.
    pub fn evidence(&self, is_mended: bool) -> Vec<Evidence> {
        match &self.outcome {
            Ok(verdict) => vec![match verdict.evidence.clone() {
                Evidence::Boards(boards) => Evidence::Boards(Boards { is_mended, ..boards }),
                Evidence::Players { expected, actual, .. } => {
                    Evidence::Players { expected, actual, is_mended }
                }
                other => other,
            }],
            Err(_) if self.missing_name().is_some() => Vec::from_iter(self.call.given()),
            Err(end) => {
                let end = Evidence::Remark(Remark::End(end.clone()));
                self.call.given().into_iter().chain([end]).collect()
            }
        }
    }
}

impl Judged for Attempt {
    type Symptom = Clause;

    fn symptoms(&self) -> &[Clause] {
        &self.symptoms
    }

    /// One symptom may hide another, so most are gone only from a call that passes. Which file a
    /// call opens, and which board it leaves, show beside other faults too.
    fn is_rid_of(&self, symptom: &Clause) -> bool {
        match symptom {
            Clause::NotReached => false,
            Clause::WrongFile(..) => self.opened.iter().any(|file| file.is_score_file),
            Clause::WrongBoard => self.symptoms.iter().all(|left| {
                matches!(left, Clause::WrongPoints | Clause::TrueUnmoved | Clause::FalseMoved)
            }),
            _ => self.symptoms.is_empty(),
        }
    }

    fn fails_like(&self, other: &Self) -> bool {
        self.symptoms == other.symptoms
    }
}
