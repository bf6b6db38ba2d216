//! Why a text is not a value of its type, and the likeliest cure.

use super::number::{Marks, Number, NumberFlaw};
use super::spaces::trim_spaces;
use crate::error::shown;
use crate::promise;
use crate::property::BinarySpelling;
use crate::property::catalog::Promise;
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
    /// Any other, with the cure.
    Structure(&'static str),
    Item(Box<ItemFlaw>),
}

/// An item of a nested value is not a value of its type.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemFlaw {
    kind: Type,
    text: Vec<u8>,
    flaw: Flaw,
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

/// Digits and marks, with a little else before or after them.
fn could_be_amount(text: &[u8]) -> bool {
    let (Some(first), Some(last)) =
        (text.iter().position(u8::is_ascii_digit), text.iter().rposition(u8::is_ascii_digit))
    else {
        return false;
    };
    text[first..last].iter().all(|byte| byte.is_ascii_digit() || b".,' ".contains(byte))
        && text.len() - (last - first) <= 8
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

    /// Whether it breaks a promise, and so fails the query whatever becomes of other bad rows.
    pub fn is_fatal(&self) -> bool {
        match self {
            Self::Item(item) => item.flaw.is_fatal(),
            flaw => *flaw == Self::Rounded,
        }
    }

    pub fn explain(&self, kind: &Type, text: &[u8]) -> String {
        let value = shown(text);
        let cure = match self {
            Self::Item(item) => return format!("in {value}, {}", item.flaw.explain(&item.kind, &item.text)),
            Self::TooLong => "It is too long. Widen the column, or make it STRING",
            _ if is_null_spelling(trim_spaces(text)) => {
                "If it stands for NULL, list it in decant.null.values, or if it has no quotes set serialization.null.format to it"
            }
            Self::Number(NumberFlaw::Marks) => {
                "Set decant.decimal.mark and decant.group.mark to the marks that the file uses"
            }
            Self::Number(NumberFlaw::Fraction) => {
                "Make the column DECIMAL or DOUBLE, or set decant.group.mark and decant.decimal.mark if the digits are grouped"
            }
            Self::Number(NumberFlaw::Range) => "It is out of range. Widen the column's type",
            Self::Rounded => {
                &format!("It would be rounded. Widen the column's scale. {}", promise::cure(Promise::Scale))
            }
            Self::TwoDates => {
                "Two of its patterns read it differently. Keep only one of them in decant.date.format or the column's own"
            }
            Self::Number(NumberFlaw::NotImplied) => {
                "With implied.decimals, it may have only digits and a sign. Check decant.fields and the column's sign"
            }
            Self::Number(NumberFlaw::Spelling) if could_be_amount(text) => {
                "If it is an amount, list its currency in decant.currency, which also allows (5) and 5-. Otherwise make the column STRING"
            }
            Self::Number(NumberFlaw::Spelling) => {
                "Make the column STRING, or set serialization.null.format if it stands for NULL"
            }
            Self::Boolean => "Booleans are true/false, t/f, yes/no, y/n or 1/0. Make the column STRING",
            Self::Date if Number::parse(text, Marks::PLAIN).is_ok() => {
                "If it is a real date, set decant.date.format to its pattern, or to excel, seconds or millis for a count"
            }
            Self::Date => {
                "If it is a real date, set decant.date.format to its pattern, such as dd/MM/yyyy or MM/dd/yyyy"
            }
            Self::Century => {
                "Its year could be of either century. Set decant.century.start to the first of the hundred years that \
                 two digits stand for, such as 1950"
            }
            Self::TimeInDate => "It has a time of day. Make the column TIMESTAMP",
            Self::Binary(BinarySpelling::Hexadecimal | BinarySpelling::Bytea | BinarySpelling::Raw) => {
                "This dialect takes hexadecimal digits. Make the column STRING"
            }
            Self::Binary(BinarySpelling::Base64) => "This dialect takes Base64. Make the column STRING",
            Self::Structure(cure) => cure,
        };
        format!("{value} is not a valid {kind}. {cure}")
    }
}
