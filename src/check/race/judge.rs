//! Compares one run with the reference, and names each thing that is wrong with it.

use super::blame::{Blame, blame};
use super::case::{Case, Expected};
use super::output::{self, Claim, Line, Parts, Strictness, contrast};
use super::rubric::{Clause, Rule, Scenario};
use crate::check::runner::{End, Run};
use crate::race::input::{BAD_PARAMETER_STATUS, BAD_TUNNEL_STATUS, Rejection};
use crate::race::turn::{Race, Turn, Visits};
use crate::race::{explain, log};

#[derive(Clone)]
pub struct Fault {
    pub clause: Clause,
    /// The scenarios that it fails.
    pub costs: Vec<Scenario>,
    pub evidence: Vec<String>,
    /// For a fault in the turns.
    pub blame: Option<Blame>,
}

impl Fault {
    /// A fault of the run as a whole, which fails the case wherever it counts.
    fn of_run(case: &Case, clause: Clause, evidence: Vec<String>) -> Self {
        let own = match clause.rule {
            Rule::Parameters => Some(Scenario::Parameters),
            Rule::TunnelCheck => Some(Scenario::TunnelValidation),
            _ => None,
        };
        Self {
            clause,
            costs: case.scenarios.iter().copied().chain(own).collect(),
            evidence,
            blame: None,
        }
    }

    /// A fault in the turn lines. In a case that is not about them, it costs the rule's scenario.
    fn of_turns(case: &Case, blame: Blame, evidence: Vec<String>) -> Self {
        let mut costs: Vec<_> =
            case.scenarios.iter().copied().filter(|s| s.judges_turns()).collect();
        match blame.clause.rule {
            Rule::Winner if !blame.is_doubtful => costs.push(Scenario::Winner),
            _ if !costs.is_empty() => {}
            Rule::Swap => costs.push(Scenario::Swaps),
            Rule::Teleport => costs.push(Scenario::Teleports),
            Rule::Elimination => costs.push(Scenario::Eliminations),
            _ => costs.push(Scenario::PlainRaces),
        }
        Self { clause: blame.clause, costs, evidence, blame: Some(blame) }
    }
}

pub fn judge(case: &Case, run: &Run, strictness: Strictness) -> Vec<Fault> {
    let reference = case.output();
    let is_silent_enough = case.race().is_some() || run.stderr.is_empty();
    let has_right_status = run.end == End::Exited(case.status().into());
    if has_right_status && run.stdout == reference && is_silent_enough {
        return Vec::new();
    }
    let expected = output::lines(&reference, strictness);
    let End::Exited(status) = run.end else {
        // Of a flood, only the start can tell anything.
        let start = &run.stdout[..run.stdout.len().min(2 * reference.len() + 4096)];
        return vec![judge_cut_short(case, &run.end, &expected, &output::lines(start, strictness))];
    };
    let actual = output::lines(&run.stdout, strictness);
    match &case.expected {
        Expected::Rejection(rejection) => {
            let complaints = output::lines(&run.stderr, strictness);
            judge_rejection(case, rejection, status, &actual, &complaints).into_iter().collect()
        }
        Expected::Log { race, .. } => judge_race(case, race, status, &expected, &actual),
    }
}

fn status_line(expected: u8, actual: i32) -> String {
    format!("Exit status: expected {expected}, actual {actual}")
}

fn accepted_anyway(rejection: &Rejection) -> Clause {
    let rule = if rejection.status() == BAD_PARAMETER_STATUS {
        Rule::Parameters
    } else {
        Rule::TunnelCheck
    };
    Clause { rule, sentence: rejection.rule() }
}

fn judge_rejection(
    case: &Case,
    rejection: &Rejection,
    status: i32,
    stdout: &[Line],
    stderr: &[Line],
) -> Option<Fault> {
    let has_right_status = status == rejection.status().into();
    let mut evidence =
        Vec::from_iter((!has_right_status).then(|| status_line(rejection.status(), status)));
    if let Some(first) = stdout.first().or(stderr.first()) {
        evidence.extend(stdout.is_empty().then(|| "On stderr:".into()));
        evidence.extend(contrast(None, Some(first)));
    }
    let clause = match rejection {
        _ if stdout.iter().any(|line| line.as_turn().is_some()) => accepted_anyway(rejection),
        Rejection::Parameter(..) => Clause::SILENT_PARAMETERS,
        Rejection::Tunnel { .. } => Clause::SILENT_TUNNELS,
    };
    (!evidence.is_empty()).then(|| Fault::of_run(case, clause, evidence))
}

/// A crash or a broken limit. If a race was under way that had already gone wrong, that is why.
fn judge_cut_short(case: &Case, end: &End, expected: &[Line], actual: &[Line]) -> Fault {
    // The last line may have been cut in two.
    let parts = Parts::of(&actual[..actual.len().saturating_sub(1)]);
    let mut numbers = parts.turns.iter().map(|line| line.as_turn().map(|claim| claim.number));
    let was_racing =
        parts.turns.len() > 1 && (1..).zip(&mut numbers).all(|(n, number)| number == Some(n));
    let cause = match &case.expected {
        _ if !was_racing => None,
        Expected::Rejection(rejection) => {
            Some((accepted_anyway(rejection), contrast(None, actual.first())))
        }
        Expected::Log { race, .. } => {
            first_wrong_turn(race, Parts::of(expected).turns, parts.turns)
                .map(|(blame, evidence)| (blame.clause, evidence))
        }
    };
    let symptom = match end {
        End::TimedOut(_) => Clause::TIMEOUT,
        End::Flooded => Clause::OUTPUT_LIMIT,
        End::NotStarted(_) => Clause::COMPILE,
        End::Signalled(_) | End::Exited(_) => Clause::CRASH,
    };
    let (clause, mut evidence) = cause.unwrap_or((symptom, Vec::new()));
    evidence.push(format!("The program {end}."));
    Fault::of_run(case, clause, evidence)
}

fn judge_race(
    case: &Case,
    race: &Race,
    status: i32,
    expected: &[Line],
    actual: &[Line],
) -> Vec<Fault> {
    let (wanted, got) = (Parts::of(expected), Parts::of(actual));
    let claims: Vec<Claim> = got.turns.iter().filter_map(Line::as_turn).collect();
    let mut faults = Vec::new();
    if status != 0 {
        let clause = match u8::try_from(status) {
            Ok(BAD_PARAMETER_STATUS) if claims.is_empty() => Clause::VALID_PARAMETERS,
            Ok(BAD_TUNNEL_STATUS) if claims.is_empty() => Clause::VALID_TUNNELS,
            _ => Clause::EXIT_STATUS,
        };
        faults.push(Fault::of_run(case, clause, vec![status_line(0, status)]));
        if claims.is_empty() {
            return faults;
        }
    }
    faults.extend(judge_line(
        &wanted.tunnels[0],
        got.tunnels,
        Clause::TUNNEL_LINE,
        Scenario::TunnelList,
    ));

    let derailment = first_wrong_turn(race, wanted.turns, got.turns)
        .or_else(|| early_end(race, wanted.turns, claims.len(), got.winner.first()));
    let is_derailed = derailment.is_some();
    let wrong_turn = derailment.or_else(|| first_misprint(race, wanted.turns, got.turns));
    faults.extend(wrong_turn.map(|(blame, evidence)| Fault::of_turns(case, blame, evidence)));

    let [own_winner, own_visits] = summary_of(&claims, race);
    for (line, own, lines, clause, scenario) in [
        (&wanted.winner[0], own_winner, got.winner, Clause::WINNER, Scenario::Winner),
        (&wanted.visits[0], own_visits, got.visits, Clause::VISITS, Scenario::Statistics),
    ] {
        // A wrong turn is paid for once: after it, a summary need only match the program's log.
        let is_true_to_log =
            !claims.is_empty() && judge_line(&own, lines, clause, scenario).is_none();
        if !is_derailed || (case.scenarios.contains(&scenario) && !is_true_to_log) {
            faults.extend(judge_line(line, lines, clause, scenario));
        }
    }
    faults
}

/// The `WINNER:` and `VISITS:` lines that would follow from the claims.
fn summary_of(claims: &[Claim], race: &Race) -> [Line; 2] {
    let mut visits = Visits::new();
    claims.iter().for_each(|claim| visits.count(claim.before, claim.after, claim.swapped));
    let winner = claims.last().and_then(|last| last.player.try_into().ok()).unwrap_or(0);
    [log::winner_line(winner), log::visits_line(&visits, &race.track)]
        .map(|text| Line { number: 0, text: text.into() })
}

/// Judges a part that should be one line. With the right numbers in it, only its format is wrong.
fn judge_line(
    expected: &Line,
    actual: &[Line],
    clause: Clause,
    scenario: Scenario,
) -> Option<Fault> {
    let evidence = match actual {
        [only] if only.text == expected.text => return None,
        [first, extra, ..] if first.text == expected.text => contrast(None, Some(extra)),
        _ => contrast(Some(expected), actual.first()),
    };
    let has_numbers =
        |line: &Line| line.integers() == expected.integers() || line.text.ends_with(&expected.text);
    let clause = if actual.iter().any(has_numbers) { Clause::FORMAT } else { clause };
    Some(Fault { clause, costs: vec![scenario], evidence, blame: None })
}

type WrongTurn = (Blame, Vec<String>);

/// The first line that says something else than the reference, however it is spelled.
fn first_wrong_turn(race: &Race, expected: &[Line], actual: &[Line]) -> Option<WrongTurn> {
    let mut claims = actual.iter().filter_map(|line| Some((line, line.as_turn()?)));
    let mut earlier = [None; 2];
    for (turn, wanted) in race.turns().zip(expected) {
        let (line, claim) = claims.next()?;
        if let Some(blame) = blame(&claim, &turn, earlier, &race.track) {
            return Some(told(blame, &turn, Some(wanted), Some(line)));
        }
        earlier = [Some(turn), earlier[0]];
    }
    let ((line, _), last) = (claims.next()?, earlier[0]?);
    Some(told(Blame::certain(Clause::FINISH, last), &last, None, Some(line)))
}

/// A log that is right as far as it goes, but has only `played` turns.
fn early_end(
    race: &Race,
    expected: &[Line],
    played: usize,
    next: Option<&Line>,
) -> Option<WrongTurn> {
    let missing = race.turns().nth(played)?;
    let blame = match race.turns().take(played).last() {
        Some(last) => Blame::certain(Clause::FINISH, last),
        None => Blame::certain(Clause::TURN_FORMAT, missing),
    };
    Some(told(blame, &missing, expected.get(played), next))
}

/// The first line that has the right turn in the wrong bytes, or is no turn at all.
fn first_misprint(race: &Race, expected: &[Line], actual: &[Line]) -> Option<WrongTurn> {
    let mut pairs = race.turns().zip(expected.iter().zip(actual));
    let (turn, (wanted, line)) = pairs.find(|(_, (wanted, line))| wanted.text != line.text)?;
    Some(told(Blame::certain(Clause::TURN_FORMAT, turn), &turn, Some(wanted), Some(line)))
}

fn told(blame: Blame, shown: &Turn, expected: Option<&Line>, actual: Option<&Line>) -> WrongTurn {
    let mut evidence = contrast(expected, actual);
    for turn in (blame.turn.number < shown.number).then_some(&blame.turn).into_iter().chain([shown])
    {
        let cars = explain::cars(turn, turn.before, turn.opponent);
        evidence.push(format!("Before turn {}, {cars}.", turn.number));
        evidence.push(format!("Then {}", explain::story(turn)));
    }
    (blame, evidence)
}
