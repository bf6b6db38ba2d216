//! Runs the command line, and its inference for `CREATE TABLE`, on Java's file systems.

use crate::guard::Java;
use crate::host::{JavaCharsets, JavaSource, Object};
use crate::tables::definition_of;
use crate::types::{Charsets, Files, Input, JavaType, Spec, Strings};
use decant_core::budget;
use decant_core::error::Result;
use decant_core::host::{FileAccess, FileInfo, Source};
use decant_core::infer::{self, Folder, Given, ddl};
use decant_core::property::catalog::PROCESS_MEMORY;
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

/// Gives the number of columns, each column's name, type and comment, and then each property's key and value.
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
    let mut given = Given::new(definition)?;
    given.partition_keys = env.strings(partition_keys.0)?;
    budget::PROCESS.set_total(given.table.properties.get(&PROCESS_MEMORY)?);
    let folder = Folder::list(&files, &[env.string(&location)?], &given, None)?;
    let table = infer::one_table(infer::infer(&given, &folder)?)?;
    let mut texts = vec![table.remarks.len().to_string()];
    for (column, remark) in table.definition.columns.into_iter().zip(table.remarks) {
        texts.extend([column.name, column.kind.to_string(), ddl::comment(&remark.unwrap_or_default())]);
    }
    texts.extend(table.definition.own.into_iter().flat_map(<[String; 2]>::from));
    env.string_array(texts)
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
