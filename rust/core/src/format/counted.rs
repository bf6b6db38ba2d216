//! The head of a member whose format finds no header by its names: only the counts say what is no row.

use crate::error::Result;
use crate::property::catalog::Promise;
use crate::record::{Block, Excerpt, Footer, Framing, Index, RecordOptions, Stop, Syntax, scan};

/// `None` asks for more text.
pub fn framing(options: &RecordOptions, syntax: Syntax, head: Excerpt) -> Result<Option<Framing>> {
    let mut index = Index::default();
    let mut limit = options.header_count + options.footer_count + 1;
    loop {
        scan(&syntax, head, limit, &mut index);
        index.drop_comments();
        let block = Block { text: head.bytes, index: &index };
        let (above, below): (Vec<_>, Vec<_>) = block.filled().partition(|(number, _)| *number < options.header_count);
        // The header ends before a record that is too long, so that the reader meets that record and refuses it.
        let too_long = index.first_longer_than(options.max_record);
        let may_end_soon = head.bytes.len() - index.consumed <= options.max_record + syntax.lookahead();
        let is_past_header = index.records.len() > options.header_count;
        let has_data = below.len() > options.footer_count;
        // Whether there is any data matters only to a table that requires some.
        let is_enough = has_data || is_past_header && !options.promises.requires(Promise::Rows);
        match index.stop {
            _ if is_enough || too_long.is_some() => {}
            Stop::Limit => {
                limit *= 4;
                continue;
            }
            _ if head.reaches_end || !may_end_soon => {}
            _ => return options.check_held(head.bytes.len() + index.memory(), "header").map(|()| None),
        }
        return Ok(Some(Framing {
            data_start: index.start_of(options.header_count).min(too_long.unwrap_or(usize::MAX)),
            header_count: options.header_count,
            records_above: above.len() as u64,
            has_data,
            footer: Footer::counted(options.footer_count),
            syntax,
        }));
    }
}
