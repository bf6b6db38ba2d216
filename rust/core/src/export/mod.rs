//! Turns batches of rows into one file. What a table writes, it reads back the same, or the write fails.
//!
//! The table's format makes the bytes. `writer` has `read_back` judge them, and `package` compresses them.

mod encrypt;
mod package;
mod read_back;
mod workbook;
mod writer;
mod zip;

pub use writer::Writer;
