//! The cells of an ods sheet. A few bytes can repeat a cell or a row any number of times, so no repeat is built.

use crate::error::Result;
use crate::wrapping::kinds::workbook::cells::{Cells, MOST_COLUMNS, beyond_the_sheet};
use crate::wrapping::kinds::workbook::iso;
use crate::wrapping::kinds::workbook::memory::Memory;
use crate::wrapping::kinds::workbook::shape::Shape;
use crate::wrapping::kinds::workbook::value::{NO_RESULT, Value, not_of_its_type};
use crate::wrapping::kinds::workbook::xml::{Element, Node, Xml};
use std::collections::HashMap;
use std::ops::Range;

/// LibreOffice's largest sheet.
const MOST_ROWS: u32 = 1 << 24;

/// Equal cells side by side.
struct Run {
    columns: Range<u32>,
    /// In the row's spellings.
    spelling: Range<usize>,
}

pub struct Rows<'x, 'a> {
    xml: &'x mut Xml<'a>,
    table: Element,
    shapes: &'x HashMap<String, Shape>,
    memory: &'x Memory<'x>,
    /// For the cells that have no style of their own.
    column_shapes: Vec<Shape>,
    /// The cells of the current row that are not empty, and how the stream spells them.
    runs: Vec<Run>,
    spellings: Vec<u8>,
    /// Where that row is yet to be put.
    rows: Range<u32>,
    /// The run that comes next, and how many of its cells have been put.
    next: (usize, u32),
    text: String,
}

impl<'x, 'a> Rows<'x, 'a> {
    /// The sheet's element has just started.
    pub fn new(xml: &'x mut Xml<'a>, shapes: &'x HashMap<String, Shape>, memory: &'x Memory<'x>) -> Self {
        let (column_shapes, runs, spellings, rows, next, text) = Default::default();
        Self { table: xml.element(), xml, shapes, memory, column_shapes, runs, spellings, rows, next, text }
    }

    /// Puts one cell at most. False at the sheet's end.
    pub fn put_next(&mut self, cells: &mut Cells) -> Result<bool> {
        if self.rows.is_empty() || self.runs.is_empty() {
            return self.read_row();
        }
        if self.rows.end > MOST_ROWS {
            return Err(beyond_the_sheet());
        }
        if cells.approach(self.rows.start) {
            let (number, put) = self.next;
            let run = &self.runs[number];
            cells.move_to((self.rows.start, run.columns.start + put))?;
            cells.stream.extend_from_slice(&self.spellings[run.spelling.clone()]);
            self.next = if put + 1 < run.columns.len() as u32 {
                (number, put + 1)
            } else {
                ((number + 1) % self.runs.len(), 0)
            };
            self.rows.start += u32::from(self.next == (0, 0));
        }
        Ok(true)
    }

    /// The range that the element repeats itself over.
    fn repeated(&self, start: u32, attribute: &str) -> Result<Range<u32>> {
        Ok(start..start.saturating_add(self.xml.number(attribute)?.unwrap_or(1)))
    }

    fn shape(&self, attribute: &str) -> Result<Option<Shape>> {
        let style = if self.shapes.is_empty() { None } else { self.xml.attribute(attribute)? };
        Ok(style.map(|style| self.shapes.get(&*style).copied().unwrap_or_default()))
    }

    /// False at the sheet's end.
    fn read_row(&mut self) -> Result<bool> {
        while self.xml.next_in(self.table)? {
            match self.xml.name() {
                "table-column" => {
                    let end = self.repeated(self.column_shapes.len() as u32, "number-columns-repeated")?.end;
                    let shape = self.shape("default-cell-style-name")?.unwrap_or_default();
                    self.column_shapes.resize(end.min(MOST_COLUMNS) as usize, shape);
                }
                "table-row" => {
                    self.rows = self.repeated(self.rows.end, "number-rows-repeated")?;
                    return self.read_cells().map(|()| true);
                }
                "shapes" | "forms" => self.xml.skip()?,
                _ => {}
            }
        }
        Ok(false)
    }

    fn read_cells(&mut self) -> Result<()> {
        let (row, row_shape) = (self.xml.element(), self.shape("default-cell-style-name")?);
        let mut columns = 0..0;
        self.runs.clear();
        self.spellings.clear();
        while self.xml.next_in(row)? {
            if self.xml.name().ends_with("table-cell") {
                columns = self.repeated(columns.end, "number-columns-repeated")?;
            }
            // A merged range has its value in its first cell, whatever the covered ones still hold.
            if self.xml.name() != "table-cell" || columns.is_empty() {
                self.xml.skip()?;
                continue;
            }
            let of_column = self.column_shapes.get(columns.start as usize).copied();
            let start = self.spellings.len();
            self.spell_cell(self.shape("style-name")?.or(row_shape).or(of_column).unwrap_or_default())?;
            if self.spellings.len() > start {
                if columns.end > MOST_COLUMNS {
                    return Err(beyond_the_sheet());
                }
                self.runs.push(Run { columns: columns.clone(), spelling: start..self.spellings.len() });
            }
        }
        Ok(())
    }

    fn spell_cell(&mut self, shape: Shape) -> Result<()> {
        // LibreOffice tells an error by a second type, of its own.
        let kinds = self.xml.all_of("value-type").collect::<Result<Vec<_>>>()?;
        let kind = kinds.iter().find(|kind| *kind == "error").or(kinds.first()).map(|kind| kind.to_string());
        let stored = self.xml.attribute(match kind.as_deref() {
            Some("date") => "date-value",
            Some("time") => "time-value",
            Some("boolean") => "boolean-value",
            Some("string") => "string-value",
            _ => "value",
        })?;
        let (stored, has_formula) = (stored.map(String::from), self.xml.attribute("formula")?.is_some());
        let shown = read_paragraphs(self.xml, &mut self.text, self.memory)?.then_some(&*self.text);
        // Others store a 0 or an empty text, and only show the error.
        let is_error = kind.as_deref() == Some("error")
            || has_formula && matches!(stored.as_deref(), Some("0" | "")) && shown.is_some_and(is_name_of_error);
        let value = match (kind.as_deref(), stored.as_deref().or(shown)) {
            _ if is_error => Value::Error(shown.unwrap_or("ERROR")),
            (Some("string") | None, Some(text)) => Value::Text(text.as_bytes()),
            (Some("string"), None) if has_formula => Value::Text(b""),
            (_, None | Some("")) if has_formula => NO_RESULT,
            (_, None | Some("")) => return Ok(()),
            (Some("boolean"), Some(word)) => Value::of_word(word.as_bytes())?,
            (Some("date" | "time"), Some(text)) => iso::value(text, Shape::Date).ok_or_else(not_of_its_type)?,
            (_, Some(digits)) => Value::of_digits(digits.as_bytes(), shape, false)?,
        };
        value.push(&mut self.spellings);
        self.memory.fit_piece(self.spellings.len())
    }
}

fn is_name_of_error(text: &str) -> bool {
    let is_name = |name: &str| name.starts_with(char::is_alphabetic) && name.ends_with(['!', '?']) || name == "N/A";
    text.strip_prefix('#').is_some_and(is_name) || text.starts_with("Err:")
}

/// Reads to the end of the cell that has just started. False if it has no paragraph.
fn read_paragraphs(xml: &mut Xml, text: &mut String, memory: &Memory) -> Result<bool> {
    let (cell, mut has_paragraph) = (xml.element(), false);
    text.clear();
    while xml.next_in(cell)? {
        // Comments and drawings have paragraphs too, but not as the cell's own children.
        if !matches!(xml.name(), "p" | "h") {
            xml.skip()?;
            continue;
        }
        text.extend(std::mem::replace(&mut has_paragraph, true).then_some('\n'));
        let paragraph = xml.element();
        while let Some(node) = xml.next_node(paragraph, Some(text))? {
            let (character, count) = match (node, xml.name()) {
                (Node::Start, "s") => (' ', xml.number("c")?.unwrap_or(1) as usize),
                (Node::Start, "tab") => ('\t', 1),
                (Node::Start, "line-break") => ('\n', 1),
                (Node::Start, "annotation" | "ruby-text") => xml.skip().map(|()| (' ', 0))?,
                _ => continue,
            };
            memory.fit_piece(text.len() + count)?;
            memory.count_work(count)?;
            text.extend(std::iter::repeat_n(character, count));
        }
    }
    Ok(has_paragraph)
}
