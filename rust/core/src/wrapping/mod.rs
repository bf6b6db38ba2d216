//! From a file in any wrapping to the bytes of its members.
//!
//! `table` lists the wrappings, each of which has a file in `kinds`. `walk` recurses through a file's layers,
//! `feed` lets a reader pull what the walk pushes, and `survey` finds where a file can be cut.

mod feed;
mod file;
mod input;
mod joined;
mod kinds;
mod limits;
mod member;
mod never_data;
mod options;
mod roll_call;
mod row;
mod select;
mod sniff;
mod spool;
mod streams;
mod survey;
mod table;
mod walk;

pub use file::{Extent, FileMembers};
pub use joined::{Joined, Joining, SkippedLines};
pub use kinds::tar::starts_with_header as is_tar;
pub use limits::Limits;
pub use member::{Content, ContentReader, Member, Members, Next, OneMember, base_name};
pub use options::{Purpose, Unwrapping};
pub use select::Selection;
pub use survey::{Anatomy, Unit, UnitKind, is_text, survey};
pub use table::has_packed_suffix;
pub use walk::{Receiver, Walk};
