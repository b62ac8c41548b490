//! The report for a person at a terminal.

use super::summary::{self, BrokenRule};
use super::wording;
use crate::check::Report;
use crate::check::intake::source::SourceLine;
use crate::check::intake::submission::Submission;
use crate::check::results::evidence::{Evidence, Reproduce};
use crate::check::results::graded::{CheckId, Fault, FaultId, Graded, Mark, Outcome, Points};
use crate::check::results::race_rubric::Rule;
use crate::game::k::Game;
use crate::game::ui;
use crate::text::{self, harmless};

const COLUMNS: usize = 100;

pub fn render(report: &Report) -> String {
    if let [only] = &report.class[..]
        && only.submission.absence.is_some()
    {
        return join(&submission(only)[1..]);
    }
    let mut lines = wording::setup(report);
    if report.marking.is_partial {
        let marks = report.class.iter().flat_map(|graded| &graded.marks);
        lines.extend(wording::marking(report.marking.assignment, marks));
    }
    lines.extend(report.class.iter().flat_map(submission));
    lines.extend(hint(report).into_iter().flat_map(|hint| ["".into(), hint.into()]));
    if report.class.len() > 1 || report.class[0].submission.student.is_some() {
        lines.extend(section("Class", class(report)));
        let names =
            Vec::from_iter(report.class.iter().map(|graded| graded.submission.title.clone()));
        if let Some(line) = summary::varying(report, &names) {
            lines.extend(["".into(), line]);
        }
        let count =
            |broken: &BrokenRule| vec![broken.rule.into(), broken.students.len().to_string()];
        lines.extend(section(
            "Students who broke each rule",
            table(summary::faults(report).iter().map(count)),
        ));
    }
    lines.extend(section(
        "Before you upload",
        report.gradebook.iter().map(|line| format!("  {line}.")).collect(),
    ));
    join(&lines)
}

fn hint(report: &Report) -> Option<&'static str> {
    let mut evidence =
        report.class.iter().flat_map(Graded::parts).flat_map(|fault| &fault.evidence);
    evidence.find_map(|evidence| match evidence {
        Evidence::Input(_) => {
            Some("To see any race told turn by turn: echo INPUT | race --explain")
        }
        Evidence::Reproduce(reproduce) if reproduce.builds_example => {
            Some("With --html DIR, an example comes with one command that builds and runs it.")
        }
        _ => None,
    })
}

/// Nothing if there are no `lines`.
fn section(heading: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { lines } else { [vec!["".into(), heading.into()], lines].concat() }
}

fn class(report: &Report) -> Vec<String> {
    const NAME_COLUMNS: usize = 36;
    let row = |graded: &Graded| {
        let points = graded.points().map(|points| points.to_string());
        let mut rules = Vec::new();
        for rule in graded.parts().filter(|fault| !fault.costs.is_empty()).flat_map(Fault::rules) {
            if !rules.contains(&rule) {
                rules.push(rule);
            }
        }
        vec![
            shortened(&harmless(&graded.submission.title), NAME_COLUMNS),
            points.unwrap_or(Outcome::NotGraded.word().into()),
            if summary::doubts(graded).is_empty() { "" } else { "needs a look" }.into(),
            rules.join(", "),
        ]
    };
    let headings = ["student", "points", "", "broken rules"].map(String::from).into();
    let lines = table([headings].into_iter().chain(report.class.iter().map(row)));
    lines.iter().map(|line| text::cut(line.trim_end(), COLUMNS)).collect()
}

/// Without its middle, since paths and namesakes differ at either end.
fn shortened(name: &str, columns: usize) -> String {
    if text::width(name) <= columns {
        return name.into();
    }
    let end = text::cut(&String::from_iter(name.chars().rev()), columns / 2);
    text::cut(name, columns / 2) + &String::from_iter(end.trim_end_matches('.').chars().rev())
}

/// The result of `race compare`.
pub fn comparison(faults: &[Fault], notes: &[String]) -> String {
    let result = if faults.is_empty() { "correct" } else { "wrong" };
    let mut lines = vec![format!("The output is {result}.")];
    lines.extend(notes.iter().map(|note| format!("  Note: {note}")));
    lines.extend(faults.iter().flat_map(|fault| part("Fault", fault)));
    join(&lines)
}

fn submission(graded: &Graded) -> Vec<String> {
    let Submission { title, absence, .. } = &graded.submission;
    if let Some(absence) = absence {
        return vec!["".into(), format!("{title}: {absence}")];
    }
    let mut rows = Vec::new();
    for mark in &graded.marks {
        let title = match mark.id {
            CheckId::Race(scenario) => format!("{:>2} {}", scenario.number(), scenario.title()),
            CheckId::Game(_) => mark.id.title(),
        };
        rows.push(vec![mark.word().into(), title, result(graded, mark)]);
        if !mark.shares.is_empty() {
            rows.extend(
                wording::counts(mark).into_iter().map(|count| vec!["".into(), "".into(), count]),
            );
        }
    }
    let mut lines = vec!["".into(), format!("{title}: {}", wording::headline(graded))];
    lines.extend(graded.source.iter().map(|source| format!("  Graded: {source}")));
    if graded.host_error.is_none() && !graded.never_ran() {
        lines.extend(table(rows.into_iter()));
    }
    lines.extend(
        wording::left_out(graded).iter().chain(&graded.notes).map(|note| format!("  Note: {note}")),
    );
    lines.extend(graded.flags.iter().map(|flag| format!("  Needs a look: {flag}")));
    for fault in &graded.faults {
        lines.extend(part(wording::severity(fault), fault));
        lines.extend(fault.also.iter().flat_map(|also| part("Also", also).split_off(1)));
    }
    lines
}

pub fn result(graded: &Graded, check: &Mark) -> String {
    let points = |Points { earned, possible }| format!("{earned:>4} of {possible:<4}  ");
    let tally = if check.shares.is_empty() { wording::counts(check) } else { Vec::new() };
    let figures =
        check.points().map(points).into_iter().chain(tally.into_iter().map(|tally| tally + "  "));
    figures.chain([wording::remark(graded, check)]).collect()
}

fn part(severity: &str, fault: &Fault) -> Vec<String> {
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
            let columns = [
                ("given", Some(boards.given)),
                ("expected", boards.expected),
                (wording::actual(boards.is_mended), boards.actual),
            ]
            .into_iter()
            .filter_map(|(label, game)| Some((label, picture(&game?))));
            [vec![wording::returned(boards)], side_by_side(&Vec::from_iter(columns))].concat()
        }
        Evidence::Players { expected, actual, is_mended } => {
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
            side_by_side(&[
                ("expected", excerpt(expected)),
                (wording::actual(*is_mended), excerpt(actual)),
            ])
        }
        Evidence::Message(lines) => lines.clone(),
        Evidence::Reproduce(Reproduce { command, note, builds_example: false, .. }) => {
            [format!("To reproduce: {command}")].into_iter().chain(note.map(String::from)).collect()
        }
        Evidence::Reproduce(Reproduce { statements, .. }) if statements.is_empty() => Vec::new(),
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

/// The `lines` below an empty one, or nothing if there are none.
pub fn paragraph(lines: &[String]) -> String {
    if lines.is_empty() { String::new() } else { format!("\n{}", join(lines)) }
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
