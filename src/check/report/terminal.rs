//! The report for a person at a terminal.

use super::{sheet, summary, wording};
use crate::check::Report;
use crate::check::intake::source::SourceLine;
use crate::check::results::evidence::{Evidence, Reproduce};
use crate::check::results::game_rubric as game;
use crate::check::results::graded::{CheckId, Fault, FaultId, Graded, Mark, Points, Tally};
use crate::check::results::race_rubric::Rule;
use crate::game::k::Game;
use crate::game::ui;
use crate::text::{self, harmless};

pub fn render(report: &Report) -> String {
    let mut lines = report.setup.clone();
    lines.extend(report.class.iter().flat_map(submission));
    lines.extend(
        wording::explain_hint(&report.class).into_iter().flat_map(|hint| ["".into(), hint]),
    );
    if report.class.len() > 1 || report.class[0].submission.student.is_some() {
        lines.extend(class(report));
    }
    join(&lines)
}

fn class(report: &Report) -> Vec<String> {
    let mut lines = vec!["".into(), "Class".into()];
    let mut rows = Vec::from_iter(
        sheet::rows(report).iter().map(|row| Vec::from_iter(row.iter().map(sheet::Cell::text))),
    );
    for (row, graded) in rows[1..].iter_mut().zip(&report.class) {
        row.push(if summary::doubts(graded).is_empty() { "" } else { "<- needs a look" }.into());
    }
    rows[0].push(String::new());
    lines.extend(table(rows.into_iter()));

    let broken = summary::tally(report, |fault| fault.id.rule());
    if !broken.is_empty() {
        lines.extend(["".into(), "Students who broke each rule".into()]);
        lines.extend(table(
            broken.iter().map(|(rule, count)| vec![rule.to_string(), count.to_string()]),
        ));
    }
    lines
}

/// The result of `race compare`.
pub fn comparison(faults: &[Fault], note: Option<String>) -> String {
    let result = if faults.is_empty() { "correct" } else { "wrong" };
    let mut lines = vec![format!("The output is {result}.")];
    lines.extend(note.map(|note| format!("  Note: {note}")));
    lines.extend(faults.iter().flat_map(|one| fault("Fault", one)));
    join(&lines)
}

fn submission(graded: &Graded) -> Vec<String> {
    let heading = format!("{}: {}", graded.submission.title, wording::headline(graded));
    let row = |check: &Mark| {
        let title = match check.id {
            CheckId::Race(scenario) => format!("{:>2} {}", scenario.number(), scenario.title()),
            CheckId::Game(_) => check.id.title(),
        };
        vec![check.outcome.word().into(), title, result(graded, check)]
    };
    let mut lines = vec!["".into(), heading];
    lines.extend(graded.source.iter().map(|source| format!("  Graded: {source}")));
    lines.extend(table(graded.marks.iter().filter(|_| graded.host_error.is_none()).map(row)));
    lines.extend(graded.notes.iter().map(|note| format!("  Note: {note}")));
    lines.extend(graded.flags.iter().map(|flag| format!("  Needs a look: {flag}")));
    match graded.faults.first().map(|fault| &fault.id) {
        Some(FaultId::Game(..)) => {
            lines.extend(graded.marks.iter().flat_map(|check| digest(graded, check)))
        }
        _ => lines.extend(graded.faults.iter().flat_map(|one| fault(wording::severity(one), one))),
    }
    lines
}

/// The faults of one check of K: the most basic in full, and a line for each of the others.
fn digest(graded: &Graded, check: &Mark) -> Vec<String> {
    const MESSAGE_LINES: usize = 3;
    const MEMORY_ERRORS: usize = 3;
    let faults = Vec::from_iter(graded.faults_of(check.id));
    let mut lines = Vec::new();
    for (index, one) in faults.iter().enumerate() {
        let mut details = details(one);
        match (&one.id, one.evidence.first()) {
            // It is told in full beside its check.
            (_, None) if faults.len() == 1 => continue,
            (FaultId::Game(game::Check::Structure, _), _) => {}
            (_, Some(Evidence::Message(_))) if details.len() > MESSAGE_LINES => {
                details.truncate(if index == 0 { MESSAGE_LINES } else { 1 });
            }
            (FaultId::Game(game::Check::Memory, _), Some(Evidence::Error(error)))
                if index >= MEMORY_ERRORS =>
            {
                let place =
                    error.place.iter().map(|line| format!(", {}:{}", line.file, line.number));
                lines.push(format!("    Also: {}{}", one.id.sentence(), String::from_iter(place)));
                continue;
            }
            (FaultId::Game(game::Check::Memory, _), Some(error))
                if index > 0 || one.evidence.len() > 1 =>
            {
                details = evidence(error)
            }
            (_, Some(error @ Evidence::Error(_))) if index > 0 => details = evidence(error),
            (_, Some(Evidence::Message(_))) => {}
            _ if index > 0 => {
                lines.push(format!("    Also: {}", one.id.sentence()));
                continue;
            }
            _ => {}
        }
        lines.push(format!("  Fault: {}", wording::title(&one.id)));
        lines.extend(details.iter().map(|line| format!("    {line}")));
    }
    lines
}

pub fn result(graded: &Graded, check: &Mark) -> String {
    let points = |Points { earned, possible }| format!("{earned:>3} of {possible:<3}  ");
    let tally = |Tally { passed, cases }| format!("{passed:>3} of {cases:>3} cases passed  ");
    let figures = check.points().map(points).into_iter().chain(check.tally.map(tally));
    figures.chain([wording::remark(graded, check)]).collect()
}

fn fault(severity: &str, fault: &Fault) -> Vec<String> {
    let details = details(fault).into_iter().map(|line| format!("    {line}"));
    let heading = format!("  {severity}: {}", wording::title(&fault.id));
    ["".into(), heading].into_iter().chain(details).collect()
}

pub fn details(fault: &Fault) -> Vec<String> {
    // An error's own sentence says more than the rule would.
    let has_rule = matches!(fault.id, FaultId::Race(clause) if clause.rule() != Rule::Memory);
    let rule = has_rule.then(|| format!("Rule: {}.", fault.id.sentence()));
    let evidence = fault.evidence.iter().flat_map(evidence);
    rule.into_iter().chain(wording::costs(fault)).chain(evidence).collect()
}

fn evidence(evidence: &Evidence) -> Vec<String> {
    let source = |line: &SourceLine| format!("{}:{}: {}", line.file, line.number, line.text());
    match evidence {
        Evidence::Input(input) => vec![format!("Input: {}", input.on_one_line())],
        Evidence::Stdout(mismatch) => mismatch.contrast(),
        Evidence::Stderr(mismatch) => [vec!["On stderr:".into()], mismatch.contrast()].concat(),
        Evidence::Error(error) => error
            .place
            .iter()
            .map(source)
            .chain([error.kind.to_string()])
            .chain(wording::origin(error))
            .collect(),
        Evidence::Boards(boards) => {
            // Without the rules between the rows, three boards take half the room.
            let picture = |game: &Game| {
                ui::picture(game)
                    .lines()
                    .filter(|line| !line.starts_with('+'))
                    .map(String::from)
                    .collect()
            };
            let columns = boards.labelled().map(|(label, game)| (label, picture(&game)));
            [vec![wording::returned(boards)], side_by_side(&Vec::from_iter(columns))].concat()
        }
        Evidence::Players { expected, actual } => {
            const ROWS: usize = 3;
            let same = expected.rows.iter().zip(&actual.rows).take_while(|(a, b)| a == b).count();
            let excerpt = |list| {
                let mut lines = wording::list(list);
                if same > 2 {
                    lines.splice(1..same, [format!("({} rows alike)", same - 1)]);
                }
                let end = (same.min(2) + ROWS + 1).min(lines.len());
                let is_cut = lines.drain(end..).count() > 0;
                lines.into_iter().chain(is_cut.then(|| "...".into())).collect()
            };
            side_by_side(&[("expected", excerpt(expected)), ("actual", excerpt(actual))])
        }
        Evidence::Message(lines) => lines.clone(),
        Evidence::Reproduce(Reproduce { command, statements }) if statements.is_empty() => {
            vec![format!("To reproduce: {command}")]
        }
        Evidence::Reproduce(Reproduce { statements, .. }) => {
            let lines = statements.iter().map(|line| format!("  {line}"));
            ["To reproduce:".into()].into_iter().chain(lines).collect()
        }
        Evidence::Status { expected, actual } => vec![wording::status(*expected, *actual)],
        Evidence::Turn(turn) => wording::turn(turn).into(),
        Evidence::Earlier(turn) => vec![wording::earlier(turn)],
        Evidence::Cases(names) => vec![wording::cases(names)],
        Evidence::Remark(remark) => vec![remark.to_string()],
        Evidence::Declarations { course, theirs } => {
            let theirs = theirs.as_deref().unwrap_or(wording::NO_DECLARATION);
            vec![format!("the course's: {course}"), format!("yours:        {theirs}")]
        }
    }
}

/// The lines as text that is safe for a terminal.
fn join(lines: &[String]) -> String {
    lines.iter().map(|line| harmless(line).trim_end().to_owned() + "\n").collect()
}

/// Columns of lines, each under its heading.
fn side_by_side(columns: &[(&str, Vec<String>)]) -> Vec<String> {
    let height = columns.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0);
    let mut rows = vec![String::new(); 1 + height];
    for (heading, lines) in columns {
        let cells = || [*heading].into_iter().chain(lines.iter().map(String::as_str));
        let width = cells().map(|cell| cell.chars().count()).max().unwrap_or(0) + 4;
        for (row, cell) in rows.iter_mut().zip(cells().chain(std::iter::repeat(""))) {
            *row += &format!("{cell:<width$}");
        }
    }
    rows
}

fn table(rows: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    // Escapes take room, so they come before the measuring.
    let rows: Vec<Vec<String>> =
        rows.map(|row| row.iter().map(|cell| harmless(cell)).collect()).collect();
    let width = |column: usize| rows.iter().map(|row| text::width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(cell, &width)| format!("  {}", text::padded(cell, width)))
            .collect()
    };
    rows.iter().map(line).collect()
}
