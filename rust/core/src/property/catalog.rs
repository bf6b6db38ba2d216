//! Every property, defined once. Validation, `--help` and the check of the reference page come from here.

use super::key::{
    Characters, Choice, Choices, Count, Expression, FLAG, FormatName, Key, List, Picking, Property, Text,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnError {
    Fail,
    Keep,
    Skip,
    /// A file with any fault gives one row that says why, and no other.
    Reject,
}

impl OnError {
    pub fn tolerates_bad_rows(self) -> bool {
        matches!(self, Self::Keep | Self::Skip)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderMode {
    /// Found by its names. All members of an archive must name the same columns.
    Auto,
    /// Found by its names, in each member by itself.
    Optional,
    /// Names are never looked at.
    Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmptyRows {
    Skip,
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    None,
    Gzip,
    Bzip2,
    Zstd,
    Zip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
    Header,
    /// There is a header, though it may lack columns.
    AnyHeader,
    AllFields,
    LineEnd,
    Scale,
    Rows,
}

impl Promise {
    /// As `decant.require` spells it.
    pub fn word(self) -> &'static str {
        PROMISES.0.iter().find(|(_, listed)| *listed == self).map_or("", |(word, _)| word)
    }

    /// Whether a table of this format can tell that it is broken.
    pub fn is_kept_by(self, format: FormatName) -> bool {
        match self {
            Self::Header | Self::AnyHeader => SEPARATED.contains(&format),
            Self::Scale => WITH_VALUES.contains(&format),
            Self::AllFields | Self::LineEnd | Self::Rows => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InnerQuotes {
    Doubled,
    Bare,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Characters,
    Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Separate,
    Overpunch,
    LeadingOverpunch,
}

/// How a fixed-width field holds its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Text,
    Packed,
    Binary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    None,
    Down,
}

/// Which values are written in quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    Needed,
    Text,
    All,
}

/// The format that reads as `delimited` does, and writes workbooks.
pub const XLSX: &str = "xlsx";

const QUOTES: Choice<Quotes> = Choice(&[("needed", Quotes::Needed), ("text", Quotes::Text), ("all", Quotes::All)]);
const FILLS: Choice<Fill> = Choice(&[("none", Fill::None), ("down", Fill::Down)]);
const FORMATS: Choice<FormatName> =
    Choice(&[("delimited", FormatName::Delimited), ("fixed", FormatName::Fixed), (XLSX, FormatName::Delimited)]);
const PROMISES: Choices<Promise> = Choices(&[
    ("header", Promise::Header),
    ("any.header", Promise::AnyHeader),
    ("all.fields", Promise::AllFields),
    ("line.end", Promise::LineEnd),
    ("scale", Promise::Scale),
    ("rows", Promise::Rows),
]);
const DOUBLED_OR_BARE: Choice<InnerQuotes> = Choice(&[("doubled", InnerQuotes::Doubled), ("bare", InnerQuotes::Bare)]);
const UNITS: Choice<Unit> = Choice(&[("characters", Unit::Characters), ("bytes", Unit::Bytes)]);
const SIGNS: Choice<Sign> = Choice(&[
    ("separate", Sign::Separate),
    ("overpunch", Sign::Overpunch),
    ("leading.overpunch", Sign::LeadingOverpunch),
]);
const USAGES: Choice<Usage> = Choice(&[("text", Usage::Text), ("packed", Usage::Packed), ("binary", Usage::Binary)]);
const ON_ERRORS: Choice<OnError> =
    Choice(&[("fail", OnError::Fail), ("keep", OnError::Keep), ("skip", OnError::Skip), ("reject", OnError::Reject)]);
const HEADER_MODES: Choice<HeaderMode> =
    Choice(&[("auto", HeaderMode::Auto), ("optional", HeaderMode::Optional), ("position", HeaderMode::Position)]);
const SKIP_OR_KEEP: Choice<EmptyRows> = Choice(&[("skip", EmptyRows::Skip), ("keep", EmptyRows::Keep)]);
const COMPRESSIONS: Choice<Compression> = Choice(&[
    ("none", Compression::None),
    ("gzip", Compression::Gzip),
    ("bzip2", Compression::Bzip2),
    ("zstd", Compression::Zstd),
    ("zip", Compression::Zip),
]);

const DELIMITED: &[FormatName] = &[FormatName::Delimited];
/// The formats that make values of their text. Whole lines leave that to their SerDe.
const WITH_VALUES: &[FormatName] = &[FormatName::Delimited, FormatName::HiveText, FormatName::Fixed];
/// Those that read values by Decant's rules, and not as Hive's own SerDe does.
const STRICT: &[FormatName] = &[FormatName::Delimited, FormatName::Fixed];
const SEPARATED: &[FormatName] = &[FormatName::Delimited, FormatName::HiveText];
const HIVE_TEXT: &[FormatName] = &[FormatName::HiveText];
const FIXED: &[FormatName] = &[FormatName::Fixed];

/// Declares each property, and a list of their keys.
macro_rules! properties {
    ($list:ident { $($constant:ident: $kind:ty = $property:expr;)* }) => {
        $(pub static $constant: Property<$kind> = $property;)*
        pub static $list: &[&Key] = &[$(&$constant.key),*];
    };
}

properties!(TABLE_KEYS {
    FORMAT: Choice<FormatName> = Property::new("decant.format", FORMATS, "delimited, fixed, or xlsx to write workbooks; reading them needs none")
        .default("delimited").only(WITH_VALUES);
    DIALECT: Text = Property::new("decant.dialect", Text, "A preset: csv, hive, excel, ssis, bcp, sqlcmd, polybase, postgres, mysql or adf")
        .default("csv").only(SEPARATED);
    SEPARATOR: Characters = Property::new("field.delim", Characters, "The separator; found for each member if unset")
        .also(&["separatorChar"]).only(SEPARATED);
    RECORD_END: Characters = Property::new("line.delim", Characters, "The record end; \\n means any of LF, CRLF and CR, and LF the first two")
        .default("\\n");
    QUOTE: Characters = Property::new("quoteChar", Characters, "The quote, \" if unset; empty turns quoting off")
        .only(DELIMITED);
    ESCAPE: Characters = Property::new("escapeChar", Characters, "Makes the next character data")
        .also(&["escape.delim"]).only(SEPARATED);
    SEPARATOR_RUNS: Choice<bool> = Property::new("decant.delim.runs", FLAG, "A run of separators is one, and those at a record's ends are ignored")
        .default("false").only(SEPARATED);
    INNER_QUOTES: Choice<InnerQuotes> = Property::new("decant.inner.quotes", DOUBLED_OR_BARE, "doubled, or bare: a quote closes a field only before a delimiter")
        .default("doubled").only(DELIMITED);
    TRIM: Choice<bool> = Property::new("decant.trim", FLAG, "Strip spaces and tabs around values and their quotes")
        .default("false").only(STRICT);
    EMPTY_ROWS: Choice<EmptyRows> = Property::new("decant.empty.rows", SKIP_OR_KEEP, "skip or keep lines of bare separators")
        .default("skip").only(STRICT);
    RAGGED: Choice<bool> = Property::new("decant.ragged", FLAG, "Pad short records with NULL and cut long ones")
        .default("false").only(WITH_VALUES);

    CHARSET: Text = Property::new("serialization.encoding", Text, "The charset; a member's BOM overrides it")
        .default("UTF-8");
    CHARSET_CHECK: Choice<bool> = Property::new("decant.charset.check", FLAG, "Fail on UTF-8 that is declared as another charset")
        .default("true");

    HEADER_COUNT: Count = Property::new("skip.header.line.count", Count(0..=1_000_000), "Records dropped from the start of each member")
        .default("0").also(&["decant.header.count"]);
    FOOTER_COUNT: Count = Property::new("skip.footer.line.count", Count(0..=1_000_000), "Records dropped from the end of each member")
        .default("0").also(&["decant.footer.count"]);
    HEADER: Choice<HeaderMode> = Property::new("decant.header", HEADER_MODES, "auto finds a header by its names; optional lets members differ; position never looks")
        .default("auto").only(SEPARATED);
    HEADER_ROWS: Count = Property::new("decant.header.rows", Count(1..=10), "The header is so many records, whose texts are joined")
        .default("1").only(SEPARATED);
    COLUMN_HEADER: Text = Property::new("decant.column.<name>.header", Text, "This column's header text, if not its name")
        .only(SEPARATED);
    COLUMN_ALIASES: List = Property::new("decant.column.<name>.aliases", List, "Other header texts that name this column")
        .only(SEPARATED);

    FILES: Text = Property::new("decant.files", Text, "Comma-separated globs that pick the table's files by name");
    FILES_DONE: Text = Property::new("decant.files.done", Text, "A folder of CSV with the columns file and modified; Hive opens no file that it lists");
    COMMENT: Characters = Property::new("decant.comment", Characters, "Lines that start with this are dropped");
    RECORDS: Picking = Property::new("decant.records", Picking, "A regular expression; data records without it are skipped, and ^(?!Total) skips those with a start");
    END: Expression = Property::new("decant.end", Expression, "A regular expression; the first record with it ends the table, and ^$ is an empty row");
    RANGE: Text = Property::new("decant.range", Text, "The part of a sheet to read: B4:H203, B4:H, or a defined name or table")
        .only(SEPARATED);
    FILL: Choice<Fill> = Property::new("decant.column.<name>.fill", FILLS, "With down, an empty field takes the value above it")
        .default("none").only(DELIMITED);
    ABOVE: Expression = Property::new("decant.column.<name>.above", Expression, "A regular expression whose group, in the nearest record above, is this column's value")
        .only(STRICT);
    TRAILER: Expression = Property::new("decant.trailer", Expression, "A regular expression for each member's last record, with the groups rows, records and sum_<column>");
    REQUIRE: Choices<Promise> = Property::new("decant.require", PROMISES, "Any of header, any.header, all.fields, line.end, scale and rows");

    FIELDS: List = Property::new("decant.fields", List, "fixed: each column's width, or its positions such as 21-30")
        .only(FIXED);
    FIELD_UNIT: Choice<Unit> = Property::new("decant.fields.unit", UNITS, "fixed: characters, or bytes of the declared charset")
        .default("characters").only(FIXED);
    RECORD_LENGTH: Count = Property::new("decant.record.length", Count(1..=1 << 26), "fixed: records have this many units and no line ends")
        .only(FIXED);
    IMPLIED_DECIMALS: Count = Property::new("decant.column.<name>.implied.decimals", Count(0..=38), "fixed: this many last digits are decimals")
        .only(FIXED);
    SIGN: Choice<Sign> = Property::new("decant.column.<name>.sign", SIGNS, "fixed: with overpunch, the last digit carries the sign, and with leading.overpunch the first")
        .default("separate").only(FIXED);
    USAGE: Choice<Usage> = Property::new("decant.column.<name>.usage", USAGES, "fixed: text, packed (COMP-3) or binary (big-endian and signed)")
        .default("text").only(FIXED);

    NULL: Text = Property::new("serialization.null.format", Text, "The unquoted text that is NULL")
        .default("\\N").only(WITH_VALUES);
    NULL_VALUES: List = Property::new("decant.null.values", List, "Texts that are NULL in columns that are not text")
        .only(WITH_VALUES);
    COLUMN_NULL_VALUES: List = Property::new("decant.column.<name>.null.values", List, "Texts that are NULL in this column")
        .only(WITH_VALUES);
    CURRENCY: List = Property::new("decant.currency", List, "Signs or codes that a number may carry; once set, (5) and 5- are negative")
        .only(STRICT);
    LOCALE: Text = Property::new("decant.locale", Text, "A language tag for the names of months and days in patterns")
        .only(WITH_VALUES);
    DECIMAL_MARK: Characters = Property::new("decant.decimal.mark", Characters, "The decimal mark")
        .default(".").only(STRICT);
    GROUP_MARK: Characters = Property::new("decant.group.mark", Characters, "The mark between groups of three digits")
        .only(STRICT);
    DATE_FORMAT: Text = Property::new("decant.date.format", Text, "Java date patterns such as dd.MM.yyyy, or seconds, millis or excel, joined by ' | '")
        .only(STRICT);
    COLUMN_FORMAT: Text = Property::new("decant.column.<name>.format", Text, "This column's date pattern")
        .only(STRICT);
    TIMESTAMP_FORMATS: List = Property::new("timestamp.formats", List, "Comma-separated patterns to try first for timestamps")
        .only(WITH_VALUES);
    CENTURY_START: Count = Property::new("decant.century.start", Count(0..=9900), "The first of the hundred years that two digits stand for")
        .only(WITH_VALUES);
    ITEM_SEPARATOR: Characters = Property::new("collection.delim", Characters, "Separates the items of an ARRAY, MAP or STRUCT")
        .default("\\u0002").also(&["colelction.delim"]).only(WITH_VALUES);
    KEY_SEPARATOR: Characters = Property::new("mapkey.delim", Characters, "Separates a MAP's key from its value")
        .default("\\u0003").only(WITH_VALUES);
    DELIMS_REPLACEMENT: Characters = Property::new("decant.delims.replacement", Characters, "Replaces each LF, CR and Ctrl-A in strings")
        .only(WITH_VALUES);
    ON_ERROR: Choice<OnError> = Property::new("decant.on.error", ON_ERRORS, "fail on, keep or skip bad rows, or reject their whole file")
        .default("fail");

    HIVE_SEPARATOR: Characters = Property::new("serialization.format", Characters, "The separator if field.delim is unset; Hive's own 1 counts only in the hive dialect")
        .only(SEPARATED);
    LAST_TAKES_REST: Choice<bool> = Property::new("serialization.last.column.takes.rest", FLAG, "hive dialect: the last column takes the rest of the line")
        .default("false").only(HIVE_TEXT);
    ESCAPE_LINE_BREAKS: Choice<bool> = Property::new("serialization.escape.crlf", FLAG, "hive dialect: write line breaks as \\r and \\n")
        .default("false").only(HIVE_TEXT);

    MEMBERS: Text = Property::new("decant.members", Text, "Comma-separated globs that pick archive members");
    PASSWORD_ALIAS: Text = Property::new("decant.password.alias", Text, "The name of an archive password in Hadoop's credential provider");
    COMPRESSION: Choice<Compression> = Property::new("decant.compression", COMPRESSIONS, "For writing: none, gzip, bzip2, zstd or zip")
        .only(WITH_VALUES);

    WRITE_TITLE: Text = Property::new("decant.write.title", Text, "A record that is written above the header, and dropped on reading")
        .only(WITH_VALUES);
    WRITE_TRAILER: Text = Property::new("decant.write.trailer", Text, "A last record such as TRL,{rows:9},{sum_amount}, which is written, and checked on reading")
        .only(WITH_VALUES);
    WRITE_QUOTES: Choice<Quotes> = Property::new("decant.write.quotes", QUOTES, "Quotes are written where needed, around text, or around all but NULL")
        .only(DELIMITED);

    MAX_RECORD: Count = Property::new("decant.max.record.bytes", Count(1..=1 << 28), "The longest record")
        .default("8388608");
    MAX_DEPTH: Count = Property::new("decant.max.depth", Count(0..=64), "The most layers of wrapping")
        .default("8");
    MAX_MEMORY: Count = Property::new("decant.max.memory.bytes", Count(1 << 20..=1 << 40), "The most memory for a dictionary, a directory, a header or nested values")
        .default("536870912");
    MAX_EXPANSION: Count = Property::new("decant.max.expansion", Count(1..=1 << 40), "The most output for each byte of input, past the first GiB")
        .default("10000");
    MAX_SPOOL: Count = Property::new("decant.max.spool.bytes", Count(0..=1 << 50), "The most temporary disk space for nested zips and 7zs")
        .default("8589934592");
    MAX_STREAM_TASKS: Count = Property::new("decant.max.stream.tasks", Count(1..=1024), "The most tasks that share one gzip, zstd or deflated member")
        .default("8");
});

// These steer a statement without columns, and no table stores them.
properties!(STEERING_KEYS {
    COLUMN_TYPE: Text = Property::new("decant.column.<name>.type", Text, "For a table whose columns are to be found: this column's type");
    SAMPLE_BYTES: Count = Property::new("decant.sample.bytes", Count(1..=1 << 60), "For a table whose columns are to be found: how much unpacked text is read")
        .default("268435456");
});

properties!(CEILING_KEYS {
    RECORD_CEILING: Count = Property::new("decant.ceiling.max.record.bytes", Count(1..=1 << 28), "The most that a table's limit counts for")
        .default("67108864");
    DEPTH_CEILING: Count = Property::new("decant.ceiling.max.depth", Count(0..=64), "The same")
        .default("16");
    MEMORY_CEILING: Count = Property::new("decant.ceiling.max.memory.bytes", Count(1 << 20..=1 << 40), "The same")
        .default("1073741824");
    EXPANSION_CEILING: Count = Property::new("decant.ceiling.max.expansion", Count(1..=1 << 40), "The same")
        .default("1000000");
    SPOOL_CEILING: Count = Property::new("decant.ceiling.max.spool.bytes", Count(0..=1 << 50), "The same")
        .default("34359738368");
    PROCESS_MEMORY: Count = Property::new("decant.ceiling.process.memory.bytes", Count(1 << 24..=1 << 50), "The native memory that all readers of a process share")
        .default("2147483648");
});

/// A table's limit, and the site's ceiling for it.
pub struct Limit {
    pub own: &'static Property<Count>,
    pub ceiling: &'static Property<Count>,
}

pub static RECORD_LIMIT: Limit = Limit { own: &MAX_RECORD, ceiling: &RECORD_CEILING };
pub static DEPTH_LIMIT: Limit = Limit { own: &MAX_DEPTH, ceiling: &DEPTH_CEILING };
pub static MEMORY_LIMIT: Limit = Limit { own: &MAX_MEMORY, ceiling: &MEMORY_CEILING };
pub static EXPANSION_LIMIT: Limit = Limit { own: &MAX_EXPANSION, ceiling: &EXPANSION_CEILING };
pub static SPOOL_LIMIT: Limit = Limit { own: &MAX_SPOOL, ceiling: &SPOOL_CEILING };
