//! What a property is: a key, and the kind of value that its text stands for.

use super::escapes::{characters_of, split_any, unescape, with_pairs_joined};
use super::nearest::nearest;
use regex::bytes::{Regex, RegexBuilder};
use std::ops::RangeInclusive;

/// The place of a column's name in a key such as `decant.column.<name>.header`.
pub const COLUMN_NAME: &str = "<name>";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatName {
    Delimited,
    /// What Hive's own SerDe reads and writes. Users choose it as the dialect `hive`.
    HiveText,
    Fixed,
    /// Whole lines for another SerDe. Users choose it through the input format, not by name.
    Lines,
}

impl FormatName {
    /// For messages.
    pub fn description(self) -> &'static str {
        match self {
            Self::Delimited => "delimited text",
            Self::HiveText => "the hive dialect",
            Self::Fixed => "fixed-width text",
            Self::Lines => "a table of lines",
        }
    }
}

pub struct Key {
    pub name: &'static str,
    /// Other names for the same setting, such as Hive's own.
    pub aliases: &'static [&'static str],
    /// `None` where leaving the property out has a meaning of its own, which `help` gives.
    pub default: Option<&'static str>,
    pub help: &'static str,
    /// The formats that it applies to. Empty: all.
    pub formats: &'static [FormatName],
}

impl Key {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    pub fn applies_to(&self, format: FormatName) -> bool {
        self.formats.is_empty() || self.formats.contains(&format)
    }

    /// The name of a key that each column has.
    pub fn name_for(&self, column: &str) -> String {
        self.name.replace(COLUMN_NAME, column)
    }

    /// The column in a name of such a key.
    pub fn column_in<'n>(&self, name: &'n str) -> Option<&'n str> {
        let (before, after) = self.name.split_once(COLUMN_NAME)?;
        name.strip_prefix(before)?.strip_suffix(after).filter(|column| !column.contains('.'))
    }
}

pub struct Property<K> {
    pub key: Key,
    pub kind: K,
}

impl<K> Property<K> {
    pub const fn new(name: &'static str, kind: K, help: &'static str) -> Self {
        Self { key: Key { name, aliases: &[], default: None, help, formats: &[] }, kind }
    }

    pub const fn default(mut self, text: &'static str) -> Self {
        self.key.default = Some(text);
        self
    }

    pub const fn also(mut self, aliases: &'static [&'static str]) -> Self {
        self.key.aliases = aliases;
        self
    }

    pub const fn only(mut self, formats: &'static [FormatName]) -> Self {
        self.key.formats = formats;
        self
    }
}

/// A way to read a property's text.
pub trait Kind {
    type Value;

    /// The error says what would be valid.
    fn read(&self, text: &str) -> Result<Self::Value, String>;
}

/// Text in which `\uXXXX` stands for a character.
pub struct Text;

impl Kind for Text {
    type Value = String;

    fn read(&self, text: &str) -> Result<String, String> {
        Ok(characters_of(text))
    }
}

/// The same with `\t`, `\r`, `\n` and `\001` too.
pub struct Characters;

impl Kind for Characters {
    type Value = String;

    fn read(&self, text: &str) -> Result<String, String> {
        Ok(unescape(text, split_any))
    }
}

pub struct Count(pub RangeInclusive<u64>);

impl Kind for Count {
    type Value = u64;

    fn read(&self, text: &str) -> Result<u64, String> {
        match text.trim().parse() {
            Ok(number) if self.0.contains(&number) => Ok(number),
            _ => Err(format!("give a whole number from {} to {}", self.0.start(), self.0.end())),
        }
    }
}

/// One of a few words, in any letter case.
pub struct Choice<T: 'static>(pub &'static [(&'static str, T)]);

pub const FLAG: Choice<bool> = Choice(&[("true", true), ("false", false)]);

impl<T: Copy> Kind for Choice<T> {
    type Value = T;

    fn read(&self, text: &str) -> Result<T, String> {
        let words: Vec<_> = self.0.iter().map(|(word, _)| *word).collect();
        choose(text, &words).map(|at| self.0[at].1)
    }
}

/// Any of a few words, between commas.
pub struct Choices<T: 'static>(pub &'static [(&'static str, T)]);

impl<T: Copy> Kind for Choices<T> {
    type Value = Vec<T>;

    fn read(&self, text: &str) -> Result<Vec<T>, String> {
        List.read(text)?.iter().map(|word| Choice(self.0).read(word)).collect()
    }
}

/// Texts between commas, without the spaces around them. A comma inside one is written as `\,`.
pub struct List;

impl Kind for List {
    type Value = Vec<String>;

    fn read(&self, text: &str) -> Result<Vec<String>, String> {
        let protected = text.replace("\\,", "\0");
        let items = protected.split(',').map(str::trim).filter(|item| !item.is_empty());
        items.map(|item| Text.read(&item.replace('\0', ","))).collect()
    }
}

/// A regular expression that picks records. Expressions cannot look ahead, but one that is all `^(?!...)` picks the
/// records that do not start with what it holds.
pub struct Picking;

#[derive(Clone)]
pub struct RecordFilter {
    expression: Regex,
    is_negated: bool,
}

impl RecordFilter {
    pub fn takes(&self, record: &[u8]) -> bool {
        self.expression.is_match(record) != self.is_negated
    }
}

impl Kind for Picking {
    type Value = RecordFilter;

    fn read(&self, text: &str) -> Result<RecordFilter, String> {
        let unwanted = text.strip_prefix("^(?!").and_then(|rest| rest.strip_suffix(')'));
        // In `^(?!a)(b)`, the last bracket is not that of the first.
        let unwanted =
            unwanted.filter(|unwanted| Expression.read(unwanted).is_ok()).map(|unwanted| format!("^(?:{unwanted})"));
        Ok(RecordFilter {
            expression: Expression.read(unwanted.as_deref().unwrap_or(text))?,
            is_negated: unwanted.is_some(),
        })
    }
}

/// A regular expression, which takes linear time whatever it is.
pub struct Expression;

impl Kind for Expression {
    type Value = Regex;

    fn read(&self, text: &str) -> Result<Regex, String> {
        /// A search keeps each group's place for each of the expression's states, so their product is bounded.
        const SIZE_TIMES_GROUPS: usize = 64 << 20;
        const MOST_SIZE: usize = 10 << 20;
        let mut builder = RegexBuilder::new(&with_pairs_joined(text));
        let mut build = |size| {
            builder.size_limit(size).build().map_err(|error| match error {
                regex::Error::CompiledTooBig(_) => "it is too large. Use fewer groups and repeats".to_owned(),
                // The library draws the mistake over several lines, of which the last says what it is.
                mistake => mistake.to_string().lines().last().unwrap_or_default().into(),
            })
        };
        let expression = build(MOST_SIZE)?;
        match SIZE_TIMES_GROUPS / expression.captures_len() {
            size @ ..MOST_SIZE => build(size),
            _ => Ok(expression),
        }
    }
}

/// The position of the text among the valid words.
pub fn choose(text: &str, words: &[&str]) -> Result<usize, String> {
    let given = text.trim().to_lowercase();
    words.iter().position(|word| *word == given).ok_or_else(|| {
        let nearest = nearest(&given, words.iter().copied());
        format!("the nearest valid value is {nearest}, of {}", words.join(", "))
    })
}
