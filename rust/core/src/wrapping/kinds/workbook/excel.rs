//! xlsx, xlsm and xlsb, whose cells `calamine` streams.

use super::cells::{Cells, NO_RESULT, Value, damaged, stream_of};
use crate::error::Result;
use crate::wrapping::input::ReadSeek;
use crate::wrapping::row::{Sheet, Visitor};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsb, Xlsx};

/// Charts and macros have no cells.
pub fn wanted_sheets(listed: &[calamine::Sheet]) -> Vec<Sheet> {
    let with_cells = listed.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    with_cells
        .map(|sheet| Sheet { name: sheet.name.clone(), is_hidden: sheet.visible != SheetVisible::Visible })
        .collect()
}

#[inline(always)]
pub fn put(cells_out: &mut Cells, place: (u32, u32), cell: &DataRef, counts_from_1904: bool) -> Result<()> {
    let value = match cell {
        DataRef::Empty => return Ok(()),
        DataRef::Int(number) => Value::Number(*number as f64),
        DataRef::Float(number) => Value::Number(*number),
        DataRef::String(text) | DataRef::DurationIso(text) => Value::Text(text),
        DataRef::SharedString(text) => Value::Text(text),
        DataRef::Bool(value) => Value::Boolean(*value),
        DataRef::DateTime(time) if time.is_duration() => Value::Duration { days: time.as_f64() },
        DataRef::DateTime(time) => Value::Serial { days: time.as_f64(), counts_from_1904 },
        DataRef::DateTimeIso(text) => Value::Iso(text),
        DataRef::Error(error) => Value::Error(&error.to_string()),
    };
    cells_out.put(place, value)
}

pub fn read_xlsx(file: &mut dyn ReadSeek, visitor: &mut dyn Visitor) -> Result<()> {
    let mut book = Xlsx::new(file).map_err(damaged)?;
    let counts_from_1904 = book.has_1904_epoch();
    // Even an empty workbook has a sheet.
    if book.sheets_metadata().is_empty() {
        return Err(damaged("it lists no sheet"));
    }
    for sheet in wanted_sheets(book.sheets_metadata()) {
        if visitor.wants_sheet(&sheet)? {
            let mut cells = book.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
            visitor.take_sheet(&mut stream_of(|cells_out| {
                // A cell is large enough that moving it out of its result would show.
                match &cells.next_cell_with_formula_metadata() {
                    Ok(Some(cell)) if cell.formula.is_some() && cell.value == DataRef::Empty => {
                        cells_out.put(cell.pos, NO_RESULT)?
                    }
                    Ok(Some(cell)) => put(cells_out, cell.pos, &cell.value, counts_from_1904)?,
                    Ok(None) => return Ok(false),
                    Err(error) => return Err(damaged(error)),
                }
                Ok(true)
            }))?;
        }
    }
    Ok(())
}

pub fn read_xlsb(file: &mut dyn ReadSeek, visitor: &mut dyn Visitor) -> Result<()> {
    let mut book = Xlsb::new(file).map_err(damaged)?;
    let counts_from_1904 = book.has_1904_epoch();
    for sheet in wanted_sheets(book.sheets_metadata()) {
        if visitor.wants_sheet(&sheet)? {
            let mut cells = book.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
            visitor.take_sheet(&mut stream_of(|cells_out| match cells.next_cell().map_err(damaged)? {
                Some(cell) => put(cells_out, cell.get_position(), cell.get_value(), counts_from_1904).map(|()| true),
                None => Ok(false),
            }))?;
        }
    }
    Ok(())
}
