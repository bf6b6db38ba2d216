//! Properties: their typed keys, the dialects that preset them, and the layers that give each its value.

pub mod catalog;
mod dialect;
mod escapes;
mod key;
mod layers;
mod nearest;

pub use dialect::{
    ArraySpelling, BinarySpelling, BooleanSpelling, CSV, Closing, DIALECTS, Dialect, EscapeStyle, Output, QuoteHabit,
    ROW_COUNT, Recipient, Signature,
};
pub use escapes::{characters_of, same_characters, verbatim};
pub use key::{Characters, FormatName, Key, Kind, List, Property, RecordFilter, Text};
pub use layers::{CEILING_PREFIX, Origin, Pairs, Properties, steers_inference};
pub use nearest::nearest;
