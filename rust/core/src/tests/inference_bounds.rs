//! Inference reads only its sample, and stops when nobody wants it any more.

use super::inference::{Files, inferred, pairs};
use crate::error::{Error, Result};
use crate::host::{FileAccess, FileInfo, Source};
use crate::property::Pairs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Counts what is read, and is cancelled after so many bytes.
struct Watched {
    files: Files,
    opened: AtomicU64,
    bytes: Arc<AtomicU64>,
    cancel_after: u64,
}

struct WatchedFile(Box<dyn Source>, Arc<AtomicU64>, u64);

impl Watched {
    fn new(files: Files, cancel_after: u64) -> Self {
        Self { files, opened: 0.into(), bytes: Arc::default(), cancel_after }
    }
}

impl Source for WatchedFile {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.1.fetch_add(buffer.len() as u64, Relaxed);
        self.0.read_at(offset, buffer)
    }

    fn heed_cancel(&mut self) -> Result<()> {
        if self.1.load(Relaxed) > self.2 { Err(Error::host("the query was cancelled")) } else { Ok(()) }
    }
}

impl FileAccess for Watched {
    fn list(&self, path: &str) -> Result<Vec<FileInfo>> {
        self.files.list(path)
    }

    fn open(&self, path: &str) -> Result<Box<dyn Source>> {
        self.opened.fetch_add(1, Relaxed);
        Ok(Box::new(WatchedFile(self.files.open(path)?, self.bytes.clone(), self.cancel_after)))
    }

    fn location(&self, path: &str) -> Result<String> {
        self.files.location(path)
    }

    fn password(&self, alias: &str) -> Result<String> {
        self.files.password(alias)
    }

    fn temporary_folder(&self) -> PathBuf {
        self.files.temporary_folder()
    }
}

fn rows(count: usize) -> String {
    (0..count).map(|id| format!("{id},some words,2024-05-02\n")).collect()
}

#[test]
fn a_cancel_ends_the_survey_the_trial_and_the_trying_of_choices() {
    let text = format!("id,v,day\n{}12,Total,2024-05-02\n", rows(20_000));
    let whole = Watched::new(Files::of(&text), u64::MAX);
    assert_eq!(inferred(&whole, &Pairs::new()).unwrap().tables[0].questions.len(), 1);
    for part in 1..8 {
        let cancel_after = whole.bytes.load(Relaxed) * part / 8;
        let watched = Watched::new(Files::of(&text), cancel_after);
        assert!(inferred(&watched, &Pairs::new()).err().unwrap().to_string().contains("cancelled"));
        assert!(watched.bytes.load(Relaxed) < cancel_after + (200 << 10));
    }
}

#[test]
fn a_large_file_and_a_large_folder_cost_what_the_sample_does() {
    let large = Watched::new(Files::of(format!("id,v,day\n{}", rows(400_000))), u64::MAX);
    inferred(&large, &pairs(&[("decant.sample.bytes", "100000")])).unwrap();
    assert!(large.bytes.load(Relaxed) < 1 << 20);

    let file = |number: usize| {
        (format!("{number:05}"), if number < 4990 { "id,v\n1,a\n" } else { "id,v,late\n1,a,2\n" }.into())
    };
    let many = Watched::new(Files((0..5000).map(file).collect()), u64::MAX);
    assert_eq!(inferred(&many, &Pairs::new()).unwrap().tables[0].definition.columns.len(), 3);
    assert_eq!(many.opened.load(Relaxed), 400);
}
