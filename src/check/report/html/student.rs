//! A student's page. It has nothing of the setup, which names the seed, or of anyone else.

use super::{drawings, element, elements};
use crate::check::intake::source::SourceLine;
use crate::check::memory::error::RuntimeError;
use crate::check::report::wording;
use crate::check::results::evidence::{Evidence, List};
use crate::check::results::graded::{Fault, FaultId, Graded, Mark};
use crate::check::results::input::Input;
use crate::check::{Report, counted};
use crate::text::{Mismatch, markup, shared_start};

pub fn body(report: &Report, graded: &Graded) -> String {
    let source =
        graded.source.as_ref().map_or(String::new(), |source| format!(". Graded: {source}"));
    let mut html = element("h1", &graded.submission.title);
    html +=
        &element("p class=\"faint\"", &format!("{}{source}", report.marking.assignment.title()));
    if graded.host_error.is_some() {
        return html
            + &element(
                "p class=\"result\"",
                "Not graded: the grader or its machine failed, which is not your fault.",
            );
    }
    html += &element("p class=\"result\"", &wording::headline(graded));
    html += &elements(
        "p",
        graded
            .scaled
            .map(|grade| format!("Scaled to the assignment's maximum, this mark is {grade}.")),
    );
    let warnings = graded.faults.iter().filter(|fault| fault.costs.is_empty()).count();
    if warnings > 0 {
        let advice = format!(
            "There is more to read at the end of this page: {}.",
            counted(warnings, "warning")
        );
        html += &element("p class=\"warning\"", &advice);
    }
    if graded.never_ran() {
        html += &element("p", "There was no program to run.");
    } else {
        let rows = String::from_iter(graded.marks.iter().map(|check| row(graded, check)));
        html += &format!("<table class=\"marks\">\n{rows}</table>\n");
        let marking = wording::marking(report.marking.assignment, graded.marks.iter());
        html += &elements("p class=\"faint\"", marking);
    }
    let left_out = wording::left_out(graded);
    html += &elements(
        "p",
        left_out
            .iter()
            .chain(&graded.notes)
            .chain(&graded.flags)
            .map(|note| format!("Note: {note}.")),
    );
    html + &String::from_iter(graded.faults.iter().map(fault))
}

fn row(graded: &Graded, check: &Mark) -> String {
    let points =
        check.points().filter(|points| points.possible > 0.0).map(|points| points.to_string());
    let class = format!("td class=\"figure {}\"", check.outcome.word());
    let result = element(&class, &points.unwrap_or(check.word().into()));
    let mut remarks = wording::counts(check);
    remarks.push(wording::remark(graded, check));
    let remarks = elements("div", remarks.iter().filter(|remark| !remark.is_empty()));
    format!(
        "<tr>{}{result}<td class=\"faint\">{remarks}</td></tr>\n",
        element("td", &check.id.title())
    )
}

fn fault(fault: &Fault) -> String {
    let mut html = part("h2", wording::severity(fault), fault);
    html.extend(fault.also.iter().map(|also| part("h3", "Also", also)));
    format!(
        "<section{}>\n{html}</section>\n",
        if fault.costs.is_empty() { " class=\"free\"" } else { "" }
    )
}

fn part(heading: &str, severity: &str, fault: &Fault) -> String {
    let mut html = element(heading, &format!("{severity}: {}", wording::title(&fault.id)));
    if matches!(fault.id, FaultId::Race(_)) {
        html += &format!("<p><b>Rule:</b> {}.</p>\n", markup(&fault.id.sentence()));
    }
    let free =
        fault.costs.is_empty().then(|| "This cost no points, but it is worth mending.".into());
    html += &elements("p", wording::costs(fault).or(free));
    let mut input = None;
    for one in &fault.evidence {
        if let Evidence::Input(latest) = one {
            input = Some(latest);
        }
        html += &evidence(one, input);
    }
    html
}

fn evidence(evidence: &Evidence, input: Option<&Input>) -> String {
    match evidence {
        Evidence::Input(input) => {
            labelled("Input", &element("pre class=\"copy\"", &input.on_one_line()))
        }
        Evidence::Stdout(mismatch) => lines("Line", mismatch),
        Evidence::Stderr(mismatch) => lines("On stderr, line", mismatch),
        Evidence::Turn(turn) => {
            element("p", &wording::turn(turn).join(" "))
                + &input.map_or(String::new(), |input| drawings::track(input, turn))
        }
        Evidence::Error(error) => runtime_error(error),
        Evidence::Boards(boards) => {
            element("p", &wording::returned(boards)) + &drawings::boards(boards)
        }
        Evidence::Players { expected, actual, is_mended } => lists(expected, actual, *is_mended),
        Evidence::Declarations { course, theirs } => {
            let theirs = theirs.as_deref().unwrap_or(wording::NO_DECLARATION);
            beside([("The course's", element("pre", course)), ("Yours", element("pre", theirs))])
        }
        Evidence::Message(lines) => message(lines),
        Evidence::Reproduce(reproduce) => {
            // Wrapped, a command that holds a whole program would fill a phone's screen.
            let (label, tag) = if reproduce.builds_example {
                ("To reproduce, paste this in your project's folder", "pre class=\"copy code\"")
            } else {
                ("To reproduce", "pre class=\"copy\"")
            };
            labelled(label, &element(tag, &reproduce.command))
                + &elements("p class=\"faint\"", reproduce.note)
        }
        Evidence::Status { expected, actual } => element("p", &wording::status(*expected, *actual)),
        Evidence::Earlier(turn) => element("p", &wording::earlier(turn)),
        Evidence::Cases(names) => element("p", &wording::cases(names)),
        Evidence::Remark(remark) => element("p", &remark.to_string()),
    }
}

/// A compiler indents a line of source and the caret below it, which must not wrap.
fn message(lines: &[String]) -> String {
    let is_quoted = |line: &String| line.starts_with(' ');
    let mut html = String::new();
    for run in lines.chunk_by(|line, next| is_quoted(line) && is_quoted(next)) {
        if is_quoted(&run[0]) {
            // gcc puts a margin with the line's number before the source.
            let (margins, code): (Vec<_>, Vec<_>) = run
                .iter()
                .map(|line| line.split_at(line.find(" | ").map_or(0, |bar| bar + 3)))
                .unzip();
            let lines =
                margins.iter().zip(dedented(&code)).map(|(margin, code)| format!("{margin}{code}"));
            html += &elements("span class=\"code\"", lines);
        } else {
            html += &elements("span", run);
        }
    }
    format!("<pre>{html}</pre>\n")
}

/// Without the indentation that they share, which would push them off a phone's screen.
fn dedented<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let indentation = |line: &&str| line.find(|c| c != ' ');
    let shared = lines.iter().filter_map(indentation).min().unwrap_or(0);
    lines.iter().map(|line| line.get(shared..).unwrap_or_default()).collect()
}

fn labelled(label: &str, html: &str) -> String {
    format!("<dl>{}<dd>{html}</dd></dl>\n", element("dt", label))
}

fn beside(columns: [(&str, String); 2]) -> String {
    let columns = columns.map(|(label, html)| format!("<div>{}</div>", labelled(label, &html)));
    format!("<div class=\"beside\">{}</div>\n", columns.concat())
}

/// Each line is marked from where the two part.
fn lines(place: &str, mismatch: &Mismatch) -> String {
    let [expected, actual] = mismatch.excerpts();
    let same = shared_start(&expected, &actual).len();
    let marked = |line: &str| {
        format!("<pre>{}<mark>{}</mark></pre>", markup(&line[..same]), markup(&line[same..]))
    };
    beside([
        (&format!("{place} {}, expected", mismatch.line), marked(&expected)),
        ("Actual", marked(&actual)),
    ]) + &element(
        "p class=\"faint\"",
        "Marked: the rest of the line, from the first difference on.",
    )
}

fn lists(expected: &List, actual: &List, is_mended: bool) -> String {
    let (expected, actual) = (wording::list(expected), wording::list(actual));
    let marked = |own: &[String], other: &[String]| {
        let line = |(index, line): (usize, &String)| {
            element(if other.get(index) == Some(line) { "span" } else { "mark" }, line)
        };
        format!("<pre>{}</pre>", String::from_iter(own.iter().enumerate().map(line)))
    };
    beside([
        ("expected", marked(&expected, &actual)),
        (wording::actual(is_mended), marked(&actual, &expected)),
    ]) + &element(
        "p class=\"faint\"",
        "Marked: each line that differs from the one on the other side.",
    )
}

fn runtime_error(error: &RuntimeError) -> String {
    let source = |place: &SourceLine| {
        let texts = dedented(&Vec::from_iter(place.context.iter().map(|(_, text)| text.as_str())));
        let line = |((number, _), text): (&(usize, String), &str)| {
            let class = if *number == place.number { " class=\"here\"" } else { "" };
            format!("<span{class}>{number:>3}  {}</span>", markup(text))
        };
        let lines = String::from_iter(place.context.iter().zip(texts).map(line));
        labelled(
            &format!("{}:{}", place.file, place.number),
            &format!("<pre class=\"source\">{lines}</pre>"),
        )
    };
    let sentences = [error.kind.to_string()].into_iter().chain(wording::origin(error));
    String::from_iter(error.place.iter().map(source)) + &elements("p", sentences)
}
