//! From text to typed values and back. It knows no separator of fields and no quote.
//!
//! `scalar` and `nested` define what a text means, with `lenient` in `scalar`'s place where values are read as stock
//! Hive reads them. `quick` gives the same answer faster for the usual spelling of each type.

mod amount;
pub mod braces;
mod calendar;
pub mod datetime;
pub mod epoch;
mod flaw;
mod lenient;
mod nested;
pub mod number;
mod parser;
pub mod pattern;
pub mod print;
pub mod quick;
mod scalar;
mod spaces;
mod spelling;

pub use amount::{OVERPUNCHED, without_currency};
pub use flaw::{Flaw, is_null_spelling};
pub use nested::read_value;
pub use parser::Parser;
pub use spaces::{is_blank, trim_spaces};
pub use spelling::{ColumnSpelling, Spelling, delimiter, most_tape_cells};
