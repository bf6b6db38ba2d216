//! The native methods that check a table and plan its splits.

use crate::files::JavaFiles;
use crate::guard::Java;
use crate::host::{JavaCharsets, JavaSource};
use crate::types::{Charsets, Files, Input, JavaType, Parts, Spec, Strings};
use decant_core::budget;
use decant_core::error::Result;
use decant_core::property::catalog::{PROCESS_MEMORY, TABLE_KEYS};
use decant_core::property::{self, FormatName, Pairs};
use decant_core::scan;
use decant_core::schema::parse_columns;
use decant_core::table::{Definition, Table};
use jni::JNIEnv;
use jni::objects::{JBooleanArray, JLongArray, JObject, JString};
use jni::sys::{jboolean, jlong};

/// Engines add sizes up, which must not overflow.
const LARGEST_ESTIMATE: u64 = 1 << 50;

fn pairs(env: &mut JNIEnv, keys_and_values: JObject) -> Result<Pairs> {
    Ok(env.strings(keys_and_values)?.as_chunks().0.iter().map(|[key, value]| (key.clone(), value.clone())).collect())
}

pub fn definition_of(env: &mut JNIEnv, Spec(spec): &Spec) -> Result<Definition> {
    let charsets = env.field(spec, "charsets", Charsets::SIGNATURE)?;
    let charsets = JavaCharsets::new(env, &charsets)?;
    let own = env.field(spec, "own", Strings::SIGNATURE).and_then(|own| pairs(env, own))?;
    let site = env.field(spec, "site", Strings::SIGNATURE).and_then(|site| pairs(env, site))?;
    let partition = env.field(spec, "partition", Strings::SIGNATURE).and_then(|partition| pairs(env, partition))?;
    let definition = match env.string_field(spec, "columns")? {
        Some(unknown) if unknown.is_empty() => Definition::new(Vec::new(), own, charsets),
        Some(columns) => Definition::new(parse_columns(&columns)?, own, charsets),
        None => Definition::of_lines(own, charsets),
    };
    Ok(Definition { site, partition, ..definition })
}

pub fn table_of(env: &mut JNIEnv, spec: &Spec) -> Result<Table> {
    let mut table = Table::new(&definition_of(env, spec)?)?;
    table.unwrapping.password = env.string_field(&spec.0, "password")?;
    table.unwrapping.spool_folder = env.string_field(&spec.0, "spoolFolder")?.unwrap_or_default().into();
    budget::PROCESS.set_total(table.properties.get(&PROCESS_MEMORY)?);
    Ok(table)
}

pub fn property_names<'a>(env: &mut JNIEnv<'a>) -> Result<Strings<'a>> {
    env.string_array(TABLE_KEYS.iter().flat_map(|key| key.names()).collect())
}

pub fn in_ascii<'a>(env: &mut JNIEnv<'a>, value: JString) -> Result<JString<'a>> {
    let value = decant_core::sql::in_ascii(&env.string(&value)?);
    env.nullable_string(Some(&value))
}

pub fn validate(env: &mut JNIEnv, spec: Spec) -> Result<()> {
    let mut definition = definition_of(env, &spec)?;
    if definition.columns.is_empty() {
        definition = definition.without_columns();
    }
    Table::new(&definition).map(drop)
}

pub fn value_of<'a>(env: &mut JNIEnv<'a>, spec: Spec, key: JString) -> Result<JString<'a>> {
    let properties = definition_of(env, &spec)?.properties()?;
    let key = env.string(&key)?;
    env.nullable_string(properties.text_of(&key).map(property::characters_of).as_deref())
}

/// A table of lines has the other properties too, for its SerDe, so all of them are compared.
pub fn first_difference<'a>(env: &mut JNIEnv<'a>, spec: Spec) -> Result<JString<'a>> {
    let partition = Definition { format: FormatName::Delimited, ..definition_of(env, &spec)? };
    let table = Definition { partition: Pairs::new(), ..partition.clone() };
    env.nullable_string(table.properties()?.first_difference(&partition.properties()?))
}

pub fn skipped_files<'a>(env: &mut JNIEnv<'a>, spec: Spec, names: Strings) -> Result<JBooleanArray<'a>> {
    let options = Table::new(&definition_of(env, &spec)?.without_columns())?.unwrapping;
    let skipped = env.strings(names.0)?.iter().map(|name| options.skips_file(name)).collect();
    boolean_array(env, skipped)
}

pub fn done_files<'a>(
    env: &mut JNIEnv<'a>,
    spec: Spec,
    files: Files,
    folder: JString,
    paths: Strings,
    modified: JLongArray,
) -> Result<JBooleanArray<'a>> {
    let paths = env.strings(paths.0)?;
    let mut times = vec![0; paths.len()];
    env.java(|env| env.get_long_array_region(&modified, 0, &mut times))?;
    let listed: Vec<_> = paths.into_iter().zip(times).collect();
    let files = JavaFiles::new(env, &files, std::env::temp_dir())?;
    let done = scan::done_files(&definition_of(env, &spec)?, &files, &env.string(&folder)?, &listed)?;
    boolean_array(env, done)
}

fn boolean_array<'a>(env: &mut JNIEnv<'a>, flags: Vec<bool>) -> Result<JBooleanArray<'a>> {
    let flags: Vec<_> = flags.into_iter().map(jboolean::from).collect();
    let array = env.java(|env| env.new_boolean_array(flags.len() as i32))?;
    env.java(|env| env.set_boolean_array_region(&array, 0, &flags)).map(|()| array)
}

pub fn unpacked_size(env: &mut JNIEnv, path: JString, size: jlong) -> Result<jlong> {
    Ok(scan::unopened(&env.string(&path)?, size as u64).unpacked_size.min(LARGEST_ESTIMATE) as jlong)
}

pub fn plan(env: &mut JNIEnv, spec: Spec, input: Input, size: jlong, may_share: jboolean, parts: Parts) -> Result<()> {
    let mut table = table_of(env, &spec)?;
    if may_share == 0 {
        table.most_stream_tasks = 1;
    }
    let (source, path) = JavaSource::open(env, &input.0)?;
    for split in scan::plan(source, &path, &table, size as u64)? {
        let length = split.bytes.end.saturating_sub(split.bytes.start);
        let [start, length, unpacked] = [split.bytes.start, length, split.unpacked_size.min(LARGEST_ESTIMATE)]
            .map(|number| (number as jlong).into());
        env.java(|env| {
            let part = env.byte_array_from_slice(&split.part.to_bytes())?;
            env.call_method(&parts.0, "add", "(JJJ[B)V", &[start, length, unpacked, (&part).into()])?;
            env.delete_local_ref(part)
        })?;
    }
    Ok(())
}
