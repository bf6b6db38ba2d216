//! xlsb: Excel's parts as binary records, which [MS-XLSB] describes.

use super::book::Book;
use super::cells::{Cells, stream_of};
use super::failure::{damaged, from_library};
use super::fields::{Fields, push_utf16, too_short};
use super::memory::Memory;
use super::package::Package;
use super::parts::{Contents, ListedSheet, Parts};
use super::value::Value;
use crate::error::Result;
use crate::wrapping::input::Lookahead;
use crate::wrapping::row::Visitor;
use std::io::{self, BufRead, Read};

pub const PARTS: Parts = Parts { extension: "bin", workbook, areas: None, styles, strings, sheet };

const ROW: u32 = 0;
const BLANK: u32 = 1;
const SHORT_NUMBER: u32 = 2;
const ERROR: u32 = 3;
const BOOLEAN: u32 = 4;
const NUMBER: u32 = 5;
const TEXT: u32 = 6;
const SHARED_TEXT: u32 = 7;
const TEXT_RESULT: u32 = 8;
const NUMBER_RESULT: u32 = 9;
const BOOLEAN_RESULT: u32 = 10;
const ERROR_RESULT: u32 = 11;
/// From here on, the first seven kinds of cell come again without a column: they follow the cell before.
const NEXT_BLANK: u32 = 12;
const NEXT_SHARED_TEXT: u32 = 18;
const STRING: u32 = 19;
const FORMAT: u32 = 44;
const STYLE: u32 = 47;
const NEXT_RICH_TEXT: u32 = 61;
const RICH_TEXT: u32 = 62;
const START_OF_CELLS: u32 = 145;
const END_OF_CELLS: u32 = 146;
const PROPERTIES: u32 = 153;
const SHEET: u32 = 156;
const START_OF_CELL_STYLES: u32 = 617;
const END_OF_CELL_STYLES: u32 = 618;

/// Of a longer record only this much is looked at. A text has at most 65,534 bytes, and comes first.
const LONGEST_RECORD: usize = 1 << 20;

struct Records<'a> {
    bytes: Lookahead<&'a mut dyn Read>,
    memory: &'a Memory<'a>,
    /// Of the current record.
    length: usize,
}

impl<'a> Records<'a> {
    fn new(bytes: &'a mut dyn Read, memory: &'a Memory<'a>) -> Self {
        Self { bytes: Lookahead::new(bytes), memory, length: 0 }
    }

    /// The kind and the fields.
    #[inline(always)]
    fn next(&mut self) -> Result<Option<(u32, &[u8])>> {
        while self.length > 0 {
            let count = self.bytes.peek(1).map_err(from_library)?.len().min(self.length);
            if count == 0 {
                return Err(damaged("a part ends inside a record"));
            }
            self.bytes.consume(count);
            self.length -= count;
        }
        let ahead = self.bytes.peek(6).map_err(from_library)?;
        if ahead.is_empty() {
            return Ok(None);
        }
        let mut header = ahead;
        let (kind, length) = (seven_bits_each(&mut header, 2)?, seven_bits_each(&mut header, 4)? as usize);
        let header_length = ahead.len() - header.len();
        self.bytes.consume(header_length);
        self.length = length;
        let seen = length.min(LONGEST_RECORD);
        self.memory.fit_piece(seen)?;
        let fields = self.bytes.peek(seen).map_err(from_library)?.get(..seen);
        Ok(Some((kind, fields.ok_or_else(|| damaged("a part ends inside a record"))?)))
    }
}

#[inline(always)]
fn seven_bits_each(bytes: &mut &[u8], most: u32) -> Result<u32> {
    let mut number = 0;
    for place in 0..most {
        let byte = bytes.u8()?;
        number |= u32::from(byte & 0x7f) << (7 * place);
        if byte < 0x80 {
            break;
        }
    }
    Ok(number)
}

fn read_text<'t>(fields: &mut &[u8], text: &'t mut String) -> Result<&'t str> {
    const NONE: u32 = u32::MAX;
    let count = Some(fields.u32()?).filter(|&count| count != NONE).unwrap_or(0);
    let bytes = fields.split_off(..(count as usize).saturating_mul(2)).ok_or_else(too_short)?;
    text.clear();
    push_utf16(bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit)), text);
    Ok(text)
}

fn each_record(
    package: &Package,
    part: &str,
    mut take: impl FnMut(u32, &[u8], &mut String) -> Result<()>,
) -> Result<()> {
    package.read(part, |bytes| {
        let (mut records, mut text) = (Records::new(bytes, package.memory), String::new());
        while let Some((kind, fields)) = records.next()? {
            take(kind, fields, &mut text)?;
        }
        Ok(())
    })
}

fn workbook(package: &Package, part: &str, book: &mut Book) -> Result<Contents> {
    let mut contents = Contents::default();
    each_record(package, part, |kind, mut fields, text| {
        if kind == PROPERTIES {
            book.counts_from_1904 = fields.u32()? & 1 != 0;
        } else if kind == SHEET {
            let (is_hidden, _tab) = (fields.u32()? != 0, fields.u32()?);
            let relationship = read_text(&mut fields, text)?.into();
            let name = read_text(&mut fields, text)?.into();
            contents.add(ListedSheet { name, is_hidden, relationship }, book.memory)?;
        }
        Ok(())
    })?;
    Ok(contents)
}

fn styles(package: &Package, part: &str, book: &mut Book) -> Result<()> {
    let mut is_for_cells = false;
    each_record(package, part, |kind, mut fields, text| {
        match kind {
            FORMAT => book.add_format(fields.u16()?, read_text(&mut fields, text)?)?,
            START_OF_CELL_STYLES | END_OF_CELL_STYLES => is_for_cells = kind == START_OF_CELL_STYLES,
            STYLE if is_for_cells => book.add_style(fields.u16().and_then(|_parent| fields.u16())?)?,
            _ => {}
        }
        Ok(())
    })
}

fn strings(package: &Package, part: &str, book: &mut Book) -> Result<()> {
    each_record(package, part, |kind, mut fields, text| match kind {
        STRING => book.add_string(fields.u8().and_then(|_flags| read_text(&mut fields, text))?),
        _ => Ok(()),
    })
}

fn sheet(package: &Package, part: &str, book: &Book, _: &Contents, visitor: &mut dyn Visitor) -> Result<()> {
    package.read(part, |bytes| {
        let mut records = Records::new(bytes, package.memory);
        while records.next()?.ok_or_else(|| damaged("a sheet has no table of cells"))?.0 != START_OF_CELLS {}
        let mut sheet = Sheet { book, row: 0, next_column: 0, text: String::new() };
        visitor.take_sheet(&mut stream_of(|cells| {
            match records.next()?.ok_or_else(|| damaged("a sheet ends among its cells"))? {
                // At its end, the part is held to its checksum.
                (END_OF_CELLS, _) => io::copy(&mut records.bytes, &mut io::sink()).map(|_| false).map_err(from_library),
                (kind, fields) => sheet.put(kind, fields, cells).map(|()| true),
            }
        }))
    })
}

struct Sheet<'a> {
    book: &'a Book<'a>,
    row: u32,
    next_column: u32,
    text: String,
}

impl Sheet<'_> {
    #[inline(always)]
    fn put(&mut self, kind: u32, mut fields: &[u8], cells: &mut Cells) -> Result<()> {
        let (kind, column) = match kind {
            ROW => {
                (self.row, self.next_column) = (fields.u32()?, 0);
                return Ok(());
            }
            BLANK..=ERROR_RESULT | RICH_TEXT => (kind, fields.u32()?),
            NEXT_BLANK..=NEXT_SHARED_TEXT => (kind - NEXT_BLANK + BLANK, self.next_column),
            NEXT_RICH_TEXT => (RICH_TEXT, self.next_column),
            _ => return Ok(()),
        };
        self.next_column = column.saturating_add(1);
        let style = fields.u32()? & 0xff_ffff;
        if kind == RICH_TEXT {
            let _flags = fields.u8()?;
        }
        let value = match kind {
            BLANK => return Ok(()),
            SHORT_NUMBER => self.book.number(fields.short_number()?, style),
            NUMBER | NUMBER_RESULT => self.book.number(fields.f64()?, style),
            ERROR | ERROR_RESULT => Value::of_error_code(fields.u8()?),
            BOOLEAN | BOOLEAN_RESULT => Value::Boolean(fields.u8()? != 0),
            SHARED_TEXT => self.book.string(fields.u32()?)?,
            TEXT | TEXT_RESULT | RICH_TEXT => Value::Text(read_text(&mut fields, &mut self.text)?.as_bytes()),
            _ => unreachable!("each kind of cell has its arm"),
        };
        cells.put_within_excel((self.row, column), value)
    }
}
