//! The table of dialects. Each is a row of data: values for other properties, and named behaviours.
//!
//! Code asks a dialect what it does, never which one it is.

use super::catalog::{
    CENTURY_START, CHARSET_CHECK, EMPTY_ROWS, HEADER, NULL, QUOTE, RAGGED, RECORD_END, SEPARATOR, TRIM,
};
use super::key::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinarySpelling {
    Base64,
    Hexadecimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BooleanSpelling {
    Words,
    /// 1 and 0, which is all that SQL Server's bulk loaders take for a `bit`.
    Bits,
}

type Preset = (&'static Key, &'static str);

pub struct Dialect {
    /// For messages, and for the value of `decant.dialect`.
    pub name: &'static str,
    pub(super) preset: &'static [Preset],

    /// Every line is a record as it stands: no `sep=` line, no blank line skipped, no byte invalid, and no escape
    /// before a line end.
    pub literal_records: bool,
    /// Values are read and written as `LazySimpleSerDe` does, and what cannot be read is NULL.
    pub lenient_values: bool,
    /// Each delimiter is one byte, there are no quotes, and `serialization.format` can name the separator.
    pub byte_delimiters: bool,
    /// A `'` keeps a spreadsheet from running text as a formula.
    pub formula_guard: bool,
    /// A lone NUL is the empty string, since an empty field is NULL.
    pub nul_is_empty: bool,
    /// Columns are padded with spaces, and a line of dashes stands under the header.
    pub ruled_header: bool,
    /// The last record is `(2 rows affected)`.
    pub row_count_trailer: bool,
    /// Its exporter quotes only if told to, so quotes that nothing calls for may be data.
    pub doubts_needless_quotes: bool,
    pub binary: BinarySpelling,

    pub is_writable: bool,
    pub booleans: BooleanSpelling,
    pub quotes_all_text: bool,
    pub writes_utf8_bom: bool,
    /// Unless the table declares a charset.
    pub writes_utf16: bool,
    /// Unless the table declares a record end.
    pub written_line_end: &'static [u8],
    /// A row of nothing but NULLs is written, although reading skips it.
    pub may_lose_empty_rows: bool,
    /// Its recipient reads only lines of UTF-8, with no line break or quote in a value.
    pub needs_plain_lines: bool,
}

const EMPTY_IS_NULL: Preset = (&NULL.key, "");
const KEEP_EMPTY_ROWS: Preset = (&EMPTY_ROWS.key, "keep");
const NO_HEADER: Preset = (&HEADER.key, "position");
const NO_QUOTES: Preset = (&QUOTE.key, "");

const CSV: Dialect = Dialect {
    name: "csv",
    preset: &[],
    literal_records: false,
    lenient_values: false,
    byte_delimiters: false,
    formula_guard: false,
    nul_is_empty: false,
    ruled_header: false,
    row_count_trailer: false,
    doubts_needless_quotes: false,
    binary: BinarySpelling::Base64,
    is_writable: true,
    booleans: BooleanSpelling::Words,
    quotes_all_text: false,
    writes_utf8_bom: false,
    writes_utf16: false,
    written_line_end: b"\n",
    may_lose_empty_rows: false,
    needs_plain_lines: false,
};

/// The first is the default.
pub(super) static DIALECTS: &[Dialect] = &[
    CSV,
    Dialect {
        name: "hive",
        preset: &[
            NO_HEADER,
            NO_QUOTES,
            KEEP_EMPTY_ROWS,
            (&RAGGED.key, "true"),
            (&CHARSET_CHECK.key, "false"),
            // A year that is bad would be NULL here, without a word.
            (&CENTURY_START.key, "1950"),
        ],
        literal_records: true,
        lenient_values: true,
        byte_delimiters: true,
        ..CSV
    },
    Dialect {
        name: "excel",
        preset: &[EMPTY_IS_NULL],
        formula_guard: true,
        writes_utf8_bom: true,
        written_line_end: b"\r\n",
        may_lose_empty_rows: true,
        ..CSV
    },
    Dialect {
        name: "ssis",
        preset: &[EMPTY_IS_NULL, KEEP_EMPTY_ROWS],
        binary: BinarySpelling::Hexadecimal,
        booleans: BooleanSpelling::Bits,
        quotes_all_text: true,
        writes_utf8_bom: true,
        writes_utf16: true,
        written_line_end: b"\r\n",
        ..CSV
    },
    Dialect {
        name: "bcp",
        preset: &[
            (&SEPARATOR.key, "\t"),
            (&RECORD_END.key, "\r\n"),
            NO_HEADER,
            NO_QUOTES,
            EMPTY_IS_NULL,
            KEEP_EMPTY_ROWS,
        ],
        nul_is_empty: true,
        binary: BinarySpelling::Hexadecimal,
        booleans: BooleanSpelling::Bits,
        ..CSV
    },
    Dialect {
        name: "sqlcmd",
        preset: &[NO_QUOTES, KEEP_EMPTY_ROWS, (&TRIM.key, "true"), (&NULL.key, "NULL")],
        ruled_header: true,
        row_count_trailer: true,
        binary: BinarySpelling::Hexadecimal,
        is_writable: false,
        ..CSV
    },
    Dialect {
        name: "polybase",
        preset: &[(&SEPARATOR.key, "|"), NO_HEADER, EMPTY_IS_NULL, KEEP_EMPTY_ROWS],
        doubts_needless_quotes: true,
        booleans: BooleanSpelling::Bits,
        needs_plain_lines: true,
        ..CSV
    },
];
