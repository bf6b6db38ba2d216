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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArraySpelling {
    /// Items between `collection.delim`.
    Separated,
    /// `{a,"b c"}`, unless the table gives a `collection.delim`.
    Braced,
}

/// Where an exporter puts quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QuoteHabit {
    WhereNeeded,
    AroundText,
    /// Only if it is told to, so quotes that nothing calls for may be data.
    OnRequest,
}

/// A trailer that an exporter may add by itself. It is no row, and a `rows` group in it must count the rows.
pub struct Closing {
    pub expression: &'static str,
    pub first_byte: u8,
    /// The empty line above it goes with it.
    pub is_set_apart: bool,
}

pub const ROW_COUNT: Closing = Closing {
    expression: r"^ *\((?<rows>[0-9]+) (?:rows?|row\(s\)) affected\) *$",
    first_byte: b'(',
    is_set_apart: true,
};
const END_MARK: Closing = Closing { expression: r"^\\\.$", first_byte: b'\\', is_set_apart: false };

pub struct Lines {
    /// `\n` in `line.delim` means LF alone, so that a CR before it is data.
    pub keep_cr: bool,
    /// A line of this character stands under the header, whose names are padded to its width.
    pub underline: Option<u8>,
    pub closing: Option<Closing>,
}

pub struct Values {
    pub binary: BinarySpelling,
    pub booleans: BooleanSpelling,
    pub arrays: ArraySpelling,
    /// What stands for the empty string, where an empty field is NULL and there are no quotes.
    pub empty_text: Option<u8>,
    /// A date or a time that is NULL. It may also end after its date, its seconds or any later digit.
    pub null_moment: Option<&'static str>,
    /// What stands before text that a spreadsheet would run as a formula.
    pub formula_guard: Option<u8>,
}

/// What tells a recipient that the file is Unicode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signature {
    /// Only UTF-16 and UTF-32 get a BOM.
    None,
    Bom,
    /// A BOM, and UTF-16 unless the table declares a charset.
    Utf16,
}

/// Who reads what a dialect writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recipient {
    Program,
    /// A row of nothing but NULLs is written for it, although reading skips that.
    Person,
    /// It reads only lines of UTF-8, with no line break or quote in a value.
    LineReader,
}

pub struct Output {
    pub recipient: Recipient,
    pub signature: Signature,
    /// Unless the table declares a record end.
    pub line_end: &'static [u8],
}

type Preset = (&'static Key, &'static str);

pub struct Dialect {
    /// For messages, and for the value of `decant.dialect`.
    pub name: &'static str,
    pub(super) format: FormatName,
    pub(super) preset: &'static [Preset],
    pub lines: Lines,
    pub quotes: QuoteHabit,
    pub escapes: EscapeStyle,
    pub values: Values,
    /// `None`: it is read only.
    pub output: Option<Output>,
}

const EMPTY_IS_NULL: Preset = (&NULL.key, "");
const KEEP_EMPTY_ROWS: Preset = (&EMPTY_ROWS.key, "keep");
const NO_HEADER: Preset = (&HEADER.key, "position");
const TABS: Preset = (&SEPARATOR.key, "\t");
const BACKSLASH: Preset = (&ESCAPE.key, "\\");
const NO_QUOTES: Preset = (&QUOTE.key, "");

const LINES: Lines = Lines { keep_cr: false, underline: None, closing: None };
const VALUES: Values = Values {
    binary: BinarySpelling::Base64,
    booleans: BooleanSpelling::Words,
    arrays: ArraySpelling::Separated,
    empty_text: None,
    null_moment: None,
    formula_guard: None,
};
const SQL_SERVERS: Values = Values { binary: BinarySpelling::Hexadecimal, booleans: BooleanSpelling::Bits, ..VALUES };
const OUTPUT: Output = Output { recipient: Recipient::Program, signature: Signature::None, line_end: b"\n" };

pub const CSV: Dialect = Dialect {
    name: "csv",
    format: FormatName::Delimited,
    preset: &[],
    lines: LINES,
    quotes: QuoteHabit::WhereNeeded,
    escapes: EscapeStyle::Plain,
    values: VALUES,
    output: Some(OUTPUT),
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
        ..CSV
    },
    Dialect {
        name: "excel",
        preset: &[EMPTY_IS_NULL],
        values: Values { formula_guard: Some(b'\''), ..VALUES },
        output: Some(Output { recipient: Recipient::Person, signature: Signature::Bom, line_end: b"\r\n" }),
        ..CSV
    },
    Dialect {
        name: "ssis",
        preset: &[EMPTY_IS_NULL, KEEP_EMPTY_ROWS],
        quotes: QuoteHabit::AroundText,
        values: SQL_SERVERS,
        output: Some(Output { signature: Signature::Utf16, line_end: b"\r\n", ..OUTPUT }),
        ..CSV
    },
    Dialect {
        name: "bcp",
        preset: &[TABS, (&RECORD_END.key, "\r\n"), NO_HEADER, NO_QUOTES, EMPTY_IS_NULL, KEEP_EMPTY_ROWS],
        values: Values { empty_text: Some(0), ..SQL_SERVERS },
        ..CSV
    },
    Dialect {
        name: "sqlcmd",
        preset: &[NO_QUOTES, KEEP_EMPTY_ROWS, (&TRIM.key, "true"), (&NULL.key, "NULL")],
        lines: Lines { underline: Some(b'-'), closing: Some(ROW_COUNT), ..LINES },
        values: SQL_SERVERS,
        output: None,
        ..CSV
    },
    Dialect {
        name: "polybase",
        preset: &[(&SEPARATOR.key, "|"), NO_HEADER, EMPTY_IS_NULL, KEEP_EMPTY_ROWS],
        quotes: QuoteHabit::OnRequest,
        values: Values { booleans: BooleanSpelling::Bits, ..VALUES },
        output: Some(Output { recipient: Recipient::LineReader, ..OUTPUT }),
        ..CSV
    },
    Dialect {
        name: "postgres",
        preset: &[TABS, BACKSLASH, NO_HEADER, NO_QUOTES, KEEP_EMPTY_ROWS],
        lines: Lines { closing: Some(END_MARK), ..LINES },
        escapes: EscapeStyle::LikeC,
        values: Values {
            binary: BinarySpelling::Bytea,
            booleans: BooleanSpelling::Letters,
            arrays: ArraySpelling::Braced,
            ..VALUES
        },
        ..CSV
    },
    Dialect {
        name: "mysql",
        preset: &[TABS, BACKSLASH, NO_HEADER, NO_QUOTES, KEEP_EMPTY_ROWS],
        lines: Lines { keep_cr: true, ..LINES },
        escapes: EscapeStyle::LikeMysql,
        values: Values {
            binary: BinarySpelling::Raw,
            booleans: BooleanSpelling::Bits,
            null_moment: Some("0000-00-00 00:00:00.000000"),
            ..VALUES
        },
        ..CSV
    },
    Dialect {
        name: "adf",
        preset: &[(&SEPARATOR.key, ","), BACKSLASH, (&QUOTE.key, "\""), EMPTY_IS_NULL, KEEP_EMPTY_ROWS],
        escapes: EscapeStyle::OnlyQuotes,
        ..CSV
    },
];
