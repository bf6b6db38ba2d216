//! Text as it goes into Hive's SQL. Outsiders' text gets there only through `literal`.

use std::fmt::Write;

/// Some clients end a statement at any semicolon, and Hive expands `${...}` even inside quotes.
pub fn literal(text: &str) -> String {
    let escaped = text.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte @ (b'\t' | b'\r' | b'\n' | b'\\')) => byte.escape_ascii().to_string(),
        Ok(b';') => "\\073".into(),
        Ok(byte @ b' '..=b'~') if !b"'$`".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04X}"),
    });
    format!("'{}'", escaped.collect::<String>())
}

/// A property's text as it is stored and printed, since a metastore may hold only ASCII. It means the same.
pub fn in_ascii(text: &str) -> String {
    let mut ascii = String::new();
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => ascii.push(byte.into()),
            _ => write!(ascii, "\\u{unit:04X}").expect("a string has room"),
        }
    }
    ascii
}

/// `'key'='value'`, as `TBLPROPERTIES` takes it.
pub fn setting(key: &str, value: &str) -> String {
    format!("{}={}", literal(key), literal(&in_ascii(value)))
}
