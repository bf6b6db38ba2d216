//! The native methods of `JoinedMembers`.

use crate::batch::signed;
use crate::guard::Java;
use crate::handle::{Handle, NewHandle};
use crate::host::JavaStream;
use crate::tables::table_of;
use crate::types::{Spec, Stream};
use decant_core::error::Result;
use decant_core::wrapping::{self, Joined, Joining, SkippedLines};
use jni::JNIEnv;
use jni::objects::{JByteArray, JString};
use jni::sys::{jboolean, jint};

const LONGEST_READ: jint = 256 << 10;

pub struct Unwrapped {
    joined: Joined,
    buffer: Vec<u8>,
}

pub fn is_tar(env: &mut JNIEnv, head: JByteArray) -> Result<jboolean> {
    Ok(wrapping::is_tar(&env.java(|env| env.convert_byte_array(head))?).into())
}

/// The counts are negative if unknown.
pub fn open(
    env: &mut JNIEnv,
    spec: Spec,
    stream: Stream,
    name: JString,
    header: jint,
    footer: jint,
    line_end: JString,
) -> Result<NewHandle<Unwrapped>> {
    let options = table_of(env, &spec)?.unwrapping;
    let counts = usize::try_from(header).ok().zip(usize::try_from(footer).ok());
    let joining = Joining {
        skipped: counts.map(|(header, footer)| SkippedLines { header, footer }),
        line_end: env.optional_string(&line_end)?.filter(|end| !end.is_empty()).map(String::into_bytes),
    };
    let joined = Joined::open(JavaStream::new(env, &stream.0)?, &env.string(&name)?, &options, joining)?;
    Ok(NewHandle::new(Unwrapped { joined, buffer: Vec::new() }))
}

pub fn read(
    env: &mut JNIEnv,
    mut unwrapped: Handle<Unwrapped>,
    out: JByteArray,
    offset: jint,
    most: jint,
) -> Result<jint> {
    let Unwrapped { joined, buffer } = unwrapped.get();
    buffer.resize(most.clamp(1, LONGEST_READ) as usize, 0);
    let count = joined.read(buffer)?;
    env.java(|env| env.set_byte_array_region(&out, offset, signed(&buffer[..count]))).map(|()| count as jint)
}

pub fn close(_: &mut JNIEnv, unwrapped: Handle<Unwrapped>) -> Result<()> {
    drop(unwrapped.close());
    Ok(())
}
