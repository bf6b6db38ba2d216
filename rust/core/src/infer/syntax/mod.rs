//! From the start of a member's text to the way in which it is cut into records and fields.
//!
//! `search` tries separators and quotes with the reader's own scanner, and `fit` says how well each does.

mod charset;
mod comments;
mod cutter;
mod fit;
mod long_delimiters;
mod search;
mod stretches;

pub use charset::{ask_for_charset, wide_charset};
pub use cutter::Cutter;
