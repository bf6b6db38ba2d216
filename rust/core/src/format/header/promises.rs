//! The promises of `decant.require` that a member's head can break.

use super::changes::Changes;
use super::columns::NamedColumns;
use super::head::Head;
use super::mapping::Mapping;
use crate::check::Breach;
use crate::check::cures::COUNT_FEWER;
use crate::check::list::{COLUMN_LACKING, COUNTED_ROW, HEADERLESS, NO_HEADER, UNREAD_FIELD};
use crate::error::Result;
use crate::property::catalog::Promise;
use crate::values::is_blank;

pub fn check_header(table: &NamedColumns, head: &Head, mapping: &Mapping) -> Result<()> {
    let promises = &table.options.promises;
    let block = head.block();
    let Some(header) = head.header.as_ref().filter(|header| header.is_found_by_name) else {
        // A file without a header is nothing to remark on.
        let checks = [(Promise::Header, &NO_HEADER), (Promise::AnyHeader, &HEADERLESS)];
        let broken =
            checks.into_iter().find(|(promise, _)| promises.requires(*promise) && block.filled().next().is_some());
        return broken
            .map_or(Ok(()), |(_, check)| Err(Breach::new(check, "it has no header that names the columns").into()));
    };
    if promises.watches(Promise::Header) || promises.watches(Promise::AllFields) {
        let changes = Changes::of(table, head, header);
        let breach = |check| Breach::new(check, format!("its header {changes}"));
        let is_label = |field| !is_blank(&head.label(header, field));
        if !changes.lacked.is_empty() {
            promises.report(&COLUMN_LACKING, |check| changes.with_aliases(breach(check)))?;
        }
        if !table.has_extra() && mapping.unread_fields().into_iter().any(is_label) {
            promises.report(&UNREAD_FIELD, breach)?;
        }
    }
    // The count was meant for a title that this member lacks. Look-alike: a row of units.
    let mut below_header = block.filled().filter(|(number, _)| (header.last + 1..head.first_data).contains(number));
    let Some((number, row)) =
        below_header.find(|&(_, record)| mapping.is_surely_row(table, &**head.notation(), block, record))
    else {
        return Ok(());
    };
    promises.report(&COUNTED_ROW, |check| {
        let cause = format!("the header count would drop {}, which stands below the header", head.shown(row));
        Breach::new(check, cause).offer_each(&COUNT_FEWER, [[number.to_string()]])
    })
}
