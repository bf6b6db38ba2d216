//! What a property is: a key, and the kind of value that its text stands for.

use super::nearest::nearest;
use std::ops::RangeInclusive;

/// The place of a column's name in a key such as `decant.column.<name>.header`.
pub const COLUMN_NAME: &str = "<name>";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatName {
    Delimited,
    Fixed,
    /// A workbook's sheets. They need no property: a table of delimited text reads them as they come.
    Sheets,
    /// Whole lines for another SerDe. Users choose it through the input format, not by name.
    Lines,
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

/// Text as it is.
pub struct Text;

impl Kind for Text {
    type Value = String;

    fn read(&self, text: &str) -> Result<String, String> {
        Ok(text.into())
    }
}

/// Text in which `\t`, `\r`, `\n`, `\001` and `\uXXXX` stand for characters.
pub struct Characters;

impl Kind for Characters {
    type Value = String;

    fn read(&self, mut text: &str) -> Result<String, String> {
        let mut characters = String::new();
        while let Some((before, after)) = text.split_once('\\') {
            let (character, rest) = split_escape(after).unwrap_or(('\\', after));
            characters.push_str(before);
            characters.push(character);
            text = rest;
        }
        Ok(characters + text)
    }
}

/// The character that the text after a backslash stands for, and what follows it.
fn split_escape(text: &str) -> Option<(char, &str)> {
    let code = |digits: &str, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    match text.bytes().next()? {
        b't' => Some(('\t', &text[1..])),
        b'r' => Some(('\r', &text[1..])),
        b'n' => Some(('\n', &text[1..])),
        b'u' => Some((code(text.get(1..5)?, 16)?, &text[5..])),
        b'0' | b'1' => Some((code(text.get(..3)?, 8)?, &text[3..])),
        _ => None,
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
        Ok(protected.split(',').map(|item| item.trim().replace('\0', ",")).filter(|item| !item.is_empty()).collect())
    }
}

/// A regular expression, which takes linear time whatever it is.
pub struct Expression;

impl Kind for Expression {
    type Value = regex::bytes::Regex;

    fn read(&self, text: &str) -> Result<Self::Value, String> {
        // The library draws the mistake over several lines, of which the last says what it is.
        Self::Value::new(text).map_err(|error| error.to_string().lines().last().unwrap_or_default().into())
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
