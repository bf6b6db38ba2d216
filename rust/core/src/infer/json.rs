//! The columns of JSON Lines, which Hive's own SerDe reads once Decant has unwrapped them.
//!
//! JSON says itself what is text, a list or an object. Its numbers get their types as those of any other file do.

use super::given::Given;
use super::records::Records;
use super::values::{Facts, Readings, Value};
use crate::error::{Result, shown};
use crate::format::fields::Field;
use crate::schema::{Column, Type};
use serde_json::{Map, Value as Json};

const LINES_JUDGED: usize = 20_000;
const MOST_KEYS: usize = 2000;
const DEEPEST: usize = 8;

/// What the members so far have shown.
#[derive(Default)]
pub struct JsonKeys {
    root: Shape,
    keys: usize,
    /// The first few keys that no column can take.
    left_out: Vec<String>,
}

#[derive(Default)]
enum Shape {
    #[default]
    Unknown,
    Plain {
        facts: Box<Facts>,
        has_strings: bool,
    },
    List(Box<Shape>),
    Object(Vec<(String, Shape)>),
    /// No type of Hive's takes all its values.
    Mixed,
}

impl JsonKeys {
    /// False, with nothing read, unless the lines in hand are all objects.
    pub fn add_member(&mut self, given: &Given, records: &mut Records) -> Result<bool> {
        let (readings, mut count) = (Readings::of(given, "")?, 0);
        loop {
            let text = records.text();
            let whole_lines =
                if text.reaches_end { text.bytes.len() } else { memchr::memrchr(b'\n', text.bytes).unwrap_or(0) };
            let lines =
                text.bytes[..whole_lines].split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
            let objects = lines.map(serde_json::from_slice::<Map<String, Json>>);
            if count == 0 && !objects.clone().all(|object| object.is_ok()) {
                return Ok(false);
            }
            let mut root = std::mem::take(&mut self.root);
            for object in objects.flatten() {
                count += 1;
                self.add(&mut root, &Json::Object(object), &readings, 0);
            }
            self.root = root;
            let is_stuck = text.bytes.len() - whole_lines > given.table.options.max_record;
            if text.reaches_end || is_stuck || count >= LINES_JUDGED || records.visit.has_had_its_share() {
                return Ok(true);
            }
            records.skip(whole_lines);
            records.fill()?;
        }
    }

    fn add(&mut self, shape: &mut Shape, json: &Json, readings: &Readings, depth: usize) {
        if matches!(shape, Shape::Unknown) {
            *shape = match json {
                Json::Null => return,
                _ if depth == DEEPEST => Shape::Mixed,
                Json::Array(_) => Shape::List(Box::default()),
                Json::Object(_) => Shape::Object(Vec::new()),
                _ => Shape::Plain { facts: Box::default(), has_strings: false },
            };
        }
        match (&mut *shape, json) {
            (_, Json::Null) => {}
            (Shape::Plain { has_strings, .. }, Json::String(_)) => *has_strings = true,
            (Shape::Plain { facts, .. }, Json::Number(_) | Json::Bool(_)) => {
                facts.see(&Value::of(Field::Text(json.to_string().into_bytes().into())), readings);
            }
            (Shape::List(item), Json::Array(items)) => {
                items.iter().for_each(|json| self.add(item, json, readings, depth + 1))
            }
            (Shape::Object(fields), Json::Object(object)) => {
                for (key, json) in object {
                    if let Some(field) = self.field(fields, key) {
                        self.add(field, json, readings, depth + 1);
                    }
                }
            }
            _ => *shape = Shape::Mixed,
        }
    }

    /// The SerDe matches keys by the columns' names, so only plain ones can be read.
    fn field<'f>(&mut self, fields: &'f mut Vec<(String, Shape)>, key: &str) -> Option<&'f mut Shape> {
        if let Some(known) = fields.iter().position(|(name, _)| name.eq_ignore_ascii_case(key)) {
            return Some(&mut fields[known].1);
        }
        let is_plain =
            (1..100).contains(&key.len()) && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_plain || self.keys == MOST_KEYS {
            leave_out(&mut self.left_out, key);
            return None;
        }
        self.keys += 1;
        fields.push((key.to_lowercase(), Shape::Unknown));
        fields.last_mut().map(|(_, shape)| shape)
    }

    /// With the keys that are left out.
    pub fn into_columns(mut self, given: &Given) -> Result<(Vec<Column>, Vec<String>)> {
        let Some(Type::Struct(fields)) = self.root.kind(&mut self.left_out) else {
            return Ok((Vec::new(), self.left_out));
        };
        let column = |(name, kind): (String, Type)| Ok(Column::new(&name, given.type_of(&name)?.unwrap_or(kind)));
        Ok((fields.into_iter().map(column).collect::<Result<_>>()?, self.left_out))
    }
}

fn leave_out(left_out: &mut Vec<String>, key: &str) {
    const MOST_NAMED: usize = 10;
    if left_out.len() < MOST_NAMED && !left_out.contains(&shown(key)) {
        left_out.push(shown(key));
    }
}

impl Shape {
    fn kind(&self, left_out: &mut Vec<String>) -> Option<Type> {
        match self {
            Self::Unknown | Self::Plain { has_strings: true, .. } => Some(Type::String),
            Self::Plain { facts, .. } => Some(facts.plain_kind()),
            Self::List(item) => Some(Type::Array(item.kind(left_out)?.into())),
            Self::Object(fields) => {
                let typed = fields.iter().filter_map(|(name, shape)| {
                    let kind = shape.kind(left_out);
                    kind.is_none().then(|| leave_out(left_out, name));
                    Some((name.clone(), kind?))
                });
                Some(typed.collect::<Vec<_>>()).filter(|fields| !fields.is_empty()).map(Type::Struct)
            }
            Self::Mixed => None,
        }
    }
}
