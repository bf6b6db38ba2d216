//! The one place where errors and panics become Java exceptions, and Java exceptions become errors.

use crate::types::{JavaType, Strings};
use decant_core::error::{Error, Result, printable};
use jni::JNIEnv;
use jni::objects::{JObject, JObjectArray, JString, JThrowable};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs a native method's body. Java closes a handle after any exception, so none is used after a panic.
pub fn guard<'a, T: Default>(mut env: JNIEnv<'a>, body: impl FnOnce(&mut JNIEnv<'a>) -> Result<T>) -> T {
    let error = match catch_unwind(AssertUnwindSafe(|| body(&mut env))) {
        Ok(Ok(value)) => return value,
        Ok(Err(error)) => error,
        Err(panic) => {
            let detail = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Error::internal(detail.unwrap_or("a panic"))
        }
    };
    // If even this fails, the JVM has an exception of its own pending.
    let _ = throw(&mut env, &error);
    T::default()
}

fn throw(env: &mut JNIEnv, error: &Error) -> jni::errors::Result<()> {
    let kind = env.new_string(format!("{:?}", error.kind).to_uppercase())?;
    let message = env.new_string(error.to_string())?;
    let arguments = [(&kind).into(), (&message).into()];
    let exception =
        env.new_object("io/decant/bridge/NativeException", "(Ljava/lang/String;Ljava/lang/String;)V", &arguments)?;
    env.throw(JThrowable::from(exception))
}

pub trait Java<'a> {
    /// Calls into the JVM, and turns what it throws into an error.
    fn java<T>(&mut self, call: impl FnOnce(&mut JNIEnv<'a>) -> jni::errors::Result<T>) -> Result<T>;

    fn string(&mut self, string: &JObject) -> Result<String> {
        // The crate's own check would leave two local references behind for each string.
        if !self.java(|env| env.is_instance_of(string, "java/lang/String"))? {
            return Err(Error::internal("an object is no String"));
        }
        // SAFETY: it is a String, or else null, which the crate refuses.
        self.java(|env| unsafe { env.get_string_unchecked(<&JString>::from(string)) }.map(String::from))
    }

    fn optional_string(&mut self, string: &JObject) -> Result<Option<String>> {
        if string.is_null() { Ok(None) } else { self.string(string).map(Some) }
    }

    fn nullable_string(&mut self, text: Option<&str>) -> Result<JString<'a>> {
        text.map_or_else(|| Ok(JString::default()), |text| self.java(|env| env.new_string(text)))
    }

    fn field(&mut self, object: &JObject, name: &str, signature: &str) -> Result<JObject<'a>> {
        self.java(|env| env.get_field(object, name, signature)?.l())
    }

    fn string_field(&mut self, object: &JObject, name: &str) -> Result<Option<String>> {
        let field = self.field(object, name, JString::SIGNATURE)?;
        let string = self.optional_string(&field);
        self.java(|env| env.delete_local_ref(field)).and(string)
    }

    fn elements<T>(&mut self, array: JObject, read: impl Fn(&mut Self, &JObject) -> Result<T>) -> Result<Vec<T>> {
        let array = JObjectArray::from(array);
        let length = self.java(|env| env.get_array_length(&array))?;
        let element = |at| {
            let element = self.java(|env| env.get_object_array_element(&array, at))?;
            let value = read(self, &element);
            self.java(|env| env.delete_local_ref(element)).and(value)
        };
        (0..length).map(element).collect()
    }

    fn strings(&mut self, array: JObject) -> Result<Vec<String>> {
        self.elements(array, Self::string)
    }

    fn string_array(&mut self, strings: Vec<impl AsRef<str>>) -> Result<Strings<'a>> {
        self.java(|env| {
            let array = env.new_object_array(strings.len() as i32, "java/lang/String", JObject::null())?;
            for (at, string) in (0..).zip(strings) {
                let string = env.new_string(string)?;
                env.set_object_array_element(&array, at, &string)?;
                env.delete_local_ref(string)?;
            }
            Ok(Strings(array.into()))
        })
    }
}

impl<'a> Java<'a> for JNIEnv<'a> {
    fn java<T>(&mut self, call: impl FnOnce(&mut JNIEnv<'a>) -> jni::errors::Result<T>) -> Result<T> {
        let outcome = call(self);
        // The crate does not check after the calls that copy arrays.
        let thrown = self.exception_occurred().ok().filter(|thrown| !thrown.is_null());
        let Some(thrown) = thrown else { return outcome.map_err(|error| Error::host(error.to_string())) };
        let _ = self.exception_clear();
        let text = self.call_method(&thrown, "toString", "()Ljava/lang/String;", &[]).and_then(|text| text.l());
        let _ = self.exception_clear();
        let text = text.ok().and_then(|text| self.string(&text).ok()).unwrap_or_else(|| "a Java exception".into());
        Err(Error::host(printable(text.trim_start_matches("java.io.IOException: "))))
    }
}
