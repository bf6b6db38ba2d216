//! Takes one member's sample apart: titles, header, data and footer.

use super::given::{Findings, Given};
use super::labels::{Guess, Sheet, is_missing};
use super::sample::{Sample, Text};
use super::syntax;
use crate::error::shown;
use crate::format::delimited::{SEPARATORS, is_spaced, separator_line};
use crate::property::catalog::{CHARSET, DIALECT, FOOTER_COUNT, HEADER_COUNT};
use crate::text::{Block, Excerpt, Index, Record, Syntax, rows_affected, scan};
use std::borrow::Cow;

const FOOTER_WORDS: [&str; 6] = ["total", "trailer", "end of", "eof", "record count", "row count"];

pub struct Outline<'a> {
    pub sample: &'a Sample,
    pub charset: String,
    pub syntax: Syntax,
    pub header: Option<Vec<String>>,
    /// The records before the data, the header included.
    pub skipped: usize,
    /// The number of fields, without the empty ones that spare separators make.
    pub(super) width: usize,
    /// What a table must declare besides the separator and the header.
    pub(super) findings: Findings,
    /// Its last record looks like a footer.
    pub(super) has_footer: bool,
    text: Vec<u8>,
    index: Index,
    rows: Vec<Record>,
}

impl<'a> Outline<'a> {
    pub(super) fn new(given: &Given, sample: &'a Sample, text: Text) -> Self {
        let announced = separator_line(&text.bytes).filter(|_| !given.table.text.is_literal);
        let separator = announced.as_ref().map(|line| line.separator).or(given.delimited.separator.as_deref());
        let bytes = &text.bytes[announced.as_ref().map_or(0, |line| line.length)..];
        let fit = syntax::find(given, Excerpt { bytes, reaches_end: sample.is_whole }, separator);
        let mut outline = Self {
            sample,
            charset: format!("{}{}", text.charset.name, if text.has_bom { " with BOM" } else { "" }),
            syntax: fit.syntax,
            width: fit.width,
            header: None,
            skipped: 0,
            has_footer: false,
            findings: fit.findings,
            text: bytes.into(),
            index: Index::default(),
            rows: Vec::new(),
        };
        if text.must_declare {
            outline.findings.set(&CHARSET.key, &text.charset.name);
        }
        outline.scan();
        let header = outline.choose_header(given);
        if separator.is_none() {
            outline.take_spaces_into_separator(header);
        }
        outline.take_rows(given, header);
        outline.drop_footer(given);
        outline.drop_spare_fields();
        outline
    }

    fn scan(&mut self) {
        scan(
            &self.syntax,
            Excerpt { bytes: &self.text, reaches_end: self.sample.is_whole },
            usize::MAX,
            &mut self.index,
        );
    }

    fn sheet(&self) -> Sheet<'_> {
        Sheet { block: Block { text: &self.text, index: &self.index }, syntax: &self.syntax, width: self.width }
    }

    /// The values of one field in the data rows. A spelling of NULL keeps its quotes, which make it text.
    pub(super) fn column(&self, field: usize) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let sheet = self.sheet();
        self.rows.iter().map(move |&record| match sheet.value(record, field) {
            value if !value.is_empty() && is_missing(&value) => sheet.block.field(record, field).into(),
            value => value,
        })
    }

    fn choose_header(&mut self, given: &Given) -> Option<usize> {
        let sheet = self.sheet();
        if given.has(&HEADER_COUNT.key) || !given.delimited.looks_for_names() {
            let last_counted = given.table.text.header_count.checked_sub(1)?;
            return sheet.is_regular(*sheet.records().get(last_counted)?).then_some(last_counted);
        }
        let Guess { number, is_header, is_sure } = sheet.guess_header()?;
        let record = shown(sheet.block.text_of(sheet.records()[number]));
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
        }
    }

    fn take_rows(&mut self, given: &Given, header: Option<usize>) {
        let sheet = self.sheet();
        let skipped = header.map_or(given.table.text.header_count, |number| number + 1);
        let header = header.and_then(|number| sheet.records().get(number).copied());
        let may_be_ruled = given.delimited.dialect.ruled_header || !given.has(&DIALECT.key);
        let is_ruled = header.is_some() && may_be_ruled && sheet.is_sqlcmd_rule(skipped);
        let is_header_copy =
            |record| header.is_some_and(|header| sheet.block.text_of(record).ends_with(sheet.block.text_of(header)));
        let below = sheet.records().iter().copied().skip(skipped + usize::from(is_ruled));
        let rows = below.filter(|&record| sheet.is_regular(record) && !is_header_copy(record)).collect();
        let names =
            |header| (0..self.width).map(|field| String::from_utf8_lossy(&sheet.value(header, field)).into()).collect();
        self.header = header.map(names);
        self.rows = rows;
        self.skipped = skipped;
        if is_ruled {
            self.findings.set(&DIALECT.key, "sqlcmd");
        }
    }

    fn drop_footer(&mut self, given: &Given) {
        if !self.sample.is_whole {
            return;
        }
        let below = self.sheet().block.filled().filter(|(number, _)| *number >= self.skipped);
        let last_first: Vec<_> = below.rev().map(|(_, record)| record).collect();
        let count = match last_first.first() {
            Some(&last) if !given.has(&FOOTER_COUNT.key) => self.guess_footer_count(last),
            _ => given.table.text.footer_count,
        };
        if let Some(first_dropped) = count.checked_sub(1).and_then(|before| last_first.get(before)) {
            self.rows.retain(|record| record.first < first_dropped.first);
        }
    }

    fn guess_footer_count(&mut self, last: Record) -> usize {
        let sheet = self.sheet();
        let first = String::from_utf8_lossy(&sheet.value(last, 0)).trim().to_lowercase();
        let starts_with =
            |word: &&str| first.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
        let line = sheet.block.text_of(last);
        if rows_affected(line).is_some() || !FOOTER_WORDS.iter().any(starts_with) {
            return 0;
        }
        let line = shown(line);
        let could_be_row = sheet.is_regular(last);
        self.has_footer = true;
        // A record that could be a row is never dropped on a guess.
        if could_be_row {
            self.findings.note(format!(
                "If the last record {line} is a footer that every member has, add -p decant.footer.count=1."
            ));
            return 0;
        }
        self.findings.note(format!("The last record {line} is taken for a footer that every member has."));
        self.findings.set(&FOOTER_COUNT.key, "1");
        1
    }

    fn drop_spare_fields(&mut self) {
        let Some(header) = self.header.as_ref().filter(|_| self.sample.is_whole) else { return };
        let is_spare =
            |&field: &usize| header[field].trim().is_empty() && self.column(field).all(|value| value.is_empty());
        self.width -= (1..self.width).rev().take_while(is_spare).count();
        self.header.iter_mut().for_each(|header| header.truncate(self.width));
    }
}
