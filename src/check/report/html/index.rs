//! The teacher's page.

use std::path::{Path, PathBuf};

use super::earlier::{self, EarlierPage};
use super::{element, elements, href};
use crate::check::report::summary::{self, BrokenRule, Students};
use crate::check::report::wording;
use crate::check::results::graded::{Assignment, CheckId, Graded, Mark, Outcome, Points};
use crate::check::{Report, counted};
use crate::text::{self, markup};

/// `pages` has the path of each student's page, and `kept` the indexes of earlier runs.
pub fn body(report: &Report, pages: &[PathBuf], kept: &[EarlierPage]) -> String {
    let links = Vec::from_iter(
        report.class.iter().zip(pages).map(|(graded, page)| link(&graded.submission.title, page)),
    );
    let heading =
        format!("{}: {}", report.marking.assignment.title(), counted(links.len(), "submission"));
    let doubt = |(graded, link)| {
        let doubts = summary::doubts(graded).join("; ");
        (!doubts.is_empty()).then(|| format!("{link}: {}", markup(&doubts)))
    };
    let rules =
        |all: Vec<BrokenRule>| all.iter().map(|broken| rule(report, broken, &links)).collect();
    let warnings = earlier::other_gradings(report, pages, kept);
    let kept = kept.iter().zip(&warnings).map(|(index, warning)| kept_index(index, warning));
    [
        element("h1", &heading),
        titled(earlier::HEADING, list(kept)),
        titled("Rows that need a look", list(report.class.iter().zip(&links).filter_map(doubt))),
        titled("Before you upload", list(report.gradebook.iter().map(|line| markup(line)))),
        titled("Class", table(report, &links)),
        summary::varying(report, &links).map_or(String::new(), |html| format!("<p>{html}</p>\n")),
        titled("Spread of points", spread(report)),
        titled("Most common faults", rules(summary::faults(report))),
        titled(
            "Warnings where we cannot tell whether they cost points",
            rules(summary::doubtful_warnings(report)),
        ),
        titled("Warnings that cost no points", rules(summary::free_warnings(report))),
        titled("How it was graded", elements("p class=\"faint\"", wording::setup(report))),
    ]
    .concat()
}

fn kept_index(index: &EarlierPage, warning: &[String]) -> String {
    const MOST_NAMES: usize = 5;
    let EarlierPage { path, title, students, .. } = index;
    let whom = match students.len() {
        1..=MOST_NAMES => Vec::from_iter(students.values().cloned()).join(", "),
        count => counted(count, "student"),
    };
    let (link, title) = (link(&text::path(path), path), markup(title));
    let warning = elements("div class=\"warning\"", warning);
    format!("{link} ({title}) has that run's marks for {whom}.{warning}")
}

/// Nothing if there is no `html`.
fn titled(heading: &str, html: String) -> String {
    if html.is_empty() { html } else { element("h2", heading) + &html }
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items = String::from_iter(items.map(|html| format!("<li>{html}</li>\n")));
    if items.is_empty() { items } else { format!("<ul>\n{items}</ul>\n") }
}

fn link(text: &str, page: &Path) -> String {
    format!("<a href=\"{}\">{}</a>", href(page), markup(text))
}

fn table(report: &Report, links: &[String]) -> String {
    let heading = |check: CheckId| {
        let name = check.title().replace('_', "_<wbr>");
        format!("<th>{name}<small>of {}</small></th>", report.marking.weight(check))
    };
    let cell = |mark: &Mark| {
        let text = match mark.points().filter(|points| points.possible > 0.0) {
            Some(points) if mark.outcome == Outcome::Skipped => {
                format!("{}, {}", points.earned, mark.word())
            }
            Some(points) => points.earned.to_string(),
            None => mark.word().into(),
        };
        element(&format!("td class=\"{}\"", mark.outcome.word()), &text)
    };
    let has_groups = report.class.iter().any(|graded| graded.group.is_some());
    let row = |(graded, link): (&Graded, &String)| {
        let flag = if summary::doubts(graded).is_empty() { "" } else { " <mark>look</mark>" };
        let total = graded.points().map(|points| points.to_string());
        let total =
            element("td class=\"total\"", &total.unwrap_or(Outcome::NotGraded.word().into()));
        let cells = String::from_iter(graded.marks.iter().map(cell));
        let group = if has_groups {
            element("td", graded.group.as_deref().unwrap_or_default())
        } else {
            String::new()
        };
        format!("<tr><th>{link}{flag}</th>{total}{cells}{group}</tr>\n")
    };
    let headings = String::from_iter(report.marking.assignment.checks().into_iter().map(heading))
        + if has_groups { "<th>group</th>" } else { "" };
    let rows = String::from_iter(report.class.iter().zip(links).map(row));
    format!(
        "<p class=\"faint swipe\">Scroll the table sideways to see every column.</p>\n\
         <div class=\"scroll\"><table>\n<thead><tr><th>student</th><th>points</th>{headings}</tr></thead>\n{rows}</table></div>\n"
    )
}

/// In tenths of the maximum, and one row for those who have it all.
fn spread(report: &Report) -> String {
    const STEPS: usize = 10;
    let mut counts = [0_usize; STEPS + 1];
    for Points { earned, possible } in report.class.iter().filter_map(Graded::points) {
        counts[(STEPS as f64 * earned / possible + 1e-9) as usize] += 1;
    }
    let most = counts.into_iter().max().unwrap_or(0).max(1);
    let row = |(step, count): (usize, usize)| {
        let label = if step < STEPS {
            format!("{} to {}%", 10 * step, 10 * step + 9)
        } else {
            "100%".into()
        };
        let bar =
            format!("<span class=\"bar\" style=\"width:{}%\"></span>", (80 * count).div_ceil(most));
        format!(
            "<tr><td class=\"figure\">{label}</td><td>{}{count}</td></tr>\n",
            if count > 0 { &bar } else { "" }
        )
    };
    format!(
        "<table class=\"spread\">\n{}</table>\n",
        String::from_iter(counts.into_iter().enumerate().rev().map(row))
    )
}

/// Who broke one rule, and in which ways.
fn rule(report: &Report, broken: &BrokenRule, links: &[String]) -> String {
    let label = if report.marking.assignment == Assignment::Race { "Rule: " } else { "" };
    let wording = |(sentence, students): &(String, Students)| {
        let names = Vec::from_iter(students.iter().map(|&student| links[student].as_str()));
        format!("{label}{} <b>({})</b><br>{}", markup(sentence), names.len(), names.join(", "))
    };
    let heading = format!(
        "{}: {} of {}",
        broken.rule,
        broken.students.len(),
        counted(links.len(), "student")
    );
    element("h3", &heading) + &list(broken.wordings.iter().map(wording))
}
