//! The phrases that several reports share.

use crate::check::intake::source::SourceLine;
use crate::check::memory::error::{ErrorKind, RuntimeError};
use crate::check::results::evidence::{Boards, List, Row};
use crate::check::results::game_rubric::Clause;
use crate::check::results::graded::{
    Assignment, CheckId, Fault, FaultId, Graded, Mark, Outcome, Skip,
};
use crate::check::results::race_rubric::Rule;
use crate::check::results::share::{LARGEST_SHARE, Share, Tally};
use crate::check::{Report, counted};
use crate::game::hof::CAPACITY;
use crate::race::explain;
use crate::race::turn::Turn;
use crate::text::{first_few, shell_word};

pub const GRADER_VERSION: &str = env!("CARGO_PKG_VERSION");

/// What it takes to get the same marks again. For the teacher alone, since it names the seed.
pub fn setup(report: &Report) -> Vec<String> {
    [&report.setup.lines[..], &[grader(report)]].concat()
}

/// The last line of the setup, with the version and a command that has all that can change a mark.
pub fn grader(Report { setup, marking, .. }: &Report) -> String {
    let options = [
        setup.seed.map(|seed| format!("--seed {seed}")),
        setup.count.map(|count| format!("--count {count}")),
        setup.cases.as_ref().map(|folder| format!("--cases {}", shell_word(folder.as_ref()))),
        Some(format!("--timeout {}", setup.timeout.as_secs_f64())),
        setup.is_strict.then(|| "--strict".into()),
        (!setup.is_sandboxed).then(|| "--no-sandbox".into()),
        marking.list.as_ref().map(|list| format!("--points {}", shell_word(list.as_ref()))),
        marking.is_partial.then(|| "--partial".into()),
    ];
    let options = Vec::from_iter(options.into_iter().flatten()).join(" ");
    let variables = String::from_iter(
        setup
            .variables
            .iter()
            .map(|(name, value)| format!("{name}={} ", shell_word(value.as_ref()))),
    );
    let command = marking.assignment.command();
    format!("Grader: {variables}{command} {options} (version {GRADER_VERSION})")
}

pub fn headline(graded: &Graded) -> String {
    if let Some(error) = &graded.host_error {
        return format!("not graded, through no fault of its own: {}", error.0);
    }
    let points = graded.points().map(|points| format!("{points} points"));
    let [passed, failed] = [Outcome::Pass, Outcome::Fail].map(|outcome| graded.count(outcome));
    let mut counts = format!("{passed} passed, {failed} failed");
    for word in ["blocked", "left out"] {
        let count = graded.marks.iter().filter(|mark| mark.word() == word).count();
        if count > 0 {
            counts += &format!(", {count} {word}");
        }
    }
    let is_game = matches!(graded.marks[0].id, CheckId::Game(_)) && !graded.never_ran();
    let counts = is_game.then_some(counts);
    Vec::from_iter(points.into_iter().chain(counts)).join("; ")
}

pub fn left_out(graded: &Graded) -> Option<String> {
    let names = Vec::from_iter(graded.left_out().map(|mark| mark.id.title())).join(", ");
    (!names.is_empty())
        .then(|| format!("the total leaves out what the grading machine could not run: {names}"))
}

/// How the counts beside the failed ones of these `marks` become points, in paragraphs.
pub fn marking<'a>(assignment: Assignment, marks: impl Iterator<Item = &'a Mark>) -> Vec<String> {
    let failed = Vec::from_iter(marks.filter(|mark| mark.outcome == Outcome::Fail));
    let noun = assignment.check_noun();
    if failed.iter().all(|mark| mark.shares.is_empty()) {
        let has_cases = failed.iter().any(|mark| mark.tally.is_some());
        return Vec::from_iter(
            has_cases.then(|| format!("One failed case loses all the points of its {noun}.")),
        );
    }
    let percent = LARGEST_SHARE * 100.0;
    vec![
        format!(
            "A failed {noun} earns the fraction of its points that its count gives, rounded down to hundredths."
        ),
        format!(
            "Some cases are not counted. A failure among those limits the {noun} to {percent}% of its points."
        ),
    ]
}

/// The counts that a check's points come from.
pub fn counts(mark: &Mark) -> Vec<String> {
    if let (Some(Tally { passed, cases }), []) = (mark.tally, &mark.shares[..]) {
        return vec![format!("{passed:>3} of {cases:>3} cases passed")];
    }
    let line = |Share { aspect, tally: Tally { passed, cases }, group, .. }: &Share| {
        let count = format!("in {passed} of the {cases} counted {group}.");
        match aspect {
            Some((name, percent)) => {
                format!("{name}, for {percent}% of the points, is right {count}")
            }
            None if *cases == 0 => "No case counts here, so it earns nothing.".into(),
            None => format!("Right {count}"),
        }
    };
    let mut lines = Vec::from_iter(mark.shares.iter().map(line));
    if mark.shares.iter().any(|share| share.is_cut_short) {
        lines.push(String::from(match mark.id {
            CheckId::Race(_) => {
                "One case hung or broke a limit, so all cases like it count as wrong."
            }
            CheckId::Game(_) => "After a hang, the later calls were not made, and count as wrong.",
        }));
    }
    if mark.sum_of_shares() > LARGEST_SHARE {
        let percent = LARGEST_SHARE * 100.0;
        let failures =
            Vec::from_iter(mark.failures.iter().map(|&(count, kind)| counted(count, kind)));
        lines.push(if mark.shares.iter().all(|share| share.tally.passed == share.tally.cases) {
            format!(
                "Among the cases that are not counted, it is wrong on {}, so it earns no more than \
                 {percent}% of its points.",
                failures.join(" and ")
            )
        } else {
            format!("Since some case failed, it earns no more than {percent}% of its points.")
        });
    }
    lines
}

/// Why a check failed or was skipped, in a few words.
pub fn remark(graded: &Graded, check: &Mark) -> String {
    let faults: Vec<&Fault> = graded.faults_of(check.id).collect();
    let cause = match (check.id, &faults[..]) {
        (_, []) => None,
        (CheckId::Race(_), _) => {
            let mut rules: Vec<_> = faults.iter().map(|fault| fault.id.rule()).collect();
            rules.dedup();
            Some(rules.join(", "))
        }
        (CheckId::Game(own), [first, rest @ ..]) => {
            let sentence = cause(own.name(), &first.id);
            Some(match rest.len() {
                0 => sentence,
                more => format!("{sentence}, and {}", counted(more, "more fault")),
            })
        }
    };
    let cause = cause.map(|cause| format!("Cause: {cause}"));
    let skip = check.skip.as_ref().map(|skip| match (skip, check.outcome) {
        (Skip::Project(reason), Outcome::Skipped) => {
            format!("Another fault kept it from running, so it earns nothing: {reason}")
        }
        (_, Outcome::Skipped) => format!("It is not in the total: {}", skip.reason()),
        (Skip::Machine(reason), _) => {
            format!("the grading machine could not run all of it: {reason}")
        }
        _ => skip.reason().into(),
    });
    Vec::from_iter(cause.into_iter().chain(skip)).join("; ")
}

/// What is wrong, for a place that is headed with this `rule`.
pub fn cause(rule: &str, id: &FaultId) -> String {
    match id {
        // "Crashes" alone would not say which function does.
        FaultId::Game(own, clause)
            if own.name() != rule && own.is_function() && !clause.is_shared() =>
        {
            title(id)
        }
        _ => id.sentence(),
    }
}

pub fn title(id: &FaultId) -> String {
    match id {
        FaultId::Race(_) => id.rule().into(),
        FaultId::Game(..) | FaultId::Unplayable(_) => format!("{}: {}", id.rule(), id.sentence()),
    }
}

/// The heading of a board or a list that a function gave.
pub fn actual(is_mended: bool) -> &'static str {
    if is_mended { "once mended" } else { "actual" }
}

pub fn returned(Boards { call, results, .. }: &Boards) -> String {
    let Some([right, returned]) = results else { return format!("The call is {call}.") };
    let comment = if returned == right { "as it should" } else { "which is wrong" };
    format!("{call} returned {returned}, {comment}.")
}

/// The result, then as much of the rows as fits a column.
pub fn list(list: &List) -> Vec<String> {
    const NAME_COLUMNS: usize = 32;
    const LINE_COLUMNS: usize = 48;
    let rows = list.rows.iter().take(CAPACITY + 2).map(|row| match row {
        Row::Player { .. } => row.text_within(NAME_COLUMNS),
        Row::Other(_) => format!("\"{}\"", row.text_within(LINE_COLUMNS)),
    });
    [format!("returns {}, size {}", list.result, list.size)].into_iter().chain(rows).collect()
}

/// "Fault", or "Warning" for one that no lost point was traced to.
pub fn severity(fault: &Fault) -> &'static str {
    if fault.costs.is_empty() { "Warning" } else { "Fault" }
}

/// None where the fault's title says it all.
pub fn costs(fault: &Fault) -> Option<String> {
    let number = |check: &CheckId| match check {
        CheckId::Race(scenario) => Some(scenario.number().to_string()),
        CheckId::Game(_) => None,
    };
    if let FaultId::Game(_, clause) = &fault.id {
        let checks = Vec::from_iter(fault.lost_checks().map(CheckId::title));
        let is_plain = *clause == Clause::NoSources || checks == [fault.id.rule()];
        return (!is_plain).then(|| format!("Costs {}.", checks.join(", ")));
    }
    if fault.may_cost {
        return Some("We cannot tell whether this cost points, so mend it and grade again.".into());
    } else if fault.costs.is_empty() && fault.id.rule() == Rule::Memory.id() {
        return Some(
            "This cost no points here, but another compiler may break the program.".into(),
        );
    }
    let numbers = Vec::from_iter(fault.costs.iter().filter_map(number));
    let noun = if numbers.len() == 1 { "scenario" } else { "scenarios" };
    (!numbers.is_empty()).then(|| format!("Costs {noun} {}.", numbers.join(", ")))
}

pub fn status(expected: u8, actual: i32) -> String {
    format!("Exit status: expected {expected}, actual {actual}")
}

/// Where the cars stood, and what should have happened.
pub fn turn(turn: &Turn) -> [String; 2] {
    let cars = explain::cars(turn, turn.before, turn.opponent);
    [format!("Before turn {}, {cars}.", turn.number), format!("Then {}", explain::story(turn))]
}

pub fn earlier(turn: &Turn) -> String {
    let event = if turn.swapped { "swap" } else { "elimination" };
    format!(
        "It goes wrong only after an earlier {event}, here that of turn {}: {turn}",
        turn.number
    )
}

pub fn cases(names: &[String]) -> String {
    format!("Failing cases: {}", first_few(names))
}

/// Where an uninitialised value was made. Of a local variable, valgrind knows only the function.
pub fn origin(error: &RuntimeError) -> Option<String> {
    let line @ SourceLine { file, number, .. } = error.origin.as_ref()?;
    match &error.kind {
        ErrorKind::Uninitialised(Some(_)) if error.place.is_some() => None,
        ErrorKind::Uninitialised(Some(name)) => {
            Some(format!("Origin: {name}(), near {file}:{number}"))
        }
        _ => Some(format!("Origin: the memory allocated at {file}:{number}: {}", line.text())),
    }
}

pub const NO_DECLARATION: &str = "(no such declaration)";
