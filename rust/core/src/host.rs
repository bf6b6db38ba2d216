//! What the core asks of the program around it. It calls these only on the thread that called it.

use crate::error::Result;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A file that can be read at any offset.
pub trait Source: Send {
    fn size(&self) -> u64;

    /// Fills all of `buffer`, which never reaches past the end of the file.
    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()>;

    /// When it was last changed, in milliseconds since 1970.
    fn modified(&self) -> i64 {
        0
    }

    /// Whether the query has a condition on members' paths, so that `wants_member` is worth asking.
    fn filters_members(&self) -> bool {
        false
    }

    /// False if the query would drop every row of the member with this path.
    fn wants_member(&mut self, _path: &str) -> Result<bool> {
        Ok(true)
    }

    /// Fails if the file has changed since it was listed, so that what was read may be of two versions.
    fn confirm_unchanged(&mut self) -> Result<()> {
        Ok(())
    }

    /// Fails once nobody wants the rows. A few bytes can take minutes to unpack, with no read in between.
    fn heed_cancel(&mut self) -> Result<()> {
        Ok(())
    }
}

/// A file of unknown size that can only be read from its start, which is all that a Hadoop codec is given.
pub trait Stream: Send {
    /// Reads some bytes and gives their count, which is zero only at the end.
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize>;

    /// As [`Source::heed_cancel`].
    fn heed_cancel(&mut self) -> Result<()>;
}

impl<T: AsRef<[u8]> + Send> Source for io::Cursor<T> {
    fn size(&self) -> u64 {
        self.get_ref().as_ref().len() as u64
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        buffer.copy_from_slice(&self.get_ref().as_ref()[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

/// One open file for several readers that take turns.
#[derive(Clone)]
pub struct SharedSource(Arc<Mutex<Box<dyn Source>>>);

impl SharedSource {
    pub fn new(source: Box<dyn Source>) -> Self {
        Self(Arc::new(Mutex::new(source)))
    }

    fn lock(&self) -> MutexGuard<'_, Box<dyn Source>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for SharedSource {
    fn size(&self) -> u64 {
        self.lock().size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.lock().read_at(offset, buffer)
    }

    fn modified(&self) -> i64 {
        self.lock().modified()
    }

    fn filters_members(&self) -> bool {
        self.lock().filters_members()
    }

    fn wants_member(&mut self, path: &str) -> Result<bool> {
        self.lock().wants_member(path)
    }

    fn confirm_unchanged(&mut self) -> Result<()> {
        self.lock().confirm_unchanged()
    }

    fn heed_cancel(&mut self) -> Result<()> {
        self.lock().heed_cancel()
    }
}

#[derive(Clone)]
pub struct FileInfo {
    pub path: String,
    pub size: u64,
    /// The user gave this very file, and not its folder.
    pub is_named: bool,
}

/// A file system: the local one, or any of Hadoop's.
pub trait FileAccess {
    /// The file, or the files under the folder that Hive would read, in order.
    fn list(&self, path: &str) -> Result<Vec<FileInfo>>;

    /// Opens a file, and closes the one opened before.
    fn open(&self, path: &str) -> Result<Box<dyn Source>>;

    /// The folder, or the file's folder, as a table's LOCATION.
    fn location(&self, path: &str) -> Result<String>;

    fn password(&self, alias: &str) -> Result<String>;

    /// Where nested archives are spooled.
    fn temporary_folder(&self) -> PathBuf;
}

/// Reads until `buffer` is full or the input ends, and gives the count. An input may give less than it is asked for.
pub fn fill(mut input: impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match input.read(&mut buffer[filled..])? {
            0 => break,
            count => filled += count,
        }
    }
    Ok(filled)
}

/// The JVM's charsets, so that a name means what it means in Java and we ship no tables.
pub trait Charsets: Send + Sync {
    fn find(&self, name: &str) -> Result<Option<HostCharset>>;

    fn transcoder(&self, name: &str) -> Result<Box<dyn Transcoder>>;

    /// For each month and then each day from Monday, its names in a language. None, if the JVM does not know it.
    fn calendar_names(&self, _language_tag: &str) -> Result<Vec<Vec<String>>> {
        Ok(Vec::new())
    }
}

pub struct HostCharset {
    pub canonical_name: String,
    /// For a single-byte charset, each byte's character, or U+FFFD where it has none.
    pub table: Option<Vec<char>>,
}

/// Converts one stream of text, piece by piece.
pub trait Transcoder: Send {
    /// Gives UTF-16, with a lone low surrogate in place of each invalid sequence.
    fn decode(&mut self, bytes: &[u8], last: bool) -> Result<Vec<u16>>;

    /// Gives `None` if the text would not decode to itself again.
    fn encode(&mut self, text: &str) -> Result<Option<Vec<u8>>>;
}
