//! Finds a member's records and their fields in a sliding window, for every format.
//!
//! `plain` is the definition: a state machine for every syntax. `simd` gives the same answer faster for the usual
//! one-byte delimiters, and hands each record that it is unsure of back to `plain`. `stream` moves through a member.
//! The window holds the member's own bytes, or for a text format what `decoding` has made of them.

mod decoding;
mod escape;
mod footer;
mod index;
mod options;
mod place;
mod plain;
mod ruler;
mod scanner;
mod seam;
mod simd;
mod stream;
mod syntax;
mod template;
mod window;

pub use escape::letters as escape_letters;
pub use footer::{ClosingRecord, Footer};
pub use index::{Block, Index, Record, Stop};
pub use options::{EndMarks, RecordOptions};
pub use place::{Locator, Refusal};
pub use ruler::{Mark, Ruler};
pub use scanner::{scan, scan_record};
pub use stream::{Framing, RecordStream, Stretch};
pub use syntax::{Escapes, Excerpt, RecordLength, Syntax};
pub use window::{Buffers, Window};
