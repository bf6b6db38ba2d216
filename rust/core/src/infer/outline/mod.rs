//! Where the table stands among a member's records. Every record is accounted for.
//!
//! ```text
//! Homes by town         a title            \
//! town,homes,rate       the header          > top
//! ,(number),(%)         a row of units     /
//! Aston,120,5.5         \
//! Brook,340,6.25         > the run of records that agree in width and kinds; `inside` judges what stands among them
//! Total,460,            a question         \  bottom
//! Source: the count     a note             /
//! ```
//!
//! `runs` finds the run, and its `profile` is what the other records are held against.

mod beside;
mod bottom;
mod expressions;
mod held;
mod inside;
mod labels;
mod member;
mod oddness;
mod profile;
mod runs;
mod top;
mod totals;

pub use held::Held;
pub use labels::MOST_HEADER_ROWS;
pub use member::{Outline, Start};
