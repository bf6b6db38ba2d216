//! Java objects as the core's sources and charsets.

use crate::batch::signed_mut;
use crate::guard::Java;
use decant_core::error::{Error, Result};
use decant_core::host::{Charsets, HostCharset, Source, Stream, Transcoder};
use jni::objects::{GlobalRef, JByteArray, JCharArray, JObject, JValue};
use jni::{JNIEnv, JavaVM};
use std::sync::Arc;

pub struct Object {
    vm: JavaVM,
    reference: GlobalRef,
}

impl Object {
    pub fn new(env: &mut JNIEnv, object: &JObject) -> Result<Self> {
        env.java(|env| Ok(Self { vm: env.get_java_vm()?, reference: env.new_global_ref(object)? }))
    }

    /// A native method can make many calls before it returns, so each frees its own local references.
    pub fn with<T>(&self, body: impl FnOnce(&mut JNIEnv, &JObject) -> Result<T>) -> Result<T> {
        let failed = |error: jni::errors::Error| Error::host(error.to_string());
        let framed = self.vm.get_env().map_err(failed)?.with_local_frame(16, |env| Ok(body(env, &self.reference)));
        framed.map_err(failed)?
    }

    /// Calls a method that takes and gives nothing.
    pub fn run(&self, method: &str) -> Result<()> {
        self.with(|env, input| env.java(|env| env.call_method(input, method, "()V", &[]).map(drop)))
    }

    /// Calls a method that takes a string and gives an object.
    pub fn ask<T>(
        &self,
        name: &str,
        returns: &str,
        text: &str,
        then: impl FnOnce(&mut JNIEnv, JObject) -> Result<T>,
    ) -> Result<T> {
        self.with(|env, object| {
            let signature = format!("(Ljava/lang/String;){returns}");
            let answer = env.java(|env| {
                let text = env.new_string(text)?;
                env.call_method(object, name, signature, &[JValue::from(&text)])?.l()
            })?;
            then(env, answer)
        })
    }
}

const STRING: &str = "Ljava/lang/String;";

fn chars(env: &mut JNIEnv, array: JObject) -> Result<Vec<u16>> {
    let array = JCharArray::from(array);
    let mut units = vec![0; env.java(|env| env.get_array_length(&array))? as usize];
    env.java(|env| env.get_char_array_region(&array, 0, &mut units)).map(|()| units)
}

pub struct JavaSource {
    input: Object,
    size: u64,
    modified: i64,
    filters_members: bool,
}

impl JavaSource {
    /// The source, and its path.
    pub fn open(env: &mut JNIEnv, input: &JObject) -> Result<(Box<dyn Source>, String)> {
        let source = Self {
            size: env.java(|env| env.get_field(input, "size", "J")?.j())? as u64,
            modified: env.java(|env| env.get_field(input, "modified", "J")?.j())?,
            filters_members: env.java(|env| env.call_method(input, "filtersMembers", "()Z", &[])?.z())?,
            input: Object::new(env, input)?,
        };
        let path = env.java(|env| env.get_field(input, "path", STRING)?.l())?;
        Ok((Box::new(source), env.string(&path)?))
    }
}

impl Source for JavaSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn modified(&self) -> i64 {
        self.modified
    }

    fn filters_members(&self) -> bool {
        self.filters_members
    }

    fn wants_member(&mut self, path: &str) -> Result<bool> {
        self.input.with(|env, input| {
            env.java(|env| {
                let path = env.new_string(path)?;
                env.call_method(input, "wantsMember", "(Ljava/lang/String;)Z", &[JValue::from(&path)])?.z()
            })
        })
    }

    fn read_at(&mut self, mut offset: u64, mut buffer: &mut [u8]) -> Result<()> {
        while !buffer.is_empty() {
            let count = self.input.with(|env, input| {
                env.java(|env| {
                    let held =
                        JByteArray::from(env.call_method(input, "hold", "(J)[B", &[(offset as i64).into()])?.l()?);
                    let (start, end) =
                        (env.get_field(input, "heldStart", "J")?.j()?, env.get_field(input, "heldEnd", "J")?.j()?);
                    let count = buffer.len().min((end as u64 - offset) as usize);
                    env.get_byte_array_region(held, (offset - start as u64) as i32, signed_mut(&mut buffer[..count]))
                        .map(|()| count)
                })
            })?;
            (offset, buffer) = (offset + count as u64, &mut buffer[count..]);
        }
        Ok(())
    }

    fn confirm_unchanged(&mut self) -> Result<()> {
        self.input.run("confirmUnchanged")
    }

    fn heed_cancel(&mut self) -> Result<()> {
        self.input.run("heedCancel")
    }
}

pub struct JavaStream(Object);

impl JavaStream {
    pub fn new(env: &mut JNIEnv, stream: &JObject) -> Result<Box<Self>> {
        Ok(Box::new(Self(Object::new(env, stream)?)))
    }
}

impl Stream for JavaStream {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.0.with(|env, stream| {
            env.java(|env| {
                let count = env.call_method(stream, "hold", "(I)I", &[(buffer.len() as i32).into()])?.i()? as usize;
                let held = JByteArray::from(env.get_field(stream, "held", "[B")?.l()?);
                env.get_byte_array_region(held, 0, signed_mut(&mut buffer[..count])).map(|()| count)
            })
        })
    }

    fn heed_cancel(&mut self) -> Result<()> {
        self.0.run("heedCancel")
    }
}

pub struct JavaCharsets(Object);

impl JavaCharsets {
    pub fn new(env: &mut JNIEnv, charsets: &JObject) -> Result<Arc<Self>> {
        Ok(Self(Object::new(env, charsets)?).into())
    }
}

impl Charsets for JavaCharsets {
    fn find(&self, name: &str) -> Result<Option<HostCharset>> {
        let Some(canonical_name) = self.0.ask("canonicalName", STRING, name, |env, name| env.optional_string(&name))?
        else {
            return Ok(None);
        };
        let units =
            self.0.ask("table", "[C", name, |env, table| (!table.is_null()).then(|| chars(env, table)).transpose())?;
        let table = units
            .map(|units| units.into_iter().map(|unit| char::from_u32(unit.into()).unwrap_or('\u{fffd}')).collect());
        Ok(Some(HostCharset { canonical_name, table }))
    }

    fn calendar_names(&self, language_tag: &str) -> Result<Vec<Vec<String>>> {
        let listed =
            self.0.ask("calendarNames", "[Ljava/lang/String;", language_tag, |env, listed| env.strings(listed))?;
        Ok(listed.iter().map(|names| names.lines().map(String::from).collect()).collect())
    }

    fn transcoder(&self, name: &str) -> Result<Box<dyn Transcoder>> {
        let object =
            self.0.ask("transcoder", "Lio/decant/bridge/Transcoder;", name, |env, object| Object::new(env, &object))?;
        Ok(Box::new(JavaTranscoder(object)))
    }
}

struct JavaTranscoder(Object);

impl Transcoder for JavaTranscoder {
    fn decode(&mut self, bytes: &[u8], last: bool) -> Result<Vec<u16>> {
        self.0.with(|env, transcoder| {
            let decoded = env.java(|env| {
                let bytes = env.byte_array_from_slice(bytes)?;
                env.call_method(transcoder, "decode", "([BZ)[C", &[(&bytes).into(), last.into()])?.l()
            })?;
            chars(env, decoded)
        })
    }

    fn encode(&mut self, text: &str) -> Result<Option<Vec<u8>>> {
        self.0.ask("encode", "[B", text, |env, bytes| {
            (!bytes.is_null()).then(|| env.java(|env| env.convert_byte_array(JByteArray::from(bytes)))).transpose()
        })
    }
}
