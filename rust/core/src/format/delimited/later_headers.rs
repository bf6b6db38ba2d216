//! Finds headers below the first, where files were joined or a report has pages.
//!
//! A copy is dropped. One that names the columns otherwise means that the rows after it would land in the wrong
//! columns, so it fails. Look-alikes: `Ann,family` has one value that equals a name, and `7,given,family` is a good row
//! with a number in it.

use super::head::Head;
use super::mapping::{Mapping, is_typed};
use super::names::loosely;
use super::options::Delimited;
use crate::error::shown;
use crate::text::{Block, Record, Refusal, Syntax};
use std::collections::BTreeMap;

/// A header hardly leaves this many labels blank.
const ENOUGH_TYPED_FIELDS: usize = 3;

pub struct LaterHeaders {
    /// The field of each column that the member's header names, or of each column if it has none.
    field_of: BTreeMap<usize, usize>,
    /// The member's header without case, spaces and punctuation.
    loose_text: Option<String>,
    /// If a record of the usual width is a header, then one of these fields is a name, or it is a bad row.
    probes: Vec<usize>,
}

fn loose_text(record: &[u8]) -> String {
    loosely(&String::from_utf8_lossy(record))
}

impl LaterHeaders {
    /// `None` if names are never looked at.
    pub fn new(table: &Delimited, head: &Head, mapping: &Mapping) -> Option<Self> {
        let header = head.header.as_ref().filter(|header| header.is_found_by_name);
        let by_mapping =
            || (0..table.rules.columns.len()).filter_map(|column| Some((column, mapping.field_of(column)?))).collect();
        table.looks_for_names().then(|| Self {
            field_of: header.map_or_else(by_mapping, |header| header.naming.field_of.clone()),
            loose_text: header.map(|header| loose_text(head.block().text_of(header.record))),
            probes: probes(table, mapping),
        })
    }

    /// Whether a record of the usual width must be looked at before its values are.
    #[inline(always)]
    pub fn suspects(&self, table: &Delimited, block: Block, record: Record) -> bool {
        self.probes.iter().any(|&field| table.names.may_name(&block.text[block.index.field(record, field)]))
    }

    /// Whether the record is a copy of the header.
    pub fn is_copy(
        &self,
        table: &Delimited,
        syntax: &Syntax,
        mapping: &Mapping,
        block: Block,
        record: Record,
    ) -> Result<bool, Refusal> {
        let names = block.fields(record).filter(|field| table.names.may_name(field));
        let least_names = table.names.majority().min(2);
        if record.fields < 2 || names.take(least_names).count() < least_names {
            return Ok(false);
        }
        let naming = table.names.find_in(block.fields(record), syntax);
        if !table.names.is_header(&naming) {
            return Ok(false);
        }
        let text = block.text_of(record);
        let names_the_same = naming.field_of == self.field_of && naming.ambiguous.is_none();
        if names_the_same && self.loose_text.as_ref().is_some_and(|header| *header == loose_text(text)) {
            return Ok(true);
        }
        // One name is enough for the header of a table of one column, but below it that is just a value.
        let is_data = table.width == 1 || mapping.is_surely_row(table, syntax, block, record);
        if is_data || names_the_same {
            return Ok(!is_data);
        }
        let cause = format!(
            "{} looks like a header, but not with the columns in the places that the rows above have them. Give each \
             part a file of its own. If it is data, set decant.header to position",
            shown(text)
        );
        Err(Refusal { offset: block.index.span(record).start, cause })
    }
}

/// A header has few fields that are no names, so among one more than that many, one is a name. A name in a typed field
/// makes a bad row, and every bad row is looked at anyway, so such fields count without being probed.
fn probes(table: &Delimited, mapping: &Mapping) -> Vec<usize> {
    let names_make_bad_rows =
        !table.rules.spelling.is_lenient && !table.rules.dialect.ruled_header && !table.names.could_be_values();
    let mut is_probed = vec![true; mapping.width];
    for (number, column) in table.rules.columns.iter().enumerate() {
        if let Some(field) = mapping.field_of(number) {
            is_probed[field] &= !(names_make_bad_rows && is_typed(&column.kind));
        }
    }
    let typed = is_probed.iter().filter(|&&is_probed| !is_probed).count();
    if mapping.width < 2 || typed >= ENOUGH_TYPED_FIELDS {
        return Vec::new();
    }
    let most_others = mapping.width.saturating_sub(table.names.majority());
    (0..mapping.width).filter(|&field| is_probed[field]).take((most_others + 1).saturating_sub(typed)).collect()
}
