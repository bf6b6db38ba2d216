//! The rules that keep fixed-width records from being misread, whether they are text or not.

use super::options::Fixed;
use crate::check::Breach;
use crate::check::cures::{COUNT_BYTES, NO_RECORD_LENGTH, SKIP_NUL_RECORDS};
use crate::check::list::{LINE_ENDS, NUL_RECORD, UNREAD_FIELD, WRONG_LENGTH};
use crate::error::{Result, shown};
use crate::record::Excerpt;
use crate::values::is_blank;

const RECORDS_COMPARED: usize = 20;

pub fn is_all_nuls(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.iter().all(|&byte| byte == 0)
}

/// `001⏎002⏎003⏎` is four records of 3, each more shifted than the last. Look-alikes: a record length that takes in the
/// line end, one line end after the last record, and a binary 10 that stands there by chance.
pub fn refuse_line_ends(table: &Fixed, head: Excerpt) -> Result<()> {
    let Some(length) = &table.notation.0.record_length else { return Ok(()) };
    let mut rest = head.bytes;
    let mut lines = 0;
    while lines < RECORDS_COMPARED && length.end(rest).offset < rest.len() {
        rest = match &rest[length.end(rest).offset..] {
            [b'\r', b'\n', after @ ..] | [b'\n', after @ ..] => after,
            // Text with two such lines can hardly be anything else.
            _ if table.is_text() => break,
            _ => return Ok(()),
        };
        lines += 1;
    }
    let breach = Breach::new(&LINE_ENDS, "a line end follows each record").offer_if(table.is_text(), &NO_RECORD_LENGTH);
    if lines > 1 { Err(breach.remark("Otherwise add its bytes to decant.record.length.").into()) } else { Ok(()) }
}

/// `has_wide_characters` says that bytes and characters differ in the member so far.
pub fn wrong_length(record: &[u8], has_line_ends: bool, has_wide_characters: bool) -> Breach {
    let cause = format!("the record {} does not have the length that decant.record.length gives", shown(record));
    Breach::new(&WRONG_LENGTH, cause)
        .offer_if(has_line_ends, &NO_RECORD_LENGTH)
        .offer_if(has_wide_characters, &COUNT_BYTES)
}

/// A field of NULs is blank, but so is all of the space that an unfinished upload has set aside.
pub fn nul_record() -> Breach {
    Breach::new(&NUL_RECORD, "the record holds nothing but NULs").offer(&SKIP_NUL_RECORDS)
}

/// `rest` is the text after the last field.
pub fn check_all_fields(table: &Fixed, rest: &[u8]) -> Result<()> {
    if is_blank(rest) || is_all_nuls(rest) {
        return Ok(());
    }
    let breach = |check| Breach::new(check, format!("no column takes {} at a record's end", shown(rest)));
    table.options.promises.report(&UNREAD_FIELD, breach)
}
