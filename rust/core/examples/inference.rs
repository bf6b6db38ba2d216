//! For the benchmark: times inference without a JVM.
//!
//! `inference FOLDER` prints the best of three runs, the number of columns, the peak memory, and the longest time for
//! which a cancel would have gone unnoticed.

use decant_core::error::{Error, Result};
use decant_core::host::{Charsets, FileAccess, FileInfo, HostCharset, Source, Transcoder};
use decant_core::infer::{Folder, Given, infer, one_table};
use decant_core::table::Definition;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// When a cancel would last have been noticed, and the longest time between two such moments.
static POLLS: Mutex<(Option<Instant>, Duration)> = Mutex::new((None, Duration::ZERO));

fn poll() {
    let (last, longest) = &mut *POLLS.lock().expect("no thread panics");
    *longest = last.replace(Instant::now()).map_or(*longest, |last| last.elapsed().max(*longest));
}

struct LocalFile(File, u64);

impl Source for LocalFile {
    fn size(&self) -> u64 {
        self.1
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        poll();
        Ok(self.0.read_exact_at(buffer, offset)?)
    }

    fn heed_cancel(&mut self) -> Result<()> {
        poll();
        Ok(())
    }
}

struct Local;

impl FileAccess for Local {
    fn list(&self, path: &str) -> Result<Vec<FileInfo>> {
        let info = |entry: std::io::Result<std::fs::DirEntry>| {
            let entry = entry?;
            Ok(FileInfo { path: entry.path().display().to_string(), size: entry.metadata()?.len(), is_named: false })
        };
        std::fs::read_dir(path)?.map(info).collect()
    }

    fn open(&self, path: &str) -> Result<Box<dyn Source>> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        Ok(Box::new(LocalFile(file, size)))
    }

    fn location(&self, path: &str) -> Result<String> {
        Ok(path.into())
    }

    fn password(&self, _: &str) -> Result<String> {
        Err(Error::host("there is no credential store"))
    }

    fn temporary_folder(&self) -> PathBuf {
        std::env::temp_dir()
    }
}

impl Charsets for Local {
    fn find(&self, _: &str) -> Result<Option<HostCharset>> {
        Ok(None)
    }

    fn transcoder(&self, name: &str) -> Result<Box<dyn Transcoder>> {
        Err(Error::host(format!("{name} needs a JVM")))
    }
}

fn main() -> Result<()> {
    let paths: Vec<_> = std::env::args().skip(1).collect();
    let (mut best, mut columns) = (f64::MAX, 0);
    for _ in 0..3 {
        let start = Instant::now();
        let given = Given::new(Definition::new(Vec::new(), Vec::new(), Arc::new(Local)))?;
        let folder = Folder::list(&Local, &paths, &given, None)?;
        POLLS.lock().expect("no thread panics").0 = Some(Instant::now());
        columns = one_table(infer(&given, &folder)?)?.definition.columns.len();
        poll();
        best = best.min(start.elapsed().as_secs_f64());
    }
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak_kib =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()).unwrap_or("0");
    println!("{best} {columns} {peak_kib} {}", POLLS.lock().expect("no thread panics").1.as_millis());
    Ok(())
}
