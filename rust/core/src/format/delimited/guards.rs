//! The rules that keep one record from being misread. Each shows what it catches, and a look-alike that passes.

use super::quoting::Quoting;
use crate::check::Breach;
use crate::check::cures::{NO_QUOTES, USUAL_QUOTES};
use crate::check::list::{MERGED_ROWS, SWALLOWED_ROWS};
use crate::error::shown;
use crate::format::fields::Marked;
use crate::format::header::{Mapping, NamedColumns, ValueCheck};
use crate::property::EscapeStyle;
use crate::record::{Block, Escapes, Record, Refusal, Syntax, scan_record};
use crate::values::trim_spaces;

/// What is wrong with a record's quotes or escapes, and the field that shows it.
#[derive(Clone, Copy)]
pub enum Fault {
    WrongQuotes(usize),
    PaddedQuotes(usize),
    NeedlessQuotes(usize),
    LetterEscape(usize),
}

#[derive(Clone, Copy)]
pub struct Guards<'a> {
    pub table: &'a NamedColumns,
    pub syntax: &'a Syntax,
    pub mapping: &'a Mapping,
    /// The table has not said that its files have quotes.
    pub doubts_quotes: bool,
    /// Set where quotes that nothing calls for are in doubt.
    pub quoting: Option<&'a Quoting>,
}

impl Guards<'_> {
    pub fn fault(&self, block: Block, record: Record) -> Option<Fault> {
        let find = |is_culprit: &dyn Fn(&[u8]) -> bool| block.fields(record).position(is_culprit);
        if record.is_malformed {
            return Some(Fault::WrongQuotes(find(&|field| !self.is_well_quoted(field)).unwrap_or(0)));
        }
        if record.is_unusual {
            if let Some(field) = find(&|field| self.is_padded_quoted_string(field)) {
                return Some(Fault::PaddedQuotes(field));
            }
            if self.syntax.escape_style == EscapeStyle::Plain
                && let Some(escape) = self.syntax.escape()
                && let Some(field) = find(&|field| self.has_letter_escape(field, escape))
            {
                return Some(Fault::LetterEscape(field));
            }
        }
        self.quoting
            .and_then(|quoting| find(&|field| self.has_needless_quotes(field, quoting)))
            .map(Fault::NeedlessQuotes)
    }

    fn is_well_quoted(&self, field: &[u8]) -> bool {
        self.syntax.unquote(field, Escapes::Drop, &mut Vec::new())
    }

    /// A quote counts only at a field's very start, so `1, "a"` would keep its space and its quotes.
    /// Look-alike: `1, "a" and b`.
    fn is_padded_quoted_string(&self, field: &[u8]) -> bool {
        field.starts_with(b" ") && !self.syntax.pads_quotes && {
            let string = trim_spaces(field);
            self.syntax.is_quoted(string) && self.is_well_quoted(string)
        }
    }

    /// An escape makes the next character data, so the `a\nb` of a database's export would be `anb`.
    /// Look-alikes: `C:\\new`, the NULL text `\0`, and the `\null` that we write for a text that spells NULL.
    fn has_letter_escape(&self, field: &[u8], escape: u8) -> bool {
        let null = &self.table.rules.spelling.null[..];
        if field.strip_prefix(&[escape]) == Some(null) {
            return false;
        }
        let is_delimiter = |byte: u8| {
            let is_nesting = self.table.rules.spelling.nesting.iter().any(|separator| separator[0] == byte);
            self.syntax.is_special(byte) || self.syntax.is_quoted(&[byte]) || is_nesting
        };
        // The NULL text is a whole field, or a whole item of a nested value.
        let is_null = |text: &[u8]| {
            null.first() == Some(&escape)
                && text
                    .strip_prefix(null)
                    .is_some_and(|rest| rest.first().is_none_or(|&next| next == b' ' || is_delimiter(next)))
        };
        let mut rest = field;
        while let Some(at) = memchr::memchr(escape, rest) {
            let is_letter = |&next: &u8| b"nrt0".contains(&next) && !is_delimiter(next);
            if rest.get(at + 1).is_some_and(is_letter) && !is_null(&rest[at..]) {
                return true;
            }
            rest = rest.get(at + 2..).unwrap_or_default();
        }
        false
    }

    /// PolyBase writes no quotes unless it is told to, so those of `"Big"` may be the value's own.
    /// Look-alikes: `"a|b"` and `""`, as we write them.
    fn has_needless_quotes(&self, field: &[u8], quoting: &Quoting) -> bool {
        self.syntax.is_quoted(field) && !quoting.is_needed(&self.syntax.text_of(field))
    }

    /// In a file without quoting, two stray quotes make one good record of all the rows between them: ditto marks
    /// do, or `"a` and `12"`. Look-alike: an address of two lines, which are not both rows.
    pub fn refuse_merged_rows(&self, block: Block, record: Record) -> Result<(), Refusal> {
        let text = block.text_of(record);
        let lines = || self.syntax.lines(text).filter(|line| !line.is_empty());
        // Most texts have a line with too few separators, and are told apart without a scan.
        let is_suspect = self.doubts_quotes
            && self.mapping.width > 1
            && lines().all(|line| self.has_enough_separators(line))
            && self.has_quoted_line_break(block, record);
        if !is_suspect {
            return Ok(());
        }
        // Exporters that separate with tabs seldom quote, so there a row need not prove itself by a typed value.
        let is_row =
            |values: ValueCheck| values.all_are_good && (values.has_typed_value || self.syntax.separator() == b"\t");
        if lines().all(|line| self.try_unquoted(line).is_some_and(is_row)) {
            let cause = format!("the quotes in {} join lines that would each be a good row", shown(text));
            return Err(Refusal::of(
                block,
                record,
                Breach::new(&MERGED_ROWS, cause).offer(&NO_QUOTES).offer(&USUAL_QUOTES),
            ));
        }
        Ok(())
    }

    /// A stray quote in a title, or in one of the last rows, runs on to the next quote. A count would then drop all
    /// the rows in between as one record. Look-alikes: a header of two lines, and the title `"Big" report`.
    pub fn refuse_swallowed_rows(&self, block: Block, dropped: Record) -> Result<(), Refusal> {
        let text = block.text_of(dropped);
        let is_data = |line| self.try_unquoted(line).is_some_and(|values| values.is_surely_data());
        let holds_data = || self.doubts_quotes && self.syntax.lines(text).any(is_data);
        if self.has_quoted_line_break(block, dropped) && (dropped.is_malformed || holds_data()) {
            return Err(swallowed_rows(block, dropped, "would be dropped with the header or the footer"));
        }
        Ok(())
    }

    /// The same where `decant.records` leaves out the record with the stray quote. Look-alike: a remark of two lines,
    /// the second of which is no record of the wanted kind.
    pub fn refuse_rows_in_other_record(&self, block: Block, other: Record) -> Result<(), Refusal> {
        let text = block.text_of(other);
        let is_row =
            |line| self.table.options.takes(line) && self.try_unquoted(line).is_some_and(|values| values.all_are_good);
        if self.doubts_quotes && self.has_quoted_line_break(block, other) && self.syntax.lines(text).any(is_row) {
            return Err(swallowed_rows(block, other, "is left out by decant.records"));
        }
        Ok(())
    }

    pub fn has_quoted_line_break(&self, block: Block, record: Record) -> bool {
        let is_quoted = |field: &[u8]| self.syntax.is_quoted(&field[self.syntax.quote_padding(field)..]);
        record.is_unusual && block.fields(record).any(|field| is_quoted(field) && self.syntax.find_end(field).is_some())
    }

    fn has_enough_separators(&self, line: &[u8]) -> bool {
        let separators = self.syntax.separator().first().map_or(0, |&first| memchr::memchr_iter(first, line).count());
        separators + 1 >= self.mapping.width
    }

    /// What a line's values would be if quotes meant nothing. `None` if it would not have a row's width.
    fn try_unquoted(&self, line: &[u8]) -> Option<ValueCheck> {
        self.try_under(self.syntax.without_quotes(), line)
    }

    /// The same for any syntax. `None` also if the text would not be one record.
    pub fn try_under(&self, syntax: Syntax, text: &[u8]) -> Option<ValueCheck> {
        let notation = Marked(syntax);
        let try_values = |block: Block, record| {
            let is_row = self.mapping.fits(block, record) && block.index.consumed == text.len();
            is_row.then(|| self.mapping.try_values(self.table, &notation, block, record))
        };
        scan_record(&notation.0, text, try_values)?
    }
}

fn swallowed_rows(block: Block, record: Record, fate: &str) -> Refusal {
    let cause =
        format!("the record {} {fate}, but its quotes take in lines that may be rows", shown(block.text_of(record)));
    let breach = Breach::new(&SWALLOWED_ROWS, cause).offer(&NO_QUOTES).offer_if(!record.is_malformed, &USUAL_QUOTES);
    Refusal::of(block, record, breach)
}
