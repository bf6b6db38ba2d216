//! The part of a file that one reader takes. Outside the planner and the reader, it is opaque bytes.

use crate::error::{Error, Result};
use crate::format::Heading;
use crate::wrapping::Extent;
use serde::{Deserialize, Serialize};
use std::ops::Range;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The default is all of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub(crate) extent: Extent,
    /// Of the text of all the extent's members together, the offsets at which this reader's records start.
    pub(crate) share: Option<Range<u64>>,
    /// The archive's first member may lie in another part.
    pub(crate) first_member: Option<FirstMember>,
    /// No quote stands before the extent's cut.
    pub(crate) starts_outside_quotes: bool,
    /// Another part speaks for the file if it is rejected.
    pub(crate) follows_another: bool,
}

/// The member that the others of an archive must agree with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FirstMember {
    pub name: String,
    pub heading: Heading,
}

impl From<Extent> for Part {
    fn from(extent: Extent) -> Self {
        Self { extent, ..Self::default() }
    }
}

impl Part {
    /// All of a file takes no bytes, since a table can have very many small files.
    pub fn to_bytes(&self) -> Vec<u8> {
        if *self == Self::default() {
            return Vec::new();
        }
        postcard::to_allocvec(&(VERSION, self)).expect("numbers and strings always serialize")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match postcard::from_bytes::<(&str, Self)>(bytes) {
            _ if bytes.is_empty() => Ok(Self::default()),
            Ok((VERSION, part)) => Ok(part),
            _ => Err(Error::host("the split was planned by another version of Decant. Use one JAR everywhere")),
        }
    }
}
