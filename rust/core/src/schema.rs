//! Hive's column types, and the parser of a column list such as `id INT, tags ARRAY<STRING>`.

use crate::error::{Error, Result, shown};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Boolean,
    TinyInt,
    SmallInt,
    Int,
    BigInt,
    Float,
    Double,
    Decimal { precision: u8, scale: u8 },
    Date,
    Timestamp,
    String,
    Varchar(usize),
    Char(usize),
    Binary,
    Array(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Struct(Vec<(String, Type)>),
    Union(Vec<Type>),
}

impl Type {
    pub fn is_text(&self) -> bool {
        matches!(self, Self::String | Self::Varchar(_) | Self::Char(_))
    }

    pub fn is_number(&self) -> bool {
        self.integer_range().is_some() || matches!(self, Self::Float | Self::Double | Self::Decimal { .. })
    }

    pub fn is_moment(&self) -> bool {
        matches!(self, Self::Date | Self::Timestamp)
    }

    pub fn is_nested(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Map(..) | Self::Struct(_) | Self::Union(_))
    }

    /// How many separators a value of this type needs below the field's own.
    pub fn separator_levels(&self) -> usize {
        match self {
            Self::Array(element) => 1 + element.separator_levels(),
            Self::Map(_, value) => 2 + value.separator_levels(),
            Self::Struct(fields) => 1 + fields.iter().map(|(_, kind)| kind.separator_levels()).max().unwrap_or(0),
            Self::Union(choices) => 1 + choices.iter().map(Self::separator_levels).max().unwrap_or(0),
            _ => 0,
        }
    }

    /// The smallest and the largest value of an integer type.
    pub fn integer_range(&self) -> Option<(i64, i64)> {
        let max = match self {
            Self::TinyInt => i8::MAX.into(),
            Self::SmallInt => i16::MAX.into(),
            Self::Int => i32::MAX.into(),
            Self::BigInt => i64::MAX,
            _ => return None,
        };
        Some((-max - 1, max))
    }
}

const PLAIN_TYPES: [(&str, Type); 12] = [
    ("BOOLEAN", Type::Boolean),
    ("TINYINT", Type::TinyInt),
    ("SMALLINT", Type::SmallInt),
    ("INT", Type::Int),
    ("INTEGER", Type::Int),
    ("BIGINT", Type::BigInt),
    ("FLOAT", Type::Float),
    ("DOUBLE", Type::Double),
    ("DATE", Type::Date),
    ("TIMESTAMP", Type::Timestamp),
    ("STRING", Type::String),
    ("BINARY", Type::Binary),
];

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decimal { precision, scale } => write!(f, "DECIMAL({precision},{scale})"),
            Self::Varchar(length) => write!(f, "VARCHAR({length})"),
            Self::Char(length) => write!(f, "CHAR({length})"),
            Self::Array(element) => write!(f, "ARRAY<{element}>"),
            Self::Map(key, value) => write!(f, "MAP<{key},{value}>"),
            Self::Struct(fields) => {
                let fields: Vec<_> = fields.iter().map(|(name, kind)| format!("{name}:{kind}")).collect();
                write!(f, "STRUCT<{}>", fields.join(","))
            }
            Self::Union(choices) => {
                write!(f, "UNIONTYPE<{}>", choices.iter().map(Self::to_string).collect::<Vec<_>>().join(","))
            }
            plain => f.write_str(PLAIN_TYPES.iter().find(|(_, kind)| kind == plain).map_or("", |(name, _)| name)),
        }
    }
}

/// Where a column's values come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Field,
    /// From a title or a parent record.
    Above,
    File,
    Member,
    Error,
    Raw,
    Line,
    Modified,
    /// The fields that no column takes.
    Extra,
}

impl Role {
    /// The type that a column which Decant fills must have.
    pub fn kind(self) -> Option<Type> {
        match self {
            Self::Field | Self::Above => None,
            Self::Line => Some(Type::BigInt),
            Self::Modified => Some(Type::Timestamp),
            Self::Extra => Some(Type::Map(Type::String.into(), Type::String.into())),
            Self::File | Self::Member | Self::Error | Self::Raw => Some(Type::String),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub kind: Type,
    pub role: Role,
}

impl Column {
    pub fn new(name: &str, kind: Type) -> Self {
        let name = name.to_lowercase();
        let role = match name.as_str() {
            "decant_file" => Role::File,
            "decant_member" => Role::Member,
            "decant_error" => Role::Error,
            "decant_raw" => Role::Raw,
            "decant_line" => Role::Line,
            "decant_modified" => Role::Modified,
            "decant_extra" => Role::Extra,
            _ => Role::Field,
        };
        Self { name, kind, role }
    }
}

/// The columns that fields fill, with their numbers in the table.
pub fn field_columns(columns: &[Column]) -> impl Iterator<Item = (usize, &Column)> + Clone {
    columns.iter().enumerate().filter(|(_, column)| column.role == Role::Field)
}

pub fn parse_columns(list: &str) -> Result<Vec<Column>> {
    let mut parser = Parser { rest: list, depth: 0 };
    match parser.list(|parser| Some(Column::new(&parser.name(char::is_whitespace)?, parser.kind()?))) {
        Some(columns) if parser.rest.trim().is_empty() => Ok(columns),
        _ => Err(Error::usage(format!(
            "cannot read the columns {}, at {}. Give names and Hive types, such as 'id INT, price DECIMAL(12,2)'",
            shown(list),
            shown(parser.rest.trim())
        ))),
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    const DEEPEST: usize = 24;

    fn take(&mut self, token: char) -> Option<()> {
        self.rest = self.rest.trim_start().strip_prefix(token)?;
        Some(())
    }

    fn until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start();
        let (word, rest) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        self.rest = rest;
        word
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(',').is_some() {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn name(&mut self, ends: impl Fn(char) -> bool) -> Option<String> {
        if self.take('`').is_none() {
            let name = self.until(ends).trim();
            return (!name.is_empty()).then(|| name.to_owned());
        }
        let mut name = String::new();
        loop {
            let (part, rest) = self.rest.split_once('`')?;
            name.push_str(part);
            self.rest = rest.strip_prefix('`').unwrap_or(rest);
            if !rest.starts_with('`') {
                return Some(name);
            }
            name.push('`');
        }
    }

    fn sizes(&mut self) -> Option<Vec<usize>> {
        if self.take('(').is_none() {
            return Some(Vec::new());
        }
        let sizes = self.list(|parser| parser.until(|c| !c.is_ascii_digit()).parse().ok())?;
        self.take(')').map(|()| sizes)
    }

    fn parameters<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        if self.depth == Self::DEEPEST {
            return None;
        }
        self.take('<')?;
        self.depth += 1;
        let items = self.list(item)?;
        self.depth -= 1;
        self.take('>').map(|()| items)
    }

    fn kind(&mut self) -> Option<Type> {
        let start = self.rest;
        let word = self.until(|c| !c.is_ascii_alphabetic()).to_ascii_uppercase();
        let decimal = |precision: usize, scale: usize| {
            ((1..=38).contains(&precision) && scale <= precision)
                .then_some(Type::Decimal { precision: precision as u8, scale: scale as u8 })
        };
        match (word.as_str(), self.sizes()?.as_slice()) {
            ("DECIMAL" | "NUMERIC", []) => decimal(10, 0),
            ("DECIMAL" | "NUMERIC", &[precision]) => decimal(precision, 0),
            ("DECIMAL" | "NUMERIC", &[precision, scale]) => decimal(precision, scale),
            ("VARCHAR", &[length @ 1..=65535]) => Some(Type::Varchar(length)),
            ("CHAR", &[length @ 1..=255]) => Some(Type::Char(length)),
            ("ARRAY", []) => match <[Type; 1]>::try_from(self.parameters(Self::kind)?) {
                Ok([element]) => Some(Type::Array(element.into())),
                Err(_) => None,
            },
            ("MAP", []) => match <[Type; 2]>::try_from(self.parameters(Self::kind)?) {
                Ok([key, value]) if !key.is_nested() => Some(Type::Map(key.into(), value.into())),
                _ => None,
            },
            ("STRUCT", []) => Some(Type::Struct(self.parameters(|parser| {
                let name = parser.name(|c| c == ':')?;
                parser.take(':')?;
                Some((name, parser.kind()?))
            })?)),
            ("UNIONTYPE", []) => Some(Type::Union(self.parameters(Self::kind)?)),
            (word, sizes) => {
                let found = PLAIN_TYPES.iter().find(|(name, _)| *name == word && sizes.is_empty());
                if found.is_none() {
                    self.rest = start;
                }
                found.map(|(_, kind)| kind.clone())
            }
        }
    }
}
