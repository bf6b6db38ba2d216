//! The records that come before an xls's sheets.

use super::records::{Records, Texts};
use crate::error::{ErrorKind, Result};
use crate::wrapping::kinds::workbook::book::{Book, no_sheets};
use crate::wrapping::kinds::workbook::failure::damaged;
use crate::wrapping::kinds::workbook::fields::Fields;

pub const END: u16 = 0x000a;
const DATE_SYSTEM: u16 = 0x0022;
const ENCRYPTION: u16 = 0x002f;
const FONT: u16 = 0x0031;
const CODE_PAGE: u16 = 0x0042;
const AUTHOR: u16 = 0x005c;
const SHEET: u16 = 0x0085;
const STYLE: u16 = 0x00e0;
const STRINGS: u16 = 0x00fc;
const FORMAT: u16 = 0x041e;
pub const START: u16 = 0x0809;
const STARTS_OF_EXCEL_2_TO_4: [u16; 3] = [0x0009, 0x0209, 0x0409];

pub struct ListedSheet {
    pub name: String,
    pub is_hidden: bool,
    /// Charts and macros have none.
    pub has_cells: bool,
    pub offset: u64,
}

/// What comes before the sheets.
pub struct Globals<'a> {
    pub book: Book<'a>,
    pub sheets: Vec<ListedSheet>,
    /// It stores an empty text for each formula.
    pub is_by_xlwt: bool,
}

impl Globals<'_> {
    /// Gives what the workbook is, if it is of a kind that we do not read.
    pub fn read(&mut self, records: &mut Records) -> Result<Option<&'static str>> {
        const EXCEL_97: u32 = 0x0600;
        const OF_ONE_SHEET: u32 = 0x0010;
        const BUILD_OF_XLWT: [u8; 2] = [0xbb, 0x0d];
        records.seek(0)?;
        match records.next()? {
            START => {}
            kind if STARTS_OF_EXCEL_2_TO_4.contains(&kind) => return Ok(Some("a workbook of Excel 2, 3 or 4")),
            _ => return Err(damaged("it does not start as an xls does")),
        }
        let is_unicode = records.u16()? == EXCEL_97;
        records.texts = if is_unicode { Texts::Unicode } else { Texts::Undeclared };
        let is_one_sheet = records.u16()? == OF_ONE_SHEET;
        let has_build_of_xlwt = records.rest().starts_with(&BUILD_OF_XLWT);
        let mut text = String::new();
        loop {
            match records.next()? {
                END | START => break,
                ENCRYPTION => return Ok(Some("an xls workbook with its own kind of encryption")),
                CODE_PAGE if !is_unicode => records.texts = Texts::CodePage(records.u16()? as u16),
                FONT if matches!(records.texts, Texts::Undeclared) => {
                    records.texts = code_page_of_font(records.rest()).map_or(Texts::Undeclared, Texts::CodePage);
                }
                DATE_SYSTEM => self.book.counts_from_1904 = records.u16()? == 1,
                // Where Excel has the length of the name, xlwt starts with its letters.
                AUTHOR => self.is_by_xlwt = has_build_of_xlwt && records.rest().get(1).is_some_and(|&byte| byte != 0),
                FORMAT => {
                    let id = records.u16()?;
                    let count = if is_unicode { records.u16()? } else { records.u8()?.into() };
                    // A format that is garbled, as some writers' are, leaves its cells plain.
                    unless_garbled(records.text(count, &mut text))?
                        .map_or(Ok(()), |code| self.book.add_format(id, code))?;
                }
                STYLE => self.book.add_style(records.u16().and_then(|_font| records.u16())?)?,
                SHEET => self.add_sheet(records)?,
                STRINGS => self.read_strings(records)?,
                _ => {}
            }
        }
        if is_one_sheet {
            self.sheets = vec![ListedSheet { name: "Sheet1".into(), is_hidden: false, has_cells: true, offset: 0 }];
        } else {
            self.mend_offsets(records)?;
        }
        self.book.apply_formats();
        if self.sheets.is_empty() { Err(no_sheets()) } else { Ok(None) }
    }

    fn add_sheet(&mut self, records: &mut Records) -> Result<()> {
        const WORKSHEET: u8 = 0;
        let (offset, is_hidden, kind) = (records.u32()?, records.u8()? & 3 != 0, records.u8()?);
        let (count, mut name) = (records.u8()?, String::new());
        self.book.memory.add_item(&[records.text(count.into(), &mut name)?])?;
        self.sheets.push(ListedSheet { name, is_hidden, has_cells: kind == WORKSHEET, offset: offset.into() });
        Ok(())
    }

    /// Writers get the count wrong, and leave junk after the last string. A cell that refers to a missing one fails.
    fn read_strings(&mut self, records: &mut Records) -> Result<()> {
        let (_uses, _count, mut text) = (records.u32()?, records.u32()?, String::new());
        while records.has_more()? {
            let Some(text) = unless_garbled(records.u16().and_then(|count| records.text(count, &mut text)))? else {
                break;
            };
            self.book.add_string(text)?;
        }
        Ok(())
    }

    /// The sheets follow in the order of the list, so they can be found where a writer has its offsets wrong.
    fn mend_offsets(&mut self, records: &mut Records) -> Result<()> {
        let first = records.position();
        let mut are_right = true;
        for sheet in self.sheets.iter().filter(|sheet| sheet.has_cells) {
            records.seek(sheet.offset)?;
            are_right = are_right && records.next().is_ok_and(is_start);
        }
        records.seek(first)?;
        for sheet in self.sheets.iter_mut().filter(|_| !are_right) {
            sheet.offset = records.position();
            let mut depth = u32::from(is_start(records.next()?));
            while depth > 0 {
                let kind = records.next()?;
                depth = depth + u32::from(is_start(kind)) - u32::from(kind == END);
            }
        }
        Ok(())
    }
}

fn unless_garbled(text: Result<&str>) -> Result<Option<&str>> {
    match text {
        Err(error) if error.kind == ErrorKind::Damage => Ok(None),
        other => other.map(Some),
    }
}

pub fn is_start(kind: u16) -> bool {
    kind == START || STARTS_OF_EXCEL_2_TO_4.contains(&kind)
}

/// Without a code page, Excel goes by the character set of the fonts, as Windows numbers those.
fn code_page_of_font(fields: &[u8]) -> Option<u16> {
    let pages = [
        (128, 932),
        (129, 949),
        (134, 936),
        (136, 950),
        (161, 1253),
        (162, 1254),
        (177, 1255),
        (178, 1256),
        (186, 1257),
        (204, 1251),
        (222, 874),
        (238, 1250),
    ];
    pages.into_iter().find(|(set, _)| fields.get(12) == Some(set)).map(|(_, page)| page)
}
