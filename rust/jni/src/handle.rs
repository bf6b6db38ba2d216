//! Rust values that a Java object owns, as a `long`.

use crate::types::JavaType;
use jni::sys::jlong;
use std::marker::PhantomData;

/// A value on its way to Java. Nothing can be done with it here.
#[repr(transparent)]
pub struct NewHandle<T: Send>(jlong, PhantomData<T>);

/// The value, lent back for one call. Rust has no way to make one: only the JVM does, as a native method's argument.
/// Java's `Handle` passes the live address that a `NewHandle` of this type had, under its lock, and forgets it before
/// it passes it to be closed. Any thread may do so, hence `Send`.
#[repr(transparent)]
pub struct Handle<'call, T: Send>(jlong, PhantomData<&'call mut T>);

impl<T: Send> JavaType for NewHandle<T> {
    const SIGNATURE: &'static str = jlong::SIGNATURE;
}

impl<T: Send> JavaType for Handle<'_, T> {
    const SIGNATURE: &'static str = jlong::SIGNATURE;
}

/// What a method gives when it throws, which Java never sees.
impl<T: Send> Default for NewHandle<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<T: Send> NewHandle<T> {
    pub fn new(value: T) -> Self {
        Self(Box::into_raw(Box::new(value)) as jlong, PhantomData)
    }
}

impl<T: Send> Handle<'_, T> {
    pub fn get(&mut self) -> &mut T {
        // SAFETY: the address is live and in use nowhere else, as said above.
        unsafe { &mut *(self.0 as *mut T) }
    }

    pub fn close(self) -> Box<T> {
        // SAFETY: as for `get`, and Java never passes the address again.
        unsafe { Box::from_raw(self.0 as *mut T) }
    }
}
