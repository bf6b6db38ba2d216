//! Rows of fields that go to columns by name or by position, for delimited text, Hive's text and sheets alike.
//!
//! `first_records` takes a member's start, and `head` finds the header in it. `mapping` gives each column its field,
//! if `guards` see no misread. `member` then tells the rows from empty rows and from `later` headers, and leaves
//! what is particular to a format to its `RecordRules`.

mod changes;
mod columns;
mod extra;
mod first_records;
mod guards;
mod head;
mod labels;
mod later;
mod map_fields;
mod mapping;
mod member;
mod names;
mod promises;

pub use columns::{NamedColumns, Widths};
pub use first_records::{HEADER_SEARCH, NeedsMore};
pub use head::{Head, is_underline};
pub use labels::{Header, joined_labels};
pub use mapping::{Mapping, ValueCheck};
pub use member::{Mapped, MappedLayout, RecordRules, lay_out};
pub use names::loosely;
