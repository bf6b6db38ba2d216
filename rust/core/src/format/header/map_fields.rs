//! Settles which field goes to which column, by a member's header or by position.

use super::changes::Changes;
use super::columns::{NamedColumns, Widths};
use super::guards::{refuse_data_above_header, refuse_data_in_header, refuse_half_a_header};
use super::head::Head;
use super::labels::Header;
use super::mapping::Mapping;
use crate::check::Breach;
use crate::check::cures::BY_POSITION;
use crate::check::list::{NAMED_TWICE, OTHER_HEADER};
use crate::error::{Error, Result, printable};
use crate::format::fields::Slot;
use crate::schema::field_columns;
use crate::values::is_blank;

pub fn map_fields(table: &NamedColumns, head: &Head) -> Result<Mapping> {
    refuse_half_a_header(table, head)?;
    let by_position = by_position(table, head);
    let Some(header) = &head.header else { return Ok(by_position) };
    let mapping = by_header(table, head, header, by_position)?;
    if header.is_found_by_name {
        refuse_data_above_header(table, head, header, &mapping)?;
        refuse_data_in_header(table, head, header, &mapping)?;
    }
    Ok(mapping)
}

/// One odd first row must not make all the others bad, so most of the sample decides on a spare separator.
fn by_position(table: &NamedColumns, head: &Head) -> Mapping {
    let with_spare = head.sample.iter().filter(|&&record| head.has_spare_separator(table, record)).count();
    let has_spare = table.widths == Widths::OrSpareSeparator && 2 * with_spare > head.sample.len();
    Mapping { width: table.width + usize::from(has_spare), ..Mapping::by_position(table) }
}

fn by_header(table: &NamedColumns, head: &Head, header: &Header, by_position: Mapping) -> Result<Mapping> {
    let naming = &header.naming;
    if let Some(column) = naming.ambiguous {
        let name = printable(&table.rules.columns[column].name);
        let cause = format!("the header {} names the column {name} twice or ambiguously", head.shown(header.record));
        return Err(with_position(Breach::new(&NAMED_TWICE, cause), header, &by_position));
    }
    let width = header.width;
    let is_label = |&field: &usize| !is_blank(&head.label(header, field));
    // A spreadsheet pads its header with separators.
    let labelled = (0..width).rfind(is_label).map_or(0, |last| last + 1);
    let has_only_names = labelled > 0 && naming.is_name.get(..labelled).is_some_and(|fields| !fields.contains(&false));
    let is_counted_in_place = head.counted > 0 && names_are_in_place(header, &by_position);
    let by_name = |spare_from| {
        let slots = (0..table.rules.columns.len()).map(|column| naming.field_of.get(&column).copied().map(Slot::Field));
        Ok(Mapping { slots: slots.collect(), width, spare_from, takes_any_width: by_position.takes_any_width })
    };
    match field_columns(&table.rules.columns).all(|(column, _)| naming.field_of.contains_key(&column)) {
        // Fields that name no column are ignored.
        true => by_name(width),
        // Columns that no field names are NULL.
        false if has_only_names && (labelled == width || !is_counted_in_place) => by_name(labelled),
        false if is_counted_in_place => Ok(by_position),
        false => {
            let changes = Changes::of(table, head, header);
            let breach = Breach::new(&OTHER_HEADER, format!("the header {} {changes}", head.shown(header.record)));
            Err(with_position(changes.with_aliases(breach), header, &by_position))
        }
    }
}

fn names_are_in_place(header: &Header, by_position: &Mapping) -> bool {
    let naming = &header.naming;
    let is_in_place = |(&column, &field): (&usize, &usize)| by_position.field_of(column) == Some(field);
    naming.field_of.iter().filter(|(column, _)| Some(**column) != naming.ambiguous).all(is_in_place)
}

/// Taking the fields by position is a cure only if nothing in the header speaks against their order.
fn with_position(breach: Breach, header: &Header, by_position: &Mapping) -> Error {
    if names_are_in_place(header, by_position) && header.width == by_position.width {
        breach.offer_each(&BY_POSITION, [[(header.last + 1).to_string()]]).into()
    } else {
        breach.remark("Do not set decant.header to position: its fields are not those of the table, in order.").into()
    }
}
