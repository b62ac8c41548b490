//! From the verdicts on one submission to its points and its distinct faults.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::case::{Case, Input};
use super::judge::Fault;
use super::program::{Bench, Program};
use super::rubric::{Clause, Rule, Scenario};
use super::{shrink, trial};
use crate::check::report::{Check, Finding, Graded, Outcome};
use crate::check::{counted, parallel};
use crate::failure::Failure;

/// One distinct fault, with the smallest input that shows it.
pub struct Diagnosis {
    pub clause: Clause,
    pub costs: BTreeSet<Scenario>,
    pub input: Option<Input>,
    pub evidence: Vec<String>,
}

impl Diagnosis {
    pub fn finding(&self) -> Finding {
        let mut lines = vec![format!("Rule: {}.", self.clause.sentence)];
        lines.extend(self.input.as_ref().map(|input| format!("Input: {}", input.on_one_line())));
        lines.extend_from_slice(&self.evidence);
        let checks = self.costs.iter().map(|&scenario| scenario as usize).collect();
        Finding { title: self.clause.rule.id().into(), checks, lines }
    }
}

pub fn columns() -> Vec<String> {
    let scenarios = Scenario::all().map(|scenario| format!("s{}", scenario.number()));
    [&["points".into()], &scenarios[..], &["rule".into(), "input".into()]].concat()
}

pub fn grade(
    bench: &Bench,
    cases: &[Case],
    submission: &Path,
    jobs: usize,
) -> Result<Graded, Failure> {
    let graded: BTreeSet<Scenario> =
        cases.iter().flat_map(|case| &case.scenarios).copied().collect();
    let program = match Program::prepare(bench, submission)? {
        Ok(program) => program,
        Err(evidence) => {
            let diagnosis =
                Diagnosis { clause: Clause::COMPILE, costs: graded.clone(), input: None, evidence };
            return Ok(summarise(submission, &graded, &[diagnosis], Vec::new()));
        }
    };
    let trial = trial::run(&program, cases, jobs)?;
    let faults = trial
        .verdicts
        .iter()
        .flat_map(|(case, verdict)| verdict.faults.iter().map(move |fault| (*case, fault)));
    let mut diagnoses = diagnose(&program, faults.collect(), &graded, jobs)?;
    if trial.always_hangs {
        diagnoses[0].costs = graded.clone();
    }

    let forgiven: BTreeSet<_> =
        trial.verdicts.iter().flat_map(|(_, verdict)| &verdict.forgiven).copied().collect();
    let mut notes = Vec::from_iter(super::forgiveness_note(forgiven));
    if let left_out @ 1.. = cases.len() - trial.verdicts.len() {
        notes.push(format!("left out {}, already lost to timeouts", counted(left_out, "case")));
    }
    Ok(summarise(submission, &graded, &diagnoses, notes))
}

/// Groups the faults, shrinks one of each group, and returns them with the most basic first.
fn diagnose(
    program: &Program,
    faults: Vec<(&Case, &Fault)>,
    graded: &BTreeSet<Scenario>,
    jobs: usize,
) -> Result<Vec<Diagnosis>, Failure> {
    let kinds: BTreeSet<_> =
        faults.iter().map(|(case, fault)| (fault.clause, case.edges(fault.clause))).collect();
    let wrong_step =
        kinds.iter().find(|(clause, _)| matches!(clause.rule, Rule::Entry | Rule::Move));
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (case, fault) in faults {
        // Each fault joins the simplest one that would explain it.
        let is_doubtful = fault.blame.is_some_and(|blame| blame.is_doubtful);
        let own_edges = case.edges(fault.clause);
        let simplest = kinds
            .iter()
            .find(|&&(clause, edges)| clause == fault.clause && own_edges.includes(edges));
        let kind = wrong_step.filter(|_| is_doubtful).or(simplest).expect("its own kind will do");
        groups.entry(*kind).or_default().push((case, fault));
    }

    parallel::map(&Vec::from_iter(groups), jobs, |&((clause, edges), ref members)| {
        let examples = members.iter().filter(|(_, fault)| fault.clause == clause);
        let &(case, fault) =
            examples.min_by_key(|(case, _)| shrink::size(case)).expect("a group has a founder");
        let (case, fault) = shrink::shrink(program, case.clone(), fault.clone(), edges)?;
        let costs =
            members.iter().flat_map(|(case, fault)| cost_among(graded, case, fault)).collect();
        Ok(Diagnosis { clause, costs, input: Some(case.input), evidence: fault.evidence })
    })
}

/// A fault is never free: where its own scenarios are not graded, those of its case pay.
fn cost_among(graded: &BTreeSet<Scenario>, case: &Case, fault: &Fault) -> Vec<Scenario> {
    let costs: Vec<_> = fault.costs.iter().copied().filter(|cost| graded.contains(cost)).collect();
    if costs.is_empty() { case.scenarios.clone() } else { costs }
}

fn summarise(
    submission: &Path,
    graded: &BTreeSet<Scenario>,
    diagnoses: &[Diagnosis],
    notes: Vec<String>,
) -> Graded {
    let (mut checks, mut cells) = (Vec::new(), Vec::new());
    let (mut earned, mut possible) = (0.0, 0.0);
    for scenario in Scenario::all() {
        let name = format!("{:>2} {}", scenario.number(), scenario.title());
        if !graded.contains(&scenario) {
            checks.push(Check { name, outcome: Outcome::Skipped, remark: "no cases".into() });
            cells.push(String::new());
            continue;
        }
        let culprits = diagnoses.iter().filter(|diagnosis| diagnosis.costs.contains(&scenario));
        let mut rules: Vec<_> = culprits.map(|diagnosis| diagnosis.clause.rule.id()).collect();
        rules.dedup();
        let worth = scenario.points();
        let (outcome, points) =
            if rules.is_empty() { (Outcome::Pass, worth) } else { (Outcome::Fail, 0.0) };
        checks.push(Check {
            name,
            outcome,
            remark: format!("{points:>3} of {worth:<3}  {}", rules.join(", ")),
        });
        cells.push(points.to_string());
        (earned, possible) = (earned + points, possible + worth);
    }

    let most_basic = diagnoses.first();
    let input = most_basic.and_then(|diagnosis| diagnosis.input.as_ref()).map(Input::on_one_line);
    cells.insert(0, earned.to_string());
    cells.push(most_basic.map_or("", |diagnosis| diagnosis.clause.rule.id()).into());
    // A blank keeps a spreadsheet from reading a negative seed as a formula, and still pastes.
    cells.push(
        input
            .map(|input| if input.starts_with('-') { format!(" {input}") } else { input })
            .unwrap_or_default(),
    );
    Graded {
        name: submission.display().to_string(),
        headline: format!("{earned} of {possible} points"),
        cells,
        checks,
        findings: diagnoses.iter().map(Diagnosis::finding).collect(),
        notes,
    }
}
