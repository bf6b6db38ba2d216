//! How a table spells its values, from its properties.

use super::number::Marks;
use super::pattern::Pattern;
use crate::charset::Charset;
use crate::error::{Error, Result, printable};
use crate::property::catalog::{
    CENTURY_START, COLUMN_FORMAT, DATE_FORMAT, DECIMAL_MARK, DELIMS_REPLACEMENT, GROUP_MARK, ITEM_SEPARATOR,
    KEY_SEPARATOR, LAST_TAKES_REST, MEMORY_LIMIT, NULL, RAGGED, TIMESTAMP_FORMATS,
};
use crate::property::{BinarySpelling, Characters, Properties, Property};
use crate::schema::Column;

/// Hive's separators for the levels of nesting below `collection.delim` and `mapkey.delim`.
const DEEPER_SEPARATORS: &[u8] =
    b"\x04\x05\x06\x07\x08\x0b\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c\x1d";
/// What Java needs for the object that it makes of a cell on the tape.
const BYTES_FOR_A_TAPE_CELL: u64 = 128;

pub struct Spelling {
    pub null: Vec<u8>,
    pub marks: Marks,
    /// Each column's date patterns, tried in order before the usual spellings. The first is the one written.
    pub patterns: Vec<Vec<Pattern>>,
    pub binary: BinarySpelling,
    /// The separators inside nested values, outermost first.
    pub nesting: Vec<Vec<u8>>,
    pub delims_replacement: Option<String>,
    /// As stock Hive: what cannot be read is NULL.
    pub is_lenient: bool,
    /// A row or a STRUCT may have another number of fields than its type.
    pub is_ragged: bool,
    /// The last field of a row or a STRUCT takes any that follow it.
    pub last_takes_rest: bool,
    /// One separator can stand for a whole STRUCT of NULLs, so a short text can make a long tape.
    pub most_tape_cells: usize,
}

impl Spelling {
    pub fn new(columns: &[Column], properties: &Properties, charset: &Charset) -> Result<Self> {
        let is_lenient = properties.dialect.lenient_values;
        let marks = marks(properties)?;
        let patterns = PatternSource::new(properties)?;
        Ok(Self {
            null: properties.get(&NULL)?.into(),
            marks: if is_lenient { Marks::PLAIN } else { marks },
            patterns: columns.iter().map(|column| patterns.of(column)).collect::<Result<_>>()?,
            binary: properties.dialect.binary,
            nesting: nesting(columns, properties, charset)?,
            delims_replacement: properties.given(&DELIMS_REPLACEMENT)?,
            is_lenient,
            is_ragged: properties.get(&RAGGED)?,
            last_takes_rest: properties.get(&LAST_TAKES_REST)? && is_lenient,
            most_tape_cells: most_tape_cells(properties.limit(&MEMORY_LIMIT)?),
        })
    }
}

/// How long a batch's tape may be under this limit on memory.
pub fn most_tape_cells(memory: u64) -> usize {
    (memory / BYTES_FOR_A_TAPE_CELL).min(i32::MAX as u64 / 2) as usize
}

/// A separator, quote or escape as it stands in decoded text. Stock Hive takes only one byte of it.
pub fn delimiter(text: &str, charset: &Charset, properties: &Properties) -> Vec<u8> {
    if !properties.dialect.byte_delimiters {
        return charset.delimiter(text);
    }
    match text.parse::<i8>() {
        Ok(number) => vec![number as u8],
        Err(_) => text.chars().take(1).map(|first| first as u8).collect(),
    }
}

fn nesting(columns: &[Column], properties: &Properties, charset: &Charset) -> Result<Vec<Vec<u8>>> {
    let mut nesting = Vec::new();
    for property in [&ITEM_SEPARATOR, &KEY_SEPARATOR] {
        let separator = delimiter(&properties.get(property)?, charset, properties);
        if separator.is_empty() {
            return Err(properties.refuse(&property.key, "give at least one character"));
        }
        nesting.push(separator);
    }
    nesting.extend(DEEPER_SEPARATORS.iter().map(|&byte| vec![byte]));
    match columns.iter().find(|column| column.kind.separator_levels() > nesting.len()) {
        Some(column) => {
            Err(Error::usage(format!("the type of {} is nested too deeply for text", printable(&column.name))))
        }
        None => Ok(nesting),
    }
}

fn marks(properties: &Properties) -> Result<Marks> {
    let mark = |property: &Property<Characters>| match properties.get(property)?.chars().collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [mark] if !mark.is_alphanumeric() && !"+-".contains(mark) => Ok(Some(mark)),
        _ => Err(properties.refuse(&property.key, "give one punctuation mark, such as . or ,")),
    };
    let decimal = mark(&DECIMAL_MARK)?.ok_or_else(|| properties.refuse(&DECIMAL_MARK.key, "give . or ,"))?;
    let group = mark(&GROUP_MARK)?;
    if group == Some(decimal) {
        return Err(properties.refuse(&GROUP_MARK.key, "decant.decimal.mark is the same"));
    }
    Ok(Marks { decimal, group })
}

/// The table's date patterns, which a column's own replaces.
struct PatternSource<'a> {
    properties: &'a Properties,
    century_start: Option<i64>,
    shared: Vec<Pattern>,
}

impl<'a> PatternSource<'a> {
    fn new(properties: &'a Properties) -> Result<Self> {
        let century_start = properties.given(&CENTURY_START)?.map(|year| year as i64);
        let mut shared = Vec::new();
        // A comma inside a pattern is written as `\,`.
        let listed = properties.get(&TIMESTAMP_FORMATS)?.replace("\\,", "\0");
        for text in listed.split(',').filter(|text| !text.is_empty()) {
            let pattern = Pattern::new(text.replace('\0', ",").trim(), century_start);
            shared.push(pattern.map_err(|why| properties.refuse(&TIMESTAMP_FORMATS.key, why))?.for_timestamps_only());
        }
        if let Some(text) = properties.given(&DATE_FORMAT)? {
            shared.push(Pattern::new(&text, century_start).map_err(|why| properties.refuse(&DATE_FORMAT.key, why))?);
        }
        Ok(Self { properties, century_start, shared })
    }

    fn of(&self, column: &Column) -> Result<Vec<Pattern>> {
        let holds_dates = column.kind.is_moment() || column.kind.is_nested();
        let refuse = |why: String| self.properties.refuse_for(&COLUMN_FORMAT.key, &column.name, why);
        match self.properties.given_for(&COLUMN_FORMAT, &column.name)? {
            Some(_) if !holds_dates => Err(refuse(format!("the column is {}, not DATE or TIMESTAMP", column.kind))),
            Some(text) => Ok(vec![Pattern::new(&text, self.century_start).map_err(refuse)?]),
            None if holds_dates => Ok(self.shared.clone()),
            None => Ok(Vec::new()),
        }
    }
}
