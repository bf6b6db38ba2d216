//! Fixed-width text: each column takes a stretch of every record.
//!
//! With `decant.fields` as `3,5,11-16`, the line `  1Köln   12.50` gives `1`, `Köln` and `12.50`. Positions are
//! counted in characters, so the fields of this line lie one byte further on than those of an ASCII line.

mod member;
mod options;

pub use options::{Field, Fixed, stretches};
