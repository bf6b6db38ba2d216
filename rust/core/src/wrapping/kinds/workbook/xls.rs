//! Excel's old format, in the compound file that it shares with Word's and with every encrypted Office document.
//!
//! `calamine` holds all of such a workbook, with a copy of the text for each cell that shares it. A small file can so
//! ask for any amount of memory, and its records are weighed first.

use super::cells::{damaged, encrypted, stream_of};
use super::excel::{put, wanted_sheets};
use crate::error::{Error, Result};
use crate::wrapping::input::ReadSeek;
use crate::wrapping::row::{Action, Allowance, Archive, Bid, Listing, Visitor, Wrapping};
use calamine::{Data, DataRef, Reader, Xls, XlsError, XlsOptions};
use std::io::{Read, SeekFrom};
use std::ops::Range;

pub const COMPOUND_FILE: Wrapping = Wrapping {
    name: "Office",
    suffixes: &[".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"],
    bid: Bid::Signature(|head| head.starts_with(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")),
    action: Action::Archive(Archive { read, stream: None, list: |_, _| Ok(Listing::default()), has_dictionary: false }),
};

const WHAT: &str = "xls workbook";
/// In the library's dense range of a sheet, and in the copy that it gives us.
const BYTES_FOR_A_CELL: u64 = 64;
/// What a byte of a sheet's records can become, shared strings aside.
const GROWTH: u64 = 12;

const START: u16 = 0x0809;
const END: u16 = 0x000a;
const SHEET: u16 = 0x0085;
const STRINGS: u16 = 0x00fc;
const CONTINUED: u16 = 0x003c;
const SHARED_STRING_CELL: u16 = 0x00fd;

fn read(file: &mut dyn ReadSeek, _: Range<u64>, allowance: &Allowance, visitor: &mut dyn Visitor) -> Result<()> {
    let size = file.seek(SeekFrom::End(0))?;
    let mut memory = allowance.reserve(size / 16, WHAT)?;
    let mut compound = cfb::CompoundFile::open(&mut *file).map_err(|error| Error::from_decoder("Office", error))?;
    if compound.is_stream("EncryptedPackage") {
        return visitor.refuse(encrypted());
    }
    let Some(name) = ["Workbook", "Book"].into_iter().find(|name| compound.is_stream(name)) else {
        return visitor.is_document("an Office document");
    };
    if !visitor.wants_workbook()? {
        return Ok(());
    }
    allowance.grow(&mut memory, size, WHAT)?;
    let mut stream = Vec::new();
    compound
        .open_stream(name)
        .and_then(|book| book.take(size).read_to_end(&mut stream))
        .map_err(|error| Error::from_decoder("workbook", error))?;
    let sparse = weigh(&stream, allowance.memory);
    // The dense ranges can have as many cells as there is memory left, and usually take less than the records do.
    let dense = sparse.max(allowance.memory / 8).min(allowance.memory.saturating_sub(sparse));
    allowance.grow(&mut memory, sparse + dense, WHAT)?;
    drop(stream);
    let mut options = XlsOptions::default();
    options.max_cells = (dense / BYTES_FOR_A_CELL) as usize;
    match Xls::new_with_options(file, options) {
        Ok(book) => read_sheets(book, visitor),
        Err(XlsError::Password) => visitor.refuse(encrypted()),
        Err(XlsError::CellLimitExceeded { .. }) => Err(Error::needs_memory(WHAT)),
        Err(error) => Err(damaged(error)),
    }
}

fn read_sheets(mut book: Xls<&mut dyn ReadSeek>, visitor: &mut dyn Visitor) -> Result<()> {
    let counts_from_1904 = book.has_1904_epoch();
    for sheet in wanted_sheets(book.sheets_metadata()) {
        if visitor.wants_sheet(&sheet)? {
            let range = book.worksheet_range(&sheet.name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            let mut cells = range.used_cells();
            visitor.take_sheet(&mut stream_of(|cells_out| {
                let Some((row, column, cell)) = cells.next() else { return Ok(false) };
                put(cells_out, (top + row as u32, left + column as u32), &borrowed(cell), counts_from_1904)
                    .map(|()| true)
            }))?;
        }
    }
    Ok(())
}

fn borrowed(cell: &Data) -> DataRef<'_> {
    match cell {
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::Bool(value) => DataRef::Bool(*value),
        Data::DateTime(time) => DataRef::DateTime(*time),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}

/// The kind and the data of each record, up to the end of the part that `stream` starts with.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        let ([low, high, length @ ..], rest) = stream.split_first_chunk::<4>()?;
        let kind = u16::from_le_bytes([*low, *high]);
        let (data, rest) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
        stream = rest;
        depth += i64::from(kind == START) - i64::from(kind == END);
        (kind != END || depth > 0).then_some((kind, data))
    })
}

fn number_at(data: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*data.get(offset..)?.first_chunk()?) as usize)
}

/// The bytes that the library's strings and lists of cells take. It stops counting above `most`.
fn weigh(stream: &[u8], most: u64) -> u64 {
    let strings = records(stream).skip_while(|(kind, _)| *kind != STRINGS).enumerate();
    let pieces =
        strings.take_while(|(number, (kind, _))| *number == 0 || *kind == CONTINUED).map(|(_, (_, data))| data);
    let lengths = Strings { piece: &[], pieces }.lengths();
    let sheets =
        records(stream).filter(|(kind, _)| *kind == SHEET).filter_map(|(_, data)| stream.get(number_at(data, 0)?..));
    let mut weight = 2 * stream.len() as u64 + lengths.iter().map(|length| 3 * length + 32).sum::<u64>();
    for (kind, data) in sheets.flat_map(records) {
        let shared = number_at(data, 6).filter(|_| kind == SHARED_STRING_CELL).and_then(|number| lengths.get(number));
        // A character has up to three bytes, in the range and in its copy.
        weight += GROWTH * (data.len() as u64 / 2 + 1) + 6 * shared.unwrap_or(&0);
        if weight > most {
            break;
        }
    }
    weight
}

/// The table of shared strings, which runs on through several records.
struct Strings<'a, I> {
    piece: &'a [u8],
    pieces: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> Strings<'a, I> {
    fn number(&mut self, width: usize) -> Option<usize> {
        (0..width).try_fold(0, |number, place| {
            while self.piece.is_empty() {
                self.piece = self.pieces.next()?;
            }
            Some(number | usize::from(*self.piece.split_off_first()?) << (8 * place))
        })
    }

    /// In characters.
    fn lengths(mut self) -> Vec<u64> {
        // The table opens with two counts.
        self.number(4).and_then(|_| self.number(4));
        std::iter::from_fn(|| self.skip_string()).collect()
    }

    fn skip_string(&mut self) -> Option<u64> {
        const WIDE: usize = 1;
        const PHONETIC: usize = 4;
        const RICH: usize = 8;
        let length = self.number(2)?;
        let mut flags = self.number(1)?;
        let runs = if flags & RICH != 0 { self.number(2)? } else { 0 };
        let phonetic = if flags & PHONETIC != 0 { self.number(4)? } else { 0 };
        for _ in 0..length {
            // Each record says anew how wide the characters are.
            if self.piece.is_empty() {
                flags = self.number(1)?;
            }
            self.number(1 + (flags & WIDE))?;
        }
        (0..4 * runs + phonetic).try_for_each(|_| self.number(1).map(drop))?;
        Some(length as u64)
    }
}
