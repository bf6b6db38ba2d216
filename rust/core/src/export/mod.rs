//! Turns batches of rows into one file. What a table writes, it reads back the same, or the write fails.
//!
//! `spell` gives each value its text, `field` protects it, and `record` joins the fields. Wherever that does not
//! settle it, `review` lets the reader's own code judge. `fixed` does all that
//! for fixed-width text. `writer` encodes the records, and `package` compresses them.

mod encrypt;
mod field;
mod fixed;
mod package;
mod record;
mod review;
mod spell;
mod writer;
mod zip;

pub use writer::Writer;
