//! Delimited text: CSV and its relatives.
//!
//! `search` finds a member's separator, by which `header` then finds its header. Each rule that guards against
//! misread quotes or separators is a function in `head_guards` or `guards`, and `advice` says why a row is bad.

mod advice;
mod documents;
mod guards;
mod head_guards;
mod member;
mod options;
mod quoting;
mod search;
mod separator_line;
mod write;

pub use documents::Document;
pub use options::Delimited;
pub use search::{SEPARATORS, is_spaced};
pub use separator_line::separator_line;

use super::header::NamedColumns;
use super::output::EncodedText;
use super::seam::{Cuts, Format, MemberBytes, OpenMember, RowSink};
use crate::batch::Lanes;
use crate::error::Result;
use crate::property::Properties;
use crate::record::ClosingRecord;
use std::sync::Arc;

impl Format for Delimited {
    fn open(self: Arc<Self>, bytes: MemberBytes) -> Result<OpenMember> {
        bytes.open_as_text(&self.columns.options, |head, charset| member::lay_out(&self, head, charset))
    }

    fn writer(self: Arc<Self>, properties: &Properties, lanes: &Lanes) -> Result<Box<dyn RowSink>> {
        let rows = write::DelimitedRows::new(&self, properties, lanes)?;
        Ok(Box::new(EncodedText::new(rows, self.columns.rules.clone(), &self.columns.options, properties, lanes)?))
    }

    /// A count of rows is checked against all of them, so one reader must see them.
    fn cuts(&self) -> Cuts {
        if self.columns.footer.closing.as_ref().is_some_and(ClosingRecord::counts_rows) {
            Cuts::Never
        } else {
            Cuts::Anywhere
        }
    }

    fn named_columns(&self) -> Option<&NamedColumns> {
        Some(&self.columns)
    }

    fn quote(&self) -> Option<&[u8]> {
        Some(self.quote.as_deref().unwrap_or(b"\"")).filter(|quote| !quote.is_empty())
    }
}
