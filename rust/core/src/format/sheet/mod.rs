//! A workbook's sheets, whose fields are cells that know their own types.
//!
//! A table never names this format. It takes the columns and the rules of the table's own, but nothing that the table
//! says of charsets and delimiters, which is about its other files.

mod notation;
mod write;

use super::fields::Notation;
use super::header::{Mapped, NamedColumns, RecordRules, Widths, lay_out};
use super::layout::Explanation;
use super::seam::{Cuts, Format, MemberBytes, OpenMember, RowSink};
use crate::batch::Lanes;
use crate::charset::Charset;
use crate::check::Breach;
use crate::check::list::CELL_BEYOND_TABLE;
use crate::error::{Result, shown};
use crate::property::Properties;
use crate::record::{Block, Footer, Record};
use crate::wrapping::Form;
use notation::Tagged;
use std::sync::Arc;
pub use write::styles;

pub struct Sheets {
    columns: NamedColumns,
    notation: Arc<Tagged>,
}

impl Sheets {
    pub fn new(of_table: &NamedColumns, counts_from_1904: bool) -> Self {
        let mut columns = of_table.clone();
        columns.widths = Widths::Any;
        columns.has_empty_rows = true;
        columns.underline = None;
        columns.footer = Footer::counted(columns.options.footer_count);
        Self { notation: Tagged::new(&columns, counts_from_1904).into(), columns }
    }
}

impl Format for Sheets {
    fn open(self: Arc<Self>, bytes: MemberBytes) -> Result<OpenMember> {
        let table = &self.columns;
        let corner = if let Form::Cells { corner, .. } = bytes.member.form { corner } else { (0, 0) };
        bytes.open_undecoded(&table.options, |cells| {
            lay_out(table, cells, self.notation.clone(), CellRules { corner }, None)
        })
    }

    fn writer(self: Arc<Self>, properties: &Properties, lanes: &Lanes) -> Result<Box<dyn RowSink>> {
        Ok(Box::new(write::SheetRows::new(&self.columns, properties, lanes)?))
    }

    fn cuts(&self) -> Cuts {
        Cuts::Never
    }

    fn charset(&self) -> Option<&Charset> {
        None
    }

    fn named_columns(&self) -> Option<&NamedColumns> {
        Some(&self.columns)
    }

    fn own_notation(&self) -> Option<Arc<dyn Notation>> {
        Some(self.notation.clone())
    }
}

struct CellRules {
    corner: (u32, u32),
}

impl RecordRules for CellRules {
    /// A row may end anywhere, so it can only have a cell too many.
    fn explain_shape(&self, member: &Mapped, block: Block, record: Record) -> Explanation {
        let mut beyond = member.mapping.spare_from..record.fields as usize;
        let field = beyond.find(|&field| !block.is_blank(block.field(record, field))).unwrap_or(0);
        let value = shown(member.notation.text_of(block.field(record, field)));
        let cure = if block.field(record, 0).is_empty() {
            "The table starts in column A: give its cells in decant.range, such as B2:H, or give the sheet a header."
        } else {
            "Add a column for it. With a header that names all columns, cells under other names are ignored."
        };
        member.about_field(
            field,
            Breach::new(&CELL_BEYOND_TABLE, format!("{value} stands to the right of the table")).remark(cure),
        )
    }

    fn name_of_field(&self, field: usize, line: u64) -> Option<String> {
        let (top, left) = self.corner;
        Some(format!("cell {}{}", column_letters(left as usize + field), u64::from(top) + line))
    }
}

/// A, B and so on to Z, and then AA.
pub fn column_letters(number: usize) -> String {
    let before = if number < 26 { String::new() } else { column_letters(number / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (number % 26) as u8))
}
