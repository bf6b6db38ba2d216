//! What a format does. All else is the same for every format, and is in `text` and `scan`: splits, footers, what
//! becomes of bad rows, the `decant_*` columns and the counters.

use super::fields::FieldRules;
use super::problems::{Problem, Problems};
use super::rows::Rows;
use crate::batch::Sink;
use crate::charset::Charset;
use crate::error::Result;
use crate::text::{Block, Excerpt, Framing, Index, Record, Refusal};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::Arc;

/// A format, set up for one table.
pub trait Format: Send + Sync {
    /// Works out a member's layout from its first text. `None` asks for more text.
    fn lay_out(self: Arc<Self>, head: Excerpt, charset: &Charset) -> Result<Option<Box<dyn Layout>>>;

    fn cuts(&self) -> Cuts;

    /// How it reads a value, if it makes any.
    fn rules(&self) -> Option<&FieldRules>;

    /// Whether the members of an archive must agree in their headings.
    fn has_headings(&self) -> bool;

    /// The quote, if a record end can stand inside quotes.
    fn quote(&self) -> Option<&[u8]>;
}

/// How several readers may each take some of a member's records.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cuts {
    Anywhere,
    /// Only counting from the member's start tells where a record starts.
    FromStart,
    Never,
}

/// All that a format knows of one member.
pub trait Layout: Send {
    fn framing(&self) -> &Framing;

    /// `None` if the member is empty, or the format has no headings.
    fn heading(&self) -> Option<Heading>;

    /// Picks the records that are rows, good or bad, and notes those that have the wrong shape.
    fn sort(&mut self, text: &[u8], index: &mut Index, sorted: &mut Sorted) -> std::result::Result<(), Refusal>;

    /// Fills a column, and notes the rows whose values are bad.
    fn fill(&self, rows: Rows, column: usize, sink: Sink, problems: &mut Problems);

    /// Notes the same rows as `fill`, but makes no values.
    fn check(&self, rows: Rows, column: usize, problems: &mut Problems);

    /// A record as its user sees it, for regular expressions and `decant_raw`.
    fn text_of<'t>(&self, block: Block<'t>, record: Record) -> Cow<'t, [u8]> {
        block.text_of(record).into()
    }

    /// Whether a bad row is no row after all, and is dropped without a word.
    fn is_no_row(&self, _: Block, _: Record) -> std::result::Result<bool, Refusal> {
        Ok(false)
    }

    /// Refuses a record that `decant.records` leaves out, if it seems to hold rows.
    fn check_other_record(&self, _: Block, _: Record) -> std::result::Result<(), Refusal> {
        Ok(())
    }

    /// Refuses a footer that seems to hold rows.
    fn check_footer(&self, _footer: Block) -> std::result::Result<(), Refusal> {
        Ok(())
    }

    fn explain(&self, block: Block, record: Record, problem: &Problem, edge: Edge, charset: &Charset) -> Explanation;
}

/// The columns that a member's header names, in the table's order. None, if it has no header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading(pub Vec<usize>);

#[derive(Default)]
pub struct Sorted {
    pub rows: Vec<Record>,
    pub problems: Problems,
    pub empty_rows: u64,
}

/// Where a bad row stands in its member, which tells what else it might be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    First,
    Inner,
    Last,
}

pub struct Explanation {
    pub column: Option<usize>,
    /// In a sheet, the number of the cell in its row.
    pub cell: Option<usize>,
    /// With the likeliest cure first, and no full stop at its end.
    pub cause: String,
}
