//! Words a flaw, and finds its cures by trying them: a mark, a pattern or a type is offered only if it reads the value.

use super::amount::without_currency;
use super::flaw::{Flaw, is_null_spelling};
use super::number::{Marks, Number, NumberFlaw};
use super::parser::Parser;
use super::pattern::Pattern;
use super::print::printed;
use super::scalar;
use super::spaces::trim_spaces;
use crate::batch::{Overflow, Store};
use crate::check::Breach;
use crate::check::cures::{AMOUNTS, AS_TEXT, CENTURY, DATE_PATTERN, MEANS_NULL, OTHER_MARKS, WIDER_TYPE};
use crate::check::list::CELL_ERROR;
use crate::error::shown;
use crate::property::{BinarySpelling, verbatim};
use crate::schema::Type;
use std::sync::LazyLock;

const LONGEST_CURRENCY: usize = 4;

static USUAL_PATTERNS: LazyLock<Vec<(&str, Pattern)>> = LazyLock::new(|| {
    let texts = ["dd/MM/yyyy", "MM/dd/yyyy", "dd.MM.yyyy", "dd-MM-yyyy", "MM-dd-yyyy", "excel", "seconds", "millis"];
    texts.map(|text| (text, Pattern::new(text, None).expect("a valid pattern"))).into()
});

pub fn diagnose(parser: &Parser, kind: &Type, text: &[u8], flaw: &Flaw) -> Breach {
    let breach = match flaw {
        Flaw::Item(item) => {
            let value = BadValue { parser, kind: &item.kind, text: trim_spaces(&item.text), flaw: &item.flaw };
            value.with_spellings(value.breach().reworded(|cause| format!("in {}, {cause}", shown(text))))
        }
        _ => {
            let value = BadValue { parser, kind, text: trim_spaces(text), flaw };
            let breach = value.with_spellings(value.with_null(value.breach()));
            breach.offer_each(&WIDER_TYPE, value.wider_type().map(|kind| [kind.to_string()]))
        }
    };
    let as_text = breach.check.may_offer(&AS_TEXT).then(|| [Type::String.to_string()]);
    breach.offer_each(&AS_TEXT, as_text)
}

struct BadValue<'a> {
    parser: &'a Parser<'a>,
    kind: &'a Type,
    text: &'a [u8],
    flaw: &'a Flaw,
}

impl BadValue<'_> {
    fn breach(&self) -> Breach {
        let why = match self.flaw {
            Flaw::Number(NumberFlaw::Range) => "it is out of range",
            Flaw::Number(NumberFlaw::NotImplied) => "with implied decimals, it may have only digits and a sign",
            Flaw::Rounded => "it would be rounded",
            Flaw::TooLong => "it is too long",
            Flaw::TwoDates => "two of its patterns read it differently",
            Flaw::Century => "its year could be of either century",
            Flaw::TimeInDate => "it has a time of day",
            Flaw::Binary(BinarySpelling::Base64) => "this dialect takes Base64",
            Flaw::Binary(_) => "this dialect takes hexadecimal digits",
            Flaw::Other(_, why) => why,
            Flaw::Item(item) => return Self { kind: &item.kind, text: &item.text, flaw: &item.flaw, ..*self }.breach(),
            Flaw::Number(_) | Flaw::Boolean | Flaw::Date => "",
        };
        let colon = if why.is_empty() { "" } else { ": " };
        Breach::new(self.flaw.check(), format!("{} is not a valid {}{colon}{why}", shown(self.text), self.kind))
    }

    fn with_null(&self, breach: Breach) -> Breach {
        let looks_like_null = is_null_spelling(self.text) || *breach.check == CELL_ERROR;
        let fits = looks_like_null && breach.check.may_offer(&MEANS_NULL);
        breach.offer_each(&MEANS_NULL, fits.then(|| [verbatim(&String::from_utf8_lossy(self.text))]))
    }

    fn with_spellings(&self, breach: Breach) -> Breach {
        match self.flaw {
            Flaw::Number(NumberFlaw::Marks | NumberFlaw::Fraction) => breach.offer_each(&OTHER_MARKS, self.marks()),
            Flaw::Number(NumberFlaw::Spelling) => breach.offer_each(&AMOUNTS, self.currency()),
            Flaw::Date => breach.offer_each(&DATE_PATTERN, self.patterns()),
            Flaw::Century => breach.offer(&CENTURY),
            _ => breach,
        }
    }

    /// The value as Hive would print it, if this parser reads the text.
    fn meaning(parser: &Parser, kind: &Type, text: &[u8]) -> Option<String> {
        let mut overflow = Overflow::default();
        let cell = scalar::read(parser, kind, text, &mut Store { text, overflow: &mut overflow }).ok()??;
        String::from_utf8(printed(kind, cell, &overflow.view(text))).ok()
    }

    /// For each number that it could be, the likeliest marks that make it so.
    fn marks(&self) -> Vec<[String; 3]> {
        let mut readings: Vec<[String; 3]> = Vec::new();
        for marks in Marks::USUAL {
            let meaning = Self::meaning(&Parser { marks, ..*self.parser }, self.kind, self.text);
            if let Some(meaning) = meaning.filter(|meaning| readings.iter().all(|[known, ..]| known != meaning)) {
                readings.push([meaning, marks.decimal.into(), marks.group.map(String::from).unwrap_or_default()]);
            }
        }
        readings
    }

    /// What stands beside the number, which is nothing in `(5)`.
    fn currency(&self) -> Option<[String; 1]> {
        let is_of_number = |character: char| character.is_ascii_digit() || "+-\u{2212}().,' \u{a0}".contains(character);
        let currency = std::str::from_utf8(self.text).ok()?.trim_matches(is_of_number).to_owned();
        let listed: Vec<_> = [currency.clone()].into_iter().filter(|currency| !currency.is_empty()).collect();
        let number = without_currency(self.text, &listed).ok()?;
        let is_amount = Marks::USUAL.into_iter().any(|marks| Number::parse(&number, marks).is_ok());
        let is_like_currency = currency.chars().count() <= LONGEST_CURRENCY
            && !currency.chars().any(|character| character.is_ascii_lowercase() || character == '%');
        (is_amount && is_like_currency).then_some([currency])
    }

    fn patterns(&self) -> impl Iterator<Item = [String; 2]> {
        USUAL_PATTERNS.iter().filter_map(|(text, pattern)| {
            let parser = Parser { patterns: std::slice::from_ref(pattern), ..*self.parser };
            // Any small number is some second of 1970.
            let meaning = Self::meaning(&parser, self.kind, self.text).filter(|date| !date.starts_with("1970-"))?;
            Some([meaning, (*text).into()])
        })
    }

    /// The narrowest type of the same family that holds the value.
    fn wider_type(&self) -> Option<Type> {
        let candidates = match self.flaw {
            Flaw::TimeInDate => vec![Type::Timestamp],
            Flaw::Rounded | Flaw::Number(NumberFlaw::Range | NumberFlaw::Fraction) => self.wider_numbers(),
            _ => Vec::new(),
        };
        candidates.into_iter().find(|kind| Self::meaning(self.parser, kind, self.text).is_some())
    }

    fn wider_numbers(&self) -> Vec<Type> {
        let places = Number::parse(self.text, self.parser.marks).map_or(0, |number| number.places());
        let places = self.parser.column.implied_decimals.unwrap_or(places.min(38) as u8);
        // No value that fits today may be lost.
        let (whole, scale) = match *self.kind {
            Type::Decimal { precision, scale } => (precision - scale, scale.max(places)),
            Type::Float | Type::Double => return vec![Type::Double],
            _ => (self.kind.integer_range().map_or(0, |(_, max)| max.ilog10() as u8 + 1), places),
        };
        let decimals = [18, 38].into_iter().filter(|precision| whole + scale <= *precision);
        let integer = self.kind.integer_range().map(|_| Type::BigInt);
        integer.into_iter().chain(decimals.map(|precision| Type::Decimal { precision, scale })).collect()
    }
}
