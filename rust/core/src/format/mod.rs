//! Formats: how a member's text becomes rows of values. `layout` says what a format must do, and `table` lists them.

pub mod delimited;
mod layout;
mod lines;
mod problems;
mod table;

pub use layout::{Edge, Explanation, Format, Heading, Layout, Rows, Sorted};
pub use problems::{Problem, Problems};
pub use table::build;
