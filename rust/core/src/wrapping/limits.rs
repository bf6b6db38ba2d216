//! What unwrapping one file may cost.

use crate::error::{Error, Result, raise};
use crate::property::Properties;
use crate::property::catalog::{DEPTH_LIMIT, EXPANSION_LIMIT, MEMORY_LIMIT, SPOOL_LIMIT};

/// Below this much output, no ratio is suspect.
const FREE_OUTPUT: u64 = 1 << 30;

#[derive(Clone, Copy)]
pub struct Limits {
    pub depth: usize,
    pub memory: u64,
    pub expansion: u64,
    pub spool: u64,
}

impl Limits {
    pub fn new(properties: &Properties) -> Result<Self> {
        Ok(Self {
            depth: properties.limit(&DEPTH_LIMIT)? as usize,
            memory: properties.limit(&MEMORY_LIMIT)?,
            expansion: properties.limit(&EXPANSION_LIMIT)?,
            spool: properties.limit(&SPOOL_LIMIT)?,
        })
    }

    /// `input` is what has been read so far. With the whole file's size, a large bomb would run for hours first.
    pub(super) fn check_expansion(&self, input: u64, output: u64) -> Result<()> {
        let ratio = self.expansion;
        if output > input.saturating_mul(ratio).max(FREE_OUTPUT) {
            return Err(Error::data(format!(
                "it unpacks to more than {ratio} times its size. {}",
                raise("max.expansion")
            )));
        }
        Ok(())
    }

    pub(super) fn check_depth(&self, layers: usize) -> Result<()> {
        if layers > self.depth {
            return Err(Error::data(format!(
                "it has more than {} layers of wrapping. {}",
                self.depth,
                raise("max.depth")
            )));
        }
        Ok(())
    }
}
