//! Why a text is not a value of its type.

use super::number::NumberFlaw;
use crate::check::Check;
use crate::check::list::*;
use crate::property::BinarySpelling;
use crate::schema::Type;

#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    Number(NumberFlaw),
    Boolean,
    Date,
    /// A two-digit year that could be of either century.
    Century,
    /// Two patterns read it as different dates.
    TwoDates,
    /// It has more decimals than its type, and the table requires that none is lost.
    Rounded,
    TimeInDate,
    TooLong,
    Binary(BinarySpelling),
    /// Any other, with its check and its cause.
    Other(&'static Check, &'static str),
    Item(Box<ItemFlaw>),
}

/// An item of a nested value is not a value of its type.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemFlaw {
    pub kind: Type,
    pub text: Vec<u8>,
    pub flaw: Flaw,
}

/// What exporters write for a missing value.
const NULL_SPELLINGS: [&str; 14] = [
    "NULL",
    "N/A",
    "NA",
    "#N/A",
    "None",
    "nil",
    "NaN",
    "(null)",
    "\\N",
    "-",
    "--",
    "?",
    "0000-00-00",
    "0000-00-00 00:00:00",
];

pub fn is_null_spelling(text: &[u8]) -> bool {
    NULL_SPELLINGS.iter().any(|null| null.as_bytes().eq_ignore_ascii_case(text))
}

impl From<NumberFlaw> for Flaw {
    fn from(flaw: NumberFlaw) -> Self {
        Self::Number(flaw)
    }
}

impl Flaw {
    pub(super) fn in_item(kind: &Type, text: &[u8], flaw: Self) -> Self {
        Self::Item(Box::new(ItemFlaw { kind: kind.clone(), text: text.into(), flaw }))
    }

    pub fn check(&self) -> &'static Check {
        match self {
            Self::Number(_) => &BAD_NUMBER,
            Self::Boolean => &BAD_BOOLEAN,
            Self::Date | Self::TimeInDate => &BAD_DATE,
            Self::Century => &OPEN_CENTURY,
            Self::TwoDates => &TWO_DATES,
            Self::Rounded => &ROUNDED,
            Self::TooLong => &TOO_LONG,
            Self::Binary(_) => &BAD_BINARY,
            Self::Other(check, _) => check,
            Self::Item(item) => item.flaw.check(),
        }
    }
}
