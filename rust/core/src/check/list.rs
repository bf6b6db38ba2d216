//! Every check, defined once. `tests/checks.rs` demands an example, a look-alike and a run of each cure for it, and a
//! row in troubleshooting.md.

use super::cures::*;
use crate::property::catalog::Promise;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// `decant.on.error` decides what becomes of the row.
    BadRow,
    /// The query fails.
    Refusal,
    /// The query fails if the table requires this promise. Otherwise `check` notes it.
    Promise(Promise),
    /// Only `check` notes it.
    Note,
}

pub struct Check {
    pub name: &'static str,
    pub severity: Severity,
    /// Those that it may offer, besides `EDGE_CURES` for a bad row and `DROP_PROMISE` for a promise.
    pub cures: &'static [&'static Cure],
    /// What no setting can do.
    pub otherwise: &'static str,
}

/// A member's first or last record may be no row at all, whatever is wrong with it.
pub static EDGE_CURES: [&Cure; 3] = [&COUNT_ABOVE, &MATCH_TRAILER, &COUNT_BELOW];

impl Check {
    pub fn may_offer(&self, cure: &Cure) -> bool {
        let common: &[&Cure] = match self.severity {
            Severity::BadRow => &EDGE_CURES,
            Severity::Promise(_) => &[&DROP_PROMISE],
            Severity::Refusal | Severity::Note => &[],
        };
        self.cures.iter().chain(common).any(|own| own.name == cure.name)
    }
}

impl PartialEq for Check {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

macro_rules! checks {
    ($($constant:ident: $name:literal, $severity:expr, [$($cure:ident),*], $otherwise:expr;)*) => {
        $(pub static $constant: Check =
            Check { name: $name, severity: $severity, cures: &[$(&$cure),*], otherwise: $otherwise };)*
        pub static CHECKS: &[&Check] = &[$(&$constant),*];
    };
}

use Severity::{BadRow, Note, Refusal};

const ASK_AGAIN: &str = "It may be cut short: ask the sender for a new copy.";
const TRAILER_DIFFERS: &str =
    "Records are missing or repeated: ask the sender for a new copy, or check decant.trailer.";

checks! {
    NO_MEMBER_MATCHES: "no-member-matches", Refusal, [], "Add a glob, or move the archive.";
    ONLY_SKIPPED_BYTES: "only-skipped-bytes", Refusal, [PICK_MEMBER], "A glob that spells a folder reads all of it.";
    NAME_TWICE: "name-twice", Refusal, [], "Unpack it and repack it.";
    HARD_LINK: "hard-link", Refusal, [PICK_MEMBER], "Otherwise repack with tar --hard-dereference.";
    MEMBERS_DIFFER: "members-differ", Refusal, [PICK_MEMBER, ANY_HEADER], "";
    DOCUMENT: "document", Refusal, [], "It can also be left out with decant.files or decant.members.";

    INVALID_BYTES: "invalid-bytes", BadRow, [OTHER_CHARSET], "Otherwise set serialization.encoding to the sender's charset.";
    REALLY_UTF8: "really-utf8", Refusal, [OTHER_CHARSET, TRUST_CHARSET], "";
    ENDS_IN_NULS: "ends-in-nuls", Refusal, [], "Wait until it is fully written, or ask for a new copy.";

    NO_SEPARATOR: "no-separator", Refusal, [OTHER_SEPARATOR, BACKSLASH, COUNT_ABOVE],
        "Otherwise check the table's columns, field.delim and line.delim.";
    TWO_SEPARATORS: "two-separators", Refusal, [OTHER_SEPARATOR], "";
    LONGER_SEPARATOR: "longer-separator", Refusal, [OTHER_SEPARATOR], "";
    OTHER_QUOTES: "other-quotes", Refusal, [OTHER_QUOTE, MARKS_ARE_DATA], "";
    OPEN_QUOTE: "open-quote", Refusal, [BACKSLASH, NO_QUOTES], ASK_AGAIN;
    LONG_RECORD: "long-record", Refusal, [NO_QUOTES],
        "Otherwise check line.delim, or raise decant.max.record.bytes as far as the site's \
         decant.ceiling.max.record.bytes allows.";
    MERGED_ROWS: "merged-rows", Refusal, [NO_QUOTES, USUAL_QUOTES], "";
    SWALLOWED_ROWS: "swallowed-rows", Refusal, [NO_QUOTES, USUAL_QUOTES], "";
    WRONG_QUOTES: "wrong-quotes", BadRow, [TRIM_SPACES, BACKSLASH, BARE_QUOTES, NO_QUOTES], "";
    PADDED_QUOTES: "padded-quotes", BadRow, [TRIM_SPACES, NO_QUOTES], "";
    NEEDLESS_QUOTES: "needless-quotes", BadRow, [NO_QUOTES, USUAL_QUOTES], "";
    LETTER_ESCAPE: "letter-escape", BadRow, [EXPORTER, NO_ESCAPE], "";
    WRONG_WIDTH: "wrong-width", BadRow,
        [BACKSLASH, TRIM_SPACES, NO_QUOTES, OTHER_RECORD_END, OTHER_SEPARATOR, PAD_RECORDS, CUT_RECORDS],
        "Otherwise check the table's columns and field.delim, or ask the sender to quote the values.";
    EARLY_CLOSING: "early-closing", BadRow, [], "Give each export a file of its own. If only remarks follow, cover them all with skip.footer.line.count.";

    HALF_A_HEADER: "half-a-header", Refusal, [COUNT_ABOVE, IGNORE_NAMES],
        "To take fields by name, name the columns as it does.";
    ROW_ABOVE_HEADER: "row-above-header", Refusal, [COUNT_ABOVE, IGNORE_NAMES], "";
    NAMED_TWICE: "named-twice", Refusal, [BY_POSITION],
        "Otherwise give the exact text in decant.column.<name>.header.";
    OTHER_HEADER: "other-header", Refusal, [NEW_SPELLING, BY_POSITION],
        "Otherwise give each column's text in decant.column.<name>.header.";
    LATER_HEADER: "later-header", Refusal, [IGNORE_NAMES], "Otherwise give each part a file of its own.";

    HEADER_ROW_IS_DATA: "header-row-is-data", Refusal, [LOWER_HEADER], "";
    ROW_BELOW_END: "row-below-end", Refusal, [NO_END], "Otherwise make decant.end match only what follows the last row.";
    NOTHING_ABOVE: "nothing-above", BadRow, [], "Check the column's decant.column.<name>.above.";

    LINE_ENDS: "line-ends", Refusal, [NO_RECORD_LENGTH], "";
    WRONG_LENGTH: "wrong-length", Refusal, [NO_RECORD_LENGTH, COUNT_BYTES], ASK_AGAIN;
    PADDED_BY_BYTES: "padded-by-bytes", Refusal, [COUNT_BYTES, COUNT_CHARACTERS], "";
    SHORT_RECORD: "short-record", BadRow, [PAD_RECORDS],
        "Otherwise check decant.fields, or pick one kind of record with decant.records.";
    SPLIT_CHARACTER: "split-character", BadRow, [COUNT_CHARACTERS], "Otherwise check decant.fields.";
    NUL_RECORD: "nul-record", BadRow, [SKIP_NUL_RECORDS], "Otherwise the file is unfinished: ask for a new copy.";
    BAD_PACKED: "bad-packed", BadRow, [], "Check decant.fields and the column's usage, and transfer the file as binary.";

    CELL_BEYOND_TABLE: "cell-beyond-table", BadRow, [], "";
    CELL_ERROR: "cell-error", BadRow, [MEANS_NULL], "Otherwise open the workbook in Excel, which computes its formulas, mend any error and save it.";

    BAD_NUMBER: "bad-number", BadRow, [MEANS_NULL, OTHER_MARKS, AMOUNTS, WIDER_TYPE, AS_TEXT], "";
    BAD_BOOLEAN: "bad-boolean", BadRow, [MEANS_NULL, AS_TEXT], "Booleans are true/false, t/f, yes/no, y/n or 1/0.";
    BAD_DATE: "bad-date", BadRow, [MEANS_NULL, DATE_PATTERN, WIDER_TYPE, AS_TEXT],
        "For another spelling, give its pattern in decant.date.format.";
    OPEN_CENTURY: "open-century", BadRow, [CENTURY], "";
    TWO_DATES: "two-dates", BadRow, [], "Keep only one of them in decant.date.format or the column's own.";
    TOO_LONG: "too-long", BadRow, [AS_TEXT], "";
    BAD_BINARY: "bad-binary", BadRow, [MEANS_NULL, AS_TEXT], "";
    BAD_NESTING: "bad-nesting", BadRow, [AS_TEXT], "Otherwise check collection.delim and mapkey.delim.";

    NO_TRAILER: "no-trailer", Refusal, [], ASK_AGAIN;
    TRAILER_COUNT: "trailer-count", Refusal, [], TRAILER_DIFFERS;
    TRAILER_SUM: "trailer-sum", Refusal, [], TRAILER_DIFFERS;
    CLOSING_COUNT: "closing-count", Refusal, [],
        "The export is cut short, or a value holds a line break: export it again, or with bcp.";

    NO_HEADER: "no-header", Severity::Promise(Promise::Header), [], "";
    HEADERLESS: "headerless", Severity::Promise(Promise::AnyHeader), [], "";
    COLUMN_LACKING: "column-lacking", Severity::Promise(Promise::Header), [NEW_SPELLING], "";
    COUNTED_ROW: "counted-row", Severity::Promise(Promise::Header), [COUNT_FEWER], "";
    UNREAD_FIELD: "unread-field", Severity::Promise(Promise::AllFields), [], "Otherwise add a column for it.";
    NO_LINE_END: "no-line-end", Severity::Promise(Promise::LineEnd), [], "";
    ROUNDED: "rounded", Severity::Promise(Promise::Scale), [WIDER_TYPE], "";
    NO_ROWS: "no-rows", Severity::Promise(Promise::Rows), [], "";
    FOOTER_IS_ROW: "footer-is-row", Note, [], "";
}
