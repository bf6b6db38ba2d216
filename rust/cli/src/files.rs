//! What the command line asks of Java besides charsets.

use decant_core::error::{Error, Result, printable};
use decant_core::host::Source;
use std::path::PathBuf;

/// A small file that an option names.
pub fn read_local(path: &str) -> Result<String> {
    std::fs::read_to_string(path).map_err(|error| Error::usage(format!("cannot read {}: {error}", printable(path))))
}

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
