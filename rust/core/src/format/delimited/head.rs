//! A member's first records, as one separator would have them, and the search for its header among them.
//!
//! ```text
//! Monthly report      a title
//!                     an empty row
//! id,v                the header, found by its names
//! 1,a                 the first data record
//! ```
//!
//! Each split of a member reads its head for itself, with however much text happens to be in hand. They must all
//! come to the same answer, so where a head ends depends only on what it holds.

use super::mapping::Mapping;
use super::names::Naming;
use super::options::Delimited;
use crate::text::{Block, Excerpt, Index, Record, Stop, Syntax, rows_affected, scan};
use crate::values::trim_spaces;

/// How many records a header may be among, empty rows aside.
pub const HEADER_SEARCH: usize = 20;
/// How many data records vote on the width.
const WIDTH_SAMPLE: usize = 20;
/// Past this, a head takes only the records that it cannot do without.
const LONGEST_HEAD: usize = 4 << 20;
/// Spreadsheets can save a million empty rows.
const MOST_EMPTY_ROWS: usize = 1 << 16;

pub struct Head<'a> {
    pub syntax: Syntax,
    text: &'a [u8],
    index: Index,
    pub header: Option<Header>,
    /// The records that are dropped whatever they hold.
    pub counted: usize,
    /// The number of the first record below the header.
    pub first_data: usize,
    /// The first data records, without the footer's. sqlcmd's line of dashes stands in for them.
    pub sample: Vec<Record>,
    /// How much of the text was looked at.
    pub extent: usize,
}

pub struct Header {
    pub number: usize,
    pub record: Record,
    pub naming: Naming,
    /// Otherwise it is just the last record that is counted.
    pub is_found_by_name: bool,
}

/// The text ends too early to tell. It holds the bytes of the index so far.
pub struct NeedsMore(pub usize);

/// A first line such as `sep=;`, by which Excel is told the separator.
pub struct SeparatorLine<'a> {
    pub separator: &'a [u8],
    /// With its line end.
    pub length: usize,
}

pub fn separator_line(text: &[u8]) -> Option<SeparatorLine<'_>> {
    const LONGEST: usize = 16;
    let end = text.iter().take(LONGEST).position(|byte| b"\r\n".contains(byte)).unwrap_or(text.len().min(LONGEST));
    let line = match &text[..end] {
        [b'"', inner @ .., b'"'] => inner,
        line => line,
    };
    let (key, separator) = line.split_at_checked(4)?;
    let is_one_character = std::str::from_utf8(separator).is_ok_and(|text| text.chars().count() == 1 && text != "\"");
    let length = end + if text[end..].starts_with(b"\r\n") { 2 } else { usize::from(end < text.len()) };
    (key.eq_ignore_ascii_case(b"sep=") && is_one_character).then_some(SeparatorLine { separator, length })
}

/// The line of dashes that sqlcmd draws under its header.
pub fn is_rule(block: Block, record: Record) -> bool {
    block.fields(record).map(trim_spaces).all(|field| !field.is_empty() && field.iter().all(|&byte| byte == b'-'))
}

/// Whether a space follows each separator.
pub fn is_spaced(block: Block, header: Record) -> bool {
    header.fields > 1 && block.fields(header).skip(1).all(|field| field.starts_with(b" "))
}

impl<'a> Head<'a> {
    pub fn read(table: &Delimited, text: Excerpt<'a>, syntax: Syntax, counted: usize) -> Result<Self, NeedsMore> {
        let (index, extent) = first_records(table, text, &syntax, counted)?;
        let mut head =
            Self { syntax, text: text.bytes, index, header: None, counted, first_data: 0, sample: Vec::new(), extent };
        head.header = head.find_header_by_name(table);
        let rule = head.find_rule(table);
        if rule.is_some() && head.header.is_none() {
            head.counted = head.counted.max(1);
        }
        head.header = head.header.take().or_else(|| head.counted_header(table));
        let below_header = rule.or(head.header.as_ref().map(|header| header.number)).map_or(0, |last| last + 1);
        head.first_data = below_header.max(head.counted);
        head.sample = rule.map_or_else(|| head.first_data_records(table), |rule| vec![head.index.records[rule]]);
        Ok(head)
    }

    pub fn block(&self) -> Block<'_> {
        Block { text: self.text, index: &self.index }
    }

    pub fn naming(&self, table: &Delimited, record: Record) -> Naming {
        if table.looks_for_names() {
            table.names.find_in(self.block().fields(record), &self.syntax)
        } else {
            Naming::default()
        }
    }

    fn find_header_by_name(&self, table: &Delimited) -> Option<Header> {
        self.block().filled().take(HEADER_SEARCH).find_map(|(number, record)| {
            let naming = self.naming(table, record);
            table.names.is_header(&naming).then_some(Header { number, record, naming, is_found_by_name: true })
        })
    }

    fn counted_header(&self, table: &Delimited) -> Option<Header> {
        let number = self.counted.checked_sub(1)?;
        let record = *self.index.records.get(number)?;
        let naming = self.naming(table, record);
        Some(Header { number, record, is_found_by_name: table.names.is_header(&naming), naming })
    }

    /// The number of sqlcmd's line of dashes, which also shows a header whose names are not the table's.
    fn find_rule(&self, table: &Delimited) -> Option<usize> {
        if !table.rules.dialect.ruled_header || !table.looks_for_names() && self.counted == 0 {
            return None;
        }
        let number = self.header.as_ref().map_or(1, |header| header.number + 1);
        is_rule(self.block(), *self.index.records.get(number)?).then_some(number)
    }

    fn first_data_records(&self, table: &Delimited) -> Vec<Record> {
        let block = self.block();
        let is_row_count =
            |record| table.rules.dialect.row_count_trailer && rows_affected(block.text_of(record)).is_some();
        let data = block.filled().filter(|&(number, record)| number >= self.first_data && !is_row_count(record));
        let mut data: Vec<_> = data.map(|(_, record)| record).collect();
        // After a flood of empty rows the footer is out of sight, and so is none of these.
        if self.index.records.len() < MOST_EMPTY_ROWS + self.counted {
            data.truncate(data.len().saturating_sub(table.text.footer_count));
        }
        data.retain(|&record| table.takes(&self.syntax, block, record));
        data.truncate(WIDTH_SAMPLE);
        data
    }

    /// Whether the record has the table's fields and then a separator with nothing after it.
    pub fn has_spare_separator(&self, table: &Delimited, record: Record) -> bool {
        record.fields as usize == table.width + 1 && self.block().field(record, table.width).is_empty()
    }

    /// By position. One odd first row must not make all the others bad, so most of the sample decides.
    pub fn mapping_by_position(&self, table: &Delimited) -> Mapping {
        let with_spare = self.sample.iter().filter(|&&record| self.has_spare_separator(table, record)).count();
        let has_spare = 2 * with_spare > self.sample.len() && !table.text.is_literal;
        Mapping { width: table.width + usize::from(has_spare), ..Mapping::by_position(table) }
    }
}

/// Indexes the head, and tells how much of the text decided where it ends.
fn first_records(
    table: &Delimited,
    text: Excerpt,
    syntax: &Syntax,
    counted: usize,
) -> Result<(Index, usize), NeedsMore> {
    let max_record = table.text.max_record;
    let mut index = Index::default();
    let mut limit = counted + HEADER_SEARCH + WIDTH_SAMPLE + table.text.footer_count;
    loop {
        scan(syntax, text, limit, &mut index);
        index.drop_comments();
        let end = find_end(table, syntax, Block { text: text.bytes, index: &index }, counted);
        let may_end_soon = text.bytes.len() - index.consumed <= max_record + syntax.lookahead();
        match (end, index.stop) {
            (Some(End::Enough(count)), _) => {
                index.keep_first(count);
                let extent = index.consumed;
                return Ok((index, extent));
            }
            // The reader refuses that record, if this separator turns out to be the one.
            (Some(End::TooLong(number)), _) => index.keep_first(number),
            (None, Stop::Limit) => {
                limit *= 4;
                continue;
            }
            (None, Stop::Exhausted) if !text.reaches_end && may_end_soon => return Err(NeedsMore(index.memory())),
            (None, _) => {}
        }
        let extent = text.bytes.len().min(index.consumed + max_record);
        return Ok((index, extent));
    }
}

enum End {
    /// After so many records.
    Enough(usize),
    /// Before the record with this number.
    TooLong(usize),
}

fn find_end(table: &Delimited, syntax: &Syntax, block: Block, counted: usize) -> Option<End> {
    let footer = table.text.footer_count;
    let mut filled = 0;
    let mut wanted = 0;
    for (number, &record) in block.index.records.iter().enumerate() {
        let span = block.index.span(record);
        if span.len() > table.text.max_record {
            return Some(End::TooLong(number));
        }
        let Some(before) = number.checked_sub(counted) else { continue };
        filled += usize::from(!block.is_empty_row(record));
        wanted += usize::from(!block.is_empty_row(record) && table.takes(syntax, block, record));
        // A header and one data record that is not the footer.
        let is_long_enough = span.end > LONGEST_HEAD && filled >= 2 + footer;
        if wanted == HEADER_SEARCH + WIDTH_SAMPLE + footer || is_long_enough || before + 1 - filled == MOST_EMPTY_ROWS {
            return Some(End::Enough(number + 1));
        }
    }
    None
}
