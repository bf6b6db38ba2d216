//! The promises of `decant.require` that a member's head can break.

use super::head::Head;
use super::header_changes::Changes;
use super::mapping::Mapping;
use super::options::Delimited;
use crate::error::{Result, shown};
use crate::property::catalog::Promise;
use crate::values::is_blank;

pub fn check_header(table: &Delimited, head: &Head, mapping: &Mapping) -> Result<()> {
    let promises = &table.text.promises;
    let block = head.block();
    let Some(header) = head.header.as_ref().filter(|header| header.is_found_by_name) else {
        // A file without a header is nothing to remark on.
        let is_broken = promises.requires(Promise::Header) && block.filled().next().is_some();
        return if is_broken {
            promises.broken(Promise::Header, || "it has no header that names the columns".into())
        } else {
            Ok(())
        };
    };
    if promises.watches(Promise::Header) || promises.watches(Promise::AllFields) {
        let changes = Changes::of(table, head, header);
        let how =
            || format!("its header {changes}.{}", changes.renamed().unwrap_or_default()).trim_end_matches('.').into();
        let is_unread = |field: usize| {
            !is_blank(&head.syntax.text_of(block.field_if_any(header.record, field).unwrap_or_default()))
        };
        let lacks_columns = (!changes.lacked.is_empty()).then_some(Promise::Header);
        let loses_fields = mapping.unread_fields().into_iter().any(is_unread).then_some(Promise::AllFields);
        lacks_columns.into_iter().chain(loses_fields).try_for_each(|promise| promises.broken(promise, how))?;
    }
    // The count was meant for a title that this member lacks. Look-alike: a row of units.
    let below_header = block.filled().filter(|(number, _)| (header.number + 1..head.first_data).contains(number));
    for (_, record) in below_header {
        if mapping.is_surely_row(table, &head.syntax, block, record) {
            let row = shown(block.text_of(record));
            let how = || format!("the row {row} below its header would be dropped. Lower decant.header.count");
            promises.broken(Promise::Header, how)?;
        }
    }
    Ok(())
}
