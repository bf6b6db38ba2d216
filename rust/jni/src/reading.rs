//! The native methods of `NativeReader`.

use crate::batch;
use crate::guard::Java;
use crate::handle::{Handle, NewHandle};
use crate::host::JavaSource;
use crate::tables::table_of;
use crate::types::{Batch, Input, Spec};
use decant_core::error::Result;
use decant_core::scan::{Part, Query, TaskReader};
use jni::JNIEnv;
use jni::objects::{JBooleanArray, JByteArray, JIntArray, JLongArray};
use jni::sys::{jboolean, jint, jlong};

pub struct Reading {
    reader: TaskReader,
    #[cfg(feature = "fault-injection")]
    path: String,
}

pub fn open(
    env: &mut JNIEnv,
    spec: Spec,
    input: Input,
    part: JByteArray,
    selected: JBooleanArray,
    most_rows: jint,
) -> Result<NewHandle<Reading>> {
    let table = table_of(env, &spec)?;
    let (source, path) = JavaSource::open(env, &input.0)?;
    let part = Part::from_bytes(&env.java(|env| env.convert_byte_array(part))?)?;
    let mut flags = vec![0; table.columns.len()];
    env.java(|env| env.get_boolean_array_region(&selected, 0, &mut flags))?;
    let query = Query::in_batches_of(most_rows as usize, table, |column| flags[column] != 0);
    Ok(NewHandle::new(Reading {
        reader: TaskReader::open(query, source, &path, part)?,
        #[cfg(feature = "fault-injection")]
        path,
    }))
}

pub fn lanes<'a>(env: &mut JNIEnv<'a>, mut reading: Handle<Reading>) -> Result<JIntArray<'a>> {
    batch::lanes_to_java(env, &reading.get().reader.query.lanes)
}

pub fn read(env: &mut JNIEnv, mut reading: Handle<Reading>, target: Batch) -> Result<jboolean> {
    let reading = reading.get();
    #[cfg(feature = "fault-injection")]
    assert!(!reading.path.ends_with("panic.csv"), "an injected fault");
    let needs_bytes = reading.reader.query.lanes.point_to_bytes;
    let Some(view) = reading.reader.next_batch()? else { return Ok(false.into()) };
    batch::to_java(env, &view, needs_bytes, &target.0).map(|()| true.into())
}

pub fn close(env: &mut JNIEnv, reading: Handle<Reading>, target: JLongArray) -> Result<()> {
    let counts = reading.close().reader.counts();
    let counts = [counts.rows, counts.members, counts.empty_rows, counts.bad_rows, counts.other_records]
        .map(|count| count as jlong);
    env.java(|env| env.set_long_array_region(&target, 0, &counts))
}
