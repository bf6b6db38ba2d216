//! Java's file systems, as the core asks for them.

use crate::guard::Java;
use crate::host::{JavaSource, Object};
use crate::types::{Files, Input, JavaType};
use decant_cli::NewFile;
use decant_core::error::Result;
use decant_core::host::{FileAccess, FileInfo, Source};
use jni::JNIEnv;
use jni::objects::{JObject, JString};
use std::path::PathBuf;

pub struct JavaFiles {
    files: Object,
    spool_folder: PathBuf,
}

impl JavaFiles {
    pub fn new(env: &mut JNIEnv, files: &Files, spool_folder: PathBuf) -> Result<Self> {
        Ok(Self { files: Object::new(env, &files.0)?, spool_folder })
    }
}

fn file_info(env: &mut JNIEnv, listed: &JObject) -> Result<FileInfo> {
    Ok(FileInfo {
        path: env.string_field(listed, "path")?.unwrap_or_default(),
        size: env.java(|env| env.get_field(listed, "size", "J")?.j())? as u64,
        is_named: env.java(|env| env.get_field(listed, "isNamed", "Z")?.z())?,
    })
}

impl FileAccess for JavaFiles {
    fn list(&self, path: &str) -> Result<Vec<FileInfo>> {
        self.files
            .ask("list", "[Lio/decant/bridge/FileAccess$Listed;", path, |env, listed| env.elements(listed, file_info))
    }

    fn open(&self, path: &str) -> Result<Box<dyn Source>> {
        self.files.ask("open", Input::SIGNATURE, path, |env, input| Ok(JavaSource::open(env, &input)?.0))
    }

    fn location(&self, path: &str) -> Result<String> {
        self.files.ask("location", JString::SIGNATURE, path, |env, location| env.string(&location))
    }

    fn password(&self, alias: &str) -> Result<String> {
        self.files.ask("password", JString::SIGNATURE, alias, |env, password| env.string(&password))
    }

    fn temporary_folder(&self) -> PathBuf {
        self.spool_folder.clone()
    }
}

impl decant_cli::Files for JavaFiles {
    fn create(&self, path: &str) -> Result<Box<dyn NewFile>> {
        let file = self.files.ask("create", "Lio/decant/bridge/NewFile;", path, |env, file| Object::new(env, &file))?;
        Ok(Box::new(JavaNewFile(file)))
    }
}

struct JavaNewFile(Object);

impl NewFile for JavaNewFile {
    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.with(|env, file| {
            env.java(|env| {
                let bytes = env.byte_array_from_slice(bytes)?;
                env.call_method(file, "append", "([B)V", &[(&bytes).into()]).map(drop)
            })
        })
    }

    fn publish(&mut self, may_replace: bool) -> Result<()> {
        self.0
            .with(|env, file| env.java(|env| env.call_method(file, "publish", "(Z)V", &[may_replace.into()]).map(drop)))
    }
}

impl Drop for JavaNewFile {
    fn drop(&mut self) {
        // The error that has brought us here is the one to tell.
        let _ = self.0.run("close");
    }
}
