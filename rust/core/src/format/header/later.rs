//! Finds headers below the first, where files were joined or a report has pages.
//!
//! A copy is dropped. One that names the columns otherwise means that the rows after it would land in the wrong
//! columns, so it fails. Look-alikes: `Ann,family` has one value that equals a name, and `7,given,family` is a good row
//! with a number in it.

use super::columns::NamedColumns;
use super::head::Head;
use super::mapping::Mapping;
use super::names::{Naming, loosely};
use crate::check::Breach;
use crate::check::cures::IGNORE_NAMES;
use crate::check::list::LATER_HEADER;
use crate::error::shown;
use crate::format::fields::{FieldReader, Notation, is_typed};
use crate::record::{Block, Record, Refusal};
use std::collections::BTreeMap;

/// A header hardly leaves this many labels blank.
const ENOUGH_TYPED_FIELDS: usize = 3;

pub struct LaterHeaders {
    /// The field of each column that the member's header names, or of each column if it has none.
    field_of: BTreeMap<usize, usize>,
    /// The member's header without case, spaces and punctuation, and what its record names by itself.
    own: Option<(String, Naming)>,
    /// If a record of the usual width is a header, then one of these fields is a name, or it is a bad row.
    probes: Vec<usize>,
    /// The header count with which the member would read the same without names, if there is one.
    count_by_position: Option<usize>,
}

fn loose_text(record: &[u8]) -> String {
    loosely(&String::from_utf8_lossy(record))
}

impl LaterHeaders {
    /// `None` if names are never looked at.
    pub fn new(table: &NamedColumns, head: &Head, mapping: &Mapping) -> Option<Self> {
        let header = head.header.as_ref().filter(|header| header.is_found_by_name);
        let by_mapping =
            || (0..table.rules.columns.len()).filter_map(|column| Some((column, mapping.field_of(column)?))).collect();
        table.looks_for_names().then(|| Self {
            field_of: header.map_or_else(by_mapping, |header| header.naming.field_of.clone()),
            own: header.map(|header| {
                let text = loose_text(&head.notation().record_text(head.block(), header.record));
                (text, head.naming(table, header.record))
            }),
            probes: probes(table, &**head.notation(), mapping),
            count_by_position: (mapping.slots == Mapping::by_position(table).slots).then_some(head.first_data),
        })
    }

    /// Whether a record of the usual width must be looked at before its values are.
    #[inline(always)]
    pub fn suspects(&self, table: &NamedColumns, block: Block, record: Record) -> bool {
        let mut present = self.probes.iter().take_while(|&&field| field < record.fields as usize);
        present.any(|&field| table.names.may_name(&block.text[block.index.field(record, field)]))
    }

    /// Whether the record is a copy of the header.
    pub fn is_copy(
        &self,
        table: &NamedColumns,
        notation: &dyn Notation,
        mapping: &Mapping,
        block: Block,
        record: Record,
    ) -> Result<bool, Refusal> {
        let names = block.fields(record).filter(|field| table.names.may_name(field));
        let least_names = table.names.majority().min(2);
        if record.fields < 2 || names.take(least_names).count() < least_names {
            return Ok(false);
        }
        let naming = table.names.find_in(block.fields(record), notation);
        if !table.names.is_header(&naming) {
            return Ok(false);
        }
        let text = &notation.record_text(block, record);
        let names_the_same = naming.field_of == self.field_of && naming.ambiguous.is_none();
        let is_own = |(own_text, own): &(String, Naming)| {
            (&own.field_of, own.ambiguous) == (&naming.field_of, naming.ambiguous) && *own_text == loose_text(text)
        };
        if self.own.as_ref().is_some_and(is_own) {
            return Ok(true);
        }
        // One name is enough for the header of a table of one column, but below it that is just a value.
        let is_data = table.width == 1 || mapping.is_surely_row(table, notation, block, record);
        if is_data || names_the_same {
            return Ok(!is_data);
        }
        let cause = format!(
            "{} looks like a header, but not with the columns in the places that the rows above have them",
            shown(text)
        );
        let count = self.count_by_position.map(|count| [count.to_string()]);
        Err(Refusal::of(block, record, Breach::new(&LATER_HEADER, cause).offer_each(&IGNORE_NAMES, count)))
    }
}

/// A header has few fields that are no names, so among one more than that many, one is a name. A name in a typed field
/// makes a bad row, and every bad row is looked at anyway, so such fields count without being probed.
fn probes(table: &NamedColumns, notation: &dyn Notation, mapping: &Mapping) -> Vec<usize> {
    // An underline is known only by the header above it, so there a header must not wait to be found as a bad row.
    let names_may_be_bad = table.underline.is_none() && !table.names.could_be_values();
    let refuses_names = |column| FieldReader::new(&table.rules, notation, column).try_read(b"name").is_err();
    let mut is_probed = vec![true; mapping.width];
    for (number, column) in table.rules.columns.iter().enumerate() {
        if let Some(field) = mapping.field_of(number) {
            is_probed[field] &= !(names_may_be_bad && is_typed(&column.kind) && refuses_names(number));
        }
    }
    let typed = is_probed.iter().filter(|&&is_probed| !is_probed).count();
    if mapping.width < 2 || typed >= ENOUGH_TYPED_FIELDS {
        return Vec::new();
    }
    let most_others = mapping.width.saturating_sub(table.names.majority());
    (0..mapping.width).filter(|&field| is_probed[field]).take((most_others + 1).saturating_sub(typed)).collect()
}
