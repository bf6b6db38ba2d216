//! A record that is kept in memory to be judged: one of a member's first or last, or an odd one between them.

use crate::error::shown;
use crate::infer::values::{Kind, Value};

/// Empty rows are not held.
pub struct Held {
    /// As a header count counts, from 0.
    pub number: usize,
    /// Unknown after a jump to the member's end.
    pub line: Option<u64>,
    /// As a regular expression meets it.
    pub text: Vec<u8>,
    /// The number of its fields, and their values up to the last that is filled.
    pub width: usize,
    pub values: Vec<Value>,
    pub filled: usize,
    pub is_malformed: bool,
    pub is_after_gap: bool,
    /// The rows between it and the held record above it.
    pub rows_above: u64,
    /// The properties that the table has so far let it be a row.
    pub may_be_row: bool,
}

impl Held {
    pub fn kind(&self, field: usize) -> Kind {
        self.values.get(field).map_or(Kind::Blank, |value| value.kind)
    }

    pub fn text_of(&self, field: usize) -> &str {
        self.values.get(field).map_or("", |value| &value.text)
    }

    pub fn filled_values(&self) -> impl Iterator<Item = (usize, &Value)> + Clone {
        self.values.iter().enumerate().filter(|(_, value)| !value.is_blank())
    }

    pub fn figures(&self) -> usize {
        self.values.iter().filter(|value| value.kind.is_figure()).count()
    }

    /// Whether it stands right below the other.
    pub fn follows(&self, other: &Self) -> bool {
        self.number == other.number + 1
    }

    /// A line that is drawn with characters. Look-alike: `-,-,-` for missing values.
    pub fn is_rule(&self) -> bool {
        let is_drawn = |value: &Value| value.text.bytes().all(|byte| b"-=_*+ ".contains(&byte));
        self.values.iter().all(is_drawn) && self.values.iter().any(|value| value.text.len() > 3)
    }

    pub fn has_same_values(&self, other: &Self) -> bool {
        self.values.len() == other.values.len()
            && self.values.iter().zip(&other.values).all(|(one, other)| one.text == other.text)
    }

    /// For a message.
    pub fn shown(&self) -> String {
        match self.line {
            Some(line) => format!("line {line}, {},", shown(&self.text)),
            None => shown(&self.text),
        }
    }

    /// The same, for a choice.
    pub fn place(&self) -> String {
        self.line.map_or_else(|| shown(&self.text), |line| format!("line {line}"))
    }
}
