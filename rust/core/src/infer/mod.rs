//! From samples of members to tables that read them.
//!
//! `syntax` finds a sample's delimiters, and `labels` the record that looks like column names. `outline` puts the two
//! together, and `grouping` sorts outlines into tables. `proposal` gives each its columns and properties, with `types`
//! and `globs`. All of that is a guess: the reader then tries the table on the samples, and has the last word.
//! If it fails, `remedies` are tried.

mod columns;
mod comments;
mod dates;
pub mod ddl;
mod footer;
mod given;
mod globs;
mod grouping;
mod identifiers;
mod keys;
mod labels;
mod numbers;
mod outline;
mod proposal;
mod remedies;
mod sample;
mod shape;
mod spellings;
mod strictness;
mod syntax;
mod tables;
mod types;

pub use given::{Given, ListedColumn};
pub use outline::Outline;
pub use proposal::Proposal;
pub use sample::Sample;
pub use tables::{Coverage, table_of_strings, tables};
