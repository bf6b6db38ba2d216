//! Delimited text: CSV and its relatives.
//!
//! `search` finds a member's separator and header in its `head`, and `mapping` gives each column its field. `sort`
//! tells rows from other records. Each rule that guards against a
//! misread is a function in `head_guards` or `record_guards`.

mod advice;
mod documents;
mod head;
mod head_guards;
mod header_changes;
mod later_headers;
mod mapping;
mod member;
mod names;
mod options;
mod promises;
mod quoting;
mod record_guards;
mod search;
mod sort;

pub use documents::Document;
pub use head::{HEADER_SEARCH, is_rule, is_spaced, separator_line};
pub use names::loosely;
pub use options::Delimited;
pub use quoting::Quoting;
pub use search::SEPARATORS;
