//! How a table spells its values, from its properties.

use super::calendar::Calendar;
use super::number::Marks;
use super::pattern::Pattern;
use crate::check::Promises;
use crate::error::{Error, Result, printable};
use crate::host::Charsets;
use crate::property::catalog::{
    CENTURY_START, COLUMN_FORMAT, COLUMN_NULL_VALUES, CURRENCY, DATE_FORMAT, DECIMAL_MARK, DELIMS_REPLACEMENT,
    GROUP_MARK, IMPLIED_DECIMALS, ITEM_SEPARATOR, KEY_SEPARATOR, LAST_TAKES_REST, LOCALE, MEMORY_LIMIT, NULL,
    NULL_VALUES, RAGGED, SIGN, Sign, TIMESTAMP_FORMATS,
};
use crate::property::{ArraySpelling, BinarySpelling, Characters, Properties, Property};
use crate::schema::{Column, Type};
use std::sync::Arc;

/// Hive's separators for the levels of nesting below `collection.delim` and `mapkey.delim`.
const DEEPER_SEPARATORS: &[u8] =
    b"\x04\x05\x06\x07\x08\x0b\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c\x1d";
/// What Java needs for the object that it makes of a cell on the tape.
const BYTES_FOR_A_TAPE_CELL: u64 = 128;

pub struct Spelling {
    pub null: Vec<u8>,
    /// `decant.null.values`, which text columns do not follow.
    pub null_values: Vec<String>,
    pub marks: Marks,
    /// What a number may carry at either end. `None`: nothing, and only a leading minus makes it negative.
    pub currencies: Option<Vec<String>>,
    pub columns: Vec<ColumnSpelling>,
    pub promises: Promises,
    pub binary: BinarySpelling,
    /// The separators inside nested values, outermost first.
    pub nesting: Vec<Vec<u8>>,
    /// An ARRAY is spelt as PostgreSQL does.
    pub has_braced_arrays: bool,
    pub delims_replacement: Option<String>,
    pub forces_general_path: bool,
    /// A row or a STRUCT may have another number of fields than its type.
    pub is_ragged: bool,
    /// The last field of a row or a STRUCT takes any that follow it.
    pub last_takes_rest: bool,
    /// One separator can stand for a whole STRUCT of NULLs, so a short text can make a long tape.
    pub most_tape_cells: usize,
}

pub struct ColumnSpelling {
    /// Tried before the usual spellings. The first is the one written.
    pub patterns: Vec<Pattern>,
    /// Texts that are NULL, whatever quotes and spaces stand around them.
    pub null_values: Vec<String>,
    pub implied_decimals: Option<u8>,
    pub sign: Sign,
}

impl ColumnSpelling {
    fn new(column: &Column, properties: &Properties, patterns: &PatternSource) -> Result<Self> {
        let Column { name, kind, .. } = column;
        let mut null_values = match properties.given_for(&COLUMN_NULL_VALUES, name)? {
            Some(own) => own,
            None if kind.is_text() => Vec::new(),
            None => properties.get(&NULL_VALUES)?,
        };
        if let Some(zeros) = properties.dialect.values.null_moment.filter(|_| kind.is_moment()) {
            null_values.extend([10, 19].into_iter().chain(21..=zeros.len()).map(|length| zeros[..length].to_owned()));
        }
        let implied_decimals = properties.given_for(&IMPLIED_DECIMALS, name)?.map(|places| places as u8);
        if implied_decimals.is_some() && !matches!(kind, Type::Decimal { .. } | Type::Float | Type::Double) {
            return Err(properties.refuse_for(
                &IMPLIED_DECIMALS.key,
                name,
                format!("the column is {kind}, not DECIMAL or DOUBLE"),
            ));
        }
        let sign = properties.given_for(&SIGN, name)?.unwrap_or(Sign::Separate);
        if sign != Sign::Separate && !kind.is_number() {
            return Err(properties.refuse_for(&SIGN.key, name, format!("the column is {kind}, not a number")));
        }
        Ok(Self { patterns: patterns.of(column)?, null_values, implied_decimals, sign })
    }

    /// Whether its numbers are spelt as a COBOL picture has them.
    pub fn is_zoned(&self) -> bool {
        self.implied_decimals.is_some() || self.sign != Sign::Separate
    }
}

impl Spelling {
    /// `delimiter` gives the bytes that a property's text stands for.
    pub fn new(
        columns: &[Column],
        properties: &Properties,
        delimiter: &dyn Fn(&str) -> Vec<u8>,
        charsets: &dyn Charsets,
        promises: Promises,
    ) -> Result<Self> {
        let patterns = PatternSource::new(properties, charsets)?;
        Ok(Self {
            null: properties.get(&NULL)?.into(),
            null_values: properties.get(&NULL_VALUES)?,
            marks: marks(properties)?,
            currencies: properties.given(&CURRENCY)?,
            columns: columns
                .iter()
                .map(|column| ColumnSpelling::new(column, properties, &patterns))
                .collect::<Result<_>>()?,
            promises,
            binary: properties.dialect.values.binary,
            nesting: nesting(columns, properties, delimiter)?,
            has_braced_arrays: properties.dialect.values.arrays == ArraySpelling::Braced
                && !properties.is_given(&ITEM_SEPARATOR.key),
            delims_replacement: properties.given(&DELIMS_REPLACEMENT)?,
            is_ragged: properties.get(&RAGGED)?,
            last_takes_rest: properties.get(&LAST_TAKES_REST)?,
            forces_general_path: false,
            most_tape_cells: most_tape_cells(properties.limit(&MEMORY_LIMIT)?),
        })
    }
}

/// How long a batch's tape may be under this limit on memory.
pub fn most_tape_cells(memory: u64) -> usize {
    (memory / BYTES_FOR_A_TAPE_CELL).min(i32::MAX as u64 / 2) as usize
}

fn nesting(columns: &[Column], properties: &Properties, delimiter: &dyn Fn(&str) -> Vec<u8>) -> Result<Vec<Vec<u8>>> {
    let mut nesting = Vec::new();
    for property in [&ITEM_SEPARATOR, &KEY_SEPARATOR] {
        let separator = delimiter(&properties.get(property)?);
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

/// The date patterns that a column of this name would have.
pub fn patterns_of(column: &str, properties: &Properties, charsets: &dyn Charsets) -> Result<Vec<Pattern>> {
    PatternSource::new(properties, charsets)?.of(&Column::new(column, Type::Timestamp))
}

/// The table's date patterns, which a column's own replaces.
struct PatternSource<'a> {
    properties: &'a Properties,
    century_start: Option<i64>,
    calendar: Option<Arc<Calendar>>,
    shared: Vec<Pattern>,
}

impl<'a> PatternSource<'a> {
    fn new(properties: &'a Properties, charsets: &dyn Charsets) -> Result<Self> {
        let unknown = || properties.refuse(&LOCALE.key, "give a language tag that Java knows, such as de or pt-BR");
        let calendar =
            |tag: String| Calendar::new(charsets.calendar_names(tag.trim())?).map(Arc::new).ok_or_else(unknown);
        let mut source = Self {
            century_start: properties.given(&CENTURY_START)?.map(|year| year as i64),
            calendar: properties.given(&LOCALE)?.map(calendar).transpose()?,
            shared: Vec::new(),
            properties,
        };
        for text in properties.get(&TIMESTAMP_FORMATS)? {
            let patterns = source.compile(&text).map_err(|why| properties.refuse(&TIMESTAMP_FORMATS.key, why))?;
            source.shared.extend(patterns.into_iter().map(Pattern::for_timestamps_only));
        }
        if let Some(text) = properties.given(&DATE_FORMAT)? {
            let patterns = source.compile(&text).map_err(|why| properties.refuse(&DATE_FORMAT.key, why))?;
            source.shared.extend(patterns);
        }
        Ok(source)
    }

    fn compile(&self, list: &str) -> std::result::Result<Vec<Pattern>, String> {
        list.split(" | ")
            .map(|text| Ok(Pattern::new(text, self.century_start)?.in_language(self.calendar.clone())))
            .collect()
    }

    fn of(&self, column: &Column) -> Result<Vec<Pattern>> {
        let holds_dates = column.kind.is_moment() || column.kind.is_nested();
        let refuse = |why: String| self.properties.refuse_for(&COLUMN_FORMAT.key, &column.name, why);
        match self.properties.given_for(&COLUMN_FORMAT, &column.name)? {
            Some(_) if !holds_dates => Err(refuse(format!("the column is {}, not DATE or TIMESTAMP", column.kind))),
            Some(text) => self.compile(&text).map_err(refuse),
            None if holds_dates => Ok(self.shared.clone()),
            None => Ok(Vec::new()),
        }
    }
}
