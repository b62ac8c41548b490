//! Beginners' slips that break several rules at once. Each is a hypothesis about the program, and
//! is named only if the program's output bears it out.

use std::collections::BTreeSet;
use std::time::{SystemTime, UNIX_EPOCH};

use super::memory_pass::MemoryPass;
use super::open::Causes;
use crate::check::exec::host::HostError;
use crate::check::exec::run::{End, Run};
use crate::check::memory::ErrorKind;
use crate::check::race::cases::case::Case;
use crate::check::race::judge::attempt::{Attempt, Examiner};
use crate::check::race::judge::output::Lines;
use crate::check::race::judge::symptom::{Part, Symptom};
use crate::check::results::evidence::Evidence;
use crate::check::results::input::Input;
use crate::check::results::race_rubric::{Clause, Rule};
use crate::game::rng::Rng as CRand;
use crate::race::track::{Parameters, Tunnel};

/// The program reads `s t n` in another order, if it starts the right race once it is fed so.
pub fn input_order(examiner: &Examiner, causes: &mut Causes) -> Result<(), HostError> {
    let has_wrong_start = |symptom: &Symptom| {
        symptom.clause.is_refusal()
            || matches!(symptom.clause, Clause::TunnelLine | Clause::Dice | Clause::Crash)
    };
    let races =
        Vec::from_iter(causes.attempts.iter().filter(|attempt| attempt.case.race().is_some()));
    if 2 * races.iter().filter(|attempt| attempt.symptoms.iter().any(has_wrong_start)).count()
        <= races.len()
    {
        return Ok(());
    }
    let tunnels = vec![Tunnel { enter: 14, exit: 6 }, Tunnel { enter: 9, exit: 17 }];
    let probe = Case::new(Input::new(4999, 23, tunnels), 1_000).expect("it is a short race");
    let Parameters { seed, tunnels, length } = probe.input.parameters;
    let number = |name: &str| {
        if name == "s" {
            seed
        } else if name == "t" {
            tunnels
        } else {
            length
        }
    };
    let starts_right = |order: &str| {
        let parameters = Vec::from_iter(order.split(' ').map(|name| number(name).to_string()));
        let typed = probe.input.to_string().replacen(
            &format!("{seed} {tunnels} {length}"),
            &parameters.join(" "),
            1,
        );
        let attempt = examiner.try_typed(&probe, &typed)?;
        Ok::<_, HostError>(
            matches!(attempt.run.end, End::Exited(_))
                && !attempt.symptoms.iter().any(has_wrong_start),
        )
    };
    for order in ["s t n", "s n t", "n t s", "t n s", "n s t", "t s n"] {
        if starts_right(order)? {
            let shown = causes.example(|_, symptom| has_wrong_start(symptom));
            if let Some((case, mut evidence)) = shown.filter(|_| order != "s t n") {
                (0..causes.attempts.len()).for_each(|index| causes.spoil(index));
                causes.take_all(|_| true);
                evidence.insert(0, Evidence::ReadsInOrder(order));
                causes.conclude(Clause::InputOrder, Some(&case), evidence);
            }
            break;
        }
    }
    Ok(())
}

/// Text ahead of the log is a prompt, if the program prints it for rejected input too.
pub fn prompt(examiner: &Examiner, causes: &mut Causes) {
    let is_race = |attempt: &&Attempt| attempt.case.race().is_some();
    let log_start = |run: &Run| run.stdout.windows(8).position(|bytes| bytes == b"TUNNELS:");
    let words = |text: &[u8]| {
        let words = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
        BTreeSet::from_iter(words.filter(|word| !word.is_empty()).map(<[u8]>::to_vec))
    };
    let races = || causes.attempts.iter().filter(is_race).map(|attempt| &attempt.run);
    let leads = Vec::from_iter(races().filter_map(|run| Some(&run.stdout[..log_start(run)?])));
    // A prompt may go to stderr too.
    let [on_stdout, on_stderr] =
        [leads, races().map(|run| &run.stderr[..]).collect()].map(|texts| {
            texts
                .iter()
                .any(|text| !text.is_empty())
                .then(|| BTreeSet::from_iter(texts.into_iter().flat_map(words)))
        });
    if on_stdout.is_none() && on_stderr.is_none() {
        return;
    }
    // Each attempt as it would be without the prompt.
    let without = |attempt: &Attempt| {
        let mut run = attempt.run.clone();
        run.stdout.drain(..log_start(&run).filter(|_| is_race(&attempt)).unwrap_or(0));
        for (stream, prompt) in [(&mut run.stdout, &on_stdout), (&mut run.stderr, &on_stderr)] {
            if !is_race(&attempt)
                && prompt.as_ref().is_some_and(|prompt| words(stream).is_subset(prompt))
            {
                stream.clear();
            }
        }
        let symptoms = Attempt::of(&attempt.case, run, examiner.strictness).symptoms;
        Vec::from_iter(symptoms.iter().map(|symptom| (symptom.part, symptom.clause)))
    };
    let remaining = Vec::from_iter(causes.attempts.iter().map(without));
    let is_cured = |index: usize, symptom: &Symptom| {
        let is_at_start =
            symptom.part == Part::Tunnels || causes.attempts[index].case.race().is_none();
        is_at_start && !remaining[index].iter().any(|&(part, _)| part == symptom.part)
    };
    let is_before_input =
        causes.sightings().any(|(index, case, one)| case.race().is_none() && is_cured(index, one));
    let has_rejections = !causes.attempts.iter().all(|attempt| is_race(&attempt));
    let Some((case, evidence)) =
        causes.example(is_cured).filter(|_| is_before_input || !has_rejections)
    else {
        return;
    };
    let cured = Vec::from_iter(
        causes.sightings().filter(|&(i, _, one)| is_cured(i, one)).map(|(i, _, one)| (i, one.part)),
    );
    cured
        .into_iter()
        .for_each(|(index, part)| _ = causes.take(index, |symptom| symptom.part == part));
    causes.conclude(Clause::Prompt, Some(&case), evidence);
}

/// The first dice that a race printed, with its seed.
type Rolls = (i32, Vec<i64>);
const DICE_COMPARED: usize = 8;

/// Dice from another generator than the course's.
pub fn dice(pass: &MemoryPass, causes: &mut Causes) {
    let mut wrong = Vec::new();
    for (index, attempt) in
        causes.attempts.iter().enumerate().filter(|(index, _)| !causes.is_spoiled(*index))
    {
        // A crash takes the ordinary build's output with it.
        let second = pass.second_runs.get(index).and_then(Option::as_ref);
        let stdout = second
            .filter(|_| attempt.run.stdout.is_empty())
            .map_or(&attempt.run.stdout, |one| &one.stdout);
        let claims = Lines::of(stdout).claims().flat_map(|claim| [claim.dice.0, claim.dice.1]);
        let dice = Vec::from_iter(claims.take(DICE_COMPARED));
        let Some(race) = attempt.case.race().filter(|_| !attempt.symptoms.is_empty()) else {
            continue;
        };
        let right = race.turns().flat_map(|turn| [turn.dice.r1, turn.dice.r2]);
        if !dice.iter().zip(right).all(|(&die, right)| die == right.into()) {
            wrong.push((index, (attempt.case.input.parameters.seed, dice)));
        }
    }
    let rolls = Vec::from_iter(wrong.iter().map(|(_, rolls)| rolls));
    let races = causes.attempts.iter().filter(|attempt| attempt.case.race().is_some()).count();
    let is_plausible = |clause: &Clause| *clause != Clause::SeedUnused || 2 * rolls.len() > races;
    let Some(clause) = generator(&rolls).filter(is_plausible) else { return };
    let is_shown = |index, symptom: &Symptom| {
        symptom.clause.rule() == Rule::Dice && wrong.iter().any(|one| one.0 == index)
    };
    let any = |index, _: &Symptom| wrong.iter().any(|one| one.0 == index);
    let Some((case, mut evidence)) = causes.example(is_shown).or_else(|| causes.example(any))
    else {
        return;
    };

    let errors =
        pass.second_runs.iter().flatten().filter(|second| second.attempt.case.input == case.input);
    let overflow = errors
        .flat_map(|second| &second.errors)
        .find(|error| matches!(error.kind, ErrorKind::Overflow { .. }));
    evidence.splice(..0, overflow.cloned().map(Evidence::Error));
    for (index, (_, dice)) in &wrong {
        let is_impossible = dice.iter().any(|die| !(1..=6).contains(die));
        if is_impossible || overflow.is_some() {
            causes.spoil(*index);
        }
    }
    causes.take_all(|symptom| symptom.clause == Clause::Dice);
    causes.conclude(clause, Some(&case), evidence);
}

/// The slip that gives all the `rolls`.
fn generator(rolls: &[&Rolls]) -> Option<Clause> {
    const MODULUS: i64 = 2_147_483_647;
    if rolls.iter().map(|(_, dice)| dice.len()).sum::<usize>() < DICE_COMPARED {
        return None;
    }
    let matches = |dice: &[i64], mut next: Box<dyn FnMut() -> i64>| {
        dice.iter().all(|&die| die == 1 + next() % 6)
    };
    let rand = |seed: u32| -> Box<dyn FnMut() -> i64> {
        let mut rng = CRand::srand(seed);
        Box::new(move || rng.rand().into())
    };
    let is_stepped_by = |step: fn(i64) -> i64| {
        rolls.iter().all(|&(seed, dice)| {
            let mut state = i64::from(*seed);
            matches(
                dice,
                Box::new(move || {
                    state = step(state);
                    state
                }),
            )
        })
    };
    let overflows: [fn(i64) -> i64; 5] = [
        |state| i64::from((state * 16_807) as i32) % MODULUS,
        |state| i64::from((state * 16_807) as u32) % MODULUS,
        |state| i64::from((state * 16_807) as i32).abs() % MODULUS,
        |state| i64::from((state * 16_807) as i32).rem_euclid(MODULUS),
        |state| ((state * 16_807) as i32 as u64 % MODULUS as u64) as i64,
    ];
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs()) as u32;
    let is_from_clock =
        |dice: &[i64]| (0..3_600).any(|ago| matches(dice, rand(now.wrapping_sub(ago))));
    let longest = rolls.iter().map(|(_, dice)| dice).max_by_key(|dice| dice.len())?;
    let has_several_seeds = rolls.iter().any(|(seed, _)| *seed != rolls[0].0);

    if overflows.into_iter().any(is_stepped_by) {
        Some(Clause::Overflow)
    } else if rolls.iter().all(|(seed, dice)| matches(dice, rand(*seed as u32)))
        || rolls.iter().all(|(_, dice)| matches(dice, rand(1)))
        || (longest.len() == DICE_COMPARED
            && is_from_clock(longest)
            && rolls.iter().all(|(_, dice)| is_from_clock(dice)))
    {
        Some(Clause::Rand)
    } else {
        // One number over and over, or numbers that no die has, come from no seed at all.
        let is_rolled = longest.iter().all(|die| (1..=6).contains(die))
            && longest.iter().any(|&die| die != longest[0]);
        let is_alike = rolls.iter().all(|(_, dice)| longest.starts_with(dice));
        (has_several_seeds && is_rolled && is_alike).then_some(Clause::SeedUnused)
    }
}
