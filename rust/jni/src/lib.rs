//! The native methods of `io.decant.bridge.Native`.
//!
//! The library has one export. It binds the methods to whichever copy of that class it is given, so that one
//! loaded library serves every session's class loader.

#![expect(unsafe_code, reason = "JNI hands out raw pointers")]

mod batch;
mod command_line;
mod files;
mod guard;
mod handle;
mod host;
mod joining;
mod logging;
mod natives;
mod reading;
mod tables;
mod types;
mod writing;

use guard::{Java, guard};
use jni::JNIEnv;
use jni::objects::JClass;

#[unsafe(no_mangle)]
extern "system" fn Java_io_decant_bridge_NativeLibrary_bind(env: JNIEnv, _: JClass, target: JClass) {
    guard(env, |env| {
        logging::install();
        env.java(|env| env.register_native_methods(&target, &natives::methods()))
    })
}
