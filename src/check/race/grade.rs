//! From one submission to its points and its distinct faults.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use super::build::Builder;
use super::case::Case;
use super::group::{Kind, Sighting, group};
use super::program::{Program, Unusable};
use super::rubric::{Clause, Scenario};
use super::scoring::Scoring;
use super::symptom::{Part, Symptom};
use super::trial::{Examiner, Trial};
use super::{hunt, shrink};
use crate::check::evidence::Evidence;
use crate::check::graded::{Assignment, CheckId, Fault, FaultId, Graded};
use crate::check::host::HostError;
use crate::check::runner::Runner;
use crate::check::source::{self, Sources};
use crate::check::{Submission, counted};
use crate::text::{self, Forgiven, Strictness};

pub struct Grader<'a> {
    pub runner: &'a Runner<'a>,
    /// None if no submission is a source.
    pub builder: Option<Builder>,
    pub cases: &'a [Case],
    /// Whether the grader may add cases of its own.
    pub hunts: bool,
    pub timeout: Duration,
    pub strictness: Strictness,
}

impl Grader<'_> {
    pub fn grade(&self, submission: &Submission) -> Result<Graded, HostError> {
        let program = match self.prepare(submission)? {
            Ok(program) => program,
            Err(lines) => {
                let costs = self.scenarios().into_iter().map(CheckId::Race).collect();
                let (id, evidence) =
                    (FaultId::Race(Clause::Compile), vec![Evidence::Message(lines)]);
                return Ok(self.graded(submission, vec![Fault { id, costs, evidence }]));
            }
        };
        let Self { timeout, strictness, .. } = *self;
        let examiner = Examiner { program: &program, jobs: &self.runner.jobs, timeout, strictness };
        let mut trials = examiner.try_all(self.cases)?;
        let left_out = self.cases.len() - trials.len();
        let lookalikes = if self.hunts { lookalikes(&trials) } else { Vec::new() };
        trials.extend(examiner.try_all(&lookalikes)?);

        let scoring = Scoring::new(self.scenarios(), &trials);
        let groups = Vec::from_iter(group(&trials));
        let faults = self.runner.jobs.map(&groups, |(kind, members)| {
            let (case, symptom) = example(&examiner, *kind, members)?;
            Ok(fault(&case, symptom, members.iter().flat_map(|one| scoring.costs(one))))
        })?;

        let mut graded = self.graded(submission, faults);
        for (check, scenario) in graded.checks.iter_mut().zip(Scenario::all()) {
            check.tally =
                check.skip.is_none().then(|| scoring.tally(scenario, self.cases, &trials));
        }
        let forgiven = trials.iter().flat_map(|trial| &trial.forgiven).copied().collect();
        graded.notes.extend(Forgiven::note(&forgiven));
        if left_out > 0 {
            graded
                .notes
                .push(format!("left out {}, already lost to timeouts", counted(left_out, "case")));
        }
        Ok(graded)
    }

    fn prepare(&self, submission: &Submission) -> Result<Result<Program<'_>, Unusable>, HostError> {
        let path = &submission.path;
        let Some(builder) = self.builder.as_ref().filter(|_| source::is_c(path)) else {
            return Ok(Program::ready_made(self.runner, path));
        };
        // Any other C file beside it is a classmate's.
        let is_header = |path: &Path| path.extension().is_some_and(|extension| extension == "h");
        match Sources::read(
            &path.with_file_name(""),
            &[path.file_name().unwrap_or_default()],
            is_header,
        ) {
            Ok(sources) => Program::build(self.runner, builder, sources),
            Err(cause) => Ok(Err(vec![format!("Cannot open {}: {cause}", text::path(path))])),
        }
    }

    fn scenarios(&self) -> BTreeSet<Scenario> {
        self.cases.iter().flat_map(|case| &case.listed).copied().collect()
    }

    fn graded(&self, submission: &Submission, faults: Vec<Fault>) -> Graded {
        let checks = Vec::from_iter(self.scenarios().into_iter().map(CheckId::Race));
        let skip = |check| (!checks.contains(&check)).then(|| "no cases".into());
        Graded::new(submission, Assignment::Race, faults, skip)
    }
}

/// For each fault, races like those that show it, of the kinds that no fault has cost yet.
fn lookalikes(trials: &[Trial]) -> Vec<Case> {
    let groups = group(trials);
    let lost =
        BTreeSet::from_iter(groups.values().flatten().flat_map(|(case, one)| one.costs(case)));
    let open = Scenario::all().into_iter().filter(|one| one.judges_turns() && !lost.contains(one));
    let open = Vec::from_iter(open);
    let passing = trials.iter().filter(|trial| trial.symptoms.is_empty() && !trial.case.is_seeded);
    let passing = Vec::from_iter(passing.map(|trial| &trial.case));

    let mut cases = Vec::new();
    for members in groups.values().filter(|_| !open.is_empty()) {
        let spoils_turns = |(case, symptom): &&Sighting| {
            let spoils = matches!(symptom.part, Part::Run | Part::Turns);
            spoils && case.race().is_some() && !symptom.clause.is_refusal()
        };
        let failing = members.iter().filter(spoils_turns);
        let mut failing =
            Vec::from_iter(failing.map(|(case, one)| (*case, one.turn.map(|t| t.number))));
        if failing.iter().any(|(case, _)| !case.is_seeded) {
            failing.retain(|(case, _)| !case.is_seeded);
        }
        if !failing.is_empty() {
            cases.extend(hunt::lookalikes(&failing, &passing, &open));
        }
    }
    cases
}

/// The smallest input that can be found for a group.
fn example(
    examiner: &Examiner,
    (clause, edges): Kind,
    members: &[Sighting],
) -> Result<(Case, Symptom), HostError> {
    let own = members.iter().filter(|(_, one)| one.clause == clause && !one.is_consequence);
    let &(case, symptom) =
        own.min_by_key(|(case, _)| shrink::size(case)).expect("a group has a founder");
    shrink::shrink(|case| examiner.try_on(case), case.clone(), symptom.clone(), edges)
}

pub fn fault(case: &Case, symptom: Symptom, costs: impl IntoIterator<Item = Scenario>) -> Fault {
    Fault {
        id: FaultId::Race(symptom.clause),
        costs: costs.into_iter().map(CheckId::Race).collect(),
        evidence: [vec![Evidence::Input(case.input.clone())], symptom.evidence].concat(),
    }
}
