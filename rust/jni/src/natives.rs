//! Every native method, once. Its guard, its JNI signature and its registration all follow from its line here, and the
//! JVM refuses to bind one that `Native.java` declares otherwise.

use crate::guard::guard;
use crate::handle::{Handle, NewHandle};
use crate::joining::{self, Unwrapped};
use crate::reading::{self, Reading};
use crate::types::{Batch, Charsets, Files, Input, JavaType, Parts, Spec, Stream, Strings};
use crate::writing::{self, Writing};
use crate::{command_line, logging, tables};
use jni::objects::{JBooleanArray, JByteArray, JClass, JIntArray, JLongArray, JString};
use jni::sys::{jboolean, jint, jlong};
use jni::{JNIEnv, NativeMethod};

macro_rules! natives {
    ($($name:literal = $body:path [$($argument:ident: $kind:ty),*] -> $result:ty;)*) => {
        pub fn methods() -> Vec<NativeMethod> {
            vec![$({
                extern "system" fn method<'a>(env: JNIEnv<'a>, _: JClass<'a>, $($argument: $kind),*) -> $result {
                    guard(env, |env| $body(env, $($argument),*))
                }
                // The types name this lifetime, where they have one.
                #[allow(clippy::needless_lifetimes)]
                fn signature<'a>(_: &'a ()) -> String {
                    ["(", $(<$kind>::SIGNATURE,)* ")", <$result>::SIGNATURE].concat()
                }
                NativeMethod { name: $name.into(), sig: signature(&()).into(), fn_ptr: method as *mut _ }
            }),*]
        }
    };
}

natives! {
    "propertyNames" = tables::property_names[] -> Strings<'a>;
    "inAscii" = tables::in_ascii[value: JString<'a>] -> JString<'a>;
    "validate" = tables::validate[table: Spec<'a>] -> ();
    "valueOf" = tables::value_of[table: Spec<'a>, key: JString<'a>] -> JString<'a>;
    "firstDifference" = tables::first_difference[table: Spec<'a>] -> JString<'a>;
    "skippedFiles" = tables::skipped_files[table: Spec<'a>, names: Strings<'a>] -> JBooleanArray<'a>;
    "doneFiles" = tables::done_files[
        table: Spec<'a>, files: Files<'a>, folder: JString<'a>, paths: Strings<'a>, modified: JLongArray<'a>
    ] -> JBooleanArray<'a>;
    "unpackedSize" = tables::unpacked_size[path: JString<'a>, size: jlong] -> jlong;
    "plan" = tables::plan[table: Spec<'a>, input: Input<'a>, size: jlong, may_share: jboolean, parts: Parts<'a>] -> ();

    "openReader" = reading::open[
        table: Spec<'a>, input: Input<'a>, part: JByteArray<'a>, selected: JBooleanArray<'a>, most_rows: jint
    ] -> NewHandle<Reading>;
    "readerLanes" = reading::lanes[reader: Handle<'a, Reading>] -> JIntArray<'a>;
    "read" = reading::read[reader: Handle<'a, Reading>, batch: Batch<'a>] -> jboolean;
    "closeReader" = reading::close[reader: Handle<'a, Reading>, counts: JLongArray<'a>] -> ();

    "openWriter" = writing::open[table: Spec<'a>, name: JString<'a>] -> NewHandle<Writing>;
    "writerLanes" = writing::lanes[writer: Handle<'a, Writing>] -> JIntArray<'a>;
    "extension" = writing::extension[writer: Handle<'a, Writing>] -> JString<'a>;
    "write" = writing::write[writer: Handle<'a, Writing>, batch: Batch<'a>] -> JByteArray<'a>;
    "finish" = writing::finish[writer: Handle<'a, Writing>] -> JByteArray<'a>;
    "closeWriter" = writing::close[writer: Handle<'a, Writing>] -> ();

    "isTar" = joining::is_tar[head: JByteArray<'a>] -> jboolean;
    "openJoined" = joining::open[
        table: Spec<'a>, stream: Stream<'a>, name: JString<'a>, header: jint, footer: jint, line_end: JString<'a>
    ] -> NewHandle<Unwrapped>;
    "readJoined" = joining::read[joined: Handle<'a, Unwrapped>, out: JByteArray<'a>, offset: jint, most: jint] -> jint;
    "closeJoined" = joining::close[joined: Handle<'a, Unwrapped>] -> ();

    "propose" = command_line::propose[
        table: Spec<'a>, files: Files<'a>, location: JString<'a>, partition_keys: Strings<'a>
    ] -> Strings<'a>;
    "drainLog" = logging::drain[debug: jboolean] -> Strings<'a>;
    "run" = command_line::run[
        arguments: Strings<'a>, files: Files<'a>, charsets: Charsets<'a>, spool_folder: JString<'a>
    ] -> jint;
}
