//! The table of dialects. Each is a row of data: values for other properties, and named behaviours.
//!
//! Code asks a dialect what it does, never which one it is.

use super::catalog::{
    CENTURY_START, CHARSET_CHECK, EMPTY_ROWS, ESCAPE, HEADER, NULL, QUOTE, RAGGED, RECORD_END, SEPARATOR, TRIM,
};
use super::key::{FormatName, Key};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinarySpelling {
    Base64,
    Hexadecimal,
    /// Hexadecimal after `\x`.
    Bytea,
    /// The bytes themselves.
    Raw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BooleanSpelling {
    Words,
    /// 1 and 0, which is all that SQL Server's bulk loaders take for a `bit`.
    Bits,
    /// t and f.
    Letters,
}

/// What the character after an escape stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EscapeStyle {
    /// Itself.
    Plain,
    /// The same for a quote and an escape. Before anything else, the escape is data.
    OnlyQuotes,
    /// As in C: `b f n r t v`, and a byte in octal or after `x`.
    LikeC,
    /// `0 b n r t Z`.
    LikeMysql,
}

type Preset = (&'static Key, &'static str);

pub struct Dialect {
    /// For messages, and for the value of `decant.dialect`.
    pub name: &'static str,
    pub(super) format: FormatName,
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
    pub escapes: EscapeStyle,
    /// A last line `\.` ends the data.
    pub has_end_mark: bool,
    /// Only LF ends a record, unless the table says otherwise, and a CR before it is data.
    pub ends_in_lf: bool,
    /// `0000-00-00` is NULL.
    pub has_zero_dates: bool,
    pub binary: BinarySpelling,
    /// An ARRAY is `{a,"b c"}`, unless the table gives a `collection.delim`.
    pub has_braced_arrays: bool,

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
const TABS: Preset = (&SEPARATOR.key, "\t");
const BACKSLASH: Preset = (&ESCAPE.key, "\\");
const NO_QUOTES: Preset = (&QUOTE.key, "");

pub const CSV: Dialect = Dialect {
    name: "csv",
    format: FormatName::Delimited,
    preset: &[],
    literal_records: false,
    lenient_values: false,
    byte_delimiters: false,
    formula_guard: false,
    nul_is_empty: false,
    ruled_header: false,
    row_count_trailer: false,
    doubts_needless_quotes: false,
    escapes: EscapeStyle::Plain,
    has_end_mark: false,
    ends_in_lf: false,
    has_zero_dates: false,
    binary: BinarySpelling::Base64,
    has_braced_arrays: false,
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
pub static DIALECTS: &[Dialect] = &[
    CSV,
    Dialect {
        name: "hive",
        format: FormatName::HiveText,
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
        preset: &[TABS, (&RECORD_END.key, "\r\n"), NO_HEADER, NO_QUOTES, EMPTY_IS_NULL, KEEP_EMPTY_ROWS],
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
    Dialect {
        name: "postgres",
        preset: &[TABS, BACKSLASH, NO_HEADER, NO_QUOTES, KEEP_EMPTY_ROWS],
        escapes: EscapeStyle::LikeC,
        has_end_mark: true,
        binary: BinarySpelling::Bytea,
        has_braced_arrays: true,
        booleans: BooleanSpelling::Letters,
        ..CSV
    },
    Dialect {
        name: "mysql",
        preset: &[TABS, BACKSLASH, NO_HEADER, NO_QUOTES, KEEP_EMPTY_ROWS],
        escapes: EscapeStyle::LikeMysql,
        ends_in_lf: true,
        has_zero_dates: true,
        binary: BinarySpelling::Raw,
        booleans: BooleanSpelling::Bits,
        ..CSV
    },
    Dialect {
        name: "adf",
        preset: &[(&SEPARATOR.key, ","), BACKSLASH, (&QUOTE.key, "\""), EMPTY_IS_NULL, KEEP_EMPTY_ROWS],
        escapes: EscapeStyle::OnlyQuotes,
        ..CSV
    },
];
