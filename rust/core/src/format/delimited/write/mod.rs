//! Writes delimited text. `field` protects each value, and `record` joins the fields. Wherever that does not settle
//! whether they read back, `review` lets the reader's own code judge.

mod field;
mod record;
mod review;

pub use record::DelimitedRows;
