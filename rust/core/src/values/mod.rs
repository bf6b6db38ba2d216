//! From text to typed values and back. It knows no separator of fields and no quote.
//!
//! `scalar` and `nested` define what a text means. `quick` gives the same answer faster for the usual spelling of each
//! type, and `diagnosis` says what to do about a text that is no value.

mod amount;
pub mod braces;
mod calendar;
pub mod datetime;
mod diagnosis;
pub mod epoch;
mod flaw;
pub mod nested;
pub mod number;
mod parser;
pub mod pattern;
pub mod print;
pub mod quick;
mod scalar;
mod spaces;
mod spelling;
mod strict;

pub use amount::{OVERPUNCHED, punched_place, without_currency};
pub use diagnosis::diagnose;
pub use flaw::{Flaw, is_null_spelling};
pub use parser::{Grammar, Parser, decimal_cell};
pub use spaces::{is_blank, trim_spaces};
pub use spelling::{ColumnSpelling, Spelling, most_tape_cells, patterns_of};
pub use strict::Strict;
