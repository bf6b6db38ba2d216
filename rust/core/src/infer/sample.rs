//! The first bytes of a member, and their text.

use super::given::Given;
use crate::batch::View;
use crate::charset::{Charset, Decoder, UTF8_BOM, Unicode};
use crate::error::{Error, Result, shown};
use crate::format::delimited::Document;
use crate::property::catalog::CHARSET;
use crate::record::Excerpt;
use crate::scan::{Counts, Query, Reader};
use crate::wrapping::{Content, ContentReader, Member, OneMember};
use std::io::Read;
use std::sync::Arc;

const END_OF_FILE_MARK: u8 = 0x1a;
/// Enough of a line to judge a charset by, and how much of it stands before the first telling character.
const EXAMPLE_LENGTH: usize = 45;
const EXAMPLE_LEAD: usize = 15;

const LEGACY_CHARSETS: [&str; 12] = [
    "windows-1252",
    "windows-1250",
    "windows-1251",
    "windows-1253",
    "windows-1254",
    "windows-1256",
    "IBM850",
    "Shift_JIS",
    "GBK",
    "Big5",
    "EUC-KR",
    "IBM037",
];

pub struct Sample {
    pub member: Member,
    pub bytes: Vec<u8>,
    pub is_whole: bool,
}

pub struct Text {
    pub bytes: Vec<u8>,
    pub charset: Charset,
    pub has_bom: bool,
    /// The member is UTF-16 or UTF-32 without a BOM, so the table must declare it.
    pub must_declare: bool,
}

impl Sample {
    pub fn take(member: Member, content: &mut dyn Content, most: usize) -> Result<Self> {
        let mut bytes = Vec::new();
        ContentReader(content)
            .take(most as u64)
            .read_to_end(&mut bytes)
            .map_err(|error| Error::from(error).at(&member))?;
        Ok(Self { member, is_whole: bytes.len() < most, bytes })
    }

    /// Reads the sample as if it were all of its member.
    pub(super) fn reader(&self, query: Arc<Query>) -> Reader<OneMember<'_>> {
        Reader::of_members(query, OneMember::new(self.member.clone(), &self.bytes), &self.member.file)
    }

    /// Gives each batch to `take`. An error at the end of a sample that is cut short does not count.
    pub fn read(&self, query: &Arc<Query>, mut take: impl FnMut(&View) -> std::io::Result<()>) -> Result<Counts> {
        let mut reader = self.reader(query.clone());
        loop {
            match reader.next_batch() {
                Ok(Some(view)) => take(&view)?,
                Ok(None) => return Ok(reader.counts()),
                Err(error) => {
                    let is_at_cut = !self.is_whole && reader.members.unread.is_empty();
                    return if is_at_cut { Ok(reader.counts()) } else { Err(error) };
                }
            }
        }
    }

    /// No table is made of a JSON, XML or HTML document.
    pub fn refuse_document(&self, given: &Given) -> Result<()> {
        match Document::of(Excerpt::whole(&self.text(given)?.bytes)) {
            Ok(Some(document)) if document != Document::JsonLines => Err(document.refusal().at(&self.member)),
            _ => Ok(()),
        }
    }

    pub(super) fn text(&self, given: &Given) -> Result<Text> {
        let Some(declared) = given.table.formats.of(&self.member).charset() else {
            let bytes = self.bytes.clone();
            return Ok(Text { bytes, charset: Unicode::Utf8.into(), has_bom: false, must_declare: false });
        };
        let mut charset = declared.of_member(&self.bytes);
        let must_declare = charset.is_misdeclared() && !given.has(&CHARSET.key);
        if let Some(wide) = Unicode::of_nuls(&self.bytes).filter(|_| must_declare) {
            charset = wide.into();
        }
        let has_bom = Unicode::of_bom(&self.bytes).is_some();
        let mut bytes = self.decode(&charset)?;
        if has_bom && bytes.starts_with(UTF8_BOM) {
            bytes.drain(..UTF8_BOM.len());
        }
        bytes.pop_if(|last| *last == END_OF_FILE_MARK && self.is_whole);
        Ok(Text { bytes, charset, has_bom, must_declare })
    }

    fn decode(&self, charset: &Charset) -> Result<Vec<u8>> {
        let mut decoder = Decoder::new(charset)?;
        let mut text = vec![0; Decoder::room_for(self.bytes.len())];
        let mut length = decoder.decode(&self.bytes, &mut text)?;
        if self.is_whole && !self.bytes.is_empty() {
            text.resize(length + Decoder::room_for(0), 0);
            length += decoder.decode(&[], &mut text[length..])?;
        }
        text.truncate(length);
        text.shrink_to_fit();
        Ok(text)
    }

    /// A sample may end inside a character.
    pub(super) fn is_utf8(&self, text: &[u8]) -> bool {
        std::str::from_utf8(text).err().is_none_or(|error| error.error_len().is_none() && !self.is_whole)
    }

    /// Asks the user to choose a charset, and shows the text as each possible one would have it.
    pub(super) fn charset_question(&self, given: &Given) -> Result<Error> {
        let mut question =
            "the text is not UTF-8, and its bytes cannot tell which charset it is. Choose the one that reads right:"
                .to_owned();
        let mut shown_already = Vec::new();
        for name in LEGACY_CHARSETS {
            let Some(charset) = Charset::named(name, &given.definition.charsets)? else { continue };
            let Ok(text) = String::from_utf8(self.decode(&charset)?) else { continue };
            let example = example_of(&text);
            if !shown_already.contains(&text)
                && !example.chars().any(|character| character.is_control() && !"\t\x01".contains(character))
            {
                question += &format!("\n  -p serialization.encoding={name:<12}  {}", shown(&example));
                shown_already.push(text);
            }
        }
        if shown_already.is_empty() {
            question += "\n  No usual one does. Ask the sender, and add -p serialization.encoding=NAME";
        }
        Ok(Error::data(question).at(&self.member))
    }
}

/// The text around the first character that is not ASCII.
fn example_of(text: &str) -> String {
    let line = text.lines().find(|line| !line.is_ascii()).or(text.lines().next()).unwrap_or_default();
    let start =
        line.chars().position(|character| !character.is_ascii()).map_or(0, |at| at.saturating_sub(EXAMPLE_LEAD));
    line.chars().skip(start).take(EXAMPLE_LENGTH).collect()
}
