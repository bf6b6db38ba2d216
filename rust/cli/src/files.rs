//! The files that options name.

use decant_core::error::{Error, Result, printable};

/// A small file that an option names.
pub fn read_local(path: &str) -> Result<String> {
    std::fs::read_to_string(path).map_err(|error| Error::usage(format!("cannot read {}: {error}", printable(path))))
}
