//! Formats: how a member's bytes become rows of values, and rows become bytes.
//!
//! `seam` says what a format must do, and `list` has them all. Each has a folder, with its writer. What several share
//! is in `fields` (values), `header` (columns by name) and `output` (writing text).

mod counted;
pub mod delimited;
pub mod fields;
pub mod fixed;
pub mod header;
mod hive;
mod layout;
mod lines;
mod list;
mod output;
mod problems;
mod rows;
mod seam;
mod sheet;

pub use layout::{Explanation, Heading, Layout, Picked};
pub use list::Formats;
pub use output::cannot_write;
pub use problems::{Problem, Problems};
pub use rows::Rows;
pub use seam::{Cuts, Format, MemberBytes, OpenMember, ReadBack, RowSink};
pub use sheet::{column_letters, styles};
