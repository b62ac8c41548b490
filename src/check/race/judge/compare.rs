//! Compares one run with the reference, and names each thing that is wrong with it.

use std::collections::BTreeSet;
use std::iter;

use super::blame::blame;
use super::output::{Line, Lines, Parts, mismatch};
use super::symptom::{Part, Symptom};
use crate::check::exec::run::{End, Run};
use crate::check::race::cases::case::{Case, Expected};
use crate::check::results::race_rubric::Clause;
use crate::check::results::remark::Remark;
use crate::race::input::{BAD_PARAMETER_STATUS, BAD_TUNNEL_STATUS, Rejection};
use crate::race::log;
use crate::race::track::{BadTunnel, OFF_TRACK};
use crate::race::turn::{Race, Turn, Visits};
use crate::text::{Forgiven, Mismatch, Strictness, cleaned};

/// The symptoms, and what the comparison overlooked.
pub fn judge(case: &Case, run: &Run, strictness: Strictness) -> (Vec<Symptom>, BTreeSet<Forgiven>) {
    let reference = case.output();
    if case.race().is_some() && run.end == End::Exited(0) && run.stdout == reference {
        return Default::default();
    }
    // Of a flood, only the start can tell anything.
    let telling = if matches!(run.end, End::Exited(_)) { usize::MAX } else { case.telling_bytes() };
    let (stdout, forgiven) = cleaned(&run.stdout[..run.stdout.len().min(telling)], strictness);
    let [expected, actual] = [&reference, &stdout].map(|text| Lines::of(text));
    let mut symptoms = match (&run.end, &case.expected) {
        (&End::Exited(status), Expected::Rejection(rejection)) => {
            let stderr = cleaned(&run.stderr, strictness).0;
            Vec::from_iter(judge_rejection(rejection, status, [actual.clone(), Lines::of(&stderr)]))
        }
        (End::Exited(0), _) if stdout == reference => Vec::new(),
        (&End::Exited(status), Expected::Log { race, .. }) => {
            judge_race(race, status, Parts::of(&expected), Parts::of(&actual))
        }
        (end, _) => vec![judge_cut_short(case, end, actual.clone())],
    };
    if case.race().is_some() {
        blame_missing_newline(&mut symptoms, actual.clone());
    }
    mark_first_wrong_line(&mut symptoms, expected, actual);
    (symptoms, forgiven)
}

/// From two lines that run together on, the parts of the log are out of step and say nothing.
fn blame_missing_newline(symptoms: &mut [Symptom], mut actual: Lines) {
    let Some(joined) = actual.find(Line::is_several) else { return };
    for symptom in symptoms {
        if symptom
            .stdout
            .as_ref()
            .is_some_and(|own| own.line >= joined.number || own.actual.is_none())
        {
            symptom.clause = Clause::Format;
            symptom.other_clauses.clear();
        }
    }
}

/// Each part is judged on its own, and only the earliest wrong line is the first. That one is shown
/// beside the reference's line of the same number.
fn mark_first_wrong_line(symptoms: &mut [Symptom], mut expected: Lines, mut actual: Lines) {
    let mut pairs = iter::from_fn(|| {
        Some((expected.next(), actual.next())).filter(|pair| pair.0.or(pair.1).is_some())
    });
    let first = pairs.find(|(one, other)| one.map(|line| line.text) != other.map(|line| line.text));
    let Some(first) = first.map(|(expected, actual)| mismatch(expected, actual)) else { return };
    let mut is_taken = false;
    for own in symptoms.iter_mut().filter_map(|symptom| symptom.stdout.as_mut()) {
        if own.line <= first.line && !is_taken {
            (*own, is_taken) = (first.clone(), true);
        } else {
            own.is_first = false;
        }
    }
}

pub fn accepted_anyway(rejection: &Rejection) -> Clause {
    match *rejection {
        Rejection::Parameter(bad, _) => Clause::BadParameter(bad),
        Rejection::Tunnel { bad: BadTunnel::OffTrack | BadTunnel::FirstOrLastCell, .. } => {
            Clause::TunnelRange
        }
        Rejection::Tunnel { bad, .. } => Clause::BadTunnel(bad),
    }
}

fn judge_rejection(
    rejection: &Rejection,
    actual: i32,
    [stdout, stderr]: [Lines; 2],
) -> Option<Symptom> {
    let clause = match rejection {
        _ if stdout.claims().next().is_some() => accepted_anyway(rejection),
        Rejection::Parameter(..) => Clause::SilentParameters,
        Rejection::Tunnel { .. } => Clause::SilentTunnels,
    };
    let mut symptom = Symptom::new(clause, Part::Run);
    // Input that is accepted by mistake may still be refused for another reason, or print no turn.
    symptom.other_clauses.push(accepted_anyway(rejection));
    if actual != i32::from(rejection.status()) {
        symptom.status = Some((rejection.status(), actual));
    }
    match (stdout.first(), stderr.first()) {
        (None, None) if symptom.status.is_none() => return None,
        (None, None) => {}
        (None, line) => symptom.stderr = Some(mismatch(None, line)),
        (line, _) => symptom.stdout = Some(mismatch(None, line)),
    }
    Some(symptom)
}

/// A crash or a broken limit. If a race was under way that had already gone wrong, that is why.
fn judge_cut_short(case: &Case, end: &End, actual: Lines) -> Symptom {
    // The last line may have been cut in two.
    let turns = Parts::of(&actual.split_at(actual.len().saturating_sub(1)).0).turns;
    let is_turn = |(number, line): (i64, Line)| line.as_turn().is_some_and(|c| c.number == number);
    let was_racing = turns.len() > 1 && (1..).zip(turns.clone()).all(is_turn);
    let cause = match &case.expected {
        _ if !was_racing => None,
        Expected::Rejection(rejection) => {
            let stdout = Some(mismatch(None, actual.first()));
            Some(Symptom { stdout, ..Symptom::new(accepted_anyway(rejection), Part::Run) })
        }
        Expected::Log { race, .. } => first_wrong_turn(race, &turns),
    };
    let clause = match end {
        End::TimedOut(_) => Clause::Timeout,
        End::Flooded | End::FilledDisk => Clause::OutputLimit,
        End::NotStarted(_) => Clause::Compile,
        End::Signalled(_) | End::Exited(_) | End::TooManyProcesses => Clause::Crash,
    };
    let mut symptom = cause.unwrap_or_else(|| Symptom::new(clause, Part::Run));
    if let Some(rejection) = case.rejection() {
        symptom.other_clauses.push(accepted_anyway(rejection));
        symptom.remark = Some(Remark::MustRefuse(*rejection));
    }
    Symptom { part: Part::Run, end: Some(end.clone()), ..symptom }
}

fn judge_race(race: &Race, status: i32, wanted: Parts, got: Parts) -> Vec<Symptom> {
    let played = got.turns.claims().count();
    let mut symptoms = Vec::new();
    if status != 0 {
        let heading = wanted.tunnels.first().map(|line| line.text);
        let has_begun = played > 0 || got.tunnels.clone().any(|line| Some(line.text) == heading);
        let clause = match u8::try_from(status) {
            Ok(BAD_PARAMETER_STATUS) if !has_begun => Clause::ValidParameters,
            Ok(BAD_TUNNEL_STATUS) if !has_begun => Clause::ValidTunnels,
            _ => Clause::ExitStatus,
        };
        symptoms.push(Symptom { status: Some((0, status)), ..Symptom::new(clause, Part::Run) });
        if played == 0 {
            return symptoms;
        }
    }
    symptoms.extend(judge_line(
        Part::Tunnels,
        wanted.tunnels.first(),
        wanted.turns.first(),
        &got.tunnels,
    ));

    let mut derailment =
        first_wrong_turn(race, &got.turns).or_else(|| early_end(race, played, got.winner.first()));
    if let Some(symptom) = derailment.as_mut().filter(|wrong| follows_own_tunnels(wrong, &got)) {
        symptom.other_clauses.push(Clause::TunnelLine);
    }
    let is_derailed = derailment.is_some();
    // A line that is no turn puts the later ones out of step, so it stands for a wrong number too.
    let misprint = first_misprint(race, &got.turns);
    match (misprint, derailment) {
        (Some(misprint), Some(wrong)) if misprint.spot().line < wrong.spot().line => {
            let is_out_of_step = wrong.clause == Clause::TurnFormat
                || got.turns.len() > played && wrong.clause == Clause::Finish;
            symptoms.push(misprint);
            symptoms.extend((!is_out_of_step).then_some(wrong));
        }
        (misprint, derailment) => symptoms.extend(derailment.or(misprint)),
    }

    // A wrong turn is paid for once: after it, a summary need only match the program's own race.
    let own = is_derailed.then(|| summary_of(&got.turns, race)).flatten();
    let [own_winner, own_visits] = own.map_or([None, None], |lines| lines.map(Some));
    // No wrong turn excuses a log that stops before anyone has finished.
    let is_plain_log = is_derailed && played > 1 && played == got.turns.len();
    let unfinished =
        got.turns.claims().last().filter(|last| is_plain_log && last.after < race.track.length());
    for (part, line, own, got) in [
        (Part::Winner, &wanted.winner, own_winner, &got.winner),
        (Part::Visits, &wanted.visits, own_visits, &got.visits),
    ] {
        let following = if part == Part::Winner { wanted.visits.first() } else { None };
        let own = own.as_ref().map(|own| Line { number: 0, text: own.as_bytes() });
        if own.is_none() || judge_line(part, own, following, got).is_some() {
            let symptom = judge_line(part, line.first(), following, got);
            let Some(mut symptom) = symptom else { continue };
            if let Some(last) = unfinished {
                let remark = Some(Remark::StopsShort(last.number));
                symptom = Symptom { remark, ..Symptom::new(Clause::Finish, part) };
            }
            symptoms.push(Symptom { is_consequence: is_derailed, ..symptom });
        }
    }
    symptoms
}

/// Whether a wrong teleport is right for the tunnels that the program listed.
fn follows_own_tunnels(symptom: &Symptom, got: &Parts) -> bool {
    let (Clause::Teleport, Some(turn)) = (symptom.clause, symptom.turn) else {
        return false;
    };
    let numbers = got.tunnels.first().map_or(Vec::new(), |line| line.integers());
    let target = i64::from(turn.target);
    let tunnel = numbers.as_chunks().0.iter().find(|[enter, _]| *enter == target);
    let landing = tunnel.map_or(target, |[_, exit]| *exit);
    let claim = got.turns.claims().nth(turn.number as usize - 1);
    let listed = (landing, tunnel.is_some());
    listed != (turn.after.into(), turn.teleported())
        && claim.is_some_and(|claim| listed == (claim.after.into(), claim.teleported))
}

/// The `WINNER:` and `VISITS:` lines that follow from the program's own turns, if those are a whole
/// race: the cars take turns until one of them goes from the track to beyond its last cell.
fn summary_of(turns: &Lines, race: &Race) -> Option<[String; 2]> {
    let (mut visits, mut claims) = (Visits::new(&race.track), turns.claims());
    let mut last = claims.next()?;
    visits.count(last.before, last.after, last.swapped);
    let mut have_both_played = false;
    for claim in claims {
        if claim.player == last.player || last.after >= race.track.length() {
            return None;
        }
        visits.count(claim.before, claim.after, claim.swapped);
        (last, have_both_played) = (claim, true);
    }
    let is_whole =
        have_both_played && last.before != OFF_TRACK && last.after >= race.track.length();
    let winner = last.player.try_into().ok()?;
    is_whole.then(|| [log::winner_line(winner), log::visits_line(&visits)])
}

/// Judges a part that should be one line. With the right numbers in it, only its format is wrong.
fn judge_line(
    part: Part,
    expected: Option<Line>,
    following: Option<Line>,
    actual: &Lines,
) -> Option<Symptom> {
    let expected = expected.expect("the reference has every part");
    let difference = match actual.first() {
        Some(first) if first.text == expected.text => {
            mismatch(following, Some(actual.clone().nth(1)?))
        }
        first => mismatch(Some(expected), first),
    };
    let numbers = expected.integers();
    let has_numbers = |line: Line| line.integers() == numbers || line.text.ends_with(expected.text);
    let clause = match part {
        _ if actual.clone().any(has_numbers) => Clause::Format,
        Part::Winner => Clause::Winner,
        Part::Visits => Clause::Visits,
        _ => Clause::TunnelLine,
    };
    Some(Symptom { stdout: Some(difference), ..Symptom::new(clause, part) })
}

/// The first line that says something else than the reference, however it is spelled.
fn first_wrong_turn(race: &Race, actual: &Lines) -> Option<Symptom> {
    let mut claims = actual.clone().filter_map(|line| Some((line, line.as_turn()?)));
    let mut earlier = [None; 2];
    for turn in race.turns() {
        let (line, claim) = claims.next()?;
        if let Some(mut symptom) = blame(&claim, &turn, earlier, &race.track) {
            if symptom.clause == Clause::Dice && has_dice_exchanged(race, actual) {
                (symptom.clause, symptom.other_clauses) = (Clause::DiceOrder, vec![Clause::Dice]);
            }
            return Some(with_line(symptom, turn, Some(line)));
        }
        earlier = [Some(turn), earlier[0]];
    }
    let ((line, _), last) = (claims.next()?, earlier[0]?);
    let winner = log::winner_line(last.player());
    let stdout = Some(Mismatch::new(line.number, Some(winner.as_bytes()), Some(line.text)));
    Some(Symptom { stdout, story: vec![last], ..Symptom::in_turn(Clause::Finish, &last) })
}

fn has_dice_exchanged(race: &Race, actual: &Lines) -> bool {
    let mut pairs = race.turns().zip(actual.claims());
    pairs.all(|(turn, claim)| claim.dice == (turn.dice.r2.into(), turn.dice.r1.into()))
}

/// A log that is right as far as it goes, but has only `played` turns.
fn early_end(race: &Race, played: usize, next: Option<Line>) -> Option<Symptom> {
    let missing = race.turns().nth(played)?;
    let symptom = match race.turns().take(played).last() {
        Some(last) => Symptom::in_turn(Clause::Finish, &last),
        None => Symptom::in_turn(Clause::TurnFormat, &missing),
    };
    Some(with_line(symptom, missing, next))
}

/// The first line that has the right turn in the wrong bytes, or is no turn at all.
fn first_misprint(race: &Race, actual: &Lines) -> Option<Symptom> {
    let mut pairs = race.turns().zip(actual.clone());
    let (turn, line) = pairs.find(|(turn, line)| turn.to_string().as_bytes() != line.text)?;
    Some(with_line(Symptom::in_turn(Clause::TurnFormat, &turn), turn, Some(line)))
}

/// Adds the line where the symptom shows, the turn to blame, and the turn that was `due` there.
fn with_line(mut symptom: Symptom, due: Turn, actual: Option<Line>) -> Symptom {
    let text = due.to_string();
    let expected = Line { number: due.number as usize + 1, text: text.as_bytes() };
    symptom.stdout = Some(mismatch(Some(expected), actual));
    symptom.story.extend(symptom.turn.filter(|turn| turn.number != due.number));
    symptom.story.push(due);
    symptom
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::race::track::BadParameter;

    const LOG: &str = include_str!("../../../../fixtures/race/teleport-and-elimination.out");

    fn clauses(input: &str, end: End, stdout: &str) -> Vec<Clause> {
        let case = Case::read(input.as_bytes()).unwrap();
        let run = Run { stdout: stdout.into(), ..Run::without_output(end) };
        judge(&case, &run, Strictness::Forgiving).0.iter().map(|symptom| symptom.clause).collect()
    }

    #[test]
    fn each_wrong_part_of_a_log_is_one_symptom() {
        for (right, wrong, expected) in [
            ("\n", " \r\n", &[][..]),
            ("[3,8] [9,2]", "[9,2] [3,8]", &[Clause::TunnelLine]),
            ("TUNNELS:", "Tunnels:", &[Clause::Format]),
            ("[2,5]", "[2, 5]", &[Clause::TurnFormat]),
            ("[2,5]", "[5,2]", &[Clause::Dice]),
            ("2\nVISITS", "2VISITS", &[Clause::Format; 2]),
            ("\n[5,1]", " [5,1]", &[Clause::Format]),
            ("WINNER: 2", "WINNER: 1", &[Clause::Winner]),
            ("2 0", "3 0", &[Clause::Visits]),
        ] {
            let log = LOG.replace(right, wrong);
            assert_eq!(clauses("4999 2 12 9 2 3 8", End::Exited(0), &log), expected, "{wrong}");
        }
    }

    #[test]
    fn the_end_of_a_run_is_judged_with_what_it_printed() {
        let race = "4999 2 12 9 2 3 8";
        for (input, end, stdout, expected) in [
            (race, End::Exited(1), "", Clause::ValidParameters),
            (race, End::Exited(2), "", Clause::ValidTunnels),
            (race, End::Exited(1), LOG, Clause::ExitStatus),
            (race, End::Signalled(11), LOG, Clause::Crash),
            (race, End::Flooded, &LOG.replace("[2,5]", "[5,2]"), Clause::Dice),
            ("1 0 9", End::Exited(1), "bad", Clause::SilentParameters),
            ("1 0 9", End::Exited(0), LOG, Clause::BadParameter(BadParameter::TooShort)),
        ] {
            assert_eq!(clauses(input, end, stdout), [expected]);
        }
    }
}
