//! Zip and 7z keep their directory at the end, so one inside a stream goes to a file first.
//!
//! The file has no name from the start: nobody else can open it, and it is gone however the process ends.

use crate::error::{Error, Result, raise};
use crate::host::Source;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

pub struct Spool {
    file: File,
    size: u64,
}

impl Spool {
    /// Copies all of `input`, which may be `room` bytes long.
    pub fn of(input: &mut dyn Read, folder: &Path, room: u64) -> Result<Self> {
        let explain = |error: io::Error| {
            error.downcast::<Error>().unwrap_or_else(|error| {
                Error::host(format!("cannot spool an archive to {} ({error}). Set decant.tmp.dir", folder.display()))
            })
        };
        let mut file = tempfile::tempfile_in(folder).map_err(explain)?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600)).map_err(explain)?;
        let size = io::copy(&mut input.take(room + 1), &mut file).map_err(explain)?;
        if size > room {
            let cure = raise("max.spool.bytes");
            return Err(Error::data(format!("this archive needs more temporary disk space than is allowed. {cure}")));
        }
        log::debug!("spooled an archive of {size} bytes");
        Ok(Self { file, size })
    }
}

impl Source for Spool {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        Ok(self.file.read_exact(buffer)?)
    }
}
