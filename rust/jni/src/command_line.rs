//! Runs the command line, and its inference for `CREATE TABLE`, on Java's file systems.

use crate::guard::Java;
use crate::host::{JavaCharsets, JavaSource, Object};
use crate::tables::definition_of;
use crate::types::{Charsets, Files, Input, JavaType, Spec, Strings};
use decant_cli::{FileAccess, FileInfo};
use decant_core::error::Result;
use decant_core::host::Source;
use jni::JNIEnv;
use jni::objects::{JObject, JString};
use jni::sys::jint;
use std::path::PathBuf;

pub fn run(
    env: &mut JNIEnv,
    arguments: Strings,
    files: Files,
    charsets: Charsets,
    spool_folder: JString,
) -> Result<jint> {
    let files = JavaFiles { files: Object::new(env, &files.0)?, spool_folder: env.string(&spool_folder)?.into() };
    let charsets = JavaCharsets::new(env, &charsets.0)?;
    Ok(decant_cli::run(env.strings(arguments.0)?, &files, charsets, &mut std::io::stdout().lock()).into())
}

/// Gives the columns as `name TYPE` between semicolons, and then each property's key and value.
pub fn propose<'a>(
    env: &mut JNIEnv<'a>,
    spec: Spec,
    files: Files,
    location: JString,
    partition_keys: Strings,
) -> Result<Strings<'a>> {
    let definition = definition_of(env, &spec)?;
    let spool_folder = env.string_field(&spec.0, "spoolFolder")?.unwrap_or_default().into();
    let files = JavaFiles { files: Object::new(env, &files.0)?, spool_folder };
    let table = decant_cli::propose(definition, &files, &env.string(&location)?, env.strings(partition_keys.0)?)?;
    let columns: Vec<_> = table.columns.iter().map(|column| format!("{} {}", column.name, column.kind)).collect();
    env.string_array(
        [columns.join(";")].into_iter().chain(table.own.into_iter().flat_map(<[String; 2]>::from)).collect(),
    )
}

struct JavaFiles {
    files: Object,
    spool_folder: PathBuf,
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
