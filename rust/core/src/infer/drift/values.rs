//! Follows the changes in a column's values: a wider type, another date pattern, or another text for NULL.

use super::edit;
use super::lone::Lone;
use super::names::pairing;
use super::outcome::Drift;
use crate::advice::Change;
use crate::error::{Error, Result, printable};
use crate::host::FileInfo;
use crate::infer::finding::{Choice, Question, Topic};
use crate::infer::given::Given;
use crate::infer::tables::cures_of;
use crate::property::catalog::{
    CENTURY_START, COLUMN_FORMAT, COLUMN_NULL_VALUES, COLUMN_TYPE, CURRENCY, DATE_FORMAT, HEADER_COUNT, NULL_VALUES,
    TRAILER,
};
use crate::schema::{Column, Type};
use crate::table::Definition;

const MOST_DIGITS: u8 = 38;
const DIGITS_OF_DOUBLE: u8 = 15;

pub fn mend(drift: &mut Drift, lone: &Lone, fault: &Error, file: &FileInfo) -> Result<bool> {
    let name = fault.advice.as_ref().and_then(|advice| advice.column.as_ref());
    let pair = pairing(&drift.table, lone)?.into_iter().find(|(column, _)| Some(&column.name) == name);
    let Some((column, Some(field))) = pair else { return Ok(false) };
    let field = &lone.proposal.definition.columns[field];
    if let Some(kind) = wider(&column.kind, &field.kind) {
        if take_spellings(&mut drift.table, lone, &column, field)? {
            return Ok(true);
        }
        // A number that the table cannot spell is no reason to widen it.
        let is_too_narrow = !column.kind.is_number()
            || fault
                .advice
                .iter()
                .flat_map(|advice| &advice.offers)
                .any(|offer| offer.changes.iter().any(|change| matches!(change, Change::Retype(_))));
        if kind != column.kind && is_too_narrow {
            drift
                .table
                .columns
                .iter_mut()
                .filter(|own| own.name == column.name)
                .for_each(|own| own.kind = kind.clone());
            return Ok(true);
        }
    }
    // Those that drop a record by its place would drop one from every file of the feed.
    let drops_records = |(key, _): &(String, String)| {
        [&HEADER_COUNT.key, &TRAILER.key].iter().any(|own| own.names().any(|name| name == key))
    };
    let mut cures = cures_of(&Given::new(drift.table.clone())?, fault);
    cures.retain(|cure| !cure.settings.iter().any(drops_records));
    drift.ask(question_on(fault, cures, &column, field, lone), file);
    Ok(false)
}

/// A type that holds the values of both as they are, and in which they keep their meaning.
fn wider(old: &Type, new: &Type) -> Option<Type> {
    let digits = |kind: &Type| match *kind {
        Type::Decimal { precision, scale } => Some((precision - scale, scale)),
        _ => kind.integer_range().map(|(_, most)| (most.ilog10() as u8 + 1, 0)),
    };
    let fits_double = |kind: &Type| digits(kind).is_none_or(|(whole, scale)| whole + scale <= DIGITS_OF_DOUBLE);
    match (digits(old), digits(new)) {
        _ if old == new => Some(old.clone()),
        _ if old.is_text() => Some(Type::String),
        _ if old.is_moment() && new.is_moment() => Some(Type::Timestamp),
        _ if !old.is_number() || !new.is_number() => None,
        (Some(one), Some(other)) if old.integer_range().and(new.integer_range()).is_some() => {
            Some(if one > other { old.clone() } else { new.clone() })
        }
        (Some(one), Some(other)) => {
            let (whole, scale) = (one.0.max(other.0), one.1.max(other.1));
            (whole + scale <= MOST_DIGITS).then_some(Type::Decimal { precision: whole + scale, scale })
        }
        _ if matches!(old, Type::Double) => Some(Type::Double),
        _ => (*old != Type::Float && fits_double(old) && fits_double(new)).then_some(Type::Double),
    }
}

/// Each of these only gives a meaning to texts that were bad before.
fn take_spellings(table: &mut Definition, lone: &Lone, column: &Column, field: &Column) -> Result<bool> {
    let (own, found) = (table.properties()?, &lone.properties);
    let mut nulls = found.get(&NULL_VALUES)?;
    nulls.extend(found.given_for(&COLUMN_NULL_VALUES, &field.name)?.unwrap_or_default());
    let mut is_changed = !column.kind.is_text() && edit::add_items(table, NULL_VALUES.key.name, &nulls)?;
    if column.kind.is_moment() {
        is_changed |=
            edit::add_patterns(table, &column.name, edit::patterns_of(&lone.proposal.definition, &field.name)?)?;
    } else if column.kind.is_number() && !own.is_given(&CURRENCY.key) {
        // A second currency would mix two kinds of money in one column.
        is_changed |= edit::add_items(table, CURRENCY.key.name, &found.get(&CURRENCY)?)?;
    }
    Ok(is_changed)
}

/// One odd value may be the sender's mistake, so no column loses its type unasked.
fn question_on(fault: &Error, cures: Vec<Choice>, column: &Column, field: &Column, lone: &Lone) -> Question {
    let name = printable(&column.name);
    let mut question = Question::new(Topic::Spelling, format!("in the column {name}, {}", fault.cause()));
    let as_text = (COLUMN_TYPE.key.name_for(&column.name), Type::String.to_string());
    let of_field = format!("decant.column.{}.", field.name);
    let for_column = |(key, value): &(String, String)| match key.strip_prefix(&of_field) {
        Some(rest) => Some((format!("decant.column.{}.{rest}", column.name), value.clone())),
        None if key == DATE_FORMAT.key.name && column.kind.is_moment() => {
            Some((COLUMN_FORMAT.key.name_for(&column.name), value.clone()))
        }
        None => {
            [NULL_VALUES.key.name, CENTURY_START.key.name].contains(&key.as_str()).then(|| (key.clone(), value.clone()))
        }
    };
    for choice in
        lone.proposal.questions.iter().flat_map(|own| &own.choices).filter(|own| !own.settings.contains(&as_text))
    {
        let settings: Option<Vec<_>> = choice.settings.iter().map(for_column).collect();
        question = question.offer(&choice.when, settings.unwrap_or_default());
    }
    let as_type = |kind: Type| [(COLUMN_TYPE.key.name_for(&column.name), kind.to_string())];
    if column.kind.is_number() && field.kind.is_number() && wider(&column.kind, &field.kind).is_none() {
        question = question.offer(format!("{name} may be rounded to 15 digits"), as_type(Type::Double));
    }
    let format = COLUMN_FORMAT.key.name_for(&column.name);
    for mut cure in cures.into_iter().filter(|cure| !cure.settings.contains(&as_text)) {
        // The column may have patterns of its own, which hide the table's.
        cure.settings
            .iter_mut()
            .filter(|(key, _)| key == DATE_FORMAT.key.name)
            .for_each(|(key, _)| key.clone_from(&format));
        question = question.offer(cure.when, cure.settings);
    }
    question.offer(format!("{name} is text"), as_type(Type::String))
}
