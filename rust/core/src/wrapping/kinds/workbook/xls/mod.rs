//! xls, as Excel 5 to 2003 write it, and as [MS-XLS] describes the later ones: records that all sheets share, and then
//! those of each sheet.

mod globals;
mod records;
mod sheet;

use super::book::Book;
use super::failure::{SAVE_AS_XLSX, damaged, from_library};
use super::memory::Memory;
use crate::error::{Error, Result};
use crate::wrapping::input::{ReadSeek, Watched};
use crate::wrapping::row::Visitor;
use globals::Globals;
use records::Records;
use std::collections::HashSet;
use std::io::{self, SeekFrom};

/// Whether a file is the bare records of a workbook, as Excel wrote them before version 5 and web pages still do.
pub fn starts_bare(head: &[u8]) -> bool {
    matches!(
        head,
        [9, 0 | 2 | 4 | 8, 4 | 6 | 8 | 16, 0, _, 0..=6, 0x05 | 0x10 | 0x20 | 0x40, 0, ..]
            | [9, 4, 6, 0, _, _, 0, 1, ..]
    )
}

pub fn read(stream: &mut dyn ReadSeek, memory: &Memory, visitor: &mut dyn Visitor) -> Result<()> {
    if !visitor.wants_workbook()? {
        return Ok(());
    }
    let size = stream.seek(SeekFrom::End(0)).map_err(from_library)?;
    let mut stream = Watched(stream, |read: io::Result<&[u8]>| memory.count_work(read.map_err(from_library)?.len()));
    let mut records = Records::new(&mut stream, memory);
    let mut globals = Globals { book: Book::new(memory), sheets: Vec::new(), is_by_xlwt: false };
    if let Some(what) = memory.expecting(size, || globals.read(&mut records))? {
        return visitor.refuse(Error::foreign(what, SAVE_AS_XLSX));
    }
    let mut taken = HashSet::new();
    for sheet in globals.sheets.iter().filter(|sheet| sheet.has_cells) {
        if visitor.wants_sheet(&globals.book.sheet(&sheet.name, sheet.is_hidden))? {
            if !taken.insert(sheet.offset) {
                return Err(damaged("two sheets have the same records"));
            }
            sheet::read(&mut records, sheet.offset, &globals, visitor)?;
        }
    }
    Ok(())
}
