//! Drives the stages, once for all formats: it plans a file's parts, and gives the rows of one, a batch at a time.

mod bad_rows;
mod carrying;
mod counts;
mod done;
mod member;
mod part;
mod plan;
mod query;
mod reader;
mod rejection;
mod table_end;
mod task;
mod trailer;

pub use counts::Counts;
pub use done::done_files;
pub use part::Part;
pub use plan::{Split, plan, unopened};
pub use query::Query;
pub use reader::Reader;
pub(crate) use rejection::fault_of;
pub use task::TaskReader;
pub(crate) use trailer::Trailer;
