//! Reads what the sanitizers and `probe.c` print.

use super::error::{Access, Bounds, ErrorKind};

/// The program lies below this address. Libraries lie far above it, at places that may change.
const PROGRAM_END: u64 = 1 << 32;

/// One error, before its addresses are looked up.
#[derive(Debug, PartialEq)]
pub struct Entry {
    pub kind: ErrorKind,
    /// How many bytes the program had printed by then.
    pub printed: usize,
    /// UBSan states the file and the line itself.
    pub place: Option<(String, usize)>,
    /// The program's own part of the stack, from the innermost call.
    pub frames: Vec<u64>,
    /// Whether `frames` are rather the blocks of a loop, in no order.
    pub is_loop: bool,
}

pub fn parse(log: &str) -> Vec<Entry> {
    let lines = Vec::from_iter(log.lines());
    let is_heading = |line: &str| {
        line.starts_with("@@ ")
            || line.contains("ERROR: AddressSanitizer: ")
            || line.contains(": runtime error: ")
    };
    let (mut entries, mut printed) = (Vec::new(), 0);
    for lines in lines.chunk_by(|_, next| !is_heading(next)) {
        match lines[0].strip_prefix("@@ printed ") {
            Some(bytes) => printed = bytes.parse().unwrap_or(0),
            None => entries.extend(entry(lines, printed)),
        }
    }
    entries
}

fn entry(lines: &[&str], printed: usize) -> Option<Entry> {
    let (mut place, heading) = (None, lines[0]);
    let kind = if let Some(message) = heading.strip_prefix("@@ ") {
        probe(message)?
    } else if let Some((location, message)) = heading.split_once(": runtime error: ") {
        place = file_and_line(location).map(|(file, line)| (file.into(), line));
        undefined(message)?
    } else {
        address(heading.split_once("ERROR: AddressSanitizer: ")?.1, lines)?
    };
    // A later trace in a report tells where the memory was allocated.
    let frame = |line: &&str| {
        let address = line.trim_start().strip_prefix('#')?.split(' ').nth(1)?;
        u64::from_str_radix(address.strip_prefix("0x")?, 16).ok()
    };
    let frames = lines.iter().skip_while(|line| frame(line).is_none()).map_while(frame);
    let frames = frames.filter(|&address| address < PROGRAM_END).collect();
    Some(Entry { kind, printed, place, frames, is_loop: heading == "@@ loop" })
}

/// Of `FILE:LINE:COLUMN`.
pub fn file_and_line(location: &str) -> Option<(&str, usize)> {
    let (file, line) = location.rsplit_once(':')?.0.rsplit_once(':')?;
    Some((file, line.parse().ok()?))
}

fn probe(message: &str) -> Option<ErrorKind> {
    let (name, rest) = message.split_once(' ').unwrap_or((message, ""));
    Some(match name {
        "read" => ErrorKind::bad(Access::Read),
        "write" => ErrorKind::bad(Access::Write),
        "index" => {
            let index = rest.split(' ').next()?.parse().ok();
            let size = between(rest, "[", "]").and_then(|size| size.parse().ok());
            ErrorKind::OutOfBounds(Bounds { access: None, index, size })
        }
        "dangling" => ErrorKind::Dangling,
        "null" => ErrorKind::NullPointer,
        "address" => ErrorKind::BadAddress,
        "stack" => ErrorKind::StackOverflow,
        "division" => ErrorKind::DivisionByZero,
        "abort" => ErrorKind::Abort,
        "assert" => ErrorKind::Assertion(rest.into()),
        "heap" => ErrorKind::MemoryLimit,
        "loop" | "spin" => ErrorKind::Spins,
        "sleep" => ErrorKind::Sleeps,
        _ => return None,
    })
}

fn undefined(message: &str) -> Option<ErrorKind> {
    if let Some(sum) = between(message, "signed integer overflow: ", " cannot") {
        let bits = if message.contains("long") { 64 } else { 32 };
        Some(ErrorKind::Overflow { sum: sum.into(), bits })
    } else if let Some((_, length)) = message.split_once("non-positive value ") {
        length.parse().ok().map(ErrorKind::ArrayLength)
    } else if message.starts_with("division by zero") {
        Some(ErrorKind::DivisionByZero)
    } else {
        message.contains("shift").then_some(ErrorKind::Shift)
    }
}

/// Such a report also names the nearest variable, which need not be the one that was meant.
fn address(message: &str, lines: &[&str]) -> Option<ErrorKind> {
    let name = message.split([' ', ':']).next()?;
    let writes = lines.iter().any(|line| line.starts_with("WRITE"));
    Some(match name {
        "attempting" => ErrorKind::BadFree,
        "allocation-size-too-big" | "requested" | "out" | "allocator" => ErrorKind::MemoryLimit,
        _ if name.contains("use-after") => ErrorKind::Dangling,
        _ if name.ends_with("overlap") => ErrorKind::Overlap,
        _ => ErrorKind::bad(if writes { Access::Write } else { Access::Read }),
    })
}

/// What lies between the first `after` that has a `before` ahead of it, and the nearest such.
pub fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    let start = text.find(before)? + before.len();
    let inner = &text[start..start + text[start..].find(after)?];
    Some(inner.rsplit_once(before).map_or(inner, |(_, nearest)| nearest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_error_has_its_own_frames_and_the_output_before_it() {
        let log = "@@ printed 7\n@@ index -1 'int [20]'\n#0 0x40\n\
                                      @@ printed 30\n==1==ERROR: AddressSanitizer: stack-buffer-overflow on\n\
                   WRITE of size 4\n    #0 0x7f0000000000 (libc)\n    #1 0x41 (a)\n\n\
                   [32, 72) 'nearest' <== Memory access\n    #0 0x42 (a)";
        let told =
            parse(log).into_iter().map(|one| (one.kind.to_string(), one.printed, one.frames));
        let expected = [
            (
                "This goes out of bounds of an array: index -1, and its size is 20.".into(),
                7,
                vec![0x40],
            ),
            ("This writes out of bounds of an array.".into(), 30, vec![0x41]),
        ];
        assert_eq!(Vec::from_iter(told), expected);
    }
}
