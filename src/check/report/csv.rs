//! The report for a spreadsheet.

use super::sheet::{self, Cell, Columns};
use crate::check::Report;
use crate::text::harmless;

pub fn render(report: &Report) -> String {
    lines(&sheet::rows(report, Columns::Basic))
}

pub fn render_all(report: &Report) -> String {
    lines(&sheet::rows(report, Columns::All))
}

fn lines(rows: &[Vec<Cell>]) -> String {
    let line = |row: &Vec<Cell>| Vec::from_iter(row.iter().map(|cell| field(&cell.text())));
    rows.iter().map(|row| line(row).join(",") + "\n").collect()
}

fn field(cell: &str) -> String {
    let mut text = harmless(cell);
    // A spreadsheet would run this as a formula.
    if text.starts_with(['=', '+', '-', '@']) {
        text.insert(0, '\'');
    }
    quoted(&text)
}

/// In quotes if it needs them. A Slovak spreadsheet splits at semicolons too.
pub fn quoted(text: &str) -> String {
    if text.contains([',', ';', '"', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into()
    }
}
