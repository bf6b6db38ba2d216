//! Properties: their typed keys, the dialects that preset them, and the layers that give each its value.

pub mod catalog;
mod dialect;
mod key;
mod layers;
mod nearest;

pub use dialect::{BinarySpelling, BooleanSpelling, CSV, Dialect, EscapeStyle};
pub use key::{Characters, FormatName, Key, Property, Text};
pub use layers::{Pairs, Properties};
pub use nearest::nearest;
