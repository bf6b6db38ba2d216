//! Queues log records until Java collects them for SLF4J, since our own threads never call the JVM.

use crate::guard::Java;
use crate::types::Strings;
use decant_core::error::Result;
use jni::JNIEnv;
use jni::sys::jboolean;
use log::{LevelFilter, Log, Metadata, Record};
use std::sync::{Mutex, PoisonError};

const MOST_QUEUED: usize = 1000;

struct Queue(Mutex<Vec<String>>);

static QUEUE: Queue = Queue(Mutex::new(Vec::new()));

impl Log for Queue {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("decant")
    }

    fn log(&self, record: &Record) {
        let mut queued = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if self.enabled(record.metadata()) && queued.len() < MOST_QUEUED {
            queued.push(format!("{} {}", record.level(), record.args()));
        }
    }

    fn flush(&self) {}
}

pub fn install() {
    if log::set_logger(&QUEUE).is_ok() {
        log::set_max_level(LevelFilter::Error);
        // The default hook would write to the server's standard error.
        std::panic::set_hook(Box::new(|panic| {
            log::error!("a panic at {:?}", panic.location().map(ToString::to_string))
        }));
    }
}

/// The records so far, each starting with its level.
pub fn drain<'a>(env: &mut JNIEnv<'a>, debug: jboolean) -> Result<Strings<'a>> {
    log::set_max_level(if debug == 0 { LevelFilter::Error } else { LevelFilter::Debug });
    let records: Vec<_> = std::mem::take(&mut QUEUE.0.lock().unwrap_or_else(PoisonError::into_inner));
    env.string_array(records)
}
