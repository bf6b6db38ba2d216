//! From a file in any wrapping to the bytes of its members.
//!
//! `list` has the wrappings, each of which has a file in `kinds`. `walk` recurses through a file's layers
//! and `entries` through an archive's. `feed` lets a reader pull what the walk pushes, and `survey` finds where a file
//! can be cut.

mod entries;
mod feed;
mod file;
mod input;
mod joined;
mod kinds;
mod level;
mod limits;
mod list;
mod matches;
mod member;
mod meter;
mod never_data;
mod options;
mod roll_call;
mod row;
mod select;
mod sniff;
mod spool;
mod streams;
mod survey;
mod walk;

pub use file::{Extent, FileMembers};
pub use joined::{Joined, Joining, SkippedLines};
pub use kinds::tar::starts_with_header as is_tar;
pub use kinds::workbook::cells;
pub use level::Receiver;
pub use limits::Limits;
pub use list::has_packed_suffix;
pub use member::{Content, ContentReader, Form, Member, Members, Next, OneMember, base_name};
pub use options::{Purpose, Unwrapping};
pub use select::{Selection, glob_of};
pub use survey::{Anatomy, Unit, UnitKind, is_text, survey};
pub use walk::Walk;
