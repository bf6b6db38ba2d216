//! From a folder that nobody described to the tables that read it.
//!
//! Inference is a client of the reader, and streams as the reader does. It reads its sample twice:
//!
//! 1. `survey` goes through each member that `folder` picks. `syntax` says how it is cut into fields and `outline`
//!    where its table stands, and `folding` keeps a few facts of each column.
//! 2. `group` joins the members of one table, `values` gives the columns their types, and `draft` writes the properties.
//! 3. `trial` reads the sample with that table. The reader has the last word.
//!
//! What the sample does not prove is a question, and `tables` tries each of its choices before it is offered.

pub mod ddl;
mod draft;
pub mod drift;
mod finding;
mod folder;
mod folding;
mod given;
mod globs;
mod group;
mod identifiers;
mod json;
mod outline;
mod proposal;
mod records;
mod statement;
mod survey;
mod syntax;
mod tables;
mod trial;
mod values;

pub use finding::{Choice, Question, Topic};
pub use folder::{Folder, Glance};
pub use given::{Given, ListedColumn};
pub use proposal::Proposal;
pub use statement::one_table;
pub use survey::MemberSurvey;
pub use tables::{Inference, infer, table_of_strings};
pub use trial::PrintedRow;
