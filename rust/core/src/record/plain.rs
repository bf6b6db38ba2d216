//! The state machine that defines where fields and records end. It has a step for every input.

use super::syntax::{Excerpt, Syntax};
use crate::charset::UTF8_BOM;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    RecordStart,
    FieldStart,
    /// In a field without quotes, or after a closing one.
    Unquoted,
    Quoted,
    Comment,
}

pub enum Step {
    /// `end` is where its text ends, and `next` where the next record starts.
    Record {
        end: usize,
        next: usize,
        is_malformed: bool,
    },
    Incomplete,
    OpenQuote,
}

/// Runs from `at` to the end of a record, and reports the start of each further field.
pub fn next_record(
    syntax: &Syntax,
    excerpt: Excerpt,
    mut at: usize,
    mut state: State,
    mut on_field: impl FnMut(usize),
) -> Step {
    let text = excerpt.bytes;
    let mut after_closing_quote = None;
    let mut is_malformed = false;
    loop {
        let rest = text.get(at..).unwrap_or_default();
        match state {
            State::RecordStart if syntax.is_comment(rest) => state = State::Comment,
            State::Comment => {
                let end = at + syntax.find_end(rest).unwrap_or(rest.len());
                let rest = text.get(end..).unwrap_or_default();
                if !excerpt.reaches_end && rest.len() < syntax.lookahead() {
                    return Step::Incomplete;
                }
                return Step::Record { end, next: end + syntax.end_length(rest), is_malformed: false };
            }
            // Where files were joined, a BOM must not hide the quote behind it.
            State::RecordStart if rest.starts_with(UTF8_BOM) && syntax.drops_boms => {
                at += UTF8_BOM.len();
                state = State::FieldStart;
            }
            State::RecordStart | State::FieldStart => {
                let run = syntax.run_length(rest);
                at += run;
                let rest = &rest[run..];
                let padding = syntax.quote_padding(rest);
                state = State::Unquoted;
                if syntax.is_quoted(&rest[padding..]) {
                    at += padding + syntax.quote.len();
                    state = State::Quoted;
                }
            }
            State::Quoted => match find_closing_quote(syntax, Excerpt { bytes: rest, ..excerpt }) {
                Some(length) => {
                    at += length;
                    after_closing_quote = Some(at);
                    state = State::Unquoted;
                }
                None if excerpt.reaches_end => return Step::OpenQuote,
                None => return Step::Incomplete,
            },
            State::Unquoted => {
                at = rest.iter().position(|&byte| syntax.is_special(byte)).map_or(text.len(), |plain| at + plain);
                let rest = &text[at..];
                // What looks like a delimiter here could be the start of a longer one.
                if !excerpt.reaches_end && rest.len() < syntax.lookahead() {
                    return Step::Incomplete;
                }
                let end = syntax.end_length(rest);
                let separator = syntax.separator_length(rest);
                if separator == 0 && end == 0 && !rest.is_empty() {
                    at += if syntax.escapes_next(rest) { 2 } else { 1 };
                    continue;
                }
                is_malformed |=
                    after_closing_quote.take().is_some_and(|from| !syntax.may_follow_quote(&text[from..at]));
                // Where both match, the longer wins.
                if separator <= end {
                    return Step::Record { end: at, next: at + end, is_malformed };
                }
                if let run @ 1.. = syntax.run_length(rest) {
                    let after = &rest[run..];
                    if !excerpt.reaches_end && after.len() < syntax.lookahead() {
                        return Step::Incomplete;
                    }
                    if after.is_empty() || syntax.end_length(after) > 0 {
                        return Step::Record { end: at, next: at + run + syntax.end_length(after), is_malformed };
                    }
                }
                at += separator;
                state = State::FieldStart;
                on_field(at);
                at += usize::from(syntax.is_spaced && text.get(at) == Some(&b' '));
            }
        }
    }
}

/// Runs to the end of a record as `next_record` does, for a caller that needs no fields. It jumps over those in which
/// nothing can happen, since a wrong guess at a seam may take megabytes of quoted prose for fields.
pub fn record_end(syntax: &Syntax, excerpt: Excerpt, at: usize, state: State) -> Step {
    let has_simple_fields =
        syntax.separator().len() == 1 && !(syntax.has_runs || syntax.is_spaced || syntax.pads_quotes);
    let is_among_fields = match state {
        State::RecordStart => syntax.comment.is_empty(),
        State::FieldStart | State::Unquoted => true,
        State::Quoted | State::Comment => false,
    };
    if has_simple_fields && is_among_fields && !syntax.forces_general_path {
        let rest = excerpt.bytes.get(at..).unwrap_or_default();
        let line = &rest[..syntax.find_end(rest).unwrap_or(rest.len())];
        let plain = syntax.find_quote_or_escape(line, &syntax.quote).unwrap_or(line.len());
        // Far enough back to see a separator before a quote, a BOM before that, or half of a record end.
        if let Some(jump @ 1..) = plain.checked_sub(syntax.lookahead()) {
            return next_record(syntax, excerpt, at + jump, State::Unquoted, |_| {});
        }
    }
    next_record(syntax, excerpt, at, state, |_| {})
}

/// The length of a quoted field's rest, with its closing quote.
fn find_closing_quote(syntax: &Syntax, Excerpt { bytes: text, reaches_end }: Excerpt) -> Option<usize> {
    let quote = &syntax.quote[..];
    let is_delimiter = |after: &[u8]| {
        syntax.separator_length(after) > 0 || syntax.end_length(after) > 0 || after.is_empty() && reaches_end
    };
    let mut at = 0;
    loop {
        at += syntax.find_quote_or_escape(text.get(at..)?, quote)?;
        at += match text[at..].strip_prefix(quote) {
            _ if syntax.escapes_next(&text[at..]) => 2,
            None => 1,
            Some(after) if syntax.has_bare_quotes && !is_delimiter(after) => quote.len(),
            Some(after) if !syntax.has_bare_quotes && after.starts_with(quote) => 2 * quote.len(),
            Some(_) => return Some(at + quote.len()),
        };
    }
}
