//! Excel's XML Spreadsheet 2003: one XML file with the styles, and then each sheet's cells.

use super::book::no_sheets;
use super::cells::{Cells, stream_of};
use super::failure::damaged;
use super::iso;
use super::memory::Memory;
use super::shape::Shape;
use super::value::{NO_RESULT, Value, not_of_its_type};
use super::xml::{DOCUMENT, Element, Xml};
use crate::error::Result;
use crate::wrapping::input::ReadSeek;
use crate::wrapping::row::{Allowance, Sheet, Visitor};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

pub fn read(file: &mut dyn ReadSeek, _: Range<u64>, allowance: &Allowance, visitor: &mut dyn Visitor) -> Result<()> {
    if !visitor.wants_workbook()? {
        return Ok(());
    }
    let memory = Memory::new(allowance);
    file.rewind()?;
    let hidden = hidden_sheets(&mut Xml::new(file, &memory)?, &memory)?;
    file.rewind()?;
    read_sheets(&mut Xml::new(file, &memory)?, &hidden, &memory, visitor)
}

/// Their names. A sheet says only after its cells that it is hidden.
fn hidden_sheets(xml: &mut Xml, memory: &Memory) -> Result<HashSet<String>> {
    let (mut hidden, mut name) = (HashSet::new(), String::new());
    while xml.next_in(DOCUMENT)? {
        match xml.name() {
            "Worksheet" => name = xml.word("Name")?,
            "Visible" => {
                let mut state = String::new();
                xml.read_text(&mut state)?;
                if state.contains("Hidden") {
                    memory.add_item(&[&name])?;
                    hidden.insert(std::mem::take(&mut name));
                }
            }
            _ => {}
        }
    }
    Ok(hidden)
}

fn read_sheets(xml: &mut Xml, hidden: &HashSet<String>, memory: &Memory, visitor: &mut dyn Visitor) -> Result<()> {
    let (mut shapes, mut style) = (HashMap::new(), String::new());
    let (mut counts_from_1904, mut has_sheets) = (false, false);
    while xml.next_in(DOCUMENT)? {
        match xml.name() {
            "Date1904" => counts_from_1904 = true,
            "Style" => {
                style = xml.word("ID")?;
                memory.add_item(&[&style])?;
                shapes.insert(style.clone(), shapes.get(&xml.word("Parent")?).copied().unwrap_or_default());
            }
            "NumberFormat" => drop(shapes.insert(std::mem::take(&mut style), shape_of(&xml.word("Format")?))),
            "Worksheet" => {
                has_sheets = true;
                let (element, name) = (xml.element(), xml.word("Name")?);
                if visitor.wants_sheet(&Sheet { is_hidden: hidden.contains(&name), name, counts_from_1904 })? {
                    let mut rows =
                        Rows { xml, element, shapes: &shapes, counts_from_1904, row: 0, next_row: 0, next_column: 0 };
                    visitor.take_sheet(&mut stream_of(|cells| rows.put_next(cells)))?;
                }
                xml.close(element)?;
            }
            _ => {}
        }
    }
    if has_sheets { Ok(()) } else { Err(no_sheets()) }
}

/// A format is a code, or one of some names.
fn shape_of(format: &str) -> Shape {
    match format {
        "General Date" | "Long Date" | "Medium Date" | "Short Date" => Shape::Date,
        "Long Time" | "Medium Time" | "Short Time" => Shape::Time,
        "General Number" | "Currency" | "Euro Currency" | "Fixed" | "Standard" | "Percent" | "Scientific" => {
            Shape::Plain
        }
        "Yes/No" | "True/False" | "On/Off" => Shape::Plain,
        code => Shape::of_code(code),
    }
}

struct Rows<'x, 'a> {
    xml: &'x mut Xml<'a>,
    element: Element,
    shapes: &'x HashMap<String, Shape>,
    counts_from_1904: bool,
    row: u32,
    next_row: u32,
    next_column: u32,
}

impl Rows<'_, '_> {
    /// False at the sheet's end.
    fn put_next(&mut self, cells: &mut Cells) -> Result<bool> {
        if !self.xml.next_in(self.element)? {
            return Ok(false);
        }
        match self.xml.name() {
            "Row" => {
                (self.row, self.next_row) = self.extent(self.next_row, "Span")?;
                self.next_column = 0;
            }
            "Cell" => self.put_cell(cells)?,
            "Table" => {}
            _ => self.xml.skip()?,
        }
        Ok(true)
    }

    /// Where a row or a cell starts, and where the next does unless it says so itself.
    fn extent(&self, next: u32, more: &str) -> Result<(u32, u32)> {
        let start = self.xml.number("Index")?.map_or(next, |index| index.wrapping_sub(1));
        Ok((start, start.saturating_add(1).saturating_add(self.xml.number(more)?.unwrap_or(0))))
    }

    fn put_cell(&mut self, cells: &mut Cells) -> Result<()> {
        let column;
        (column, self.next_column) = self.extent(self.next_column, "MergeAcross")?;
        let xml = &mut *self.xml;
        let shape = xml.attribute("StyleID")?.and_then(|style| self.shapes.get(&*style).copied()).unwrap_or_default();
        let (cell, has_formula) = (xml.element(), xml.attribute("Formula")?.is_some());
        let (mut kind, mut text) = (String::new(), String::new());
        while xml.next_in(cell)? {
            // A comment has its own `Data`.
            if xml.name() == "Data" && xml.is_directly_in(cell) {
                kind = xml.attribute("Type")?.map_or("String".into(), Into::into);
                xml.read_text(&mut text)?;
            }
        }
        let value = match &*kind {
            "String" => Value::Text(text.as_bytes()),
            _ if text.trim().is_empty() && has_formula => NO_RESULT,
            _ if text.trim().is_empty() => return Ok(()),
            "Number" => Value::of_digits(text.as_bytes(), shape, self.counts_from_1904)?,
            "DateTime" => iso::value(&text, shape).ok_or_else(not_of_its_type)?,
            "Boolean" => Value::of_word(text.as_bytes())?,
            "Error" => Value::Error(&text),
            _ => return Err(damaged("a cell has an unknown type")),
        };
        cells.put_within_excel((self.row, column), value)
    }
}
