//! Formats: how a member's text becomes rows of values. `layout` says what a format must do, and `table` lists them.

mod counted;
pub mod delimited;
pub mod fields;
pub mod fixed;
mod layout;
mod lines;
mod problems;
mod rows;
mod table;

pub use layout::{Cuts, Edge, Explanation, Format, Heading, Layout, Sorted};
pub use problems::{Problem, Problems};
pub use rows::Rows;
pub use table::build;
