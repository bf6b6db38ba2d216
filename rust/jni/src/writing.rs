//! The native methods of `NativeWriter`.

use crate::batch::{self, Arrays};
use crate::guard::Java;
use crate::handle::{Handle, NewHandle};
use crate::tables::table_of;
use crate::types::{Batch, Spec};
use decant_core::error::Result;
use decant_core::export::Writer;
use jni::JNIEnv;
use jni::objects::{JByteArray, JIntArray, JString};

pub struct Writing {
    writer: Writer,
    arrays: Arrays,
}

pub fn open(env: &mut JNIEnv, spec: Spec, name: JString) -> Result<NewHandle<Writing>> {
    let writer = Writer::new(table_of(env, &spec)?, &env.string(&name)?)?;
    Ok(NewHandle::new(Writing { writer, arrays: Arrays::default() }))
}

pub fn lanes<'a>(env: &mut JNIEnv<'a>, mut writing: Handle<Writing>) -> Result<JIntArray<'a>> {
    batch::lanes_to_java(env, &writing.get().writer.lanes)
}

pub fn extension<'a>(env: &mut JNIEnv<'a>, mut writing: Handle<Writing>) -> Result<JString<'a>> {
    env.java(|env| env.new_string(writing.get().writer.extension()))
}

pub fn write<'a>(env: &mut JNIEnv<'a>, mut writing: Handle<Writing>, rows: Batch) -> Result<JByteArray<'a>> {
    let Writing { writer, arrays } = writing.get();
    let bytes = writer.write(&arrays.copy_from_java(env, &rows.0)?)?;
    env.java(|env| env.byte_array_from_slice(&bytes))
}

pub fn finish<'a>(env: &mut JNIEnv<'a>, mut writing: Handle<Writing>) -> Result<JByteArray<'a>> {
    let bytes = writing.get().writer.finish()?;
    env.java(|env| env.byte_array_from_slice(&bytes))
}

pub fn close(_: &mut JNIEnv, writing: Handle<Writing>) -> Result<()> {
    drop(writing.close());
    Ok(())
}
