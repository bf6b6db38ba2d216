//! The rules that keep a header's quotes and separators from being misread. Each shows what it catches, and a
//! look-alike that passes.

use super::options::Delimited;
use crate::check::Breach;
use crate::check::cures::{MARKS_ARE_DATA, OTHER_QUOTE, OTHER_SEPARATOR};
use crate::check::list::{LONGER_SEPARATOR, OTHER_QUOTES};
use crate::error::{Result, shown};
use crate::format::header::{Head, Header, Mapping};
use crate::record::Record;

/// The evidence for a cure that names a delimiter and sets it.
pub fn delimiter_found(delimiter: &[u8]) -> [String; 2] {
    [shown(delimiter), String::from_utf8_lossy(delimiter).into()]
}

/// Names are matched without their punctuation, so `'a','b'` passes for a header, and its data would keep the marks.
/// Look-alike: `(a),(b)`, whose marks differ.
pub fn refuse_other_quotes(table: &Delimited, head: &Head, header: &Header) -> Result<()> {
    let block = head.block();
    let Some(&mark) = block.text_of(header.record).first() else { return Ok(()) };
    let is_enclosed = |name: &[u8]| matches!(name, [first, _, .., last] if *first == mark && *last == mark);
    let is_foreign = table.quote.is_none() && mark.is_ascii_punctuation() && !head.syntax().is_quoted(&[mark]);
    if is_foreign && block.fields(header.record).filter(|name| !name.is_empty()).all(is_enclosed) {
        let cause =
            format!("each name in the header {} stands between two {}", head.shown(header.record), shown([mark]));
        let breach = Breach::new(&OTHER_QUOTES, cause).offer_each(&OTHER_QUOTE, [[char::from(mark).into()]]);
        return Err(breach.offer(&MARKS_ARE_DATA).into());
    }
    Ok(())
}

/// In `a~|~b` the pipe passes for the separator in the same way. So it does in `a+|b`, if the data has the `+` too.
/// Look-alikes: `given.,(family)` and `item,$ price` above `a,$5`.
pub fn refuse_longer_separator(head: &Head, header: &Header) -> Result<()> {
    let marks = Flanks::of(head, header.record);
    let is_pipe = head.syntax().separator() == b"|";
    let in_data = head.sample.first().filter(|_| is_pipe).map(|&record| Flanks::of(head, record)).unwrap_or_default();
    let is_symmetric = marks.before.is_some() && marks.before == marks.after;
    let proven = |own: Option<u8>, other| own.filter(|&mark| is_symmetric || other == Some(mark));
    let (before, after) = (proven(marks.before, in_data.before), proven(marks.after, in_data.after));
    if before.is_none() && after.is_none() {
        return Ok(());
    }
    let separator = head.syntax().separator();
    let longer = [before.as_slice(), separator, after.as_slice()].concat();
    let cause = format!("the header {} has the same marks beside each {}", head.shown(header.record), shown(separator));
    Err(Breach::new(&LONGER_SEPARATOR, cause)
        .offer_each(&OTHER_SEPARATOR, [&longer, separator].map(delimiter_found))
        .into())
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
            let is_own_mark = mark.is_ascii_punctuation() && !head.syntax().is_quoted(&[mark]);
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
    let Some(last_counted) = table.columns.options.header_count.checked_sub(1) else { return false };
    match (&head.header, block.index.records.get(last_counted)) {
        (Some(header), _) if header.is_found_by_name => header.number < last_counted,
        (_, Some(&record)) => {
            Mapping::by_position(&table.columns)
                .try_values(&table.columns, &**head.notation(), block, record)
                .has_typed_value
        }
        (_, None) => false,
    }
}
