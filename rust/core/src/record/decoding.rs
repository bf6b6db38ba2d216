//! Makes UTF-8 of a text member's bytes, and judges how the text ends.

use super::options::{EndMarks, RecordOptions};
use crate::charset::{Charset, Decoder, Unicode, Utf8Watch};
use crate::check::list::{ENDS_IN_NULS, NO_LINE_END};
use crate::check::{Breach, Promises};
use crate::error::Result;
use crate::wrapping::Content;

const END_OF_FILE_MARK: u8 = 0x1a;

pub struct Decoding {
    pub charset: Charset,
    pub has_bom: bool,
    decoder: Decoder,
    /// Only for a legacy charset that is not taken on trust.
    utf8_watch: Option<Utf8Watch>,
    /// The reader sees only a part of the member.
    is_cut: bool,
    replaces_invalid: bool,
    end_marks: EndMarks,
    /// The bytes in which a record end can finish.
    line_end_bytes: [u8; 2],
    promises: Promises,
}

impl Decoding {
    /// `head` is the member's first bytes.
    pub fn new(options: &RecordOptions, head: &[u8], is_cut: bool) -> Result<Self> {
        let charset = options.charset.of_member(head);
        let mut decoding = Self {
            has_bom: Unicode::of_bom(head).is_some(),
            decoder: Decoder::new(&charset)?,
            utf8_watch: (options.checks_charset && charset.is_legacy()).then(Utf8Watch::default),
            is_cut,
            replaces_invalid: options.replaces_invalid,
            end_marks: options.end_marks,
            line_end_bytes: options.line_end_bytes(),
            promises: options.promises.clone(),
            charset,
        };
        decoding.set_up_decoder();
        Ok(decoding)
    }

    fn set_up_decoder(&mut self) {
        if self.replaces_invalid {
            self.decoder.replace_invalid();
        }
    }

    /// Starts afresh at the nearest position before this one where that is possible, and gives it.
    pub fn restart(&mut self, position: u64) -> Result<u64> {
        let position = position - position % self.charset.restart_alignment().unwrap_or(u64::MAX);
        self.decoder = if position == 0 { Decoder::new(&self.charset) } else { Decoder::after_jump(&self.charset) }?;
        self.set_up_decoder();
        self.utf8_watch.iter_mut().for_each(|watch| watch.jump(position));
        Ok(position)
    }

    pub fn changes_bytes(&self) -> bool {
        !self.decoder.is_copy()
    }

    /// As [`Decoder::decode`].
    pub fn decode(&mut self, raw: &[u8], out: &mut [u8]) -> Result<usize> {
        self.utf8_watch.iter_mut().for_each(|watch| watch.see(raw));
        self.decoder.decode(raw, out)
    }

    /// Judges the last of the text, and gives how much of it is left without an end mark.
    pub fn finish(&mut self, byte_before: Option<u8>, text: &[u8]) -> Result<usize> {
        let text = &text[..text.len() - self.end_mark_length(byte_before, text)?];
        if text.last().or(byte_before.as_ref()).is_some_and(|last| !self.line_end_bytes.contains(last)) {
            let cause = "its last record has no line end, so it may be cut short";
            self.promises.report(&NO_LINE_END, |check| Breach::new(check, cause))?;
        }
        if let Some(watch) = &mut self.utf8_watch {
            watch.end();
            if watch.is_suspect() && !self.is_cut {
                return Err(Utf8Watch::refusal(&self.charset.name));
            }
        }
        Ok(text.len())
    }

    /// Two or more NULs are space that was set aside for text that never came.
    fn end_mark_length(&self, byte_before: Option<u8>, text: &[u8]) -> Result<usize> {
        let is_line_end = |byte: u8| self.line_end_bytes.contains(&byte);
        match (self.end_marks, text) {
            (EndMarks::Dos | EndMarks::DosAndNul, [.., END_OF_FILE_MARK]) => Ok(1),
            (EndMarks::DosAndNul, [.., 0, 0]) => {
                Err(Breach::new(&ENDS_IN_NULS, "it ends in NUL bytes, so it looks unfinished").into())
            }
            (EndMarks::DosAndNul, [.., before, 0]) => Ok(is_line_end(*before).into()),
            (EndMarks::DosAndNul, [0]) => Ok(byte_before.is_some_and(is_line_end).into()),
            _ => Ok(0),
        }
    }

    /// Fails if the member is UTF-8 under another name. A cut may hold nothing but UTF-8 by chance, so its reader then
    /// searches the whole member for a sequence that is not. That moves the content.
    pub fn confirm_charset(&self, content: &mut dyn Content, buffer: &mut [u8]) -> Result<()> {
        if !(self.is_cut && self.utf8_watch.as_ref().is_some_and(Utf8Watch::is_suspect)) {
            return Ok(());
        }
        let mut watch = Utf8Watch::default();
        content.seek(0)?;
        while !watch.is_cleared()
            && let count @ 1.. = content.read(buffer)?
        {
            watch.see(&buffer[..count]);
        }
        watch.end();
        if watch.is_suspect() { Err(Utf8Watch::refusal(&self.charset.name)) } else { Ok(()) }
    }
}
