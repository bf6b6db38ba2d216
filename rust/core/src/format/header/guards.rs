//! The rules that keep a member's head from being misread. Each shows what it catches, and a look-alike that passes.

use super::columns::NamedColumns;
use super::head::Head;
use super::labels::Header;
use super::mapping::Mapping;
use crate::check::Breach;
use crate::check::cures::{COUNT_ABOVE, IGNORE_NAMES, LOWER_HEADER};
use crate::check::list::{HALF_A_HEADER, HEADER_ROW_IS_DATA, ROW_ABOVE_HEADER};
use crate::error::Result;
use crate::record::Record;
use crate::values::is_blank;

/// `zip,name,Ort,Land` names two of four columns: too few for a header, and too many for data. It may stand first,
/// or below a title that has empty fields. Look-alike: a later row with a value that equals a name.
pub fn refuse_half_a_header(table: &NamedColumns, head: &Head) -> Result<()> {
    let block = head.block();
    if head.header_with_names().is_some() {
        return Ok(());
    }
    let is_full = |&(_, record): &(usize, Record)| {
        record.fields as usize >= table.width.min(2)
            && filled_fields(head, record) >= (record.fields as usize).min(table.width)
    };
    let suspects = block.filled().next().into_iter().chain(block.filled().find(is_full));
    for (number, record) in suspects {
        let would_be_row = number >= head.first_data && table.takes(&**head.notation(), block, record);
        if would_be_row && !head.naming(table, record).field_of.is_empty() {
            let cause = format!(
                "the record {} names some columns, but too few to be sure that it is a header",
                head.shown(record)
            );
            let breach = Breach::new(&HALF_A_HEADER, cause)
                .offer_each(&COUNT_ABOVE, [[(number + 1).to_string()]])
                .offer_each(&IGNORE_NAMES, [[number.to_string()]]);
            return Err(breach.into());
        }
    }
    Ok(())
}

/// What stands above the header is dropped only if it cannot be data. `1,a,10` above `id,v,amount,note` is narrower
/// than the header, but is a good row by the table's own width. Look-alike: `Monthly report,,`, which is as wide as the
/// header, so that its fields would go to the columns that the header names.
pub fn refuse_data_above_header(table: &NamedColumns, head: &Head, header: &Header, by_name: &Mapping) -> Result<()> {
    let block = head.block();
    let by_position = Mapping::by_position(table);
    let is_good_row = |mapping: &Mapping, record: Record| {
        let has_its_width =
            table.rules.spelling.is_ragged || record.fields as usize == mapping.width || mapping.takes_any_width;
        has_its_width && mapping.try_values(table, &**head.notation(), block, record).all_are_good
    };
    let could_be_data = |&(_, record): &(usize, Record)| {
        let looks_like_row = filled_fields(head, record) >= filled_fields(head, header.record)
            || is_good_row(by_name, record)
            || record.fields as usize == table.width
                && by_name.width != table.width
                && is_good_row(&by_position, record);
        looks_like_row && table.takes(&**head.notation(), block, record)
    };
    let mut above = block.filled().filter(|(number, _)| (head.counted..header.number).contains(number));
    let Some((number, record)) = above.find(could_be_data) else { return Ok(()) };
    // Without names the header would be a row too, which a column of numbers would not take.
    let may_be_all_rows = is_good_row(&by_position, header.record);
    let breach =
        Breach::new(&ROW_ABOVE_HEADER, format!("{} stands above the header but could be data", head.shown(record)))
            .offer_each(&COUNT_ABOVE, [[(header.last + 1).to_string()]])
            .offer_each(&IGNORE_NAMES, may_be_all_rows.then(|| [number.to_string()]));
    Err(breach.into())
}

/// A header of two rows would swallow the first row of a member that has only one. Look-alike: years under a caption.
pub fn refuse_data_in_header(table: &NamedColumns, head: &Head, header: &Header, by_name: &Mapping) -> Result<()> {
    let block = head.block();
    let is_row = |&number: &usize| by_name.is_surely_row(table, &**head.notation(), block, block.index.records[number]);
    let Some(number) = (header.number + 1..=header.last).find(is_row).filter(|_| !header.names_by_all_rows) else {
        return Ok(());
    };
    let row = head.shown(block.index.records[number]);
    let breach =
        Breach::new(&HEADER_ROW_IS_DATA, format!("decant.header.rows takes in {row}, which would be a good row"));
    Err(breach.offer_each(&LOWER_HEADER, [[(number - header.number).to_string()]]).into())
}

fn filled_fields(head: &Head, record: Record) -> usize {
    head.block().fields(record).filter(|field| !is_blank(&head.notation().text_of(field))).count()
}
