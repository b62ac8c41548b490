//! Reads a table that Moodle or a spreadsheet has saved as CSV.

pub struct Record {
    /// The line on which it starts, from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

/// The rows that are not blank, the headings first. All have the same number of cells.
pub fn read(text: &str) -> Result<Vec<Record>, String> {
    let headings = text.trim_start().lines().next().unwrap_or_default();
    let count = |&separator: &char| headings.matches(separator).count();
    let separator = ['\t', ';', ','].into_iter().max_by_key(count).expect("there are three");
    let mut records = records(text, separator)?;
    records.retain(|record| record.cells.iter().any(|cell| !cell.trim().is_empty()));
    let width = records.first().map_or(0, |headings| headings.cells.len());
    match records.iter().find(|record| record.cells.len() != width) {
        Some(Record { line, cells }) => {
            Err(format!("line {line} has {} cells, and the first line has {width}", cells.len()))
        }
        None => Ok(records),
    }
}

fn records(text: &str, separator: char) -> Result<Vec<Record>, String> {
    let mut records = Vec::new();
    let mut record = Record { line: 1, cells: Vec::new() };
    let mut cell = String::new();
    let mut is_in_quotes = false;
    let mut line = 1;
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
