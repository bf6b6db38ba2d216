//! Says why a row is bad, and tries each cure on it before offering that.
//!
//! A wrong cure can work: `decant.ragged` makes a row of half a record. So it is offered only if nothing else explains
//! the record.

use super::guards::{Fault, Guards};
use super::head_guards::delimiter_found;
use super::search::SEPARATORS;
use crate::check::cures::*;
use crate::check::list::{LETTER_ESCAPE, NEEDLESS_QUOTES, PADDED_QUOTES, WRONG_QUOTES};
use crate::check::{Breach, Check};
use crate::error::shown;
use crate::format::header::Mapped;
use crate::format::layout::Explanation;
use crate::record::{Block, Record, Syntax};

pub struct BadRow<'a> {
    pub guards: Guards<'a>,
    pub member: &'a Mapped,
    /// So do the member's first records.
    pub ends_in_crlf: bool,
    pub block: Block<'a>,
    pub record: Record,
}

impl BadRow<'_> {
    pub fn explain(&self) -> Explanation {
        let about = |check: &'static Check, field, what: &str| {
            Breach::new(check, format!("{} {what}", shown(self.block.field(self.record, field))))
        };
        let (field, breach) = match self.guards.fault(self.block, self.record) {
            None => return self.explain_width().into(),
            Some(Fault::WrongQuotes(field)) => {
                let breach = about(&WRONG_QUOTES, field, "has text after its closing quote, or a stray quote")
                    .offer_if(self.is_cured_by(|syntax| syntax.pads_quotes = true), &TRIM_SPACES)
                    .offer_if(self.is_cured_by_backslash(), &BACKSLASH)
                    .offer_if(self.is_cured_by(|syntax| syntax.has_bare_quotes = true), &BARE_QUOTES)
                    .offer_if(self.is_cured_by(|syntax| syntax.quote.clear()), &NO_QUOTES)
                    .remark("Otherwise no quoteChar reads it: ask the sender to mend it.");
                (field, breach)
            }
            Some(Fault::PaddedQuotes(field)) => (
                field,
                about(&PADDED_QUOTES, field, "has spaces before its quotes").offer(&TRIM_SPACES).offer(&NO_QUOTES),
            ),
            Some(Fault::NeedlessQuotes(field)) => {
                let what = "has quotes that it does not need, and its exporter writes none by default";
                (field, about(&NEEDLESS_QUOTES, field, what).offer(&NO_QUOTES).offer(&USUAL_QUOTES))
            }
            Some(Fault::LetterEscape(field)) => {
                let what = "has an escape before n, r, t or 0, which would be read as that letter";
                (field, about(&LETTER_ESCAPE, field, what).offer_each(&EXPORTER, self.exporters()).offer(&NO_ESCAPE))
            }
        };
        self.member.about_field(field, breach)
    }

    fn explain_width(&self) -> Breach {
        let Guards { syntax, .. } = self.guards;
        let has_escapes = self.is_cured_by_backslash() || self.text().ends_with(b"\\");
        let has_padded_quotes = self.is_cured_by(|syntax| syntax.pads_quotes = true);
        let has_stray_quotes = self.guards.has_quoted_line_break(self.block, self.record)
            || self.is_cured_by(|syntax| syntax.quote.clear());
        let is_separator =
            |own: &&[u8]| self.is_cured_by(|other| *other = other.clone().with_fields(own, syntax.escape()));
        let separator = SEPARATORS.into_iter().find(is_separator).filter(|_| self.record.fields == 1);
        let record_end = self.crlf_as_only_end().or_else(|| self.own_record_end());
        let is_explained = has_escapes || has_padded_quotes || has_stray_quotes || record_end.is_some();
        let breach = (self.member.wrong_width(self.block, self.record))
            .offer_if(has_escapes, &BACKSLASH)
            .offer_if(has_padded_quotes, &TRIM_SPACES)
            .offer_if(has_stray_quotes, &NO_QUOTES)
            .offer_each(&OTHER_RECORD_END, record_end.as_deref().map(delimiter_found))
            .offer_each(&OTHER_SEPARATOR, separator.map(delimiter_found));
        if is_explained || self.goes_on_below() {
            breach
        } else {
            self.member.with_ragged(breach, self.block, self.record)
        }
    }

    fn text(&self) -> &[u8] {
        self.block.text_of(self.record)
    }

    /// What follows the record, from its end on.
    fn after(&self) -> &[u8] {
        &self.block.text[self.block.index.span(self.record).end..]
    }

    /// Whether the record would be a good row under a changed syntax.
    fn is_cured_by(&self, change: impl FnOnce(&mut Syntax)) -> bool {
        let mut syntax = self.guards.syntax.clone();
        change(&mut syntax);
        self.guards.try_under(syntax, self.text()).is_some_and(|values| values.all_are_good)
    }

    fn is_cured_by_backslash(&self) -> bool {
        self.is_cured_by(|syntax| *syntax = syntax.clone().with_fields(syntax.separator(), Some(b'\\')))
    }

    /// The databases' dialects have their own separator, quote and header, so the cure must keep the table's.
    fn exporters(&self) -> [[String; 5]; 2] {
        let Guards { syntax, table, .. } = self.guards;
        let [separator, quote] =
            [syntax.separator(), &syntax.quote].map(|mark| String::from_utf8_lossy(mark).into_owned());
        let header = if table.looks_for_names() { "auto" } else { "position" };
        [("PostgreSQL", "postgres"), ("MySQL", "mysql")]
            .map(|(name, dialect)| [name.into(), dialect.into(), separator.clone(), quote.clone(), header.into()])
    }

    /// A lone LF or CR inside a value, in a file whose records end in CRLF.
    fn crlf_as_only_end(&self) -> Option<Vec<u8>> {
        let syntax = self.guards.syntax;
        (self.ends_in_crlf && syntax.end().is_none() && syntax.end_length(self.after()) == 1).then(|| b"\r\n".into())
    }

    /// `1,2&|` has the marks of a longer record end.
    fn own_record_end(&self) -> Option<Vec<u8>> {
        let syntax = self.guards.syntax;
        let count = self.text().iter().rev().take_while(|byte| b"|~^&#@".contains(byte)).count();
        let marks = &self.text()[self.text().len() - count..];
        let has_own_mark = marks.iter().any(|mark| !syntax.separator().contains(mark));
        (has_own_mark && syntax.end().is_none())
            .then(|| [marks, &self.after()[..syntax.end_length(self.after())]].concat())
    }

    /// Whether it and the next line would make one row, so that a line break stands in a value.
    fn goes_on_below(&self) -> bool {
        let syntax = self.guards.syntax;
        let next_line = syntax.lines(self.after()).nth(1).filter(|line| !line.is_empty());
        next_line
            .is_some_and(|line| self.guards.try_under(syntax.clone(), &[self.text(), b" ", line].concat()).is_some())
    }
}
