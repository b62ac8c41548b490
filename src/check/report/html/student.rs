//! A student's page. It has nothing of the setup, which names the seed, or of anyone else.

use super::{drawings, element, elements};
use crate::check::intake::source::SourceLine;
use crate::check::memory::error::RuntimeError;
use crate::check::report::wording;
use crate::check::results::evidence::Evidence;
use crate::check::results::graded::{Assignment, Fault, FaultId, Graded, Mark, Points, Tally};
use crate::check::results::input::Input;
use crate::text::{Mismatch, markup, shared_start};

pub fn body(assignment: Assignment, graded: &Graded) -> String {
    let source = graded.source.iter().map(|source| format!(". Graded: {source}"));
    let mut html = element("h1", &graded.submission.title);
    html += &element(
        "p class=\"faint\"",
        &String::from_iter([assignment.title().into()].into_iter().chain(source)),
    );
    if graded.host_error.is_some() {
        return html
            + &element(
                "p class=\"result\"",
                "Not graded: the grading machine failed, which is not your fault.",
            );
    }
    html += &element("p class=\"result\"", &wording::headline(graded));
    let rows = String::from_iter(graded.marks.iter().map(|check| row(graded, check)));
    html += &format!("<table class=\"marks\">\n{rows}</table>\n");
    html += &elements(
        "p",
        graded.notes.iter().chain(&graded.flags).map(|note| format!("Note: {note}.")),
    );
    html.extend(graded.faults.iter().map(fault));
    html + &elements("p class=\"faint\"", wording::explain_hint([graded]))
}

fn row(graded: &Graded, check: &Mark) -> String {
    let word = check.outcome.word();
    let points =
        check.points().map(|Points { earned, possible }| format!("{earned} of {possible}"));
    let tally = check.tally.map(|Tally { passed, cases }| format!("{passed} of {cases} cases"));
    let remarks = tally
        .into_iter()
        .chain([wording::remark(graded, check)])
        .filter(|remark| !remark.is_empty());
    let result = element(&format!("td class=\"figure {word}\""), &points.unwrap_or(word.into()));
    let remarks = element("td class=\"faint\"", &Vec::from_iter(remarks).join("; "));
    format!("<tr>{}{result}{remarks}</tr>\n", element("td", &check.id.title()))
}

fn fault(fault: &Fault) -> String {
    let mut html =
        element("h2", &format!("{}: {}", wording::severity(fault), wording::title(&fault.id)));
    if matches!(fault.id, FaultId::Race(_)) {
        let costs = wording::costs(fault)
            .unwrap_or("No lost point was traced to it, but it can make a run go wrong.".into());
        html += &element("p", &format!("{}. {costs}", wording::capitalised(&fault.id.sentence())));
    }
    html.extend(fault.evidence.iter().map(|one| evidence(one, fault.input())));
    format!(
        "<section{}>\n{html}</section>\n",
        if fault.costs.is_empty() { " class=\"free\"" } else { "" }
    )
}

fn evidence(evidence: &Evidence, input: Option<&Input>) -> String {
    let block = |tag: &str, lines: &[String]| {
        format!("<{tag}>{}</pre>", Vec::from_iter(lines.iter().map(|line| markup(line))).join("\n"))
    };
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
        Evidence::Players { expected, actual } => beside([
            ("Expected", block("pre", &wording::list(expected))),
            ("Actual", block("pre", &wording::list(actual))),
        ]),
        Evidence::Declarations { course, theirs } => {
            let theirs = theirs.as_deref().unwrap_or(wording::NO_DECLARATION);
            beside([("The course's", element("pre", course)), ("Yours", element("pre", theirs))])
        }
        Evidence::Message(lines) => block("pre", lines) + "\n",
        Evidence::Reproduce(reproduce) => {
            labelled("To reproduce", &element("pre class=\"copy\"", &reproduce.command))
        }
        Evidence::Status { expected, actual } => element("p", &wording::status(*expected, *actual)),
        Evidence::Earlier(turn) => element("p", &wording::earlier(turn)),
        Evidence::Cases(names) => element("p", &wording::cases(names)),
        Evidence::Remark(remark) => element("p", &remark.to_string()),
    }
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
    ])
}

fn runtime_error(error: &RuntimeError) -> String {
    let source = |place: &SourceLine| {
        let line = |(number, text): &(usize, String)| {
            let class = if *number == place.number { " class=\"here\"" } else { "" };
            format!("<span{class}>{number:>3}  {}</span>", markup(text))
        };
        let lines = String::from_iter(place.context.iter().map(line));
        labelled(
            &format!("{}:{}", place.file, place.number),
            &format!("<pre class=\"source\">{lines}</pre>"),
        )
    };
    let sentences = [error.kind.to_string()].into_iter().chain(wording::origin(error));
    String::from_iter(error.place.iter().map(source)) + &elements("p", sentences)
}
