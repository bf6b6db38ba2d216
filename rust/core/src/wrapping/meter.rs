//! Holds each layer's output to the limit on expansion, and stops it when the reader is closed.

use super::input::Watched;
use super::level::Level;
use super::limits::Limits;
use super::row::Work;
use crate::error::{Error, Result};
use std::cell::Cell;
use std::io::{self, Read};

/// Each member counts as this much output besides its own, since even an empty one takes time.
const MEMBER_COST: u64 = 4096;

pub struct Meter<'a> {
    limits: Limits,
    pub heed_cancel: &'a dyn Fn() -> Result<()>,
    /// The bytes read from the file, and then those produced at each depth.
    output: Vec<Cell<u64>>,
    work: Cell<u64>,
}

impl<'a> Meter<'a> {
    pub fn new(limits: Limits, heed_cancel: &'a dyn Fn() -> Result<()>) -> Self {
        Self { limits, heed_cancel, output: vec![Cell::new(0); limits.depth + 1], work: Cell::new(0) }
    }

    pub fn count_member(&self, inside: &Level) -> Result<()> {
        self.produce(inside.member.layers.len(), MEMBER_COST)
    }

    pub fn counted<R>(&self, file: R) -> Watched<R, impl FnMut(io::Result<&[u8]>) -> Result<()>> {
        Watched(file, |read: io::Result<&[u8]>| self.produce(0, read?.len() as u64))
    }

    pub fn metered<R: Read>(&self, decoded: R, inside: &Level) -> impl Read {
        let depth = inside.member.layers.len();
        let wrapping = inside.member.layers[depth - 1];
        Watched(decoded, move |read: io::Result<&[u8]>| {
            self.produce(depth, read.map_err(|error| Error::from_decoder(wrapping, error))?.len() as u64)
        })
    }

    fn produce(&self, depth: usize, count: u64) -> Result<()> {
        self.output[depth].update(|output| output + count);
        (self.heed_cancel)()?;
        self.limits.check_expansion(self.output[0].get(), self.output[depth].get())
    }
}

impl Work for Meter<'_> {
    fn count(&self, bytes: usize) -> Result<()> {
        self.work.update(|work| work + bytes as u64);
        (self.heed_cancel)()?;
        self.limits.check_expansion(self.output[0].get(), self.work.get())
    }
}
