//! Takes one member's sample apart: titles, header, data and footer.

use super::comments;
use super::footer::{self, Trailer};
use super::given::{Findings, Given};
use super::keys::distinct_keys;
use super::labels::{Guess, SampleRecords, TITLE_SEARCH, is_missing, looks_typed};
use super::sample::{Sample, Text};
use super::shape::{CUT_MARK, Shape};
use super::syntax;
use crate::error::{Result, shown};
use crate::format::delimited::{SEPARATORS, is_spaced, separator_line};
use crate::format::fields::{Marked, Notation};
use crate::format::header::Widths;
use crate::property::catalog::{CHARSET, COMMENT, DIALECT, FOOTER_COUNT, HEADER_COUNT, RAGGED, SEPARATOR, TRAILER};
use crate::record::{Block, Excerpt, Index, Record, Syntax, scan};
use std::borrow::Cow;
use std::sync::Arc;

pub struct Outline<'a> {
    pub sample: &'a Sample,
    pub charset: String,
    pub syntax: Syntax,
    notation: Arc<dyn Notation>,
    is_separator_found: bool,
    /// Its format lets a record end anywhere, so that any record could be a row.
    has_any_width: bool,
    pub header: Option<Vec<String>>,
    /// The records before the data, the header included.
    pub skipped: usize,
    /// The number of fields, without the empty ones that spare separators make.
    pub(super) width: usize,
    /// The empty fields before those, as in a sheet that starts at B2.
    pub(super) margin: usize,
    /// What a table must declare besides the separator and the header.
    pub(super) findings: Findings,
    pub(super) trailer: Option<Trailer>,
    pub is_fixed: bool,
    is_ragged: bool,
    /// The table says `decant.ragged`, so even a record of one field is a row.
    takes_any_width: bool,
    /// From a web server's `#Fields:`.
    pub(super) listed_names: Option<Vec<String>>,
    text: Vec<u8>,
    index: Index,
    rows: Vec<Record>,
}

impl<'a> Outline<'a> {
    pub(super) fn new(given: &Given, sample: &'a Sample, text: Text) -> Result<Self> {
        let format = given.table.formats.of(&sample.member);
        let own_notation = format.own_notation();
        let announced = separator_line(&text.bytes).filter(|_| own_notation.is_none());
        let bytes = &text.bytes[announced.as_ref().map_or(0, |line| line.length)..];
        let mut findings = Findings::default();
        if text.must_declare {
            findings.set(&CHARSET.key, &text.charset.name);
        }
        if !given.has(&COMMENT.key) && format.charset().is_some() {
            comments::settle(bytes, &mut findings);
        }
        let listed_names = comments::listed_names(bytes, &mut findings);
        let given = &given.with(&findings.properties)?;
        let own_notation = given.table.formats.of(&sample.member).own_notation();
        let separator = announced.as_ref().map(|line| line.separator).or(given.delimited.separator.as_deref());
        let excerpt = Excerpt { bytes, reaches_end: sample.is_whole };
        let Shape { fit, cut_text } = match &own_notation {
            Some(notation) => Shape { fit: syntax::of_own(given, excerpt, notation.syntax()), cut_text: None },
            None => Shape::find(given, excerpt, separator)?,
        };
        findings.add(fit.findings);
        let mut outline = Self {
            sample,
            charset: format!("{}{}", text.charset.name, if text.has_bom { " with BOM" } else { "" }),
            is_separator_found: own_notation.is_none(),
            notation: own_notation.unwrap_or_else(|| Arc::new(Marked(fit.syntax.clone()))),
            has_any_width: format.named_columns().is_some_and(|columns| columns.widths == Widths::Any),
            syntax: fit.syntax,
            width: fit.width,
            margin: 0,
            header: None,
            skipped: 0,
            is_fixed: cut_text.is_some(),
            is_ragged: false,
            takes_any_width: given.delimited.columns.rules.spelling.is_ragged,
            trailer: None,
            findings,
            text: cut_text.unwrap_or_else(|| bytes.into()),
            index: Index::default(),
            rows: Vec::new(),
            listed_names,
        };
        outline.scan();
        outline.allow_short_records(given);
        let header = outline.choose_header(given);
        if separator.is_none() && outline.shows_separator() {
            outline.take_spaces_into_separator(header);
        }
        outline.take_rows(given, header);
        if header.is_none() && !given.has(&HEADER_COUNT.key) {
            outline.account_for_titles();
        }
        outline.drop_footer(given);
        outline.drop_spare_fields(given);
        Ok(outline)
    }

    /// Rows may lack their last fields. A row that is longer than the first is another matter: a value in it may hold
    /// the separator.
    fn allow_short_records(&mut self, given: &Given) {
        let block = self.records().block;
        let wanted =
            block.filled().filter(|&(_, record)| given.table.options.takes(&self.notation.record_text(block, record)));
        let widths: Vec<_> = wanted.map(|(_, record)| record.fields as usize).collect();
        let widest = widths.iter().copied().max().unwrap_or(1);
        // What is narrow at the ends is a title or a footer.
        let first_wide = widths.iter().position(|&width| width >= self.width).unwrap_or(0);
        let inner = &widths[first_wide..widths.len().saturating_sub(1)];
        let is_uneven = inner.iter().any(|&width| width > 1 && width != self.width);
        let is_declared = self.has_any_width || self.takes_any_width;
        let has_short_records = is_uneven && inner.first() == Some(&widest) && !given.has(&RAGGED.key);
        if is_declared || has_short_records {
            self.width = widest;
            self.is_ragged = true;
        }
        if has_short_records && !is_declared {
            self.findings.set(&RAGGED.key, "true");
            self.findings.note("Some records have fewer fields than the first. Their last columns will be NULL.");
        }
    }

    /// Whether its fields stand between a separator that a table could name.
    pub fn shows_separator(&self) -> bool {
        self.is_separator_found && !self.is_fixed && !self.syntax.separator().is_empty()
    }

    fn scan_with_spaces(&mut self) {
        self.syntax.is_spaced = true;
        self.notation = Arc::new(Marked(self.syntax.clone()));
        self.scan();
    }

    fn scan(&mut self) {
        scan(
            &self.syntax,
            Excerpt { bytes: &self.text, reaches_end: self.sample.is_whole },
            usize::MAX,
            &mut self.index,
        );
        self.index.drop_comments();
    }

    fn records(&self) -> SampleRecords<'_> {
        SampleRecords {
            block: Block { text: &self.text, index: &self.index },
            notation: &*self.notation,
            width: self.width,
            is_ragged: self.is_ragged,
        }
    }

    /// The values of one field in the data rows. A spelling of NULL keeps its quotes, which make it text.
    pub(super) fn column(&self, field: usize) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let sample = self.records();
        let field = self.margin + field;
        self.rows.iter().map(move |&record| match sample.value(record, field) {
            value if !value.is_empty() && is_missing(&value) && !self.syntax.quote.is_empty() => {
                sample.block.field(record, field).into()
            }
            value => value,
        })
    }

    /// For a note, as a regular expression would meet it.
    fn shown(&self, record: Record) -> String {
        let text = self.notation.record_text(self.records().block, record);
        shown(String::from_utf8_lossy(&text).replace(char::from(CUT_MARK), " "))
    }

    fn choose_header(&mut self, given: &Given) -> Option<usize> {
        let sample = self.records();
        if given.has(&HEADER_COUNT.key) || !given.delimited.columns.looks_for_names() {
            let last_counted = given.table.options.header_count.checked_sub(1)?;
            return sample.is_regular(*sample.all().get(last_counted)?).then_some(last_counted);
        }
        let Guess { number, is_header, is_sure } = sample.guess_header()?;
        let record = self.shown(sample.all()[number]);
        if let Some(later) = sample.later_header(number) {
            let later_record = self.shown(sample.all()[later]);
            self.findings.ask(format!(
                "If the header is {later_record} and all above it is no data, add -p decant.header.count={}; otherwise {}.",
                later + 1,
                number + usize::from(is_header)
            ));
        }
        if !is_header {
            self.findings.note(format!(
                "{record} is taken for data. If it is a header, add -p decant.header.count={}.",
                number + 1
            ));
        } else if !is_sure {
            self.findings
                .note(format!("{record} is taken for a header. If it is data, add -p decant.header=position."));
        }
        is_header.then_some(number)
    }

    /// Where the reader would, as in `id, v`. Spaces can uncover quotes, and then records end elsewhere.
    fn take_spaces_into_separator(&mut self, header: Option<usize>) {
        let sample = self.records();
        let is_candidate = SEPARATORS.contains(&self.syntax.separator());
        if is_candidate
            && header.is_some_and(|number| {
                !sample.is_sqlcmd_rule(number + 1) && is_spaced(sample.block, sample.all()[number])
            })
        {
            self.scan_with_spaces();
        } else if is_candidate
            && header.is_none()
            && sample.block.filled().all(|(_, record)| is_spaced(sample.block, record))
        {
            // Without a header the reader does not look for the spaces.
            self.findings.set(&SEPARATOR.key, String::from_utf8_lossy(self.syntax.separator()) + " ");
            self.scan_with_spaces();
        }
    }

    fn take_rows(&mut self, given: &Given, header: Option<usize>) {
        let sample = self.records();
        let is_taken =
            |record| self.is_fixed || given.table.options.takes(&self.notation.record_text(sample.block, record));
        let titles = || {
            sample
                .all()
                .iter()
                .take(TITLE_SEARCH)
                .position(|&record| sample.is_regular(record) || !is_taken(record))
                .unwrap_or(0)
        };
        let counted = if given.has(&HEADER_COUNT.key) { given.table.options.header_count } else { titles() };
        // Empty rows need no count, and the next delivery may lack them.
        let last_title = sample.block.filled().map(|(number, _)| number).take_while(|&number| number < counted).last();
        let skipped = header.or(last_title).map_or(0, |number| number + 1);
        let header = header.and_then(|number| sample.all().get(number).copied());
        let may_be_ruled = given.delimited.columns.underline.is_some() || !given.has(&DIALECT.key);
        let is_ruled = header.is_some() && may_be_ruled && sample.is_sqlcmd_rule(skipped);
        let is_header_copy =
            |record| header.is_some_and(|header| sample.block.text_of(record).ends_with(sample.block.text_of(header)));
        let below = sample.all().iter().copied().skip(skipped + usize::from(is_ruled));
        let is_row = |record| sample.is_regular(record) || self.takes_any_width && !sample.block.is_empty_row(record);
        let rows = below.filter(|&record| is_row(record) && is_taken(record) && !is_header_copy(record)).collect();
        let names = |header| {
            (0..self.width).map(|field| String::from_utf8_lossy(&sample.value(header, field)).into()).collect()
        };
        self.header = header.map(names);
        self.rows = rows;
        // Fixed-width text has no dialects, so there the count takes in the dashes.
        self.skipped = skipped + usize::from(is_ruled && self.is_fixed);
        if is_ruled && !self.is_fixed {
            self.findings.set(&DIALECT.key, "sqlcmd");
        }
    }

    /// Without a header, only its width sets a title apart, and a row that lacks its last fields is as narrow.
    fn account_for_titles(&mut self) {
        let sample = self.records();
        let titles = sample.block.filled().take_while(|(number, _)| *number < self.skipped);
        let titles: Vec<_> = titles.map(|(_, title)| title).collect();
        let like_a_row = titles.iter().find(|title| title.fields > 1 && looks_typed(&sample.value(**title, 0)));
        let Some(&example) = like_a_row.or(titles.first()) else { return };
        let remark = format!("{} is taken for a title.", self.shown(example));
        if like_a_row.is_none() {
            return self.findings.note(remark);
        }
        self.findings.ask(format!(
            "{remark} If it is one, confirm it with -p decant.header.count={}; if it is a row, add -p decant.ragged=true.",
            self.skipped
        ));
    }

    fn drop_footer(&mut self, given: &Given) {
        if !self.sample.is_whole {
            return;
        }
        let below = self.records().block.filled().filter(|(number, _)| *number >= self.skipped);
        let below: Vec<_> = below.map(|(_, record)| record).collect();
        let has_trailer = given.has(&TRAILER.key) || self.findings.value(&TRAILER.key).is_some();
        let count = if given.has(&FOOTER_COUNT.key) || has_trailer || self.is_fixed {
            given.table.options.footer_count.max(has_trailer.into())
        } else {
            self.guess_footer_count(&below)
        };
        if let Some(first_dropped) = below.get(below.len().saturating_sub(count)) {
            self.rows.retain(|record| record.first < first_dropped.first);
        }
    }

    /// A record that could be a row is never dropped on a guess, and in a sheet any could.
    fn guess_footer_count(&mut self, below: &[Record]) -> usize {
        let count = match footer::guess(self.records(), below, &self.rows) {
            footer::Guess::NoFooter => return 0,
            footer::Guess::Footer(trailer) if !self.has_any_width => {
                return self.trailer.insert(trailer).records;
            }
            footer::Guess::Footer(Trailer { records, .. }) | footer::Guess::Doubtful { records } => records,
        };
        let first = self.shown(below[below.len() - count]);
        self.findings.ask(format!(
            "If {first} starts a footer that every member has, add -p decant.footer.count={count}; if it is a row, 0."
        ));
        0
    }

    fn drop_spare_fields(&mut self, given: &Given) {
        let Some(header) = self.header.clone().filter(|_| self.sample.is_whole) else { return };
        let is_spare =
            |&field: &usize| header[field].trim().is_empty() && self.column(field).all(|value| value.is_empty());
        let end = self.width - (1..self.width).rev().take_while(is_spare).count();
        let margin = (0..end - 1).take_while(is_spare).count();
        // Only names can pass over a margin.
        let has_names = given.delimited.columns.looks_for_names() && distinct_keys(&header[margin..end]).is_some();
        self.margin = if has_names && !self.is_fixed { margin } else { 0 };
        self.width = end - self.margin;
        self.header = Some(header[self.margin..end].into());
    }
}
