//! Runs a program under valgrind, and reads its XML.

use super::error::{Access, ErrorKind, RuntimeError};
use super::log::between;
use crate::check::exec::tool::Tool;
use crate::check::intake::source::{SourceLine, Sources};

/// How much longer than a plain run it may take.
pub const TIMEOUT_FACTOR: u32 = 30;
pub const MEMORY_MIB: u64 = 4096;

/// The command that the program's path is added to. Reports go to stderr. Tracking origins makes it
/// half as slow again.
pub fn command(valgrind: &Tool, tracks_origins: bool) -> Tool {
    // A file that was never closed is "still reachable". Inline frames would double the start-up.
    let quiet = ["-q", "--xml=yes", "--xml-fd=2", "--vgdb=no", "--read-inline-info=no"];
    valgrind
        .with(quiet)
        // An overrun of a list must land between the blocks, or it would take valgrind down.
        .with(["--redzone-size=1024"])
        .with(["--num-callers=24", "--show-leak-kinds=all"])
        .with(tracks_origins.then_some("--track-origins=yes"))
}

/// Each error, with the outermost of the student's functions on its stack.
pub fn parse(log: &str, sources: &Sources) -> Vec<(RuntimeError, Option<String>)> {
    let records = log.split("<error>").skip(1).filter_map(|rest| rest.split("</error>").next());
    records.filter_map(|record| error(record, sources)).collect()
}

fn error(record: &str, sources: &Sources) -> Option<(RuntimeError, Option<String>)> {
    let own_frames = |stack: &str| -> Vec<(SourceLine, String)> {
        let own = |frame: &str| {
            let file =
                tag(frame, "file")?.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
            Some((
                sources.line(&file, tag(frame, "line")?.parse().ok()?)?,
                tag(frame, "fn")?.into(),
            ))
        };
        stack.split("<frame>").filter_map(own).collect()
    };
    let stack = tag(record, "stack")?;
    let (frames, what) = (own_frames(stack), tag(record, "what").unwrap_or_default());
    let made = record.split_once("Uninitialised value was created").map_or("", |(_, rest)| rest);
    let origin = own_frames(made).into_iter().next();
    let kind = match tag(record, "kind")? {
        kind if kind.starts_with("Uninit") || what.contains("uninitialised") => {
            let owner = origin.as_ref().map(|(_, function)| function.clone());
            ErrorKind::Uninitialised(if made.starts_with(" by a stack") { owner } else { None })
        }
        _ if frames.is_empty() => return None,
        kind if kind.starts_with("Leak") && stack.contains("fopen") => ErrorKind::UnclosedFile,
        // A stream's buffer, which goes with its file.
        kind if kind.starts_with("Leak") && stack.contains("_IO_") => return None,
        kind if kind.starts_with("Leak") => ErrorKind::Leak,
        "InvalidRead" | "InvalidWrite"
            if record.contains("free'd</auxwhat>") && record.contains("inside") =>
        {
            ErrorKind::Dangling
        }
        "InvalidRead" => ErrorKind::bad(Access::Read),
        "InvalidWrite" => ErrorKind::bad(Access::Write),
        "InvalidFree" => ErrorKind::BadFree,
        _ => return None,
    };
    let error = RuntimeError {
        kind,
        place: frames.first().map(|(line, _)| line.clone()),
        origin: origin.map(|(line, _)| line),
        printed: 0,
    };
    Some((error, frames.into_iter().last().map(|(_, function)| function)))
}

fn tag<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    between(xml, &format!("<{name}>"), &format!("</{name}>"))
}
