//! The cells of an xls sheet. Excel writes them in order, but reads them in any, and other writers rely on that.

use super::globals::{END, Globals, START, is_start};
use super::records::Records;
use crate::error::{Error, Result};
use crate::wrapping::kinds::workbook::cells::{Place, stream_of};
use crate::wrapping::kinds::workbook::failure::{SAVE_AS_XLSX, damaged};
use crate::wrapping::kinds::workbook::fields::Fields;
use crate::wrapping::kinds::workbook::value::{NO_RESULT, Value};
use crate::wrapping::row::Visitor;

const FORMULAS: [u16; 3] = [0x0006, 0x0206, 0x0406];
const SHORT_NUMBERS: u16 = 0x00bd;
const RICH_TEXT: u16 = 0x00d6;
const SHARED_TEXT: u16 = 0x00fd;
const NUMBER: u16 = 0x0203;
const TEXT: u16 = 0x0204;
const BOOLEAN_OR_ERROR: u16 = 0x0205;
const TEXT_RESULT: u16 = 0x0207;
const SHORT_NUMBER: u16 = 0x027e;
const CELLS_OF_EXCEL_2: [u16; 5] = [0x0002, 0x0003, 0x0004, 0x0005, 0x0007];

pub fn read(records: &mut Records, offset: u64, globals: &Globals, visitor: &mut dyn Visitor) -> Result<()> {
    if !is_in_order(Sheet::open(records, offset, globals)?)? {
        return read_sorted(Sheet::open(records, offset, globals)?, visitor);
    }
    let mut sheet = Sheet::open(records, offset, globals)?;
    visitor.take_sheet(&mut stream_of(|cells| sheet.next(|place, value| cells.put(place, value))))
}

fn is_in_order(mut sheet: Sheet) -> Result<bool> {
    let (mut last, mut is_in_order) = (None, true);
    while is_in_order {
        let compare = |place, _: Value| {
            is_in_order &= last.replace(place) < Some(place);
            Ok(())
        };
        if !sheet.next(compare)? {
            break;
        }
    }
    Ok(is_in_order)
}

/// Of two cells in one place the later counts, as in Excel.
fn read_sorted(mut sheet: Sheet, visitor: &mut dyn Visitor) -> Result<()> {
    let memory = sheet.globals.book.memory;
    let (mut spellings, mut places, mut spelt) = (Vec::new(), Vec::new(), Vec::new());
    let mut hold = |place: Place, value: Value| {
        spelt.clear();
        value.push(&mut spelt);
        memory.extend(&mut places, &[(place, spellings.len(), spelt.len())])?;
        memory.extend(&mut spellings, &spelt)
    };
    while sheet.next(&mut hold)? {}
    places.sort_unstable();
    let mut lasts = places.chunk_by(|one, other| one.0 == other.0).filter_map(<[_]>::last);
    let outcome = visitor.take_sheet(&mut stream_of(|cells| {
        let Some(&(place, start, length)) = lasts.next() else { return Ok(false) };
        cells.move_to(place)?;
        cells.stream.extend_from_slice(&spellings[start..][..length]);
        Ok(true)
    }));
    memory.release(spellings);
    memory.release(places);
    outcome
}

struct Sheet<'s, 'a> {
    records: &'s mut Records<'a>,
    globals: &'s Globals<'s>,
    /// Above 0 inside a chart, whose records look like cells.
    depth: u32,
    /// The formula whose text is to come in a record of its own.
    awaited: Option<Place>,
    text: String,
}

impl<'s, 'a> Sheet<'s, 'a> {
    fn open(records: &'s mut Records<'a>, offset: u64, globals: &'s Globals<'s>) -> Result<Self> {
        records.seek(offset)?;
        if !is_start(records.next()?) {
            return Err(damaged("a sheet is not where it is said to be"));
        }
        Ok(Self { records, globals, depth: 0, awaited: None, text: String::new() })
    }

    /// Puts the cells of the next record. False at the sheet's end.
    #[inline(always)]
    fn next(&mut self, mut put: impl FnMut(Place, Value) -> Result<()>) -> Result<bool> {
        let kind = self.records.next()?;
        let is_cell = FORMULAS.contains(&kind)
            || matches!(
                kind,
                SHORT_NUMBERS | RICH_TEXT | SHARED_TEXT | NUMBER | TEXT | BOOLEAN_OR_ERROR | SHORT_NUMBER
            );
        if let Some(place) = self.awaited.take_if(|_| is_cell || kind == END) {
            put(place, NO_RESULT)?;
        }
        match kind {
            START => self.depth = self.depth.saturating_add(1),
            END if self.depth == 0 => return Ok(false),
            END => self.depth -= 1,
            _ if self.depth > 0 => {}
            _ if is_cell => self.put_cells(kind, put)?,
            TEXT_RESULT => self.awaited.take().map_or(Ok(()), |place| put(place, self.read_text()?))?,
            _ if CELLS_OF_EXCEL_2.contains(&kind) => {
                let what = "a workbook with cells of Excel 2";
                return Err(Error::foreign(what, SAVE_AS_XLSX));
            }
            _ => {}
        }
        Ok(true)
    }

    fn read_text(&mut self) -> Result<Value<'_>> {
        let count = self.records.u16()?;
        Ok(Value::Text(self.records.text(count, &mut self.text)?.as_bytes()))
    }

    #[inline(always)]
    fn put_cells(&mut self, kind: u16, mut put: impl FnMut(Place, Value) -> Result<()>) -> Result<()> {
        let (records, book) = (&mut *self.records, &self.globals.book);
        let (row, column) = (records.u16()?, records.u16()?);
        if kind == SHORT_NUMBERS {
            for column in (column..).take(records.rest().len() / 6) {
                let style = records.u16()?;
                put((row, column), book.number(records.short_number()?, style))?;
            }
            return Ok(());
        }
        let style = records.u16()?;
        let value = match kind {
            NUMBER => book.number(records.f64()?, style),
            SHORT_NUMBER => book.number(records.short_number()?, style),
            SHARED_TEXT => book.string(records.u32()?)?,
            TEXT | RICH_TEXT => self.read_text()?,
            BOOLEAN_OR_ERROR => match records.array()? {
                [value, 0] => Value::Boolean(value != 0),
                [code, _] => Value::of_error_code(code),
            },
            // A formula's result is a number, unless it has the bits of none.
            _ => match records.array::<8>()? {
                [0, .., 0xff, 0xff] => {
                    self.awaited = Some((row, column));
                    return Ok(());
                }
                [1, _, value, .., 0xff, 0xff] => Value::Boolean(value != 0),
                [2, _, code, .., 0xff, 0xff] => Value::of_error_code(code),
                [3, .., 0xff, 0xff] if !self.globals.is_by_xlwt => Value::Text(b""),
                [.., 0xff, 0xff] => NO_RESULT,
                number => book.number(f64::from_le_bytes(number), style),
            },
        };
        put((row, column), value)
    }
}
