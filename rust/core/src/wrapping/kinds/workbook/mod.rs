//! Workbooks, as archives whose members are their sheets.
//!
//! `weight` finds what reading one would hold in memory, before a library allocates any of it. `excel` and `ods` then
//! give the cells, and `cells` makes a stream of them.

pub mod cells;
mod excel;
mod ods;
mod weight;
mod xls;

pub use excel::{read_xlsb, read_xlsx};
pub use ods::read as read_ods;
pub use weight::Weight;
pub use xls::COMPOUND_FILE;
