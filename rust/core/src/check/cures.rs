//! Every cure that a check can offer: when it is the right one, and what it changes.

use crate::property::Key;
use crate::property::catalog::*;

pub struct Cure {
    pub name: &'static str,
    /// It follows "If". A `{}` in it is filled from the evidence.
    pub when: &'static str,
    pub edits: &'static [Edit],
}

/// An edit without a value takes one from the evidence.
pub enum Edit {
    SetTo(&'static Key, &'static str),
    Set(&'static Key),
    AddTo(&'static Key),
    RemoveFrom(&'static Key),
    Unset(&'static Key),
    Retype,
}

use Edit::*;

macro_rules! cures {
    ($($name:ident: $when:literal => $edits:expr;)*) => {
        $(pub static $name: Cure = Cure { name: stringify!($name), when: $when, edits: &$edits };)*
    };
}

cures! {
    OTHER_CHARSET: "its charset is {}" => [Set(&CHARSET.key)];
    TRUST_CHARSET: "it really is in the declared charset" => [SetTo(&CHARSET_CHECK.key, "false")];

    NO_QUOTES: "the file has no quoting" => [SetTo(&QUOTE.key, "")];
    USUAL_QUOTES: "double quotes enclose its fields" => [SetTo(&QUOTE.key, "\"")];
    OTHER_QUOTE: "that mark is its quote" => [Set(&QUOTE.key)];
    MARKS_ARE_DATA: "the marks belong to the values" => [SetTo(&QUOTE.key, "\"")];
    BARE_QUOTES: "quotes inside a value are not doubled" => [SetTo(&INNER_QUOTES.key, "bare")];
    BACKSLASH: "a backslash protects the character after it" => [SetTo(&ESCAPE.key, "\\")];
    NO_ESCAPE: "the escape is data" => [SetTo(&ESCAPE.key, "")];
    EXPORTER: "{} wrote it" => [Set(&DIALECT.key), Set(&SEPARATOR.key), Set(&QUOTE.key), Set(&HEADER.key)];
    TRIM_SPACES: "the spaces beside its quotes mean nothing" => [SetTo(&TRIM.key, "true")];
    OTHER_SEPARATOR: "{} separates its fields" => [Set(&SEPARATOR.key)];
    OTHER_RECORD_END: "only {} ends a record" => [Set(&RECORD_END.key)];
    PAD_RECORDS: "records may lack their last fields" => [SetTo(&RAGGED.key, "true")];
    CUT_RECORDS: "nobody needs what follows the table's last column" => [SetTo(&RAGGED.key, "true")];

    COUNT_ABOVE: "it is a header, a title or a row of units" => [Set(&HEADER_COUNT.key)];
    COUNT_FEWER: "it is a row" => [Set(&HEADER_COUNT.key)];
    LOWER_HEADER: "it is a row" => [Set(&HEADER_ROWS.key)];
    NO_END: "it is a row" => [Unset(&END.key)];
    IGNORE_NAMES: "it is a row" => [SetTo(&HEADER.key, "position"), Set(&HEADER_COUNT.key)];
    BY_POSITION: "the fields stand in the table's order" => [SetTo(&HEADER.key, "position"), Set(&HEADER_COUNT.key)];
    NEW_SPELLING: "only the spelling is new" => [AddTo(&COLUMN_ALIASES.key)];
    ANY_HEADER: "both are the table's" => [SetTo(&HEADER.key, "optional")];
    PICK_MEMBER: "only {} is the table's" => [Set(&MEMBERS.key)];
    MATCH_TRAILER: "every member ends in such a record" => [Set(&TRAILER.key)];
    COUNT_BELOW: "every member has a footer, whatever it says" => [Set(&FOOTER_COUNT.key)];

    NO_RECORD_LENGTH: "its records end in line breaks" => [Unset(&RECORD_LENGTH.key)];
    COUNT_BYTES: "the sender counts bytes" => [SetTo(&FIELD_UNIT.key, "bytes")];
    COUNT_CHARACTERS: "the sender counts characters" => [SetTo(&FIELD_UNIT.key, "characters")];
    SKIP_NUL_RECORDS: "the sender pads the file with such records" => [SetTo(&RECORDS.key, r"[^\x00]")];

    MEANS_NULL: "it stands for NULL" => [AddTo(&NULL_VALUES.key)];
    OTHER_MARKS: "it means {}" => [Set(&DECIMAL_MARK.key), Set(&GROUP_MARK.key)];
    AMOUNTS: "it is an amount" => [AddTo(&CURRENCY.key)];
    DATE_PATTERN: "it means {}" => [AddTo(&DATE_FORMAT.key)];
    CENTURY: "its years lie between 1950 and 2049" => [SetTo(&CENTURY_START.key, "1950")];
    WIDER_TYPE: "such values are right" => [Retype];
    AS_TEXT: "it is text" => [Retype];

    DROP_PROMISE: "that is as it should be" => [RemoveFrom(&REQUIRE.key)];
}
