//! Compresses a file as it is written.

use super::workbook::around_sheet;
use super::zip::Zip;
use crate::error::Result;
use crate::property::catalog::Compression;
use flate2::write::GzEncoder;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

pub fn extension(compression: Compression, of_text: &str) -> String {
    match compression {
        Compression::None => of_text.into(),
        Compression::Gzip => format!("{of_text}.gz"),
        Compression::Bzip2 => format!("{of_text}.bz2"),
        Compression::Zstd => format!("{of_text}.zst"),
        Compression::Zip => ".zip".into(),
    }
}

/// Collects a compressor's output while the compressor owns its writer.
#[derive(Clone, Default)]
struct Outlet(Arc<Mutex<Vec<u8>>>);

impl Outlet {
    fn take(&self) -> Vec<u8> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

enum Compressor {
    Gzip(Box<GzEncoder<Outlet>>),
    Bzip2(bzip2::write::BzEncoder<Outlet>),
    Zstd(zstd::Encoder<'static, Outlet>),
    Zip(Box<Zip<Outlet>>),
}

pub struct Package {
    compressor: Option<Compressor>,
    outlet: Outlet,
}

impl Package {
    pub fn new(compression: Compression, member: &str, password: Option<&str>) -> Result<Self> {
        let outlet = Outlet::default();
        let out = outlet.clone();
        let compressor = match compression {
            Compression::None => None,
            Compression::Gzip => Some(Compressor::Gzip(GzEncoder::new(out, flate2::Compression::default()).into())),
            Compression::Bzip2 => {
                Some(Compressor::Bzip2(bzip2::write::BzEncoder::new(out, bzip2::Compression::best())))
            }
            Compression::Zstd => {
                let mut encoder = zstd::Encoder::new(out, 0)?;
                encoder.include_checksum(true)?;
                Some(Compressor::Zstd(encoder))
            }
            Compression::Zip => {
                Some(Compressor::Zip(Zip::new(member, password, flate2::Compression::default(), out)?.into()))
            }
        };
        Ok(Self { compressor, outlet })
    }

    /// Makes a workbook of a sheet's XML.
    pub fn of_sheet() -> Result<Self> {
        let outlet = Outlet::default();
        // That XML repeats itself so much that a higher level gains little.
        let zip = around_sheet(flate2::Compression::new(3), outlet.clone())?;
        Ok(Self { compressor: Some(Compressor::Zip(zip.into())), outlet })
    }

    /// Gives whatever output is ready.
    pub fn write(&mut self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        match &mut self.compressor {
            None => return Ok(bytes),
            Some(Compressor::Gzip(encoder)) => encoder.write_all(&bytes),
            Some(Compressor::Bzip2(encoder)) => encoder.write_all(&bytes),
            Some(Compressor::Zstd(encoder)) => encoder.write_all(&bytes),
            Some(Compressor::Zip(encoder)) => encoder.write_all(&bytes),
        }?;
        Ok(self.outlet.take())
    }

    pub fn finish(&mut self) -> Result<Vec<u8>> {
        match self.compressor.take() {
            None => {}
            Some(Compressor::Gzip(encoder)) => drop(encoder.finish()?),
            Some(Compressor::Bzip2(encoder)) => drop(encoder.finish()?),
            Some(Compressor::Zstd(encoder)) => drop(encoder.finish()?),
            Some(Compressor::Zip(encoder)) => drop(encoder.finish()?),
        }
        Ok(self.outlet.take())
    }
}
