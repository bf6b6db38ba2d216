//! All that is kept of a column's values, however many they are.

use super::dates::{DateFacts, OwnPatternFacts};
use super::numbers::NumberFacts;
use super::readings::Readings;
use super::value::{Kind, Stored, Value};
use crate::schema::Type;
use std::collections::BTreeSet;

/// A column with more different marks than this holds symbols, not figures.
const MOST_MARKS: usize = 12;
const TEXTS_KEPT: usize = 3;
/// After so many texts, a column is not looked at again.
const ENOUGH_TEXTS: u64 = 30;

/// The counts are exact for the records that are held. Of the others, only those that are news count.
#[derive(Clone, Default)]
pub struct Facts {
    pub(super) numbers: NumberFacts,
    pub(super) dates: DateFacts,
    pub(super) own_pattern: OwnPatternFacts,
    pub(super) booleans: u64,
    /// The values that are none of those, and the first few of them.
    pub(super) texts: u64,
    pub(super) first_texts: Vec<String>,
    /// What may stand for NULL.
    pub(super) marks: BTreeSet<String>,
    /// A sheet's, such as `#DIV/0!`.
    pub(super) errors: BTreeSet<String>,
    pub(super) is_padded_with_tabs: bool,
    /// `="007"`.
    pub(super) has_codes_for_excel: bool,
    has_nulls: bool,
}

impl Facts {
    pub fn see(&mut self, value: &Value, readings: &Readings) {
        let text = &*value.text;
        self.is_padded_with_tabs |= value.is_padded_with_tabs;
        if value.is_blank() {
            return;
        }
        if readings.nulls.iter().any(|null| null == text) {
            return self.has_nulls = true;
        }
        if value.kind == Kind::Mark && self.marks.len().max(self.errors.len()) < MOST_MARKS {
            let is_error = value.stored == Stored::Error;
            if is_error { &mut self.errors } else { &mut self.marks }.insert(text.into());
            return;
        }
        self.own_pattern.see(value, readings);
        match value.kind {
            Kind::Number if self.numbers.see(value, readings) => {}
            Kind::Moment if self.dates.see(value) => {}
            Kind::Boolean => self.booleans += 1,
            _ => self.see_text(text),
        }
    }

    fn see_text(&mut self, text: &str) {
        const LONGEST_KEPT: usize = 100;
        self.texts += 1;
        self.has_codes_for_excel |= text.len() > 2 && text.starts_with("=\"") && text.ends_with('"');
        let text = &text[..text.floor_char_boundary(LONGEST_KEPT)];
        if self.first_texts.len() < TEXTS_KEPT && !self.first_texts.iter().any(|known| known == text) {
            self.first_texts.push(text.into());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.numbers.merge(&other.numbers);
        self.dates.merge(&other.dates);
        self.own_pattern.merge(&other.own_pattern);
        self.booleans += other.booleans;
        self.texts += other.texts;
        let new_texts: Vec<_> =
            other.first_texts.iter().filter(|text| !self.first_texts.contains(text)).cloned().collect();
        self.first_texts.extend(new_texts);
        self.first_texts.truncate(TEXTS_KEPT);
        self.marks.extend(other.marks.iter().take(MOST_MARKS.saturating_sub(self.marks.len())).cloned());
        self.errors.extend(other.errors.iter().take(MOST_MARKS.saturating_sub(self.errors.len())).cloned());
        self.is_padded_with_tabs |= other.is_padded_with_tabs;
        self.has_codes_for_excel |= other.has_codes_for_excel;
        self.has_nulls |= other.has_nulls;
    }

    pub(super) fn count(&self) -> u64 {
        self.numbers.count + self.dates.count + self.booleans + self.texts
    }

    pub fn is_empty(&self) -> bool {
        self.count() == 0 && self.marks.is_empty() && self.errors.is_empty() && !self.has_nulls
    }

    pub(super) fn are_numbers(&self) -> bool {
        let is_date = self.own_pattern.kind().is_some();
        self.count() > 0 && self.numbers.count == self.count() && !self.numbers.are_no_quantities() && !is_date
    }

    pub(super) fn are_dates(&self) -> bool {
        self.count() > 0
            && self.dates.count == self.count()
            && self.dates.kind().is_some()
            && self.own_pattern.kind().is_none()
    }

    /// For values that have only one spelling, and may be a part of all.
    pub fn plain_kind(&self) -> Type {
        let boolean = (self.booleans > 0 && self.booleans == self.count()).then_some(Type::Boolean);
        let number = self.numbers.kind(0, false).filter(|_| self.numbers.count == self.count());
        // The other SerDe would round a later value without a word.
        let unrounded = |kind| if matches!(kind, Type::Decimal { precision: ..=18, .. }) { Type::Double } else { kind };
        boolean.or(number.map(unrounded)).unwrap_or(Type::String)
    }

    /// No further value could make it anything but STRING.
    pub fn is_surely_text(&self, readings: &Readings) -> bool {
        self.texts >= ENOUGH_TEXTS && !self.own_pattern.are_open(readings)
    }

    /// Whether, after this value, one with other digits in the same places would be no news.
    pub fn cover_the_shape_of(&self, value: &Value, readings: &Readings) -> bool {
        let is_number = value.kind == Kind::Number;
        match value.kind {
            Kind::Blank | Kind::Mark => true,
            _ if self.own_pattern.are_open(readings)
                || is_number && readings.nulls.iter().any(|null| *null == *value.text) =>
            {
                false
            }
            _ if self.texts > 0 => true,
            Kind::Moment => false,
            _ => !is_number || !self.numbers.depend_on_digits(),
        }
    }

    pub fn has_figures(&self) -> bool {
        self.count() > self.texts
    }

    #[inline]
    pub fn has_dates(&self, readings: &Readings) -> bool {
        self.dates.count > 0 || self.own_pattern.are_open(readings)
    }

    /// Whether this text is a date that would be no news. Its shape cannot tell that.
    pub fn cover_the_date(&self, text: &[u8], readings: &Readings) -> bool {
        if self.own_pattern.are_open(readings) {
            self.own_pattern.hold_for(text, readings)
        } else {
            self.dates.hold_for(text)
        }
    }
}
