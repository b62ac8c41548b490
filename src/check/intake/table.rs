//! Reads a table that Moodle or a spreadsheet has saved as CSV.

pub struct Record {
    /// The line on which it starts, from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

const SEPARATORS: [char; 3] = ['\t', ';', ','];
/// A line with fewer words between separators is a title, or a spreadsheet's `sep=;`.
const LEAST_HEADINGS: usize = 6;

/// The rows that are not blank, from the headings on. All have the same number of cells.
pub fn read(text: &str) -> Result<Vec<Record>, String> {
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let has_headings = |line: &&str| {
        line.split(SEPARATORS).filter(|cell| cell.contains(char::is_alphabetic)).count()
            >= LEAST_HEADINGS
    };
    let start = lines.iter().position(has_headings).unwrap_or(0);
    let count = |&separator: &char| lines.get(start).map(|line| line.matches(separator).count());
    let separator = SEPARATORS.into_iter().max_by_key(count).expect("there are three");
    let mut records = records(&lines[start..].concat(), start + 1, separator)?;
    records.retain(|record| record.cells.iter().any(|cell| !cell.trim().is_empty()));
    let width = records.first().map_or(0, |headings| headings.cells.len());
    match records.iter().find(|record| record.cells.len() != width) {
        Some(Record { line, cells }) => Err(format!(
            "line {line} has {} cells, but line {}, which must hold the headings, has {width}",
            cells.len(),
            records[0].line
        )),
        None => Ok(records),
    }
}

/// The `text` starts on this `line` of its file.
fn records(text: &str, mut line: usize, separator: char) -> Result<Vec<Record>, String> {
    let mut records = Vec::new();
    let mut record = Record { line, cells: Vec::new() };
    let mut cell = String::new();
    let mut is_in_quotes = false;
    let mut characters = text.chars().chain(['\n']).peekable();
    while let Some(c) = characters.next() {
        line += usize::from(c == '\n');
        match c {
            '"' if is_in_quotes && characters.next_if_eq(&'"').is_some() => cell.push('"'),
            '"' if is_in_quotes || cell.is_empty() => is_in_quotes = !is_in_quotes,
            _ if is_in_quotes || (c != separator && c != '\n') => cell.push(c),
            _ => record.cells.push(std::mem::take(&mut cell)),
        }
        if c == '\n' && !is_in_quotes {
            records.push(std::mem::replace(&mut record, Record { line, cells: Vec::new() }));
        }
    }
    if is_in_quotes {
        return Err(format!("the row on line {} opens a quote and never closes it", record.line));
    }
    Ok(records)
}
