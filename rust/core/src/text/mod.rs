//! What text formats share: the window of decoded text, records and their fields, seams and footers.
//!
//! `plain` is the definition: a state machine for every syntax. `simd` gives the same answer faster for the usual
//! one-byte delimiters, and hands each record that it is unsure of back to `plain`. `records` moves through a member.

mod escape;
mod footer;
mod index;
mod options;
mod place;
mod plain;
mod records;
mod ruler;
mod scanner;
mod seam;
mod simd;
mod syntax;
mod window;

pub use escape::letters as escape_letters;
pub use footer::{END_MARK, Footer, rows_affected};
pub use index::{Block, Index, Record, Stop};
pub use options::TextOptions;
pub use place::{Locator, Refusal};
pub use records::{Framing, Records, Stretch};
pub use ruler::{Mark, Ruler};
pub use scanner::{scan, scan_record};
pub use syntax::{Escapes, Excerpt, RecordLength, Syntax};
pub use window::{Buffers, Window};
