//! What a format does. It gets a member's bytes before anything has decoded them, and it names its own writer.
//!
//! All else is the same for every format, and is in `record` and `scan`: splits, footers, trailers, what becomes of bad
//! rows, the `decant_*` columns and the counters.

use super::fields::{FieldRules, Notation};
use super::header::NamedColumns;
use super::layout::Layout;
use crate::batch::{Lanes, View};
use crate::charset::Charset;
use crate::error::{Error, Result, shown};
use crate::property::Properties;
use crate::record::{Buffers, Excerpt, RecordOptions, RecordStream, Stretch, Window};
use crate::wrapping::{Content, Member};
use std::ops::Range;
use std::sync::Arc;

/// A format, set up for one table.
pub trait Format: Send + Sync {
    /// Works out a member's layout from its first bytes.
    fn open(self: Arc<Self>, bytes: MemberBytes) -> Result<OpenMember>;

    /// `lanes` are those of the batches that it will get.
    fn writer(self: Arc<Self>, properties: &Properties, lanes: &Lanes) -> Result<Box<dyn RowSink>>;

    fn cuts(&self) -> Cuts;

    /// How it reads a value, if it makes any.
    fn rules(&self) -> Option<&FieldRules> {
        self.named_columns().map(|columns| &*columns.rules)
    }

    /// The declared one, if a member is text.
    fn charset(&self) -> Option<&Charset> {
        self.named_columns().map(|columns| &columns.options.charset)
    }

    /// Set if a header can name the columns.
    fn named_columns(&self) -> Option<&NamedColumns> {
        None
    }

    /// Set if it is the same for all members, so that nothing about it is left to be found.
    fn own_notation(&self) -> Option<Arc<dyn Notation>> {
        None
    }

    /// The quote, if a record end can stand inside quotes.
    fn quote(&self) -> Option<&[u8]> {
        None
    }
}

/// How several readers may each take some of a member's records.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cuts {
    Anywhere,
    /// Only counting from the member's start tells where a record starts.
    FromStart,
    Never,
}

/// A member that nothing has been read of, and the part of it that is wanted.
pub struct MemberBytes<'a> {
    pub member: Member,
    pub content: &'a mut dyn Content,
    /// Only a format that allows cuts anywhere gets one.
    pub cut: Option<Range<u64>>,
    pub stretch: Stretch,
    pub buffers: Buffers,
}

pub struct OpenMember {
    pub records: RecordStream,
    pub layout: Box<dyn Layout>,
    /// The text above the first data record.
    pub above_data: Vec<u8>,
}

/// What a format makes of a member's head. `None` asks for more of it.
pub type LaidOut = Result<Option<Box<dyn Layout>>>;

impl MemberBytes<'_> {
    /// All that text formats have in common: the charset, the BOM, the end marks and cuts at any byte.
    pub(super) fn open_as_text(
        mut self,
        options: &Arc<RecordOptions>,
        lay_out: impl Fn(Excerpt, &Charset) -> LaidOut,
    ) -> Result<OpenMember> {
        let window = Window::of_text(self.content, options, self.cut.take(), std::mem::take(&mut self.buffers))?;
        let charset = window.charset().unwrap_or(&options.charset).clone();
        let in_charset = |head: Excerpt| lay_out(head, &charset).map_err(|error| blame_charset(error, head, &charset));
        let open = self.open(window, options, in_charset)?;
        let separator = open.layout.framing().syntax.separator();
        log::debug!("{}: {}, separator {}", open.records.member, charset.name, shown(separator));
        Ok(open)
    }

    pub(super) fn open_undecoded(
        mut self,
        options: &Arc<RecordOptions>,
        lay_out: impl Fn(Excerpt) -> LaidOut,
    ) -> Result<OpenMember> {
        let window = Window::of_bytes(self.content, std::mem::take(&mut self.buffers))?;
        self.open(window, options, lay_out)
    }

    fn open(
        self,
        mut window: Window,
        options: &Arc<RecordOptions>,
        lay_out: impl Fn(Excerpt) -> LaidOut,
    ) -> Result<OpenMember> {
        let layout = loop {
            match lay_out(window.excerpt())? {
                Some(layout) => break layout,
                None => window.fill(self.content)?,
            }
        };
        let framing = layout.framing().clone();
        let above_data = window.text()[..framing.data_start].into();
        let records = RecordStream::open(self.member, window, framing, self.stretch, options.clone(), self.content)?;
        Ok(OpenMember { records, layout, above_data })
    }
}

/// Names in the wrong charset match nothing, so that is the first thing to cure.
fn blame_charset(error: Error, head: Excerpt, charset: &Charset) -> Error {
    let start = &head.bytes[..head.bytes.len().min(4096)];
    match std::str::from_utf8(start) {
        Err(invalid) if invalid.error_len().is_some() => {
            let breach = charset.invalid(&start[invalid.valid_up_to().saturating_sub(20)..]);
            breach.remark(&format!("Also, {}.", error.cause())).into()
        }
        _ => error,
    }
}

/// Turns rows into the bytes of one file, before any compression.
pub trait RowSink: Send {
    /// Such as `.csv`.
    fn extension(&self) -> &'static str;

    /// Appends what stands before the rows.
    fn start(&mut self, title: Option<&str>, out: &mut Vec<u8>) -> Result<()>;

    fn push_rows(&mut self, rows: &View, out: &mut Vec<u8>) -> Result<()>;

    /// Appends what stands after the rows. It may be asked early too, to see how the file would end there.
    fn end(&mut self, trailer: Option<&str>, out: &mut Vec<u8>) -> Result<()>;

    /// Fails if only all of the file shows that it could not be read.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// `None` if the format does not promise to read back what it writes.
    fn read_back(&self) -> Option<ReadBack>;
}

/// What reading the bytes so far must find.
#[derive(Clone, Copy, Default)]
pub struct ReadBack {
    pub has_bom: bool,
    /// Those that were written although reading skips them.
    pub lost_rows: u64,
}
