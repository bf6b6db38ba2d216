//! Drives the stages, once for all formats: it plans a file's parts, and gives the rows of one, a batch at a time.

mod bad_rows;
mod carrying;
mod counts;
mod member;
mod part;
mod plan;
mod query;
mod reader;
mod table_end;
mod trailer;

pub use counts::Counts;
pub use part::Part;
pub use plan::{Split, plan, unopened};
pub use query::Query;
pub use reader::Reader;
