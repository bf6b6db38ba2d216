//! Reads an xlsx sheet's rows. `quick-xml` defines what they are, and `quick` takes the usual ones off its hands.

use super::quick;
use super::sheet::{Kind, Results, Sheet, Stored, place_of};
use super::text::{read_rich, unescaped};
use crate::error::Result;
use crate::wrapping::kinds::workbook::book::Book;
use crate::wrapping::kinds::workbook::cells::{Cells, stream_of};
use crate::wrapping::kinds::workbook::failure::damaged;
use crate::wrapping::kinds::workbook::package::Package;
use crate::wrapping::kinds::workbook::parts::Contents;
use crate::wrapping::kinds::workbook::xml::{DOCUMENT, Element, Xml};
use crate::wrapping::row::Visitor;
use std::borrow::Cow;

pub fn read(package: &Package, part: &str, book: &Book, contents: &Contents, visitor: &mut dyn Visitor) -> Result<()> {
    let look_ahead = || has_a_result(package, part, book);
    let results = if contents.may_lack_results { Results::InDoubt(&look_ahead) } else { Results::Computed };
    package.read_xml(part, |xml| {
        let mut rows = Rows::open(xml, Sheet::new(book, results))?;
        visitor.take_sheet(&mut stream_of(|cells| rows.put_next(cells)))
    })
}

/// Whether any formula has another result than the 0 that a writer stores who cannot compute.
fn has_a_result(package: &Package, part: &str, book: &Book) -> Result<bool> {
    let mut is_found = false;
    package.read_xml(part, |xml| {
        let (mut rows, mut cells) = (Rows::open(xml, Sheet::new(book, Results::Sought))?, Cells::default());
        while !is_found && rows.put_next(&mut cells)? {
            is_found = matches!(rows.sheet.results, Results::Computed);
            cells.stream.clear();
        }
        Ok(())
    })?;
    Ok(is_found)
}

struct Rows<'x, 'a> {
    xml: &'x mut Xml<'a>,
    sheet: Sheet<'x>,
    /// `None` for a sheet without the element that holds rows.
    data: Option<Element>,
    /// The row that the parser is in.
    row: Option<Element>,
    /// Whether the parser has just read a row to its end.
    is_after_row: bool,
    text: String,
}

impl<'x, 'a> Rows<'x, 'a> {
    fn open(xml: &'x mut Xml<'a>, sheet: Sheet<'x>) -> Result<Self> {
        let mut data = None;
        while data.is_none() && xml.next_in(DOCUMENT)? {
            data = (xml.name() == "sheetData").then(|| xml.element());
        }
        Ok(Self { xml, sheet, data, row: None, is_after_row: false, text: String::new() })
    }

    /// False at the sheet's end.
    fn put_next(&mut self, cells: &mut Cells) -> Result<bool> {
        let Some(data) = self.data else { return Ok(false) };
        if self.is_after_row && quick::take_rows(self.xml, &mut self.sheet, cells)? {
            return Ok(true);
        }
        self.is_after_row = false;
        if !self.xml.next_in(self.row.unwrap_or(data))? {
            self.is_after_row = self.row.take().is_some();
            return if self.is_after_row { Ok(true) } else { self.xml.finish().map(|()| false) };
        }
        match self.xml.name() {
            "row" if self.row.is_some() => return Err(damaged("a row lies inside another")),
            "row" => {
                self.row = Some(self.xml.element());
                self.sheet.start_row(self.xml.number("r")?);
            }
            "c" => self.put_cell(cells)?,
            _ => {}
        }
        Ok(true)
    }

    fn put_cell(&mut self, cells: &mut Cells) -> Result<()> {
        let Self { xml, text, .. } = self;
        let place = |address: &str| place_of(address.as_bytes()).ok_or_else(|| damaged("a cell has no valid address"));
        let mut cell = Stored {
            place: xml.attribute("r")?.as_deref().map(place).transpose()?,
            style: xml.number("s")?.unwrap_or(0),
            kind: Kind::named(xml.attribute("t")?.unwrap_or_default().as_bytes())
                .ok_or_else(|| damaged("a cell has an unknown type"))?,
            ..Stored::default()
        };
        let (element, mut has_value, mut has_string) = (xml.element(), false, false);
        while xml.next_in(element)? {
            match xml.name() {
                "f" => cell.has_formula = true,
                "v" if !has_string => {
                    has_value = true;
                    text.clear();
                    xml.read_text(text)?;
                    if let Cow::Owned(plain) = unescaped(text) {
                        *text = plain;
                    }
                }
                "is" => {
                    (has_string, cell.kind) = (true, Kind::Text);
                    text.clear();
                    read_rich(xml, text)?;
                }
                _ => xml.skip()?,
            }
        }
        cell.value = (has_value || has_string).then_some(text.as_bytes());
        self.sheet.put(&cell, cells)
    }
}
