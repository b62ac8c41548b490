//! Reads what the sanitizers and `probe.c` print.

use super::error::{Access, Bounds, ErrorKind};

/// An access further than this from a variable may have been aimed at another.
const NEAR_BYTES: i64 = 24;

/// One error, before its addresses are looked up.
#[derive(Debug, PartialEq)]
pub struct Entry {
    pub kind: ErrorKind,
    /// UBSan states the file and the line itself.
    pub place: Option<(String, usize)>,
    /// The stack, from the innermost call.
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
    lines.chunk_by(|_, next| !is_heading(next)).filter_map(entry).collect()
}

fn entry(lines: &[&str]) -> Option<Entry> {
    let (mut place, heading) = (None, lines[0]);
    let kind = if let Some(message) = heading.strip_prefix("@@ ") {
        probe(message)?
    } else if let Some((location, message)) = heading.split_once(": runtime error: ") {
        let mut parts = location.rsplitn(3, ':').skip(1);
        place = parts
            .next()
            .and_then(|line| Some((line.parse().ok()?, parts.next()?)))
            .map(|(n, f)| (f.into(), n));
        undefined(message)?
    } else {
        address(heading.split_once("ERROR: AddressSanitizer: ")?.1, lines)?
    };
    // A later trace in a report tells where the memory was allocated.
    let frame = |line: &&str| hexadecimal(line.trim_start().strip_prefix('#')?.split(' ').nth(1)?);
    let frames = lines.iter().skip_while(|line| frame(line).is_none()).map_while(frame).collect();
    Some(Entry { kind, place, frames, is_loop: heading == "@@ loop" })
}

fn probe(message: &str) -> Option<ErrorKind> {
    Some(match message {
        "null" => ErrorKind::NullPointer,
        "address" => ErrorKind::BadAddress,
        "stack" => ErrorKind::StackOverflow(None),
        "division" => ErrorKind::DivisionByZero,
        "abort" => ErrorKind::Abort,
        "heap" => ErrorKind::MemoryLimit,
        "loop" | "spin" => ErrorKind::Spins,
        "sleep" => ErrorKind::Sleeps,
        _ => ErrorKind::Assertion(message.strip_prefix("assert ")?.into()),
    })
}

fn undefined(message: &str) -> Option<ErrorKind> {
    let number = |text: &str| text.parse::<i64>().ok();
    let bits = if message.contains("long") { 64 } else { 32 };
    Some(if let Some(index) = between(message, "index ", " out of bounds") {
        let size = between(message, "[", "]").and_then(number);
        ErrorKind::OutOfBounds(Bounds { index: Some((number(index)?, size)), ..Bounds::default() })
    } else if let Some(sum) = between(message, "signed integer overflow: ", " cannot") {
        ErrorKind::Overflow { sum: sum.into(), bits }
    } else if let Some((_, length)) = message.split_once("non-positive value ") {
        ErrorKind::ArrayLength(number(length)?)
    } else if message.starts_with("division by zero") {
        ErrorKind::DivisionByZero
    } else {
        message.contains("shift").then_some(ErrorKind::Shift)?
    })
}

fn address(message: &str, lines: &[&str]) -> Option<ErrorKind> {
    let name = message.split([' ', ':']).next()?;
    Some(match name {
        "attempting" => ErrorKind::BadFree,
        "allocation-size-too-big" | "requested" | "out" | "allocator" => ErrorKind::MemoryLimit,
        _ if name.contains("use-after") => ErrorKind::Dangling,
        _ if name.ends_with("overlap") => ErrorKind::Overlap,
        _ if name.ends_with("flow") => ErrorKind::OutOfBounds(bounds(lines)),
        _ => ErrorKind::BadAddress,
    })
}

fn bounds(lines: &[&str]) -> Bounds {
    let sized = |verb| {
        lines.iter().find_map(|line| between(line.strip_prefix(verb)?, "size ", " ")?.parse().ok())
    };
    let (access, item): (_, Option<i64>) = match (sized("READ"), sized("WRITE")) {
        (None, None) => (None, None),
        (None, bytes) => (Some(Access::Write), bytes),
        (bytes, _) => (Some(Access::Read), bytes),
    };
    let is_near =
        |&(_, offset, size): &(_, i64, i64)| (-NEAR_BYTES..size + NEAR_BYTES).contains(&offset);
    let Some((name, offset, size)) = lines.iter().filter_map(|line| variable(line)).find(is_near)
    else {
        return Bounds { access, ..Bounds::default() };
    };
    // An access that starts inside is a whole string or block, and has no one index.
    let item = item.filter(|&item| {
        [1, 2, 4, 8].contains(&item)
            && offset % item == 0
            && size % item == 0
            && !(0..size).contains(&offset)
    });
    let index = item.map(|item| (offset / item, Some(size / item)));
    Bounds { access, name: name.map(String::from), index, item_bytes: item }
}

/// The name of the memory that a line describes, the access's offset from its start, and its size.
fn variable(line: &str) -> Option<(Option<&str>, i64, i64)> {
    let number = |before, after| between(line, before, after)?.parse::<i64>().ok();
    let name = between(line, "'", "'");
    if let Some(offset) = number("<== Memory access at offset ", " ") {
        let start = number("[", ",")?;
        return Some((name, offset - start, number(", ", ")")? - start));
    }
    let address = hexadecimal(line.split_once(" is located ")?.0)? as i64;
    let (start, size) = match number(" of ", "-byte")
        .or(number(" after ", "-byte"))
        .or(number(" before ", "-byte"))
    {
        Some(size) => (between(line, "region [", ",")?, size),
        None => (between(line, "' (", ")")?, line.rsplit_once("of size ")?.1.parse().ok()?),
    };
    Some((name, address - hexadecimal(start)? as i64, size))
}

/// What lies between the first `after` that has a `before` ahead of it, and the nearest such.
pub fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    let start = text.find(before)? + before.len();
    let inner = &text[start..start + text[start..].find(after)?];
    Some(inner.rsplit_once(before).map_or(inner, |(_, nearest)| nearest))
}

fn hexadecimal(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("0x")?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overrun_gets_its_index_from_any_kind_of_memory() {
        for (description, expected) in [
            (
                "0x128 is located 0 bytes to the right of 40-byte region [0x100,0x128)",
                "an array: index 10, and its size is 10",
            ),
            (
                "0xfc is located 4 bytes before 40-byte region [0x100,0x128)",
                "an array: index -1, and its size is 10",
            ),
            (
                "  [32, 72) 'seen' (line 3) <== Memory access at offset 76 overflows this variable",
                "the array seen: index 11,",
            ),
            (
                "0x128 is located 0 bytes after global variable 'seen' defined in 'a.c:1:5' (0x100) of size 40",
                "seen: index 10,",
            ),
            (
                "  [32, 72) 'seen' (line 3) <== Memory access at offset 200 overflows this variable",
                "of an array.",
            ),
        ] {
            let log = format!(
                "==1==ERROR: AddressSanitizer: heap-buffer-overflow on\nWRITE of size 4 at\n    #0 0x41 (a)\n\n{description}\n    #0 0x42 (a)"
            );
            let entry = parse(&log).remove(0);
            assert!(
                entry.kind.to_string().contains(expected) && entry.kind.writes(),
                "{}",
                entry.kind
            );
            assert_eq!(entry.frames, [0x41]);
        }
    }
}
