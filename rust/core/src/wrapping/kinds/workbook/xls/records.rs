//! The records of an xls. One that is too long for 8 KiB goes on in records of the kind `CONTINUED`.

use crate::error::{Error, Result};
use crate::wrapping::input::ReadSeek;
use crate::wrapping::kinds::workbook::failure::{damaged, from_library};
use crate::wrapping::kinds::workbook::fields::{Fields, push_utf16, too_short};
use crate::wrapping::kinds::workbook::memory::Memory;
use encoding_rs::WINDOWS_1252;
use std::io::{BufReader, ErrorKind, Read, Seek, SeekFrom};

const CONTINUED: u16 = 0x003c;

/// How texts are stored.
#[derive(Clone, Copy)]
pub enum Texts {
    /// Since Excel 97.
    Unicode,
    CodePage(u16),
    /// Bytes, and nothing says what they mean.
    Undeclared,
}

pub struct Records<'a> {
    stream: BufReader<&'a mut dyn ReadSeek>,
    memory: &'a Memory<'a>,
    pub texts: Texts,
    /// The kind and length of the next record, once they have been read.
    header: Option<(u16, u16)>,
    position: u64,
    data: Vec<u8>,
    /// In `data`.
    at: usize,
    units: Vec<u16>,
}

impl<'a> Records<'a> {
    pub fn new(stream: &'a mut dyn ReadSeek, memory: &'a Memory<'a>) -> Self {
        let (header, position, data, at, units) = Default::default();
        Self { stream: BufReader::new(stream), memory, texts: Texts::Undeclared, header, position, data, at, units }
    }

    pub fn seek(&mut self, offset: u64) -> Result<()> {
        (self.header, self.position) = (None, offset);
        self.stream.seek(SeekFrom::Start(offset)).map(drop).map_err(from_library)
    }

    /// Of the next record.
    pub fn position(&self) -> u64 {
        self.position
    }

    #[inline(always)]
    fn header(&mut self) -> Result<(u16, u16)> {
        if let Some(header) = self.header {
            return Ok(header);
        }
        let mut bytes = [0; 4];
        self.stream.read_exact(&mut bytes).map_err(cut_short)?;
        Ok(*self.header.insert((u16::from_le_bytes([bytes[0], bytes[1]]), u16::from_le_bytes([bytes[2], bytes[3]]))))
    }

    /// Moves to the next record, and gives its kind.
    #[inline(always)]
    pub fn next(&mut self) -> Result<u16> {
        let (kind, length) = self.header()?;
        (self.header, self.at) = (None, 0);
        self.position += 4 + u64::from(length);
        self.data.resize(length.into(), 0);
        self.stream.read_exact(&mut self.data).map(|()| kind).map_err(cut_short)
    }

    /// What is left of this record alone.
    pub fn rest(&self) -> &[u8] {
        &self.data[self.at..]
    }

    /// Moves into the record's continuation if need be.
    pub fn has_more(&mut self) -> Result<bool> {
        while self.rest().is_empty() {
            if self.header()?.0 != CONTINUED {
                return Ok(false);
            }
            self.next()?;
        }
        Ok(true)
    }

    /// At least one byte.
    fn take_up_to(&mut self, most: usize) -> Result<&[u8]> {
        if !self.has_more()? {
            return Err(too_short());
        }
        let start = self.at;
        self.at += most.min(self.rest().len());
        Ok(&self.data[start..self.at])
    }

    pub fn skip(&mut self, mut count: usize) -> Result<()> {
        while count > 0 {
            count -= self.take_up_to(count)?.len();
        }
        Ok(())
    }

    /// Reads a text of so many characters, which starts after their count.
    pub fn text<'t>(&mut self, count: u32, text: &'t mut String) -> Result<&'t str> {
        text.clear();
        let is_at_end = count == 0 && !self.has_more()?;
        match self.texts {
            // Some writers leave the flags off an empty text.
            _ if is_at_end => {}
            Texts::Unicode => self.unicode(count as usize, text)?,
            _ => {
                let mut bytes = Vec::new();
                while bytes.len() < count as usize {
                    bytes.extend_from_slice(self.take_up_to(count as usize - bytes.len())?);
                }
                *text = self.decode(bytes)?;
            }
        }
        Ok(text)
    }

    fn unicode(&mut self, count: usize, text: &mut String) -> Result<()> {
        const WIDE: u8 = 1;
        const PHONETIC: u8 = 4;
        const RICH: u8 = 8;
        let mut flags = self.u8()?;
        let runs = if flags & RICH != 0 { self.u16()? } else { 0 };
        let phonetic = if flags & PHONETIC != 0 { self.u32()? } else { 0 };
        self.units.clear();
        while self.units.len() < count {
            // Each record says anew how wide the characters are.
            if self.rest().is_empty() {
                flags = self.u8()?;
            }
            let width = 1 + usize::from(flags & WIDE);
            let length = ((count - self.units.len()) * width).min(self.rest().len());
            // Excel passes over half a character at a record's end.
            let bytes = &self.data[self.at..self.at + length];
            match width {
                1 => self.units.extend(bytes.iter().map(|&byte| u16::from(byte))),
                _ => self.units.extend(bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit))),
            }
            self.at += length;
        }
        push_utf16(self.units.iter().copied(), text);
        self.skip(4 * runs as usize + phonetic as usize)
    }

    fn decode(&self, bytes: Vec<u8>) -> Result<String> {
        let bytes = match String::from_utf8(bytes) {
            Ok(text) if text.is_ascii() || matches!(self.texts, Texts::Undeclared) => return Ok(text),
            Ok(text) => text.into_bytes(),
            Err(error) => error.into_bytes(),
        };
        let declared = match self.texts {
            Texts::CodePage(0x8000) => codepage::to_encoding(10_000),
            Texts::CodePage(0x8001 | 367 | 1200) => Some(WINDOWS_1252),
            Texts::CodePage(page) => codepage::to_encoding_no_replacement(page),
            _ => None,
        };
        match (declared, self.memory.allowance.name_charset, self.texts) {
            (Some(encoding), ..) => Ok(encoding.decode_without_bom_handling(&bytes).0.into()),
            (None, Some(of_table), _) => Ok(of_table.decode(&bytes)),
            (None, None, Texts::CodePage(page)) => Err(Error::data(format!(
                "this old workbook has its text in code page {page}. Name that in serialization.encoding, such as cp{page}"
            ))),
            (None, None, _) => Ok(WINDOWS_1252.decode_without_bom_handling(&bytes).0.into()),
        }
    }
}

impl Fields for Records<'_> {
    #[inline(always)]
    fn array<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH]> {
        if let Some(&bytes) = self.rest().first_chunk() {
            self.at += LENGTH;
            return Ok(bytes);
        }
        let mut bytes = [0; LENGTH];
        for byte in &mut bytes {
            *byte = self.take_up_to(1)?[0];
        }
        Ok(bytes)
    }
}

fn cut_short(error: std::io::Error) -> Error {
    if error.kind() == ErrorKind::UnexpectedEof {
        damaged("it ends before its last record")
    } else {
        from_library(error)
    }
}
