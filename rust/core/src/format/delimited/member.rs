//! Lays out one member of delimited text, and gives it the rules that are this format's own.

use super::advice::BadRow;
use super::guards::Guards;
use super::options::Delimited;
use super::quoting::Quoting;
use super::search::{Halt, Separated, search};
use super::separator_line::separator_line;
use crate::charset::Charset;
use crate::format::header::{Mapped, MappedLayout, RecordRules};
use crate::format::layout::Explanation;
use crate::format::seam::LaidOut;
use crate::property::QuoteHabit;
use crate::record::{Block, Excerpt, Record, Refusal, Syntax};

pub fn lay_out(table: &Delimited, text: Excerpt, charset: &Charset) -> LaidOut {
    let Separated { head, separator_line } = match search(table, text) {
        Ok(separated) => separated,
        Err(Halt::NeedsMore(needs)) => return needs.ask(&table.columns, text),
        Err(Halt::Refused(error)) => return Err(error),
    };
    let member = Mapped::new(&table.columns, &head)?;
    let block = head.block();
    let doubts_needless_quotes = table.quote.is_none() && table.columns.rules.dialect.quotes == QuoteHabit::OnRequest;
    let rules = QuoteRules {
        syntax: head.syntax().clone(),
        doubts_quotes: table.quote.is_none(),
        quoting: doubts_needless_quotes.then(|| Quoting::new(&table.columns.rules, head.syntax())),
        has_separator_line: separator_line > 0,
        ends_in_crlf: memchr::memmem::find(&block.text[..block.index.consumed], b"\r\n").is_some(),
    };
    for &dropped in block.index.records.iter().take(head.first_data) {
        rules.check_dropped(&member, block, dropped).map_err(|refusal| refusal.error)?;
    }
    Ok(Some(Box::new(MappedLayout::new(member, &head, separator_line, rules, Some(charset))?)))
}

struct QuoteRules {
    syntax: Syntax,
    doubts_quotes: bool,
    quoting: Option<Quoting>,
    has_separator_line: bool,
    ends_in_crlf: bool,
}

impl QuoteRules {
    fn guards<'a>(&'a self, member: &'a Mapped) -> Guards<'a> {
        Guards {
            table: &member.table,
            syntax: &self.syntax,
            mapping: &member.mapping,
            doubts_quotes: self.doubts_quotes,
            quoting: self.quoting.as_ref(),
        }
    }
}

impl RecordRules for QuoteRules {
    fn suspect_starts(&self) -> &[u8] {
        if self.has_separator_line { b"sS\"" } else { b"" }
    }

    fn suspects_all(&self, text: &[u8]) -> bool {
        self.quoting.is_some() && self.syntax.quote.iter().any(|&byte| memchr::memchr(byte, text).is_some())
    }

    fn is_repeat(&self, record: &[u8]) -> bool {
        self.has_separator_line
            && separator_line(record)
                .is_some_and(|line| line.length == record.len() && line.separator == self.syntax.separator())
    }

    fn is_misshapen(&self, member: &Mapped, block: Block, record: Record) -> Result<bool, Refusal> {
        let guards = self.guards(member);
        guards.refuse_merged_rows(block, record).map(|()| guards.fault(block, record).is_some())
    }

    fn explain_shape(&self, member: &Mapped, block: Block, record: Record) -> Explanation {
        BadRow { guards: self.guards(member), member, ends_in_crlf: self.ends_in_crlf, block, record }.explain()
    }

    fn check_other_record(&self, member: &Mapped, block: Block, record: Record) -> Result<(), Refusal> {
        self.guards(member).refuse_rows_in_other_record(block, record)
    }

    fn check_dropped(&self, member: &Mapped, block: Block, record: Record) -> Result<(), Refusal> {
        self.guards(member).refuse_swallowed_rows(block, record)
    }
}
