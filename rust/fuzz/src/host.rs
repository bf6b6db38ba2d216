//! A file in memory and a charset, in place of the JVM's.

use decant_core::error::{Error, Result};
use decant_core::host::{Charsets, HostCharset, Source, Transcoder};
use decant_core::host::{FileAccess, FileInfo};
use std::io::Cursor;
use std::path::PathBuf;

pub struct Latin1;

impl Charsets for Latin1 {
    fn find(&self, name: &str) -> Result<Option<HostCharset>> {
        let table = || Some(('\0'..='\u{ff}').collect());
        Ok((name == "latin1").then(|| HostCharset { canonical_name: "ISO-8859-1".into(), table: table() }))
    }

    fn transcoder(&self, name: &str) -> Result<Box<dyn Transcoder>> {
        Err(Error::host(format!("{name} needs a JVM")))
    }
}

/// A query on it is cancelled at the fifth poll, a fifth of a second on, so that bombs do not stall the search.
pub fn source(bytes: &[u8]) -> Box<dyn Source> {
    Box::new(Impatient { file: Cursor::new(bytes.to_vec()), polls: 0 })
}

struct Impatient {
    file: Cursor<Vec<u8>>,
    polls: u32,
}

impl Source for Impatient {
    fn size(&self) -> u64 {
        self.file.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.file.read_at(offset, buffer)
    }

    fn heed_cancel(&mut self) -> Result<()> {
        self.polls += 1;
        if self.polls < 5 { Ok(()) } else { Err(Error::host("the query was cancelled")) }
    }
}

pub struct OneFile<'a>(pub &'a [u8]);

impl FileAccess for OneFile<'_> {
    fn list(&self, _: &str) -> Result<Vec<FileInfo>> {
        Ok(vec![FileInfo { path: "/landing/data".into(), size: self.0.len() as u64, is_named: true }])
    }

    fn open(&self, _: &str) -> Result<Box<dyn Source>> {
        Ok(source(self.0))
    }

    fn location(&self, _: &str) -> Result<String> {
        Ok("/landing".into())
    }

    fn password(&self, _: &str) -> Result<String> {
        Err(Error::host("there is no credential store"))
    }

    fn temporary_folder(&self) -> PathBuf {
        std::env::temp_dir()
    }
}

impl decant_cli::Files for OneFile<'_> {
    fn create(&self, _: &str) -> Result<Box<dyn decant_cli::NewFile>> {
        Err(Error::host("no target makes files"))
    }
}
