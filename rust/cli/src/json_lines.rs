//! Recognises JSON Lines, which Hive's own SerDe reads once Decant has unwrapped them.

use decant_core::infer::Sample;
use decant_core::schema::{Column, Type};
use serde_json::{Map, Value};

const LINES_JUDGED: usize = 1000;

/// A column for each key whose values are not nested. `None` unless every sample is JSON Lines.
pub fn columns(samples: &[Sample]) -> Option<Vec<Column>> {
    let mut kinds: Vec<(String, Option<Type>)> = Vec::new();
    for sample in samples {
        let text = sample.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&sample.bytes);
        let lines = text.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        for line in lines.filter(|line| sample.is_whole || line.ends_with(b"\n")).take(LINES_JUDGED) {
            for (key, value) in serde_json::from_slice::<Map<String, Value>>(line).ok()? {
                // The SerDe matches keys by the columns' names, so only plain ones can be read.
                let is_plain = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                if is_plain && !value.is_array() && !value.is_object() && kinds.len() < LINES_JUDGED {
                    add(&mut kinds, key.to_lowercase(), &value);
                }
            }
        }
    }
    let columns: Vec<_> =
        kinds.into_iter().map(|(name, kind)| Column::new(&name, kind.unwrap_or(Type::String))).collect();
    (!columns.is_empty()).then_some(columns)
}

fn add(kinds: &mut Vec<(String, Option<Type>)>, name: String, value: &Value) {
    let kind = match value {
        Value::Null => None,
        Value::Bool(_) => Some(Type::Boolean),
        Value::Number(number) if number.is_i64() => Some(Type::BigInt),
        Value::Number(_) => Some(Type::Double),
        _ => Some(Type::String),
    };
    let Some((_, known)) = kinds.iter_mut().find(|(known, _)| *known == name) else { return kinds.push((name, kind)) };
    *known = match (known.take(), kind) {
        (Some(one), Some(other)) if one != other => {
            Some(if one.is_number() && other.is_number() { Type::Double } else { Type::String })
        }
        (one, other) => one.or(other),
    };
}
