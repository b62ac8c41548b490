//! The CSV's columns as a workbook, in which a number is a number under any locale. A second sheet
//! says how the marks were made.

use super::sheet::{self, Cell, Columns};
use super::{summary, wording};
use crate::check::{Report, zip};
use crate::text::markup;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const TYPES: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/// Indices into the `cellXfs` of [`styles`].
#[derive(Clone, Copy)]
enum Style {
    Plain,
    Heading,
    Flagged,
}

pub fn render(report: &Report) -> Vec<u8> {
    let xml = |body: String| {
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n{body}")
    };
    let main = format!(r#"xmlns="{SCHEMAS}/spreadsheetml/2006/main""#);
    let relations = format!("{SCHEMAS}/officeDocument/2006/relationships");
    let links = |targets: &[(&str, &str)]| {
        let link = |(id, (kind, path)): (u8, &(&str, &str))| {
            format!(r#"<Relationship Id="r{id}" Type="{relations}/{kind}" Target="{path}"/>"#)
        };
        let links = String::from_iter((1..).zip(targets).map(link));
        xml(format!(
            r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>"#
        ))
    };
    let parts = [
        ("workbook", "sheet.main"),
        ("worksheets/sheet1", "worksheet"),
        ("worksheets/sheet2", "worksheet"),
        ("styles", "styles"),
    ]
    .map(|(name, kind)| {
        format!(r#"<Override PartName="/xl/{name}.xml" ContentType="{TYPES}.{kind}+xml"/>"#)
    });
    let defaults = r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#;
    let sheets = r#"<sheets><sheet name="Marks" sheetId="1" r:id="r1"/><sheet name="Setup" sheetId="2" r:id="r2"/></sheets>"#;
    zip::archive([
        (
            "[Content_Types].xml",
            xml(format!(
                r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">{defaults}{}</Types>"#,
                parts.concat()
            )),
        ),
        ("_rels/.rels", links(&[("officeDocument", "xl/workbook.xml")])),
        (
            "xl/workbook.xml",
            xml(format!(r#"<workbook {main} xmlns:r="{relations}">{sheets}</workbook>"#)),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            links(&[
                ("worksheet", "worksheets/sheet1.xml"),
                ("worksheet", "worksheets/sheet2.xml"),
                ("styles", "styles.xml"),
            ]),
        ),
        ("xl/styles.xml", xml(format!("<styleSheet {main}>{}</styleSheet>", styles()))),
        (
            "xl/worksheets/sheet1.xml",
            xml(format!("<worksheet {main}>{}</worksheet>", marks(report))),
        ),
        (
            "xl/worksheets/sheet2.xml",
            xml(format!("<worksheet {main}>{}</worksheet>", setup(report))),
        ),
    ])
}

/// The format reserves the first two fills.
fn styles() -> &'static str {
    concat!(
        r#"<fonts><font><sz val="11"/></font><font><b/><sz val="11"/></font></fonts>"#,
        r#"<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>"#,
        r#"<fill><patternFill patternType="solid"><fgColor rgb="FFFFF2B3"/></patternFill></fill></fills>"#,
        r#"<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"#,
        r#"<cellXfs><xf/><xf fontId="1" applyFont="1"/><xf fillId="2" applyFill="1"/></cellXfs>"#,
    )
}

fn setup(report: &Report) -> String {
    let row = |(number, line): (usize, String)| {
        let cell = cell(&format!("A{number}"), &Cell::Text(line), Style::Plain);
        format!(r#"<row r="{number}">{cell}</row>"#)
    };
    format!(
        "<sheetData>{}</sheetData>",
        String::from_iter((1..).zip(wording::setup(report)).map(row))
    )
}

fn marks(report: &Report) -> String {
    let rows = sheet::rows(report, Columns::All);
    let frozen = r#"<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>"#;
    let width = |column: usize| {
        rows.iter().map(|row| row[column].text().chars().count()).max().unwrap_or(0).clamp(4, 50)
            + 2
    };
    let columns = (0..rows[0].len()).map(|at| {
        format!(r#"<col min="{0}" max="{0}" width="{1}" customWidth="1"/>"#, at + 1, width(at))
    });
    let styles = report.class.iter().map(|graded| {
        if summary::doubts(graded).is_empty() { Style::Plain } else { Style::Flagged }
    });
    let data = (1..).zip(&rows).zip([Style::Heading].into_iter().chain(styles)).map(
        |((number, cells), style)| {
            let cells = ('A'..='Z')
                .zip(cells)
                .map(|(column, value)| cell(&format!("{column}{number}"), value, style));
            format!(r#"<row r="{number}">{}</row>"#, String::from_iter(cells))
        },
    );
    let (columns, data) = (String::from_iter(columns), String::from_iter(data));
    format!(
        r#"<sheetViews><sheetView workbookViewId="0">{frozen}</sheetView></sheetViews><cols>{columns}</cols><sheetData>{data}</sheetData>"#
    )
}

/// An inline string is never taken for a formula.
fn cell(place: &str, value: &Cell, style: Style) -> String {
    let start = format!(r#"<c r="{place}" s="{}""#, style as u8);
    match value {
        Cell::Number(number) => format!("{start}><v>{number}</v></c>"),
        Cell::Text(text) if text.is_empty() => format!("{start}/>"),
        Cell::Text(text) => {
            // Excel would decode "_x0041_" as a letter.
            let text = markup(text).replace("_x", "_x005F_x");
            format!(r#"{start} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>"#)
        }
    }
}
