//! Takes one member's sample apart: titles, header, data and footer.

use super::comments;
use super::footer::{self, Trailer};
use super::given::{Findings, Given};
use super::keys::distinct_keys;
use super::labels::{Guess, Sheet, TITLE_SEARCH, is_missing, looks_typed};
use super::sample::{Sample, Text};
use super::shape::{CUT_MARK, Shape};
use crate::error::{Result, shown};
use crate::format::delimited::{SEPARATORS, is_spaced, separator_line};
use crate::property::catalog::{CHARSET, COMMENT, DIALECT, FOOTER_COUNT, HEADER_COUNT, RAGGED, SEPARATOR, TRAILER};
use crate::text::{Block, Excerpt, Index, Record, Syntax, scan};
use std::borrow::Cow;

pub struct Outline<'a> {
    pub sample: &'a Sample,
    pub charset: String,
    pub syntax: Syntax,
    pub header: Option<Vec<String>>,
    /// The records before the data, the header included.
    pub skipped: usize,
    /// The number of fields, without the empty ones that spare separators make.
    pub(super) width: usize,
    /// The empty fields before those, as in a sheet that starts at B2.
    margin: usize,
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
        let announced =
            separator_line(&text.bytes).filter(|_| !given.table.text.is_literal && !sample.member.is_sheet());
        let bytes = &text.bytes[announced.as_ref().map_or(0, |line| line.length)..];
        let mut findings = Findings::default();
        if text.must_declare {
            findings.set(&CHARSET.key, &text.charset.name);
        }
        if !given.has(&COMMENT.key) {
            comments::settle(bytes, &mut findings);
        }
        let listed_names = comments::listed_names(bytes, &mut findings);
        let mut own = given.with(&findings.properties)?;
        if sample.member.is_sheet() {
            own = own.of_sheets()?;
        }
        let given = &own;
        let separator = announced.as_ref().map(|line| line.separator).or(given.delimited.separator.as_deref());
        let Shape { fit, cut_text } = Shape::find(given, Excerpt { bytes, reaches_end: sample.is_whole }, separator)?;
        findings.add(fit.findings);
        let mut outline = Self {
            sample,
            charset: format!("{}{}", text.charset.name, if text.has_bom { " with BOM" } else { "" }),
            syntax: fit.syntax,
            width: fit.width,
            margin: 0,
            header: None,
            skipped: 0,
            is_fixed: cut_text.is_some(),
            is_ragged: false,
            takes_any_width: given.delimited.rules.spelling.is_ragged,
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
        if separator.is_none() && !outline.is_fixed {
            outline.take_spaces_into_separator(header);
        }
        outline.take_rows(given, header);
        if header.is_none() && !given.has(&HEADER_COUNT.key) {
            outline.account_for_titles(given);
        }
        outline.drop_footer(given);
        outline.drop_spare_fields(given);
        Ok(outline)
    }

    /// Rows may lack their last fields. A row that is longer than the first is another matter: a value in it may hold
    /// the separator.
    fn allow_short_records(&mut self, given: &Given) {
        let block = self.sheet().block;
        let wanted = block.filled().filter(|&(_, record)| given.table.text.takes(block.text_of(record)));
        let widths: Vec<_> = wanted.map(|(_, record)| record.fields as usize).collect();
        let widest = widths.iter().copied().max().unwrap_or(1);
        // What is narrow at the ends is a title or a footer.
        let first_wide = widths.iter().position(|&width| width >= self.width).unwrap_or(0);
        let inner = &widths[first_wide..widths.len().saturating_sub(1)];
        let is_uneven = inner.iter().any(|&width| width > 1 && width != self.width);
        let is_declared = self.sample.member.is_sheet() || self.takes_any_width;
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

    fn scan(&mut self) {
        scan(
            &self.syntax,
            Excerpt { bytes: &self.text, reaches_end: self.sample.is_whole },
            usize::MAX,
            &mut self.index,
        );
        self.index.drop_comments();
    }

    fn sheet(&self) -> Sheet<'_> {
        Sheet {
            block: Block { text: &self.text, index: &self.index },
            syntax: &self.syntax,
            width: self.width,
            is_ragged: self.is_ragged,
        }
    }

    /// The values of one field in the data rows. A spelling of NULL keeps its quotes, which make it text.
    pub(super) fn column(&self, field: usize) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let sheet = self.sheet();
        let field = self.margin + field;
        self.rows.iter().map(move |&record| match sheet.value(record, field) {
            value if !value.is_empty() && is_missing(&value) => sheet.block.field(record, field).into(),
            value => value,
        })
    }

    /// For a note, as a regular expression would meet it.
    fn shown(&self, given: &Given, record: Record) -> String {
        let text = given.delimited.text_of(&self.syntax, self.sheet().block, record);
        shown(String::from_utf8_lossy(&text).replace(char::from(CUT_MARK), " "))
    }

    fn choose_header(&mut self, given: &Given) -> Option<usize> {
        let sheet = self.sheet();
        if given.has(&HEADER_COUNT.key) || !given.delimited.looks_for_names() {
            let last_counted = given.table.text.header_count.checked_sub(1)?;
            return sheet.is_regular(*sheet.records().get(last_counted)?).then_some(last_counted);
        }
        let Guess { number, is_header, is_sure } = sheet.guess_header()?;
        let record = self.shown(given, sheet.records()[number]);
        if let Some(later) = sheet.later_header(number) {
            let later_record = self.shown(given, sheet.records()[later]);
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
        let sheet = self.sheet();
        let is_candidate = SEPARATORS.contains(&self.syntax.separator());
        if is_candidate
            && header.is_some_and(|number| {
                !sheet.is_sqlcmd_rule(number + 1) && is_spaced(sheet.block, sheet.records()[number])
            })
        {
            self.syntax.is_spaced = true;
            self.scan();
        } else if is_candidate
            && header.is_none()
            && sheet.block.filled().all(|(_, record)| is_spaced(sheet.block, record))
        {
            // Without a header the reader does not look for the spaces.
            self.findings.set(&SEPARATOR.key, String::from_utf8_lossy(self.syntax.separator()) + " ");
            self.syntax.is_spaced = true;
            self.scan();
        }
    }

    fn take_rows(&mut self, given: &Given, header: Option<usize>) {
        let sheet = self.sheet();
        let is_taken = |record| self.is_fixed || given.table.text.takes(sheet.block.text_of(record));
        let titles = || {
            sheet
                .records()
                .iter()
                .take(TITLE_SEARCH)
                .position(|&record| sheet.is_regular(record) || !is_taken(record))
                .unwrap_or(0)
        };
        let counted = if given.has(&HEADER_COUNT.key) { given.table.text.header_count } else { titles() };
        // Empty rows need no count, and the next delivery may lack them.
        let last_title = sheet.block.filled().map(|(number, _)| number).take_while(|&number| number < counted).last();
        let skipped = header.or(last_title).map_or(0, |number| number + 1);
        let header = header.and_then(|number| sheet.records().get(number).copied());
        let may_be_ruled = given.delimited.rules.dialect.ruled_header || !given.has(&DIALECT.key);
        let is_ruled = header.is_some() && may_be_ruled && sheet.is_sqlcmd_rule(skipped);
        let is_header_copy =
            |record| header.is_some_and(|header| sheet.block.text_of(record).ends_with(sheet.block.text_of(header)));
        let below = sheet.records().iter().copied().skip(skipped + usize::from(is_ruled));
        let is_row = |record| sheet.is_regular(record) || self.takes_any_width && !sheet.block.is_empty_row(record);
        let rows = below.filter(|&record| is_row(record) && is_taken(record) && !is_header_copy(record)).collect();
        let names =
            |header| (0..self.width).map(|field| String::from_utf8_lossy(&sheet.value(header, field)).into()).collect();
        self.header = header.map(names);
        self.rows = rows;
        // Fixed-width text has no dialects, so there the count takes in the dashes.
        self.skipped = skipped + usize::from(is_ruled && self.is_fixed);
        if is_ruled && !self.is_fixed {
            self.findings.set(&DIALECT.key, "sqlcmd");
        }
    }

    /// Without a header, only its width sets a title apart, and a row that lacks its last fields is as narrow.
    fn account_for_titles(&mut self, given: &Given) {
        let sheet = self.sheet();
        let titles = sheet.block.filled().take_while(|(number, _)| *number < self.skipped);
        let titles: Vec<_> = titles.map(|(_, title)| title).collect();
        let like_a_row = titles.iter().find(|title| title.fields > 1 && looks_typed(&sheet.value(**title, 0)));
        let Some(&example) = like_a_row.or(titles.first()) else { return };
        let remark = format!("{} is taken for a title.", self.shown(given, example));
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
        let below = self.sheet().block.filled().filter(|(number, _)| *number >= self.skipped);
        let below: Vec<_> = below.map(|(_, record)| record).collect();
        let has_trailer = given.has(&TRAILER.key) || self.findings.value(&TRAILER.key).is_some();
        let count = if given.has(&FOOTER_COUNT.key) || has_trailer || self.is_fixed {
            given.table.text.footer_count.max(has_trailer.into())
        } else {
            self.guess_footer_count(given, &below)
        };
        if let Some(first_dropped) = below.get(below.len().saturating_sub(count)) {
            self.rows.retain(|record| record.first < first_dropped.first);
        }
    }

    /// A record that could be a row is never dropped on a guess, and in a sheet any could.
    fn guess_footer_count(&mut self, given: &Given, below: &[Record]) -> usize {
        let count = match footer::guess(self.sheet(), below, &self.rows) {
            footer::Guess::NoFooter => return 0,
            footer::Guess::Footer(trailer) if !self.sample.member.is_sheet() => {
                return self.trailer.insert(trailer).records;
            }
            footer::Guess::Footer(Trailer { records, .. }) | footer::Guess::Doubtful { records } => records,
        };
        let first = self.shown(given, below[below.len() - count]);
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
        let has_names = given.delimited.looks_for_names() && distinct_keys(&header[margin..end]).is_some();
        self.margin = if has_names && !self.is_fixed { margin } else { 0 };
        self.width = end - self.margin;
        self.header = Some(header[self.margin..end].into());
    }
}
