//! Finds the spellings of NULL and of amounts that keep a column from being one of numbers or dates.

use super::given::{Findings, Given};
use crate::property::catalog::{CURRENCY, NULL_VALUES};
use crate::values::number::split_sign;
use crate::values::{is_null_spelling, trim_spaces, without_currency};
use std::borrow::Cow;
use std::collections::BTreeSet;

const CURRENCIES: [&str; 9] = ["$", "€", "£", "¥", "₹", "USD", "EUR", "GBP", "CHF"];

pub struct Values<'a> {
    pub name: &'a str,
    /// One list for each exporter, as far as separators and charsets tell them apart.
    pub exporters: Vec<Vec<Cow<'a, [u8]>>>,
}

impl Values<'_> {
    pub fn all(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.exporters.iter().flatten().map(|value| trim_spaces(value)).filter(|value| !value.is_empty())
    }
}

pub fn is_figure(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_digit) && value.iter().filter(|byte| byte.is_ascii_alphabetic()).count() < 2
}

/// Takes the spellings out of columns that are figures otherwise. A column that stays text keeps them when it is read.
pub fn settle_null_values(given: &Given, columns: &mut [Values], null: &[u8], findings: &mut Findings) {
    let listed = given.table.properties.given(&NULL_VALUES).ok().flatten();
    let is_null = |value: &[u8]| {
        listed.as_ref().map_or(is_null_spelling(value), |listed| listed.iter().any(|null| null.as_bytes() == value))
    };
    let mut found = BTreeSet::new();
    for column in columns {
        let (nulls, others): (Vec<_>, Vec<_>) =
            column.all().filter(|&value| value != null).partition(|value| is_null(value));
        if !others.is_empty() && others.into_iter().all(is_figure) {
            found.extend(nulls.into_iter().map(|value| String::from_utf8_lossy(value).into_owned()));
            column.exporters.iter_mut().for_each(|values| values.retain(|value| !is_null(trim_spaces(value))));
        }
    }
    if !found.is_empty() {
        findings.set(&NULL_VALUES.key, Vec::from_iter(found).join(","));
    }
}

/// Digits and marks, with nothing but a sign before them.
fn is_plain(text: &[u8]) -> bool {
    let (_, unsigned) = split_sign(text);
    unsigned.iter().any(u8::is_ascii_digit) && unsigned.iter().all(|byte| b"0123456789.,' ".contains(byte))
}

/// Turns amounts into plain numbers, where a column has one currency at most. Look-alike: `(030)` is a dialling code.
pub fn settle_currency(given: &Given, columns: &mut [Values], null: &[u8], findings: &mut Findings) {
    if !given.allows(&CURRENCY.key) {
        return;
    }
    let listed = given.table.properties.given(&CURRENCY).ok().flatten();
    let known = listed.clone().unwrap_or_else(|| CURRENCIES.map(String::from).into());
    let mut found = None;
    for column in columns {
        let values = column.all().filter(|&value| value != null).collect::<Vec<_>>();
        let is_used =
            |currency: &&String| values.iter().any(|value| memchr::memmem::find(value, currency.as_bytes()).is_some());
        let are_amounts =
            values.iter().all(|value| without_currency(value, &known).is_ok_and(|plain| is_plain(&plain)));
        if !are_amounts || values.iter().all(|value| is_plain(value)) {
            continue;
        }
        let used: Vec<_> = known.iter().filter(is_used).cloned().collect();
        let has_decimals = values.iter().all(|value| value.iter().any(|byte| b".,".contains(byte)));
        if listed.is_some() || used.len() == 1 || used.is_empty() && has_decimals {
            found.get_or_insert_with(BTreeSet::new).extend(used);
            for value in column.exporters.iter_mut().flatten().filter(|value| ***value != *null) {
                *value = without_currency(value, &known).unwrap_or_default().into();
            }
        }
    }
    if let Some(found) = found {
        findings.set(&CURRENCY.key, Vec::from_iter(found).join(","));
    }
}
