//! The report for a spreadsheet.

use super::sheet::{self, Cell};
use crate::check::Report;
use crate::text::harmless;

pub fn render(report: &Report) -> String {
    let line = |row: &Vec<Cell>| Vec::from_iter(row.iter().map(|cell| field(&cell.text())));
    sheet::rows(report).iter().map(|row| line(row).join(",") + "\n").collect()
}

fn field(cell: &str) -> String {
    let mut text = harmless(cell);
    // A spreadsheet would run this as a formula.
    if text.starts_with(['=', '+', '-', '@']) {
        text.insert(0, '\'');
    }
    // A Slovak spreadsheet splits at semicolons.
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
