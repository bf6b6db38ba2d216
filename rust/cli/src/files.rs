//! The files that options name, and the one that `convert` makes.

use decant_core::error::{Error, Result, printable};
use decant_core::host::FileAccess;

pub trait Files: FileAccess {
    fn create(&self, path: &str) -> Result<Box<dyn NewFile>>;
}

/// It grows under a hidden name, and is deleted if it is dropped before it is published.
pub trait NewFile {
    fn append(&mut self, bytes: &[u8]) -> Result<()>;

    /// Gives it its name, in one step.
    fn publish(&mut self, may_replace: bool) -> Result<()>;
}

/// A small file that an option names.
pub fn read_local(path: &str) -> Result<String> {
    std::fs::read_to_string(path).map_err(|error| Error::usage(format!("cannot read {}: {error}", printable(path))))
}
