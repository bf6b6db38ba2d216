//! The rules that keep a member's head from being misread. Each shows what it catches, and a look-alike that passes.

use super::head::{Head, Header};
use super::mapping::Mapping;
use super::options::Delimited;
use crate::error::{Error, Result, shown};
use crate::text::Record;
use crate::values::is_blank;

/// `zip,name,Ort,Land` names two of four columns: too few for a header, and too many for data. It may stand first,
/// or below a title that has empty fields. Look-alike: a later row with a value that equals a name.
pub fn refuse_half_a_header(table: &Delimited, head: &Head) -> Result<()> {
    let block = head.block();
    if head.header.as_ref().is_some_and(|header| !header.naming.field_of.is_empty()) {
        return Ok(());
    }
    let is_full = |&(_, record): &(usize, Record)| {
        record.fields as usize >= table.width.min(2)
            && filled_fields(head, record) >= (record.fields as usize).min(table.width)
    };
    let suspects = block.filled().next().into_iter().chain(block.filled().find(is_full));
    for (number, record) in suspects {
        let would_be_row = number >= head.first_data && table.takes(&head.syntax, block, record);
        if would_be_row && !head.naming(table, record).field_of.is_empty() {
            return Err(Error::data(format!(
                "the record {} names some columns, but too few to be sure that it is a header. If it is, name the \
                 columns as it does or set skip.header.line.count to {}. If it is data, set decant.header to position",
                shown(block.text_of(record)),
                number + 1
            )));
        }
    }
    Ok(())
}

/// What stands above the header is dropped only if it cannot be data. `1,a,10` above `id,v,amount,note` is narrower
/// than the header, but is a good row by the table's own width. Look-alike: `Monthly report,,`, which is as wide as the header,
/// so that its fields would go to the columns that the header names.
pub fn refuse_data_above_header(table: &Delimited, head: &Head, header: &Header, by_name: &Mapping) -> Result<()> {
    let block = head.block();
    let by_position = Mapping::by_position(table);
    let is_good_row = |mapping: &Mapping, record: Record| {
        let has_its_width =
            table.rules.spelling.is_ragged || record.fields as usize == mapping.width || mapping.takes_any_width;
        has_its_width && mapping.try_values(table, &head.syntax, block, record).all_are_good
    };
    let could_be_data = |&(_, record): &(usize, Record)| {
        let looks_like_row = filled_fields(head, record) >= filled_fields(head, header.record)
            || is_good_row(by_name, record)
            || record.fields as usize == table.width
                && by_name.width != table.width
                && is_good_row(&by_position, record);
        looks_like_row && table.takes(&head.syntax, block, record)
    };
    match block.filled().filter(|(number, _)| (head.counted..header.number).contains(number)).find(could_be_data) {
        Some((_, record)) => Err(Error::data(format!(
            "{} stands above the header but could be data. To drop it, set skip.header.line.count to {}. If there \
             is no header, set decant.header to position",
            shown(block.text_of(record)),
            header.number + 1
        ))),
        None => Ok(()),
    }
}

fn filled_fields(head: &Head, record: Record) -> usize {
    head.block().fields(record).filter(|field| !is_blank(&head.syntax.text_of(field))).count()
}

/// Names are matched without their punctuation, so `'a','b'` passes for a header, and its data would keep the marks.
/// Look-alike: `(a),(b)`, whose marks differ.
pub fn refuse_other_quotes(table: &Delimited, head: &Head, header: &Header) -> Result<()> {
    let block = head.block();
    let Some(&mark) = block.text_of(header.record).first() else { return Ok(()) };
    let is_enclosed = |name: &[u8]| matches!(name, [first, _, .., last] if *first == mark && *last == mark);
    let is_foreign = table.quote.is_none() && mark.is_ascii_punctuation() && !head.syntax.is_quoted(&[mark]);
    if is_foreign && block.fields(header.record).filter(|name| !name.is_empty()).all(is_enclosed) {
        return Err(Error::data(format!(
            "each name in the header {} stands between two {}. If that is the quote, set quoteChar to it; if not, to '\"'",
            shown(block.text_of(header.record)),
            shown([mark])
        )));
    }
    Ok(())
}

/// In `a~|~b` the pipe passes for the separator in the same way. So it does in `a+|b`, if the data has the `+` too.
/// Look-alikes: `given.,(family)` and `item,$ price` above `a,$5`.
pub fn refuse_longer_separator(head: &Head, header: &Header) -> Result<()> {
    let block = head.block();
    let marks = Flanks::of(head, header.record);
    let is_pipe = head.syntax.separator() == b"|";
    let in_data = head.sample.first().filter(|_| is_pipe).map(|&record| Flanks::of(head, record)).unwrap_or_default();
    let is_symmetric = marks.before.is_some() && marks.before == marks.after;
    let proven = |own: Option<u8>, other| own.filter(|&mark| is_symmetric || other == Some(mark));
    let (before, after) = (proven(marks.before, in_data.before), proven(marks.after, in_data.after));
    if before.is_none() && after.is_none() {
        return Ok(());
    }
    let separator = head.syntax.separator();
    Err(Error::data(format!(
        "the header {} has the same marks beside each {}. Set field.delim to {} if they are part of the separator, \
         and otherwise to {1}",
        shown(block.text_of(header.record)),
        shown(separator),
        shown([before.as_slice(), separator, after.as_slice()].concat())
    )))
}

/// The punctuation that stands before and after every separator of a record, quotes aside.
#[derive(Default)]
struct Flanks {
    before: Option<u8>,
    after: Option<u8>,
}

impl Flanks {
    fn of(head: &Head, record: Record) -> Self {
        let fields = head.block().fields(record);
        let shared = |bytes: Vec<Option<&u8>>| {
            let mark = *(*bytes.first()?)?;
            let is_own_mark = mark.is_ascii_punctuation() && !head.syntax.is_quoted(&[mark]);
            (is_own_mark && bytes.iter().all(|&byte| byte == Some(&mark))).then_some(mark)
        };
        Self {
            before: shared(fields.clone().take(record.fields as usize - 1).map(<[u8]>::last).collect()),
            after: shared(fields.skip(1).map(<[u8]>::first).collect()),
        }
    }
}

/// People count the lines that they see, and some see `sep=;`. Their count would then reach one record too far: past
/// the header, or into `1;a`. Look-alike: a count of 1 for the header `x;y`.
pub fn count_includes_separator_line(table: &Delimited, head: &Head) -> bool {
    let block = head.block();
    let Some(last_counted) = table.text.header_count.checked_sub(1) else { return false };
    match (&head.header, block.index.records.get(last_counted)) {
        (Some(header), _) if header.is_found_by_name => header.number < last_counted,
        (_, Some(&record)) => {
            Mapping::by_position(table).try_values(table, &head.syntax, block, record).has_typed_value
        }
        (_, None) => false,
    }
}
