//! The checks that hold a file to its table: guards against a misread, promises, and the notes of `check`.
//!
//! `list` has every check with its severity and the cures that it may offer, and `cures` has what each of those
//! changes. Code that finds a fault makes a `Breach`, and offers the cures that its evidence allows. `fit` then drops
//! those that the table has already.

mod breach;
pub mod cures;
mod fit;
pub mod list;
mod promises;

pub use breach::Breach;
pub use fit::fit;
pub use list::{Check, Severity};
pub use promises::{Notes, Promises};
