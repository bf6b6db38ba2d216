//! Fixed width: each column takes a stretch of every record.
//!
//! With `decant.fields` as `3,5,11-16`, the line `  1Köln   12.50` gives `1`, `Köln` and `12.50`. Positions are
//! counted in characters, so the fields of this line lie one byte further on than those of an ASCII line.
//!
//! `text` reads such records. If any field is `packed` or `binary`, the member is no text, and `bytes` reads it and
//! decodes only the other fields.

mod bytes;
mod guards;
mod numbers;
mod options;
mod text;
mod write;

pub use options::{Fixed, stretches};

use super::fields::FieldRules;
use super::output::EncodedText;
use super::seam::{Cuts, Format, MemberBytes, OpenMember, RowSink};
use crate::batch::Lanes;
use crate::charset::Charset;
use crate::error::Result;
use crate::property::Properties;
use std::sync::Arc;

impl Format for Fixed {
    fn open(self: Arc<Self>, member: MemberBytes) -> Result<OpenMember> {
        if self.is_text() {
            member.open_as_text(&self.options, |head, charset| text::lay_out(&self, head, charset))
        } else {
            member.open_undecoded(&self.options, |head| bytes::lay_out(&self, head))
        }
    }

    fn writer(self: Arc<Self>, properties: &Properties, lanes: &Lanes) -> Result<Box<dyn RowSink>> {
        let rows = write::FixedRows::new(&self, lanes)?;
        Ok(if self.is_text() {
            Box::new(EncodedText::new(rows, self.rules.clone(), &self.options, properties, lanes)?)
        } else {
            Box::new(rows)
        })
    }

    fn cuts(&self) -> Cuts {
        if self.notation.0.record_length.is_some() { Cuts::FromStart } else { Cuts::Anywhere }
    }

    fn rules(&self) -> Option<&FieldRules> {
        Some(&self.rules)
    }

    fn charset(&self) -> Option<&Charset> {
        self.is_text().then_some(&self.options.charset)
    }
}
