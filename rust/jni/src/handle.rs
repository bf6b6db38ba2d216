//! Rust values that a Java object owns, as a `long`.

use crate::types::JavaType;
use jni::sys::jlong;
use std::marker::PhantomData;

/// Only the JVM makes one, as a native method's argument. Java's `Handle` passes the live address that `new` gave for
/// this type, under its lock, and forgets it before it passes it to be closed. Any thread may do so, hence `Send`.
#[repr(transparent)]
pub struct Handle<T: Send>(jlong, PhantomData<T>);

impl<T: Send> JavaType for Handle<T> {
    const SIGNATURE: &'static str = jlong::SIGNATURE;
}

/// What a method gives when it throws, which Java never sees.
impl<T: Send> Default for Handle<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<T: Send> Handle<T> {
    pub fn new(value: T) -> Self {
        Self(Box::into_raw(Box::new(value)) as jlong, PhantomData)
    }

    pub fn get(&mut self) -> &mut T {
        // SAFETY: the address is live and in use nowhere else, as said above.
        unsafe { &mut *(self.0 as *mut T) }
    }

    pub fn close(self) -> Box<T> {
        // SAFETY: as for `get`, and Java never passes the address again.
        unsafe { Box::from_raw(self.0 as *mut T) }
    }
}
