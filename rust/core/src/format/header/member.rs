//! One member whose fields are mapped to columns, as `scan` sees it.
//!
//! Nearly every record is a usual one: of the right width, and with a first byte that no empty row, BOM or closing
//! line has. Those are taken at a glance, and only the others meet the guards.

use super::columns::NamedColumns;
use super::extra::ExtraFields;
use super::head::{Head, is_underline};
use super::later::LaterHeaders;
use super::map_fields::map_fields;
use super::mapping::Mapping;
use super::promises::check_header;
use crate::batch::Sink;
use crate::charset::{Charset, UTF8_BOM};
use crate::check::Breach;
use crate::check::cures::{CUT_RECORDS, PAD_RECORDS};
use crate::check::list::{EARLY_CLOSING, FOOTER_IS_ROW, UNREAD_FIELD, WRONG_WIDTH};
use crate::error::{Error, shown};
use crate::format::fields::{Field, FieldReader, Notation, check, fill};
use crate::format::layout::{Explanation, Heading, Layout, Picked};
use crate::format::problems::{Problem, Problems};
use crate::format::rows::Rows;
use crate::property::catalog::Promise;
use crate::record::{Block, Excerpt, Framing, Index, Record, Refusal};
use crate::values::is_blank;
use std::borrow::Cow;
use std::sync::Arc;

/// What the head has settled, which stays as it is while the member is read.
pub struct Mapped {
    pub table: NamedColumns,
    pub notation: Arc<dyn Notation>,
    pub mapping: Mapping,
    /// The number of fields in the header, if the member has one.
    header_width: Option<usize>,
}

/// A format's own rules for one record. Without any, a record is a good row if it has the right width.
pub trait RecordRules: Send {
    /// The first bytes with which a record must meet these rules, though the scanner finds it usual.
    fn suspect_starts(&self) -> &[u8] {
        &[]
    }

    /// Whether all the records of this text must.
    fn suspects_all(&self, _text: &[u8]) -> bool {
        false
    }

    /// Whether it repeats something above the header, and so is no row.
    fn is_repeat(&self, _record: &[u8]) -> bool {
        false
    }

    /// Whether it is a bad row for another reason than its width.
    fn is_misshapen(&self, _: &Mapped, _: Block, _: Record) -> Result<bool, Refusal> {
        Ok(false)
    }

    fn explain_shape(&self, member: &Mapped, block: Block, record: Record) -> Explanation {
        member.with_ragged(member.wrong_width(block, record), block, record).into()
    }

    /// As [`Layout::check_other_record`].
    fn check_other_record(&self, _: &Mapped, _: Block, _: Record) -> Result<(), Refusal> {
        Ok(())
    }

    /// Refuses a record of the footer that seems to hold rows.
    fn check_dropped(&self, _: &Mapped, _: Block, _: Record) -> Result<(), Refusal> {
        Ok(())
    }

    /// As [`Layout::name_of_field`].
    fn name_of_field(&self, _field: usize, _line: u64) -> Option<String> {
        None
    }
}

impl Mapped {
    pub fn new(table: &NamedColumns, head: &Head) -> Result<Self, Error> {
        let mapping = map_fields(table, head)?;
        let header_width = head.header.as_ref().map(|header| header.width);
        Ok(Self { table: table.clone(), notation: head.notation().clone(), mapping, header_width })
    }

    fn reader(&self, column: usize) -> FieldReader<'_> {
        FieldReader::new(&self.table.rules, &*self.notation, column)
    }

    pub fn about_field(&self, field: usize, breach: Breach) -> Explanation {
        Explanation { breach, column: self.mapping.column_of(field), field: Some(field) }
    }

    pub fn wrong_width(&self, block: Block, record: Record) -> Breach {
        let found = record.fields as usize;
        let expected = if found == self.mapping.width { self.mapping.spare_from } else { self.mapping.width };
        let separator = match self.notation.syntax().separator() {
            [] => "no separator".into(),
            separator => format!("the separator {}", shown(separator)),
        };
        let plural = if found == 1 { "" } else { "s" };
        let record = shown(block.text_of(record));
        Breach::new(
            &WRONG_WIDTH,
            format!("the record {record} has {found} field{plural} with {separator}, not {expected}"),
        )
    }

    /// Offers `decant.ragged` only if the values stand in their places: all are good, and what is cut is blank or lies
    /// under the header too.
    pub fn with_ragged(&self, breach: Breach, block: Block, record: Record) -> Breach {
        let fields = record.fields as usize;
        let are_in_place = self.mapping.try_values(&self.table, &*self.notation, block, record).all_are_good;
        let cuts_no_data = block.fields(record).skip(self.mapping.spare_from).all(|field| block.is_blank(field))
            || self.header_width == Some(fields) && fields > self.mapping.width;
        breach
            .offer_if(are_in_place && (2..self.mapping.width).contains(&fields), &PAD_RECORDS)
            .offer_if(are_in_place && fields >= self.mapping.width && cuts_no_data, &CUT_RECORDS)
    }
}

/// Lays out a member whose notation is known, so that only its header is left to be found.
pub fn lay_out(
    table: &NamedColumns,
    text: Excerpt,
    notation: Arc<dyn Notation>,
    rules: impl RecordRules + 'static,
    checked_charset: Option<&Charset>,
) -> Result<Option<Box<dyn Layout>>, Error> {
    let head = match Head::read(table, text, notation, table.options.header_count) {
        Ok(head) => head,
        Err(needs) => return needs.ask(table, text),
    };
    Ok(Some(Box::new(MappedLayout::new(Mapped::new(table, &head)?, &head, 0, rules, checked_charset)?)))
}

pub struct MappedLayout<R> {
    member: Mapped,
    rules: R,
    framing: Framing,
    heading: Option<Heading>,
    later_headers: Option<LaterHeaders>,
    /// The records of a header of several, which each page of a report repeats.
    header_records: Vec<Vec<u8>>,
    /// Set if bytes that are invalid in it make a bad row.
    checked_charset: Option<Charset>,
    /// The first bytes with which a record could be anything but a row.
    is_suspect: [bool; 256],
    unread_fields: Vec<usize>,
    extra: Option<ExtraFields>,
    /// The last record was a copy of the header, so its underline may follow.
    is_after_header: bool,
}

enum Verdict {
    Row(Option<Problem>),
    Empty,
    /// A copy of something in the head.
    Repeat,
}

impl<R: RecordRules> MappedLayout<R> {
    /// `skipped` bytes stand before the head.
    pub fn new(
        member: Mapped,
        head: &Head,
        skipped: usize,
        rules: R,
        checked_charset: Option<&Charset>,
    ) -> Result<Self, Error> {
        let Mapped { table, mapping, .. } = &member;
        check_header(table, head, mapping)?;
        let (block, syntax) = (head.block(), head.syntax());
        let named = head.header.iter().flat_map(|header| header.naming.field_of.keys().copied());
        let must_agree = table.members_must_agree() && block.filled().next().is_some();
        let of_several = head.header.iter().filter(|header| header.last > header.number && header.is_found_by_name);
        let header_records = of_several.flat_map(|header| &block.index.records[header.number..=header.last]);
        let header_records: Vec<Vec<u8>> = header_records.map(|&record| block.text_of(record).into()).collect();
        let mut is_suspect = [false; 256];
        header_records.iter().filter_map(|text| text.first()).for_each(|&byte| is_suspect[usize::from(byte)] = true);
        let starts = [UTF8_BOM, syntax.separator(), syntax.end().unwrap_or_default()].map(|mark| mark.first().copied());
        let starts =
            starts.into_iter().chain([syntax.blank_mark, table.footer.closing.as_ref().map(|own| own.first_byte)]);
        for byte in starts.flatten().chain(*b" \t\r\n").chain(rules.suspect_starts().iter().copied()) {
            is_suspect[usize::from(byte)] = true;
        }
        Ok(Self {
            framing: Framing {
                syntax: syntax.clone(),
                data_start: skipped + block.index.start_of(head.first_data),
                header_count: head.first_data,
                records_above: block.filled().take_while(|(number, _)| *number < head.first_data).count() as u64,
                has_data: !head.sample.is_empty(),
                footer: table.footer.clone(),
            },
            heading: must_agree.then(|| Heading(named.collect())),
            later_headers: LaterHeaders::new(table, head, mapping),
            header_records,
            checked_charset: checked_charset.cloned(),
            unread_fields: mapping.unread_fields(),
            extra: table.has_extra().then(|| ExtraFields::new(head, mapping, &table.rules.spelling.null)),
            is_after_header: false,
            is_suspect,
            member,
            rules,
        })
    }

    #[inline(always)]
    fn is_usual(&self, block: Block, record: Record) -> bool {
        let first = block.text.get(block.index.starts[record.first as usize] as usize);
        !record.is_unusual
            && first.is_some_and(|&byte| !self.is_suspect[usize::from(byte)])
            && self.member.mapping.fits(block, record)
            && !self.later_headers.as_ref().is_some_and(|headers| headers.suspects(&self.member.table, block, record))
    }

    fn judge(&mut self, block: Block, record: Record) -> Result<Verdict, Refusal> {
        let Mapped { table, mapping, .. } = &self.member;
        let was_after_header = std::mem::take(&mut self.is_after_header);
        // In a table of one column, an empty line is that column's empty value.
        let has_empty_rows = mapping.width > 1 && table.has_empty_rows;
        let is_bare_line = record.fields == 1 && (!mapping.takes_any_width || block.text_of(record).is_empty());
        if has_empty_rows && (is_bare_line || !table.keeps_empty_rows) && block.is_empty_row(record) {
            return Ok(Verdict::Empty);
        }
        let is_underline = table.underline.is_some_and(|mark| was_after_header && is_underline(block, record, mark));
        let text = block.text_of(record);
        let is_header_record = self.header_records.iter().any(|own| own == text);
        if is_underline || is_header_record || self.rules.is_repeat(text) {
            return Ok(Verdict::Repeat);
        }
        if self.is_no_row(block, record)? {
            self.is_after_header = table.underline.is_some();
            return Ok(Verdict::Repeat);
        }
        let is_bad = self.rules.is_misshapen(&self.member, block, record)?
            || table.footer.is_closing(block.text_of(record))
            || !table.rules.spelling.is_ragged && !mapping.fits(block, record);
        Ok(Verdict::Row(is_bad.then_some(Problem::Shape)))
    }

    fn pick_all(&mut self, text: &[u8], index: &mut Index, picked: &mut Picked) -> Result<(), Refusal> {
        let is_valid = self.checked_charset.is_none() || simdutf8::basic::from_utf8(text).is_ok();
        let may_glance = is_valid && !self.rules.suspects_all(text);
        let mut number = 0;
        loop {
            if may_glance && !self.is_after_header {
                let block = Block { text, index };
                let rest = &index.records[number..];
                let usual = rest.iter().position(|&record| !self.is_usual(block, record)).unwrap_or(rest.len());
                picked.rows.extend_from_slice(&rest[..usual]);
                number += usual;
            }
            let Some(&(mut record)) = index.records.get(number) else { return Ok(()) };
            number += 1;
            if self.framing.syntax.drops_boms && text[index.span(record)].starts_with(UTF8_BOM) {
                record = index.without_prefix(record, UTF8_BOM.len());
            }
            let block = Block { text, index };
            match self.judge(block, record)? {
                Verdict::Row(_) if !is_valid && invalid_field(block, record).is_some() => {
                    picked.push(record, Some(Problem::Encoding))
                }
                Verdict::Row(problem) => picked.push(record, problem),
                Verdict::Empty => picked.empty_rows += 1,
                Verdict::Repeat => {}
            }
        }
    }

    /// A value is lost under a blank label, or where `decant.ragged` cuts a record.
    fn check_all_fields(&self, block: Block, record: Record) -> Result<(), Refusal> {
        let Mapped { table, notation, mapping, .. } = &self.member;
        let unread = self.unread_fields.iter().copied().chain(mapping.width..);
        let mut values = unread.map_while(|field| block.field_if_any(record, field)).map(|raw| notation.text_of(raw));
        let Some(lost) = values.find(|value| !is_blank(value)) else { return Ok(()) };
        let breach = |check| Breach::new(check, format!("no column takes the value {}", shown(lost)));
        table.options.promises.report(&UNREAD_FIELD, breach).map_err(|error| Refusal::of(block, record, error))
    }
}

fn invalid_field(block: Block, record: Record) -> Option<usize> {
    block.fields(record).position(|field| std::str::from_utf8(field).is_err())
}

impl<R: RecordRules> Layout for MappedLayout<R> {
    fn framing(&self) -> &Framing {
        &self.framing
    }

    fn heading(&self) -> Option<Heading> {
        self.heading.clone()
    }

    fn pick_rows(&mut self, text: &[u8], index: &mut Index, picked: &mut Picked) -> Result<(), Refusal> {
        self.pick_all(text, index, picked)?;
        let table = &self.member.table;
        let may_lose_values = table.rules.spelling.is_ragged || !self.unread_fields.is_empty();
        if may_lose_values && self.extra.is_none() && table.options.promises.watches(Promise::AllFields) {
            picked.rows.iter().try_for_each(|&record| self.check_all_fields(Block { text, index }, record))?;
        }
        Ok(())
    }

    fn fill(&self, rows: Rows, column: usize, mut sink: Sink, problems: &mut Problems) {
        let Some(slot) = self.member.mapping.slots[column] else { return sink.lane.fill(None) };
        fill(self.member.reader(column), slot, rows, sink, problems);
    }

    fn check(&self, rows: Rows, column: usize, problems: &mut Problems) {
        let Some(slot) = self.member.mapping.slots[column] else { return };
        check(self.member.reader(column), slot, rows, problems);
    }

    fn fill_extra(&self, rows: Rows, sink: Sink) {
        self.extra.as_ref().expect("the table has the column").fill(&*self.member.notation, rows, sink);
    }

    fn text_of<'t>(&self, block: Block<'t>, record: Record) -> Cow<'t, [u8]> {
        self.member.notation.record_text(block, record)
    }

    fn fields_of<'t>(&self, block: Block<'t>, record: Record) -> Vec<Field<'t>> {
        block.fields(record).map(|raw| self.member.notation.field(raw)).collect()
    }

    fn starts_like_row(&self, block: Block, record: Record) -> bool {
        let Mapped { table, notation, mapping, .. } = &self.member;
        mapping.starts_like_row(table, &**notation, block, record)
    }

    fn is_surely_row(&self, block: Block, record: Record) -> bool {
        let Mapped { table, notation, mapping, .. } = &self.member;
        let values = mapping.try_values(table, &**notation, block, record);
        (table.rules.spelling.is_ragged || mapping.fits(block, record)) && values.is_surely_data()
    }

    fn filled_field<'t>(&self, block: Block<'t>, record: Record, column: usize) -> Option<&'t [u8]> {
        self.member.mapping.slots[column]?
            .text(block, record)
            .filter(|raw| !is_blank(&self.member.notation.text_of(raw)))
    }

    fn field_reader(&self, column: usize) -> Option<FieldReader<'_>> {
        Some(self.member.reader(column))
    }

    fn is_no_row(&self, block: Block, record: Record) -> Result<bool, Refusal> {
        let Mapped { table, notation, mapping, .. } = &self.member;
        self.later_headers
            .as_ref()
            .map_or(Ok(false), |headers| headers.is_copy(table, &**notation, mapping, block, record))
    }

    fn check_other_record(&self, block: Block, record: Record) -> Result<(), Refusal> {
        self.rules.check_other_record(&self.member, block, record)
    }

    fn check_footer(&self, footer: Block) -> Result<(), Refusal> {
        let Mapped { table, notation, mapping, .. } = &self.member;
        let is_row = |&(_, record): &(usize, Record)| mapping.is_surely_row(table, &**notation, footer, record);
        if table.options.trailer.is_none()
            && let Some((_, row)) = footer.filled().find(is_row)
        {
            let breach = |check| {
                Breach::new(check, format!("the footer {} would be a good row", shown(self.text_of(footer, row))))
            };
            table.options.promises.report(&FOOTER_IS_ROW, breach).map_err(|error| Refusal::of(footer, row, error))?;
        }
        footer.index.records.iter().try_for_each(|&record| self.rules.check_dropped(&self.member, footer, record))
    }

    fn explain(&self, block: Block, record: Record, problem: &Problem) -> Explanation {
        let member = &self.member;
        match (problem, &self.checked_charset) {
            (Problem::Encoding, Some(charset)) => {
                let field = invalid_field(block, record).unwrap_or(0);
                member.about_field(field, charset.invalid(block.field(record, field)))
            }
            (Problem::Value { column, flaw }, _) => {
                let raw = member.mapping.slots[*column].and_then(|slot| slot.text(block, record)).unwrap_or_default();
                let breach = member.reader(*column).explain(raw, flaw);
                Explanation { breach, column: Some(*column), field: member.mapping.field_of(*column) }
            }
            _ if member.table.footer.is_closing(block.text_of(record)) => {
                let cause = format!("{} ends an export, but more text follows", shown(block.text_of(record)));
                Breach::new(&EARLY_CLOSING, cause).into()
            }
            _ => self.rules.explain_shape(member, block, record),
        }
    }

    fn name_of_field(&self, field: usize, line: u64) -> Option<String> {
        self.rules.name_of_field(field, line)
    }
}
