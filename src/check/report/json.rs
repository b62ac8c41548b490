//! The report for programs. `docs/json.md` describes it.

use std::fmt::{self, Write};

use super::{summary, wording};
use crate::check::Report;
use crate::check::intake::source::SourceLine;
use crate::check::results::evidence::{Evidence, List};
use crate::check::results::graded::{Fault, Graded, Mark, Skip};
use crate::game::k::Game;
use crate::race::turn::Turn;
use crate::text::{self, Mismatch};

const VERSION: u32 = 1;

/// A value, already encoded.
struct Json(String);

macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        Json(format!("{{{}}}", [$(format!("\"{}\":{}", $key, Json::from($value).0)),*].join(",")))
    };
}

macro_rules! as_displayed {
    ($($kind:ty),*) => {
        $(impl From<$kind> for Json {
            fn from(value: $kind) -> Self {
                Self(value.to_string())
            }
        })*
    };
}
as_displayed!(bool, u8, i8, i32, u32, u64, usize, f64);

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        let mut encoded = String::from('"');
        for c in text.chars() {
            let _: fmt::Result = match c {
                '"' | '\\' => write!(encoded, "\\{c}"),
                c if text::is_control(c) => write!(encoded, "\\u{:04x}", u32::from(c)),
                c => encoded.write_char(c),
            };
        }
        Self(encoded + "\"")
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self("null".into()), Into::into)
    }
}

fn list(items: impl IntoIterator<Item: Into<Json>>) -> Json {
    Json(format!("[{}]", Vec::from_iter(items.into_iter().map(|item| item.into().0)).join(",")))
}

fn strings(items: &[String]) -> Json {
    list(items.iter().map(String::as_str))
}

pub fn render(report: &Report) -> String {
    let document = object! {
        "version": VERSION,
        "command": report.marking.assignment.command(),
        "setup": strings(&wording::setup(report)),
        "submissions": list(report.class.iter().map(submission)),
        "gradebook": strings(&report.gradebook),
        "options": object! {
            "seed": report.setup.seed,
            "count": report.setup.count,
            "timeout": report.setup.timeout.as_secs_f64(),
            "points": report.marking.list.as_deref(),
            "partial": report.marking.is_partial,
        },
        "grader": wording::GRADER_VERSION,
    };
    document.0 + "\n"
}

fn submission(graded: &Graded) -> Json {
    object! {
        "submission": graded.submission.name.as_str(),
        "student": graded.submission.student.as_ref().unwrap_or(&graded.submission.name).as_str(),
        "source": graded.source.as_deref(),
        "graded": graded.host_error.is_none(),
        "points": graded.points().map(|points| points.earned),
        "possible": graded.points().map(|points| points.possible),
        "checks": list(graded.marks.iter().map(check)),
        "faults": list(graded.faults.iter().map(fault)),
        "notes": strings(&graded.notes),
        "flags": strings(&summary::doubts(graded)),
        "look": summary::doubts(graded).join("; "),
        "group": graded.group.as_deref(),
    }
}

fn check(check: &Mark) -> Json {
    object! {
        "id": check.id.key(),
        "title": check.id.title(),
        "outcome": check.outcome.word(),
        "points": check.points().map(|points| points.earned),
        "possible": check.points().map(|points| points.possible),
        "passed": check.tally.map(|tally| tally.passed),
        "cases": check.tally.map(|tally| tally.cases),
        "skipped": check.skip.as_ref().map(Skip::reason),
    }
}

fn fault(fault: &Fault) -> Json {
    object! {
        "rule": fault.id.rule(),
        "message": fault.id.sentence(),
        "costs": list(fault.all_costs().iter().map(|check| check.key())),
        "evidence": list(fault.evidence.iter().map(evidence)),
        "also": list(fault.also.iter().map(self::fault)),
    }
}

fn evidence(evidence: &Evidence) -> Json {
    match evidence {
        Evidence::Input(input) => object! { "kind": "input", "text": input.on_one_line() },
        Evidence::Stdout(mismatch) => lines("stdout", mismatch),
        Evidence::Stderr(mismatch) => lines("stderr", mismatch),
        Evidence::Status { expected, actual } => {
            object! { "kind": "status", "expected": *expected, "actual": *actual }
        }
        Evidence::Turn(one) => turn("turn", one),
        Evidence::Earlier(one) => turn("earlier-turn", one),
        Evidence::Error(error) => object! {
            "kind": "error",
            "text": error.kind.to_string(),
            "place": error.place.as_ref().map(source),
            "origin": error.origin.as_ref().map(source),
        },
        Evidence::Cases(names) => object! { "kind": "cases", "names": strings(names) },
        Evidence::Boards(boards) => object! {
            "kind": "boards",
            "call": boards.call.as_str(),
            "should_return": boards.results.map(|[right, _]| right),
            "returned": boards.results.map(|[_, actual]| actual),
            "given": board(boards.given),
            "expected": boards.expected.map(board),
            "actual": boards.actual.map(board),
            "mended": boards.is_mended,
        },
        Evidence::Players { expected, actual, is_mended } => object! {
            "kind": "players",
            "expected": players(expected),
            "actual": players(actual),
            "mended": *is_mended,
        },
        Evidence::Declarations { course, theirs } => {
            object! { "kind": "declarations", "expected": course.as_str(), "actual": theirs.as_deref() }
        }
        Evidence::Message(lines) => object! { "kind": "message", "lines": strings(lines) },
        Evidence::Reproduce(reproduce) => {
            object! { "kind": "reproduce", "lines": list([reproduce.command.as_str()]) }
        }
        Evidence::Remark(remark) => object! { "kind": "remark", "text": remark.to_string() },
    }
}

fn lines(stream: &str, mismatch: &Mismatch) -> Json {
    object! {
        "kind": stream,
        "line": mismatch.line,
        "column": mismatch.column() + 1,
        "expected": mismatch.expected.as_deref().map(text::readable),
        "actual": mismatch.actual.as_deref().map(text::readable),
    }
}

fn turn(kind: &str, turn: &Turn) -> Json {
    object! { "kind": kind, "number": turn.number, "line": turn.to_string(), "opponent": turn.opponent }
}

fn source(line: &SourceLine) -> Json {
    object! { "file": line.file.as_str(), "line": line.number, "text": line.text() }
}

fn board(game: Game) -> Json {
    object! { "rows": list(game.board.map(|row| text::readable(&row))), "score": game.score }
}

fn players(players: &List) -> Json {
    object! { "result": players.result, "size": players.size, "rows": list(players.rows.iter().map(|row| row.text())) }
}
