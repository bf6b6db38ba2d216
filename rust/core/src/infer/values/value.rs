//! What one field looks like, before any column has said what it should be.

use crate::format::fields::Field;
use crate::values::datetime::{self, MONTHS};
use crate::values::{is_null_spelling, without_currency};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::LazyLock;

/// What statisticians write for a figure that they do not have, besides the reader's own spellings of NULL.
const OTHER_NULLS: [&str; 20] = [
    ".", "..", "...", "…", ":", "–", "—", "---", "'-", "*", "**", "***", "/", "n.a.", "n/d", "(NA)", "#NULL!",
    "#DIV/0!", "#VALUE!", "#NUM!",
];

const SIGNS: &str = "$ € £ ¥ ￥ ₹ ₩ ₽ ₺ ₪ ฿ R$ US$ CA$ A$ NZ$ HK$ kr zł Kč";
const CODES: &str = "USD EUR GBP CHF JPY CNY CAD AUD NZD SEK NOK DKK PLN CZK HUF INR BRL MXN ZAR HKD SGD";
pub static CURRENCIES: LazyLock<Vec<String>> =
    LazyLock::new(|| SIGNS.split(' ').chain(CODES.split(' ')).map(String::from).collect());

/// Loose enough that two values of one column have the same, whatever their spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Blank,
    /// `NA`, `..` or `*`.
    Mark,
    Number,
    /// A date, a time or a period.
    Moment,
    Boolean,
    /// A number with a statistician's flag, such as `12.5*` or `78115 b`. A label such as `10 m` looks the same.
    Flagged,
    Text,
}

/// What a sheet knows of a cell. All of a text file is `Text`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stored {
    Text,
    Number,
    Moment,
    Error,
}

pub struct Value {
    /// Without the spaces and tabs around it.
    pub text: Box<str>,
    /// Of a text, for comparing it with many others.
    pub hash: u64,
    pub kind: Kind,
    pub stored: Stored,
    pub is_padded_with_tabs: bool,
}

impl Kind {
    /// Whether it can stand in a column of any kind.
    pub fn is_neutral(self) -> bool {
        matches!(self, Self::Blank | Self::Mark | Self::Flagged)
    }

    /// Whether a label would stand out from it.
    pub fn is_figure(self) -> bool {
        matches!(self, Self::Number | Self::Moment | Self::Boolean)
    }
}

impl Value {
    pub fn of(field: Field) -> Self {
        let stored = match field {
            Field::Number(_) => Stored::Number,
            Field::Moment(_) => Stored::Moment,
            Field::Error(_) => Stored::Error,
            Field::Empty | Field::Text(_) | Field::Other(_) => Stored::Text,
        };
        let bytes = field.into_text();
        let padded = String::from_utf8_lossy(&bytes);
        let text = padded.trim_matches([' ', '\t']);
        let kind = match stored {
            Stored::Text => kind_of(text),
            Stored::Number => Kind::Number,
            Stored::Moment => Kind::Moment,
            Stored::Error => Kind::Mark,
        };
        let hash = if kind == Kind::Text { BuildHasherDefault::<DefaultHasher>::default().hash_one(text) } else { 0 };
        Self { text: text.into(), hash, kind, stored, is_padded_with_tabs: text.len() < padded.trim_matches(' ').len() }
    }

    pub fn is_blank(&self) -> bool {
        self.kind == Kind::Blank
    }

    pub fn integer(&self) -> Option<i64> {
        self.text.parse().ok()
    }

    pub fn is_year(&self) -> bool {
        self.text.len() == 4 && self.integer().is_some_and(|year| (1800..=2100).contains(&year))
    }

    /// Whether it is more than a figure with a flaw, such as `12a` or `<5`.
    pub fn is_words(&self) -> bool {
        const MOST_IN_A_CODE: usize = 3;
        let letters = self.text.chars().filter(|character| character.is_alphabetic()).count();
        self.kind == Kind::Text && (!has_digit(&self.text) || letters > MOST_IN_A_CODE && self.text.contains(' '))
    }
}

/// Among numbers or dates, it can mean nothing but that there is no value.
pub fn surely_means_null(text: &str) -> bool {
    is_null_spelling(text.as_bytes())
        || OTHER_NULLS.iter().any(|null| null.eq_ignore_ascii_case(text))
        || text.chars().all(char::is_whitespace)
}

/// `+`, `x`, `(D)` and `[c]` mostly stand for a figure that is withheld, but a sender may mean more by them.
fn may_mean_null(text: &str) -> bool {
    let is_symbol = text.chars().count() <= 3 && !text.chars().any(char::is_alphanumeric);
    is_symbol || matches!(text.as_bytes(), b"x" | b"X" | [b'(', b'A'..=b'z', b')'] | [b'[', b'A'..=b'z', b']'])
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

pub fn kind_of(text: &str) -> Kind {
    match text {
        "" => Kind::Blank,
        _ if is_number(text) => Kind::Number,
        _ if surely_means_null(text) || may_mean_null(text) => Kind::Mark,
        _ if is_moment(text) => Kind::Moment,
        _ if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") => Kind::Boolean,
        _ if is_flagged(text) => Kind::Flagged,
        _ => Kind::Text,
    }
}

fn is_flagged(text: &str) -> bool {
    let with_letters =
        text.rsplit_once(' ').filter(|(_, flag)| flag.len() <= 2 && flag.bytes().all(|byte| byte.is_ascii_lowercase()));
    let number = with_letters
        .map_or(text.trim_end_matches(['*', '#', '†']).trim_start_matches(['<', '>']), |(number, _)| number);
    number.len() < text.len() && (is_number(number) || number == ":")
}

fn is_number(text: &str) -> bool {
    const LONGEST: usize = 60;
    let is_bare = |text: &str| {
        let digits = text.split_once(['e', 'E']).filter(|(_, power)| power.parse::<i16>().is_ok());
        let digits = digits.map_or(text, |(digits, _)| digits).trim_start_matches(['-', '+']).trim_end_matches('%');
        let is_date = digits.matches('.').count() == 2 && digits.split('.').nth(1).is_some_and(|month| month.len() < 3);
        digits.chars().all(|own| own.is_ascii_digit() || ".,' \u{a0}\u{202f}".contains(own))
            && has_digit(digits)
            && !is_date
    };
    let is_amount = || {
        let may_be = text.bytes().filter(u8::is_ascii_alphabetic).count() <= 3 && !text.contains([':', '/']);
        may_be
            && without_currency(text.as_bytes(), currencies_in(text))
                .is_ok_and(|bare| is_bare(&String::from_utf8_lossy(&bare)))
    };
    text.len() <= LONGEST && has_digit(text) && (is_bare(text) || is_amount())
}

/// The known currency that stands at an end of the number, if one does.
pub fn currencies_in(text: &str) -> &'static [String] {
    let affix = text.trim_matches(|own: char| {
        !own.is_alphabetic() && own != '$' && (own.is_ascii() || own.is_whitespace() || own == '−')
    });
    let found = CURRENCIES.iter().find(|currency| !affix.is_empty() && *currency == affix);
    found.map_or(&[], std::slice::from_ref)
}

/// `5/3/24`, `2024-03`, `9:30` or `Mar 24`. Look-alike: the range `30-44`.
fn has_parts_of_a_date(text: &str) -> bool {
    let numbers: Vec<_> = text.split(|own: char| !own.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    let has_month = text.bytes().filter(u8::is_ascii_alphabetic).count() >= 3;
    numbers.len() > 2
        || has_month
        || numbers.len() == 2 && (text.contains(':') || numbers[0].len() + numbers[1].len() == 6)
}

fn is_moment(text: &str) -> bool {
    const LONGEST: usize = 40;
    let is_calendar_word = |word: &str| {
        let is_month = |month: &&str| month.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        ["", "T", "Z", "AM", "PM", "am", "pm", "UTC", "GMT"].contains(&word)
            || word.len() >= 3 && MONTHS.iter().any(is_month)
    };
    let is_made_of_dates = || {
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.,:/ ".contains(&byte))
            && has_parts_of_a_date(text)
            && text.split(|own: char| !own.is_ascii_alphabetic()).all(is_calendar_word)
    };
    text.len() <= LONGEST && has_digit(text) && (datetime::parse(text.as_bytes()).is_some() || is_made_of_dates())
}
