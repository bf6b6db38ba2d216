//! Decant's core: the right rows from a flat file in any wrapping, or an error that names the cause and the cure.
//!
//! ```text
//! read:   Source -> wrapping -> format (charset, record, values) -> a batch      (scan drives them)
//! write:  a batch -> format (charset) -> compression -> bytes                    (export drives them)
//! ```
//!
//! A module imports only those that stand above it here. `tests/imports.rs` holds it to that.

pub mod sql;

pub mod advice;

pub mod error;

pub mod host;

pub mod schema;

pub mod budget;

pub mod property;

pub mod check;

pub mod batch;

pub mod charset;

pub mod values;

pub mod wrapping;

pub mod record;

pub mod format;

pub mod table;

pub mod scan;

pub mod infer;

pub mod export;

#[cfg(test)]
mod tests;
