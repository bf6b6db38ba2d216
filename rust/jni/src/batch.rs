//! Copies batches to and from Java's `Batch`. Region copies neither stall the collector nor leave Java with a
//! pointer that could dangle.

use crate::guard::Java;
use decant_core::batch::{Lanes, View};
use decant_core::error::Result;
use jni::JNIEnv;
use jni::objects::{JBooleanArray, JByteArray, JIntArray, JLongArray, JObject};

struct JavaArrays<'a> {
    cells: JLongArray<'a>,
    nulls: JBooleanArray<'a>,
    bytes: JByteArray<'a>,
    tape: JLongArray<'a>,
}

fn arrays_of<'a>(env: &mut JNIEnv<'a>, batch: &JObject) -> jni::errors::Result<JavaArrays<'a>> {
    let mut array = |name, signature| env.get_field(batch, name, signature)?.l();
    let (cells, nulls) = (array("cells", "[J")?.into(), array("nulls", "[Z")?.into());
    Ok(JavaArrays { cells, nulls, bytes: array("bytes", "[B")?.into(), tape: array("tape", "[J")?.into() })
}

pub fn signed(bytes: &[u8]) -> &[i8] {
    // SAFETY: u8 and i8 have the same layout, and every value of one is a value of the other.
    unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len()) }
}

pub fn signed_mut(bytes: &mut [u8]) -> &mut [i8] {
    // SAFETY: as above.
    unsafe { std::slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), bytes.len()) }
}

/// Each column's first lane or -1, and then the number of lanes.
pub fn lanes_to_java<'a>(env: &mut JNIEnv<'a>, lanes: &Lanes) -> Result<JIntArray<'a>> {
    let numbers: Vec<_> =
        lanes.of_column.iter().map(|lane| lane.map_or(-1, |lane| lane as i32)).chain([lanes.count as i32]).collect();
    let array = env.java(|env| env.new_int_array(numbers.len() as i32))?;
    env.java(|env| env.set_int_array_region(&array, 0, &numbers)).map(|()| array)
}

pub fn to_java(env: &mut JNIEnv, view: &View, with_bytes: bool, batch: &JObject) -> Result<()> {
    let (text, extra) = if with_bytes { (view.text, view.extra) } else { (&[][..], &[][..]) };
    let sizes = [view.rows, view.cells.len(), text.len() + extra.len(), view.tape.len(), view.text.len()];
    let sizes = sizes.map(|size| i32::try_from(size).unwrap_or(i32::MAX).into());
    let arrays =
        env.java(|env| env.call_method(batch, "prepare", "(IIIII)V", &sizes).and_then(|_| arrays_of(env, batch)))?;
    env.java(|env| env.set_long_array_region(&arrays.cells, 0, view.cells))?;
    env.java(|env| env.set_boolean_array_region(&arrays.nulls, 0, view.nulls))?;
    env.java(|env| env.set_byte_array_region(&arrays.bytes, 0, signed(text)))?;
    env.java(|env| env.set_byte_array_region(&arrays.bytes, text.len() as i32, signed(extra)))?;
    env.java(|env| env.set_long_array_region(&arrays.tape, 0, view.tape))
}

/// Our copy of a batch that Java has filled.
#[derive(Default)]
pub struct Arrays {
    cells: Vec<i64>,
    nulls: Vec<u8>,
    bytes: Vec<u8>,
    tape: Vec<i64>,
}

impl Arrays {
    pub fn copy_from_java(&mut self, env: &mut JNIEnv, batch: &JObject) -> Result<View<'_>> {
        let mut size = |name| env.java(|env| env.get_field(batch, name, "I")?.i()).map(|size| size as usize);
        let (rows, stride) = (size("rows")?, size("stride")?);
        self.bytes.resize(size("byteCount")?, 0);
        self.tape.resize(size("tapeCount")?, 0);
        let arrays = env.java(|env| arrays_of(env, batch))?;
        let cells = env.java(|env| env.get_array_length(&arrays.cells))? as usize;
        self.cells.resize(cells, 0);
        self.nulls.resize(cells, 0);
        env.java(|env| env.get_long_array_region(&arrays.cells, 0, &mut self.cells))?;
        env.java(|env| env.get_boolean_array_region(&arrays.nulls, 0, &mut self.nulls))?;
        env.java(|env| env.get_byte_array_region(&arrays.bytes, 0, signed_mut(&mut self.bytes)))?;
        env.java(|env| env.get_long_array_region(&arrays.tape, 0, &mut self.tape))?;
        Ok(View {
            rows,
            stride,
            cells: &self.cells,
            nulls: &self.nulls,
            text: &self.bytes,
            extra: &[],
            tape: &self.tape,
        })
    }
}
