//! The teacher's page.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{element, elements};
use crate::check::report::{summary, wording};
use crate::check::results::graded::{Assignment, FaultId, Graded, Outcome};
use crate::check::{Report, counted};
use crate::text::markup;

const COMMON_FAULTS: usize = 10;

/// `pages` has the path of each student's page.
pub fn body(report: &Report, pages: &[PathBuf]) -> String {
    let class = Vec::from_iter(report.class.iter().zip(pages));
    let heading = format!("{}: {}", report.assignment.title(), counted(class.len(), "submission"));
    let doubt = |&(graded, page): &(&Graded, &PathBuf)| {
        let doubts = summary::doubts(graded).join("; ");
        (!doubts.is_empty())
            .then(|| format!("<li>{}: {}</li>\n", link(graded, page), markup(&doubts)))
    };
    let doubts = match String::from_iter(class.iter().filter_map(doubt)) {
        none if none.is_empty() => element("p", "None."),
        items => format!("<ul>\n{items}</ul>\n"),
    };
    [
        element("h1", &heading),
        element("h2", "Rows that need a look") + &doubts,
        element("h2", "Class") + &table(report.assignment, &class),
        spread(report),
        element("h2", "Most common faults") + &common_faults(report),
        element("h2", "How it was graded") + &elements("p class=\"faint\"", &report.setup),
    ]
    .concat()
}

fn link(graded: &Graded, page: &Path) -> String {
    let encoded = |&byte: &u8| match byte {
        b'/' | b'.' | b'_' | b'-' => char::from(byte).into(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    let target = String::from_iter(page.as_os_str().as_encoded_bytes().iter().map(encoded));
    format!("<a href=\"{target}\">{}</a>", markup(&graded.submission.title))
}

fn table(assignment: Assignment, class: &[(&Graded, &PathBuf)]) -> String {
    let keys = assignment.checks().into_iter().map(|check| check.key());
    let headings = elements(
        "th",
        ["student".into(), "result".into()].into_iter().chain(keys).chain(["submission".into()]),
    );
    let row = |&(graded, page): &(&Graded, &PathBuf)| {
        let checks = graded.marks.iter().map(|check| {
            let value = check
                .points()
                .map_or(check.outcome.word().into(), |points| points.earned.to_string());
            element(&format!("td class=\"{}\"", check.outcome.word()), &value)
        });
        let result = match graded.points() {
            _ if graded.host_error.is_some() => Outcome::NotGraded.word().into(),
            Some(points) => points.earned.to_string(),
            None => format!("{} passed", graded.count(Outcome::Pass)),
        };
        let flag = if summary::doubts(graded).is_empty() { "" } else { " <mark>look</mark>" };
        let (checks, entry) =
            (String::from_iter(checks), element("td class=\"faint\"", &graded.submission.name));
        format!(
            "<tr><td>{}{flag}</td>{}{checks}{entry}</tr>\n",
            link(graded, page),
            element("th", &result)
        )
    };
    format!(
        "<div class=\"scroll\"><table>\n<tr>{headings}</tr>\n{}</table></div>\n",
        String::from_iter(class.iter().map(row))
    )
}

/// By whole points for the race, and by the checks passed for K.
fn spread(report: &Report) -> String {
    let graded = report.class.iter().filter(|graded| graded.host_error.is_none());
    let mut counts = BTreeMap::new();
    for one in graded {
        let score = one.points().map_or(one.count(Outcome::Pass), |points| points.earned as usize);
        *counts.entry(score).or_insert(0_usize) += 1;
    }
    let (title, top) = match report.assignment {
        Assignment::Race => ("Spread of points", 10),
        Assignment::Game => ("Spread of checks passed", report.assignment.checks().len()),
    };
    let most = counts.values().copied().max().unwrap_or(1);
    let row = |score: usize| {
        let is_range = report.assignment == Assignment::Race && score < top;
        let label = if is_range { format!("{score} to {score}.5") } else { score.to_string() };
        let count = counts.get(&score).copied().unwrap_or(0);
        let bar = if count == 0 {
            String::new()
        } else {
            format!("<span class=\"bar\" style=\"width:{}%\"></span>", (80 * count).div_ceil(most))
        };
        format!("<tr><td class=\"figure\">{label}</td><td>{bar}{count}</td></tr>\n")
    };
    format!(
        "{}<table class=\"spread\">\n{}</table>\n",
        element("h2", title),
        String::from_iter((0..=top).rev().map(row))
    )
}

fn common_faults(report: &Report) -> String {
    let faults = summary::tally(report, |fault| fault.id.clone());
    let row = |(id, count): &(FaultId, usize)| {
        format!(
            "<tr>{}</tr>\n",
            elements(
                "td",
                [count.to_string(), id.rule().into(), wording::capitalised(&id.sentence())]
            )
        )
    };
    if faults.is_empty() {
        return element("p", "None.");
    }
    let rows = String::from_iter(faults.iter().take(COMMON_FAULTS).map(row));
    format!(
        "<table>\n<tr>{}</tr>\n{rows}</table>\n",
        elements("th", ["students", "rule", "what to go over"])
    )
}
