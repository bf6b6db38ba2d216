//! Every property, defined once. Validation, `--help` and the check of the reference page come from here.

use super::key::{Characters, Choice, Count, FLAG, FormatName, Key, Property, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnError {
    Fail,
    Keep,
    Skip,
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

const ON_ERRORS: Choice<OnError> = Choice(&[("fail", OnError::Fail), ("keep", OnError::Keep), ("skip", OnError::Skip)]);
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
const WITH_VALUES: &[FormatName] = &[FormatName::Delimited];

/// Declares each property, and a list of their keys.
macro_rules! properties {
    ($list:ident { $($constant:ident: $kind:ty = $property:expr;)* }) => {
        $(pub static $constant: Property<$kind> = $property;)*
        pub static $list: &[&Key] = &[$(&$constant.key),*];
    };
}

properties!(TABLE_KEYS {
    DIALECT: Text = Property::new("decant.dialect", Text, "A preset: csv, hive, excel, ssis, bcp, sqlcmd or polybase")
        .default("csv").only(DELIMITED);
    SEPARATOR: Characters = Property::new("field.delim", Characters, "The separator; found for each member if unset")
        .also(&["separatorChar"]).only(DELIMITED);
    RECORD_END: Characters = Property::new("line.delim", Characters, "The record end; \\n means any of LF, CRLF and CR")
        .default("\\n");
    QUOTE: Characters = Property::new("quoteChar", Characters, "The quote, \" if unset; empty turns quoting off")
        .only(DELIMITED);
    ESCAPE: Characters = Property::new("escapeChar", Characters, "Makes the next character data")
        .also(&["escape.delim"]).only(DELIMITED);
    TRIM: Choice<bool> = Property::new("decant.trim", FLAG, "Strip spaces around strings and their quotes")
        .default("false").only(WITH_VALUES);
    EMPTY_ROWS: Choice<EmptyRows> = Property::new("decant.empty.rows", SKIP_OR_KEEP, "skip or keep lines of bare separators")
        .default("skip").only(WITH_VALUES);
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
        .default("auto").only(DELIMITED);
    COLUMN_HEADER: Text = Property::new("decant.column.<name>.header", Text, "This column's header text, if not its name")
        .only(DELIMITED);

    NULL: Text = Property::new("serialization.null.format", Text, "The unquoted text that is NULL")
        .default("\\N").only(WITH_VALUES);
    DECIMAL_MARK: Characters = Property::new("decant.decimal.mark", Characters, "The decimal mark")
        .default(".").only(WITH_VALUES);
    GROUP_MARK: Characters = Property::new("decant.group.mark", Characters, "The mark between groups of three digits")
        .only(WITH_VALUES);
    DATE_FORMAT: Text = Property::new("decant.date.format", Text, "A Java date pattern such as dd.MM.yyyy")
        .only(WITH_VALUES);
    COLUMN_FORMAT: Text = Property::new("decant.column.<name>.format", Text, "This column's date pattern")
        .only(WITH_VALUES);
    TIMESTAMP_FORMATS: Text = Property::new("timestamp.formats", Text, "Comma-separated patterns to try first for timestamps")
        .only(WITH_VALUES);
    CENTURY_START: Count = Property::new("decant.century.start", Count(0..=9900), "The first of the hundred years that two digits stand for")
        .only(WITH_VALUES);
    ITEM_SEPARATOR: Characters = Property::new("collection.delim", Characters, "Separates the items of an ARRAY, MAP or STRUCT")
        .default("\\u0002").also(&["colelction.delim"]).only(WITH_VALUES);
    KEY_SEPARATOR: Characters = Property::new("mapkey.delim", Characters, "Separates a MAP's key from its value")
        .default("\\u0003").only(WITH_VALUES);
    DELIMS_REPLACEMENT: Characters = Property::new("decant.delims.replacement", Characters, "Replaces each LF, CR and Ctrl-A in strings")
        .only(WITH_VALUES);
    ON_ERROR: Choice<OnError> = Property::new("decant.on.error", ON_ERRORS, "fail on, keep or skip bad rows")
        .default("fail");

    HIVE_SEPARATOR: Characters = Property::new("serialization.format", Characters, "hive dialect: the separator if field.delim is unset")
        .only(DELIMITED);
    LAST_TAKES_REST: Choice<bool> = Property::new("serialization.last.column.takes.rest", FLAG, "hive dialect: the last column takes the rest of the line")
        .default("false").only(DELIMITED);
    ESCAPE_LINE_BREAKS: Choice<bool> = Property::new("serialization.escape.crlf", FLAG, "hive dialect: write line breaks as \\r and \\n")
        .default("false").only(DELIMITED);

    MEMBERS: Text = Property::new("decant.members", Text, "Comma-separated globs that pick archive members");
    PASSWORD_ALIAS: Text = Property::new("decant.password.alias", Text, "The name of an archive password in Hadoop's credential provider");
    COMPRESSION: Choice<Compression> = Property::new("decant.compression", COMPRESSIONS, "For writing: none, gzip, bzip2, zstd or zip")
        .only(WITH_VALUES);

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
