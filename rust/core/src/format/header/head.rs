//! A member's first records, told apart.
//!
//! ```text
//! Monthly report      a title
//!                     an empty row
//! id,v                the header, found by its names
//! 1,a                 the first data record
//! ```

use super::columns::NamedColumns;
use super::first_records::{FirstRecords, HEADER_SEARCH, NeedsMore, WIDTH_SAMPLE};
use super::labels::{Header, naming_of};
use super::names::Naming;
use crate::error::shown;
use crate::format::fields::Notation;
use crate::record::{Block, Excerpt, Record, Syntax};
use crate::values::trim_spaces;
use std::borrow::Cow;
use std::sync::Arc;

pub struct Head<'a> {
    records: FirstRecords<'a>,
    pub header: Option<Header>,
    /// The records that are dropped whatever they hold.
    pub counted: usize,
    /// The number of the first record below the header.
    pub first_data: usize,
    /// The first data records, without the footer's. An underline stands in for them.
    pub sample: Vec<Record>,
}

/// Whether each field is made of this character.
pub fn is_underline(block: Block, record: Record, mark: u8) -> bool {
    block.fields(record).map(trim_spaces).all(|field| !field.is_empty() && field.iter().all(|&byte| byte == mark))
}

impl<'a> Head<'a> {
    pub fn read(
        table: &NamedColumns,
        text: Excerpt<'a>,
        notation: Arc<dyn Notation>,
        counted: usize,
    ) -> Result<Self, NeedsMore> {
        let records = FirstRecords::read(table, text, notation, counted)?;
        let by_name = find_by_name(table, &records, counted);
        let underline = find_underline(table, &records, by_name.as_ref(), counted);
        // An underline also shows a header whose names are not the table's.
        let counted = if underline.is_some() && by_name.is_none() { counted.max(1) } else { counted };
        let mut header = by_name.or_else(|| last_counted(table, &records, counted));
        let below_header = underline.or(header.as_ref().map(|header| header.last)).map_or(0, |last| last + 1);
        let first_data = below_header.max(counted);
        let sample = match underline {
            Some(number) => vec![records.block().index.records[number]],
            None => first_data_records(table, &records, first_data, counted),
        };
        if let Some(header) = header.as_mut().filter(|header| header.is_found_by_name) {
            header.pair_the_rest(table, &records, &sample);
        }
        Ok(Self { records, header, counted, first_data, sample })
    }

    pub fn block(&self) -> Block<'_> {
        self.records.block()
    }

    pub fn notation(&self) -> &Arc<dyn Notation> {
        &self.records.notation
    }

    pub fn syntax(&self) -> &Syntax {
        self.notation().syntax()
    }

    /// How much of the text was looked at.
    pub fn extent(&self) -> usize {
        self.records.extent
    }

    /// For a message.
    pub fn shown(&self, record: Record) -> String {
        shown(self.notation().record_text(self.block(), record))
    }

    pub(super) fn naming(&self, table: &NamedColumns, record: Record) -> Naming {
        naming_of(table, &self.records, record)
    }

    /// The header's text over a field.
    pub(super) fn label<'h>(&'h self, header: &'h Header, field: usize) -> Cow<'h, [u8]> {
        match &header.labels {
            Some(labels) => labels.get(field).map_or(&[][..], String::as_bytes).into(),
            None => self.notation().text_of(self.block().field_if_any(header.record, field).unwrap_or_default()),
        }
    }

    /// The header, if it names any column.
    pub fn header_with_names(&self) -> Option<&Header> {
        self.header.as_ref().filter(|header| !header.naming.field_of.is_empty())
    }

    /// Whether the record has the table's fields and then a separator with nothing after it.
    pub fn has_spare_separator(&self, table: &NamedColumns, record: Record) -> bool {
        record.fields as usize == table.width + 1 && self.block().field(record, table.width).is_empty()
    }
}

/// The first that names enough columns, unless the count ends in a better one, as below a summary with some of the names.
fn find_by_name(table: &NamedColumns, records: &FirstRecords, counted: usize) -> Option<Header> {
    let starts = records.block().filled().take(HEADER_SEARCH);
    let first =
        starts.filter_map(|(number, _)| Header::at(table, records, number)).find(|header| header.is_found_by_name)?;
    let is_better =
        |last: &Header| last.number > first.last && last.naming.field_of.len() > first.naming.field_of.len();
    Some(last_counted(table, records, counted).filter(is_better).unwrap_or(first))
}

fn last_counted(table: &NamedColumns, records: &FirstRecords, counted: usize) -> Option<Header> {
    Header::at(table, records, counted.checked_sub(1)?.saturating_sub(table.header_rows - 1))
}

fn find_underline(
    table: &NamedColumns,
    records: &FirstRecords,
    header: Option<&Header>,
    counted: usize,
) -> Option<usize> {
    let mark = table.underline.filter(|_| table.looks_for_names() || counted > 0)?;
    let number = header.map_or(1, |header| header.last + 1);
    is_underline(records.block(), *records.block().index.records.get(number)?, mark).then_some(number)
}

fn first_data_records(table: &NamedColumns, records: &FirstRecords, first_data: usize, counted: usize) -> Vec<Record> {
    let block = records.block();
    let is_data =
        |&(number, record): &(usize, Record)| number >= first_data && !table.footer.is_closing(block.text_of(record));
    let mut data: Vec<_> = block.filled().filter(is_data).collect();
    if records.may_hold_footer(counted) {
        data.truncate(data.len().saturating_sub(table.options.footer_count));
    }
    data.retain(|&(_, record)| table.takes(&*records.notation, block, record));
    let all = &block.index.records;
    let ends = |&number: &usize| {
        table.options.ends_at(&records.notation.record_text(block, all[number]), block.is_empty_row(all[number]))
    };
    let end =
        data.first().filter(|_| table.options.end.is_some()).and_then(|(first, _)| (first + 1..all.len()).find(ends));
    let above_end = data.into_iter().take_while(|(number, _)| end.is_none_or(|end| *number < end));
    above_end.map(|(_, record)| record).take(WIDTH_SAMPLE).collect()
}
