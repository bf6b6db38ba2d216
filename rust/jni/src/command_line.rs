//! Runs the command line, and its inference for `CREATE TABLE`, on Java's file systems.

use crate::files::JavaFiles;
use crate::guard::Java;
use crate::host::JavaCharsets;
use crate::tables::definition_of;
use crate::types::{Charsets, Files, Spec, Strings};
use decant_core::budget;
use decant_core::error::Result;
use decant_core::infer::{self, Folder, Given, ddl};
use decant_core::property::catalog::PROCESS_MEMORY;
use jni::JNIEnv;
use jni::objects::JString;
use jni::sys::jint;

pub fn run(
    env: &mut JNIEnv,
    arguments: Strings,
    files: Files,
    charsets: Charsets,
    spool_folder: JString,
) -> Result<jint> {
    let spool_folder = env.string(&spool_folder)?.into();
    let files = JavaFiles::new(env, &files, spool_folder)?;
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
    let files = JavaFiles::new(env, &files, spool_folder)?;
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
