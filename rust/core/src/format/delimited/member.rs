//! The delimited format as `scan` sees it.

use super::advice::{Above, BadRow};
use super::later_headers::LaterHeaders;
use super::mapping::Mapping;
use super::options::Delimited;
use super::quoting::Quoting;
use super::record_guards::Guards;
use super::search::{Found, Halt, search};
use super::sort::{Sorter, Unsorted};
use crate::batch::Sink;
use crate::charset::Charset;
use crate::error::{Result, shown};
use crate::format::fields::{FieldReader, FieldRules, check, fill};
use crate::format::layout::{Cuts, Edge, Explanation, Format, Heading, Layout, Sorted};
use crate::format::problems::{Problem, Problems};
use crate::format::rows::Rows;
use crate::property::catalog::{HeaderMode, Promise};
use crate::text::{Block, Excerpt, Framing, Index, Record, Refusal};
use crate::values::is_blank;
use std::borrow::Cow;
use std::sync::Arc;

impl Format for Delimited {
    fn lay_out(self: Arc<Self>, head: Excerpt, charset: &Charset) -> Result<Option<Box<dyn Layout>>> {
        match search(&self, head) {
            Ok(found) => Ok(Some(Box::new(MemberLayout::new(self.clone(), found, charset)))),
            Err(Halt::NeedsMore(needs)) => self.text.check_held(head.bytes.len() + needs.0, "header").map(|()| None),
            Err(Halt::Refused(error)) => Err(error),
        }
    }

    /// A count of rows is checked against all of them, so one reader must see them.
    fn cuts(&self) -> Cuts {
        if self.rules.dialect.row_count_trailer { Cuts::Never } else { Cuts::Anywhere }
    }

    fn rules(&self) -> Option<&FieldRules> {
        Some(&self.rules)
    }

    fn has_headings(&self) -> bool {
        self.header_mode == HeaderMode::Auto
    }

    fn quote(&self) -> Option<&[u8]> {
        Some(self.quote.as_deref().unwrap_or(b"\"")).filter(|quote| !quote.is_empty())
    }
}

/// What the head has settled, which stays as it is while the member is read.
struct Settled {
    table: Arc<Delimited>,
    framing: Framing,
    mapping: Mapping,
    quoting: Option<Quoting>,
    takes_any_bytes: bool,
    unread_fields: Vec<usize>,
}

impl Settled {
    fn guards(&self) -> Guards<'_> {
        Guards {
            table: &self.table,
            syntax: &self.framing.syntax,
            mapping: &self.mapping,
            quoting: self.quoting.as_ref(),
        }
    }

    fn reader(&self, column: usize) -> FieldReader<'_> {
        self.table.rules.reader(&self.framing.syntax, column)
    }

    /// A value is lost under a blank label, or where `decant.ragged` cuts a record.
    fn check_all_fields(&self, block: Block, record: Record) -> Result<()> {
        let unread = self.unread_fields.iter().copied().chain(self.mapping.width..record.fields as usize);
        let mut values = unread.filter_map(|field| block.field_if_any(record, field));
        let Some(lost) = values.find(|value| !is_blank(&self.framing.syntax.text_of(value))) else { return Ok(()) };
        self.table.text.promises.broken(Promise::AllFields, || format!("no column takes the value {}", shown(lost)))
    }
}

struct MemberLayout {
    settled: Settled,
    sorter: Sorter,
    heading: Option<Heading>,
    above: Above,
}

impl MemberLayout {
    fn new(table: Arc<Delimited>, Found { head, mapping, separator_line }: Found, charset: &Charset) -> Self {
        let block = head.block();
        let named = head.header.iter().flat_map(|header| header.naming.field_of.keys().copied());
        let must_agree = table.has_headings() && block.filled().next().is_some();
        let doubts_quotes = table.rules.dialect.doubts_needless_quotes && table.quote.is_none();
        Self {
            sorter: Sorter::new(&head.syntax, LaterHeaders::new(&table, &head, &mapping), separator_line > 0),
            heading: must_agree.then(|| Heading(named.collect())),
            above: Above {
                has_header: head.header.is_some(),
                records: head.first_data,
                ends_in_crlf: memchr::memmem::find(&block.text[..block.index.consumed], b"\r\n").is_some(),
            },
            settled: Settled {
                quoting: doubts_quotes.then(|| Quoting::new(&table, &head.syntax)),
                // Misdeclared text is no text at all, even to Hive.
                takes_any_bytes: table.text.is_literal && !charset.is_misdeclared(),
                unread_fields: mapping.unread_fields(),
                framing: Framing {
                    records_above: block.filled().take_while(|(number, _)| *number < head.first_data).count() as u64,
                    has_data: !head.sample.is_empty(),
                    data_start: separator_line + block.index.start_of(head.first_data),
                    footer: table.footer(),
                    syntax: head.syntax.clone(),
                },
                mapping,
                table,
            },
        }
    }
}

impl Layout for MemberLayout {
    fn framing(&self) -> &Framing {
        &self.settled.framing
    }

    fn heading(&self) -> Option<Heading> {
        self.heading.clone()
    }

    fn sort(&mut self, text: &[u8], index: &mut Index, sorted: &mut Sorted) -> std::result::Result<(), Refusal> {
        let is_valid = self.settled.takes_any_bytes || simdutf8::basic::from_utf8(text).is_ok();
        self.sorter.sort(self.settled.guards(), Unsorted { text, index, is_valid }, sorted)?;
        let Settled { table, unread_fields, .. } = &self.settled;
        let may_lose_values = table.rules.spelling.is_ragged || !unread_fields.is_empty();
        if may_lose_values && table.text.promises.watches(Promise::AllFields) {
            for &record in &sorted.rows {
                let outcome = self.settled.check_all_fields(Block { text, index }, record);
                outcome.map_err(|error| Refusal::at(index.span(record).start, error))?;
            }
        }
        Ok(())
    }

    fn fill(&self, rows: Rows, column: usize, mut sink: Sink, problems: &mut Problems) {
        let Some(source) = self.settled.mapping.sources[column] else { return sink.lane.fill(None) };
        fill(self.settled.reader(column), source, rows, sink, problems);
    }

    fn check(&self, rows: Rows, column: usize, problems: &mut Problems) {
        let Some(source) = self.settled.mapping.sources[column] else { return };
        check(self.settled.reader(column), source, rows, problems);
    }

    fn text_of<'t>(&self, block: Block<'t>, record: Record) -> Cow<'t, [u8]> {
        self.settled.table.text_of(&self.settled.framing.syntax, block, record)
    }

    fn is_no_row(&self, block: Block, record: Record) -> std::result::Result<bool, Refusal> {
        self.sorter.is_header_copy(self.settled.guards(), block, record)
    }

    fn check_other_record(&self, block: Block, record: Record) -> std::result::Result<(), Refusal> {
        self.settled.guards().refuse_rows_in_other_record(block, record)
    }

    fn check_footer(&self, footer: Block) -> std::result::Result<(), Refusal> {
        let Settled { table, mapping, framing, .. } = &self.settled;
        let is_row = |&(_, record): &(usize, Record)| mapping.is_surely_row(table, &framing.syntax, footer, record);
        if table.text.trailer.is_none()
            && let Some((_, row)) = footer.filled().find(is_row)
        {
            let what = || format!("the footer {} would be a good row", shown(footer.text_of(row)));
            let noted = table.text.promises.broken(Promise::Footer, what);
            noted.map_err(|error| Refusal::at(footer.index.span(row).start, error))?;
        }
        footer.index.records.iter().try_for_each(|&record| self.settled.guards().refuse_swallowed_rows(footer, record))
    }

    fn explain(&self, block: Block, record: Record, problem: &Problem, edge: Edge, charset: &Charset) -> Explanation {
        BadRow { guards: self.settled.guards(), above: &self.above, block, record, edge }.explain(problem, charset)
    }
}
