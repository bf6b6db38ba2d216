//! The promises of `decant.require` that a member's head can break.

use super::head::Head;
use super::mapping::Mapping;
use super::options::Delimited;
use crate::error::{Result, printable, shown};
use crate::property::catalog::Promise;
use crate::schema::field_columns;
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
    if let Some((_, lacked)) =
        field_columns(&table.rules.columns).find(|(column, _)| !header.naming.field_of.contains_key(column))
    {
        promises
            .broken(Promise::Header, || format!("its header does not name the column {}", printable(&lacked.name)))?;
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
    if promises.watches(Promise::AllFields) {
        for field in mapping.unread_fields() {
            let label = head.syntax.text_of(block.field_if_any(header.record, field).unwrap_or_default());
            if !is_blank(&label) {
                promises.broken(Promise::AllFields, || format!("no column takes its field {}", shown(label)))?;
            }
        }
    }
    Ok(())
}
