//! `inspect --against`: the changes after which a table reads all the files of a feed that has drifted.
//!
//! In `feed`, the reader says which files fail. For each, `lone` infers the table that it would have by itself, and `names` and
//! `values` take from that one what the feed's table lacks. No change alters a value that was read before. `alter`
//! writes the difference as SQL.

mod alter;
mod edit;
mod feed;
mod lone;
mod names;
mod outcome;
mod values;

pub use alter::statements;
pub use feed::Feed;
pub use outcome::{Drift, Unmended};
