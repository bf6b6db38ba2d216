//! The Java types that native methods take and give, each with its JNI signature.

use jni::objects::{JBooleanArray, JByteArray, JIntArray, JLongArray, JObject, JString};
use jni::sys::{jboolean, jint, jlong};

pub trait JavaType {
    const SIGNATURE: &'static str;
}

macro_rules! signatures {
    ($($kind:ty = $signature:literal;)*) => {
        $(impl JavaType for $kind {
            const SIGNATURE: &'static str = $signature;
        })*
    };
}

macro_rules! classes {
    ($($name:ident = $signature:literal;)*) => {
        $(
            #[derive(Default)]
            #[repr(transparent)]
            pub struct $name<'a>(pub JObject<'a>);

            signatures!($name<'_> = $signature;);
        )*
    };
}

signatures! {
    () = "V";
    jboolean = "Z";
    jint = "I";
    jlong = "J";
    JString<'_> = "Ljava/lang/String;";
    JBooleanArray<'_> = "[Z";
    JByteArray<'_> = "[B";
    JIntArray<'_> = "[I";
    JLongArray<'_> = "[J";
}

classes! {
    Strings = "[Ljava/lang/String;";
    Batch = "Lio/decant/bridge/Batch;";
    Charsets = "Lio/decant/bridge/JvmCharsets;";
    Files = "Lio/decant/bridge/FileAccess;";
    Input = "Lio/decant/bridge/Input;";
    Parts = "Lio/decant/bridge/Part$Collector;";
    Spec = "Lio/decant/bridge/TableSpec;";
    Stream = "Lio/decant/bridge/StreamInput;";
}
