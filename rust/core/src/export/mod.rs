//! Turns batches of rows into one file. What a table writes, it reads back the same, or the write fails.
//!
//! The table's format makes the bytes. `writer` reads their start back, and `package` compresses them.

mod encrypt;
mod package;
mod writer;
mod zip;

pub use writer::Writer;
