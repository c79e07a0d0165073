//! Excel and PowerPoint files, which `office_oxide` reads.

use std::collections::HashMap;
use std::io::Cursor;

use office_oxide::ir::{Element, List, inline_to_text};
use office_oxide::xlsx::date::is_date_cell;
use office_oxide::xlsx::{self, CellRef, CellValue, SheetState, Worksheet, XlsxDocument};
use office_oxide::{Document, DocumentFormat};

use super::body::Body;
use super::table::{Cell, Table};
use super::{Block, MAX_PAGES, Unreadable};

/// The number of the format `[h]:mm:ss`.
const BUILT_IN_DURATION: u32 = 46;

fn open(bytes: &[u8], format: DocumentFormat) -> Result<Document, Unreadable> {
    let document = Document::from_reader(Cursor::new(bytes.to_vec()), format);
    // The library goes on past a broken sheet or slide, which would then be missing unnoticed.
    let is_whole = |document: &Document| !document.damage().iter().any(|it| it.is_loss());
    document.ok().filter(is_whole).ok_or(Unreadable::Damaged)
}

/// Each visible sheet under its name, with numbers as the sheet shows them.
pub fn sheets(bytes: &[u8]) -> Result<Vec<Block>, Unreadable> {
    let document = open(bytes, DocumentFormat::Xlsx)?;
    let workbook = document.as_xlsx().ok_or(Unreadable::Damaged)?;
    let mut blocks = Vec::new();
    for sheet in workbook.worksheets.iter().filter(|it| matches!(it.state, SheetState::Visible)) {
        let mut content = table(workbook, sheet)?.blocks()?;
        content.extend(sheet.text_shapes.iter().filter_map(|shape| Block::new(None, &shape.text)));
        if !content.is_empty() {
            blocks.extend(Block::new(Some(1), &sheet.name).into_iter().chain(content));
        }
    }
    Ok(blocks)
}

fn table(workbook: &XlsxDocument, sheet: &Worksheet) -> Result<Table, Unreadable> {
    let merged = sheet.merged_cells.iter().filter_map(|range| {
        let (first, last) = range.split_once(':')?;
        let (first, last) = CellRef::parse(first).zip(CellRef::parse(last))?;
        let size = (last.col.checked_sub(first.col)?, last.row.checked_sub(first.row)?);
        Some(((first.col, first.row), (size.0 as usize + 1, size.1 as usize + 1)))
    });
    let merged: HashMap<_, _> = merged.collect();
    let mut table = Table::default();
    let mut last = 0;
    for row in &sheet.rows {
        if let skipped @ 1.. = row.index.saturating_sub(last).saturating_sub(1) {
            table.end_row(skipped as usize);
        }
        last = row.index;
        for cell in &row.cells {
            let CellRef { col, row } = cell.reference;
            let (across, down) = merged.get(&(col, row)).copied().unwrap_or((1, 1));
            table.put(col as usize, Cell { text: shown(workbook, cell), across, down });
        }
        table.end_row(1);
        table.check()?;
    }
    Ok(table)
}

/// The library gives a time of day as a fraction, and a long duration as a date in 1900.
fn shown(workbook: &XlsxDocument, cell: &xlsx::Cell) -> String {
    let styles = workbook.styles.as_ref();
    let is_duration = || {
        styles.zip(cell.style_index).is_some_and(|(styles, index)| {
            styles.number_format_id_for(index) == Some(BUILT_IN_DURATION)
                || styles.number_format_override_for(index).is_some_and(|it| it.contains("[h"))
        })
    };
    match cell.value {
        CellValue::Number(days @ 0.0..)
            if (days < 1.0 && is_date_cell(cell.style_index, styles)) || is_duration() =>
        {
            let total = (days * 86_400.0).round() as u64;
            let seconds = Some(total % 60).filter(|&it| it > 0).map(|it| format!(":{it:02}"));
            format!("{}:{:02}{}", total / 3_600, total / 60 % 60, seconds.unwrap_or_default())
        }
        _ => workbook.format_cell_value(cell),
    }
}

/// Each slide that is shown, as a page under its title, and then its speaker's notes.
pub fn slides(bytes: &[u8]) -> Result<Vec<Block>, Unreadable> {
    let document = open(bytes, DocumentFormat::Pptx)?;
    let count = document.as_pptx().ok_or(Unreadable::Damaged)?.slides.len();
    if count > MAX_PAGES {
        return Err(Unreadable::TooManyPages(count));
    }
    let mut blocks = Vec::new();
    // After the slides comes the text of their template.
    for (page, slide) in (1..=count as u32).zip(&document.to_ir().sections) {
        if slide.hidden {
            continue;
        }
        let mut body = Body::default();
        write(&mut body, &slide.elements);
        write(&mut body, slide.speaker_notes.as_deref().unwrap_or_default());
        let content = body.finish()?;
        if content.first().is_some_and(|first| first.level.is_none()) {
            blocks.push(Block::end_of_headings());
        }
        blocks.extend(content.into_iter().map(|block| Block { page: Some(page), ..block }));
    }
    Ok(blocks)
}

fn write(body: &mut Body, elements: &[Element]) {
    let is_margin = |role: &str| matches!(role, "sldNum" | "dt" | "ftr" | "hdr");
    for element in elements {
        match element {
            Element::Heading(heading) => body.paragraph(Some(1), &inline_to_text(&heading.content)),
            Element::Paragraph(it) if !it.placeholder_role.as_deref().is_some_and(is_margin) => {
                body.paragraph(None, &inline_to_text(&it.content));
            }
            Element::List(list) => write_list(body, list, 0),
            Element::TextBox(text_box) => write(body, &text_box.content),
            Element::Table(table) => {
                body.open_table();
                for row in &table.rows {
                    for cell in &row.cells {
                        write(body, &cell.content);
                        let size = (cell.col_span as usize, cell.row_span as usize);
                        if let Some((table, cell)) = body.take_cell(size.0, size.1) {
                            table.push(cell);
                        }
                    }
                    body.table().into_iter().for_each(|table| table.end_row(1));
                }
                body.close_table();
            }
            _ => {}
        }
    }
}

fn write_list(body: &mut Body, list: &List, depth: usize) {
    let margin = "  ".repeat(depth.min(8));
    for (number, item) in (u64::from(list.start_number.unwrap_or(1))..).zip(&list.items) {
        let marker =
            if list.ordered { format!("{margin}{number}. ") } else { margin.clone() + "- " };
        for element in &item.content {
            match element {
                Element::Paragraph(it) => body.item(&marker, &inline_to_text(&it.content)),
                other => write(body, std::slice::from_ref(other)),
            }
        }
        if let Some(nested) = &item.nested {
            write_list(body, nested, depth + 1);
        }
    }
}
