//! A batch of rows, as formats fill it and as it crosses JNI. Reading and writing use the same layout.
//!
//! Each selected column has a lane of 64-bit cells; a timestamp has a second lane for its nanoseconds.
//!
//! | Type | Cell |
//! |---|---|
//! | BOOLEAN, integers | the value |
//! | FLOAT, DOUBLE | the bits of a double |
//! | DECIMAL of up to 18 digits | the value without its decimal point |
//! | DATE, TIMESTAMP | days or seconds since 1970 |
//! | text, BINARY, wider DECIMAL (as text) | the offset in the batch's bytes, shifted left by 32, and the length |
//! | nested | an offset in the tape |
//!
//! On the tape, an ARRAY or MAP starts with its size and a UNIONTYPE with its tag. Each item is 0 for NULL, or 1 and
//! then its cells or its own items.

mod lanes;
mod sink;
mod view;

pub use lanes::{Cell, Lanes, NARROW_DECIMAL_DIGITS, span};
pub use sink::{Batch, Lane, Overflow, Sink, Store};
pub use view::{Tape, View};
