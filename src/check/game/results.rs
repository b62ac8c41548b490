//! What one check has found so far.

use super::rubric::{Clause, Symptom};
use crate::check::evidence::Evidence;

#[derive(Clone, Default)]
pub struct Results {
    pub symptoms: Vec<Symptom>,
    /// Why a part of the check could not be done.
    pub skip: Option<String>,
}

impl Results {
    pub fn of(symptoms: impl IntoIterator<Item = Symptom>) -> Self {
        Self { symptoms: symptoms.into_iter().collect(), skip: None }
    }

    pub fn failed(clause: Clause) -> Self {
        Self::of([(clause, Vec::new())])
    }

    /// One symptom that lists the `lines`, if there are any.
    pub fn listing(clause: Clause, lines: Vec<String>) -> Self {
        Self::of((!lines.is_empty()).then(|| (clause, vec![Evidence::Message(lines)])))
    }

    pub fn skipped(reason: impl Into<String>) -> Self {
        Self { symptoms: Vec::new(), skip: Some(reason.into()) }
    }

    pub fn needs(package: &str) -> Self {
        Self::skipped(format!("install {package} (on Debian: apt install {package})"))
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.symptoms.extend(other.symptoms);
        Self { symptoms: self.symptoms, skip: self.skip.or(other.skip) }
    }
}
