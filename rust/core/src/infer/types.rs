//! Chooses the narrowest type that keeps every sampled value whole, and asks where the values cannot tell.

use super::dates::{Hint, LIKELY_CENTURY_START, Reading, moment_type, readings};
use super::given::{Findings, Given};
use super::numbers::{are_numbers, as_double, number_type};
use super::spellings::{Values, is_figure, settle_currency, settle_null_values};
use crate::error::shown;
use crate::property::catalog::{CENTURY_START, COLUMN_FORMAT, DATE_FORMAT, DECIMAL_MARK, DIALECT, GROUP_MARK, NULL};
use crate::schema::Type;
use crate::values::number::Marks;
use crate::values::pattern::Pattern;
use crate::values::{datetime, is_null_spelling, trim_spaces};
use std::collections::BTreeSet;

/// A column's values without their spaces, and without those that are NULL.
struct Filled<'a> {
    name: &'a str,
    all: Vec<&'a [u8]>,
    exporters: Vec<Vec<&'a [u8]>>,
}

impl Values<'_> {
    fn filled(&self, null: &[u8]) -> Filled<'_> {
        let is_filled = |value: &&[u8]| !value.is_empty() && *value != null;
        let exporters = self
            .exporters
            .iter()
            .map(|values| values.iter().map(|value| trim_spaces(value)).filter(is_filled).collect());
        let exporters: Vec<Vec<_>> = exporters.collect();
        Filled { name: self.name, all: exporters.concat(), exporters }
    }

    fn holds(&self, text: &[u8]) -> bool {
        self.exporters.iter().flatten().any(|value| trim_spaces(value) == text)
    }
}

impl<'a> Filled<'a> {
    fn of_each_exporter(&self) -> impl Iterator<Item = &Vec<&'a [u8]>> {
        self.exporters.iter().filter(|values| !values.is_empty())
    }
}

pub struct Chooser<'a> {
    pub given: &'a Given,
    /// Every row of every member is in the sample.
    pub is_whole: bool,
    /// Spreadsheets that separate with semicolons mostly write decimal commas.
    pub has_semicolons: bool,
    pub findings: &'a mut Findings,
}

impl Chooser<'_> {
    pub fn types(&mut self, mut columns: Vec<Values>) -> Vec<Type> {
        let null = self.null_text(&columns);
        settle_null_values(self.given, &mut columns, &null, self.findings);
        settle_currency(self.given, &mut columns, &null, self.findings);
        let columns: Vec<_> = columns.iter().map(|column| column.filled(&null)).collect();
        let marks = self.marks(&columns).map(|marks| self.without_unproven_group(marks, &columns));
        if let Some(Marks { decimal, group }) = marks {
            if decimal != '.' {
                self.findings.set(&DECIMAL_MARK.key, decimal);
            }
            group.into_iter().for_each(|group| self.findings.set(&GROUP_MARK.key, group));
        }
        columns.iter().map(|column| self.type_of(column, marks).unwrap_or(Type::String)).collect()
    }

    fn type_of(&mut self, column: &Filled, marks: Option<Marks>) -> Option<Type> {
        let values = Some(&column.all).filter(|values| !values.is_empty())?;
        if values.iter().all(|value| value.eq_ignore_ascii_case(b"true") || value.eq_ignore_ascii_case(b"false")) {
            return Some(Type::Boolean);
        }
        // Where the marks are in doubt, numbers without any are still numbers.
        let marks = marks.or((!values.iter().any(|value| has_marks(value))).then_some(Marks::PLAIN));
        let kind =
            (self.own_pattern(column.name).and_then(|pattern| moment_type(values, Some(&pattern), Hint::AreDates)))
                .or_else(|| number_type(values, marks?, self.is_whole))
                .or_else(|| self.date_type(column));
        if kind.as_ref().is_some_and(Type::is_number)
            && values.iter().all(|value| value.len() == 8 && datetime::parse(value).is_some())
        {
            let key = COLUMN_FORMAT.key.name_for(column.name);
            self.findings.note(format!("If {} is a date, add -p {key}=yyyyMMdd.", shown(values[0])));
        }
        if kind.is_none() {
            self.note_mixed_spellings(column);
        }
        kind
    }

    fn note_mixed_spellings(&mut self, column: &Filled) {
        let spelling = |values: &Vec<&[u8]>| {
            let decimal_mark =
                Marks::USUAL.iter().find(|&&marks| are_numbers(values, marks)).map(|marks| marks.decimal.to_string());
            decimal_mark.or_else(|| readings(values).pop().map(|reading| reading.pattern))
        };
        if column
            .of_each_exporter()
            .map(spelling)
            .collect::<Option<BTreeSet<_>>>()
            .is_some_and(|spellings| spellings.len() > 1)
        {
            let examples: Vec<_> = column.of_each_exporter().map(|values| shown(values[0])).collect();
            self.findings.note(format!(
                "The column {} stays STRING, because the files spell it differently: {}. Give each kind a table of its own.",
                column.name,
                examples.join(", ")
            ));
        }
    }

    /// A spelling of NULL is declared if it alone keeps a column from a type, and no text would be lost to it.
    fn null_text(&mut self, columns: &[Values]) -> Vec<u8> {
        let in_force = self.given.with(&self.findings.properties).ok();
        let in_force = in_force.as_ref().unwrap_or(self.given);
        let usual = in_force.delimited.columns.rules.spelling.null.clone();
        if in_force.has(&NULL.key) || in_force.has(&DIALECT.key) || columns.iter().any(|column| column.holds(&usual)) {
            return usual;
        }
        let stands_for_null = |text: &&[u8]| {
            let holders = columns.iter().filter(|column| column.holds(text));
            let are_typed: Vec<_> =
                holders.map(|column| column.filled(text).all.iter().all(|value| is_figure(value))).collect();
            are_typed.contains(&true) && (!are_typed.contains(&false) || text.eq_ignore_ascii_case(b"NULL"))
        };
        let spellings: BTreeSet<_> = columns
            .iter()
            .flat_map(|column| column.filled(&usual).all)
            .filter(|value| is_null_spelling(value))
            .collect();
        let [null] = spellings.into_iter().filter(stands_for_null).collect::<Vec<_>>()[..] else { return usual };
        self.findings.set(&NULL.key, String::from_utf8_lossy(null));
        null.into()
    }

    /// The marks that make numbers of the most columns. `None` if two readings do that equally.
    fn marks(&mut self, columns: &[Filled]) -> Option<Marks> {
        if self.given.has(&DECIMAL_MARK.key) || self.given.has(&GROUP_MARK.key) || !self.given.allows(&GROUP_MARK.key) {
            return Some(self.given.delimited.columns.rules.spelling.marks);
        }
        let numeric = |marks| columns.iter().filter(move |column| are_numbers(&column.all, marks));
        let counts = Marks::USUAL.map(|marks| numeric(marks).count());
        let most = counts.iter().max();
        let mut best =
            Marks::USUAL.into_iter().zip(&counts).filter(|(_, count)| Some(*count) == most).map(|(marks, _)| marks);
        let first = best.next()?;
        let is_beyond_doubt = first == Marks::PLAIN && !self.has_semicolons;
        let rival = best.find(|rival| rival.decimal != first.decimal).filter(|_| !is_beyond_doubt);
        let example = numeric(first).flat_map(|column| &column.all).find(|value| has_marks(value));
        let Some((rival, example)) = rival.zip(example) else { return Some(first) };
        let choice = |marks| {
            let reading = as_double(example, marks).map_or("text".into(), |value| value.to_string());
            format!("\n  {}  reads it as {reading}", options(marks))
        };
        let choices = choice(first) + &choice(rival);
        self.findings.ask(format!(
            "Numbers such as {} can be read in two ways, so they stay STRING. Choose:{choices}",
            shown(example)
        ));
        None
    }

    /// A point or a comma is taken to group digits only where each exporter that uses it has a value that proves it.
    fn without_unproven_group(&mut self, marks: Marks, columns: &[Filled]) -> Marks {
        let Some(group @ ('.' | ',')) = marks.group.filter(|_| !self.given.has(&GROUP_MARK.key)) else { return marks };
        let count = |value: &[u8], mark: char| value.iter().filter(|&&byte| char::from(byte) == mark).count();
        for exporter in 0..columns[0].exporters.len() {
            let numeric =
                columns.iter().map(|column| &column.exporters[exporter]).filter(|values| are_numbers(values, marks));
            let grouped: Vec<_> = numeric.flatten().filter(|value| count(value, group) > 0).collect();
            if !grouped.is_empty() && grouped.iter().all(|value| count(value, group) + count(value, marks.decimal) == 1)
            {
                self.findings.ask(format!(
                    "Nothing proves that the mark in {} groups digits, so such columns stay STRING. If it does, add {}",
                    shown(grouped[0]),
                    options(marks)
                ));
                return Marks { group: None, ..marks };
            }
        }
        marks
    }

    fn own_pattern(&self, column: &str) -> Option<Pattern> {
        let properties = self.given.definition.properties().ok()?;
        let text = properties.given_for(&COLUMN_FORMAT, column).ok()?.or(properties.given(&DATE_FORMAT).ok()?)?;
        Pattern::new(text.split(" | ").next()?, properties.given(&CENTURY_START).ok()?.map(|year| year as i64)).ok()
    }

    fn date_type(&mut self, column: &Filled) -> Option<Type> {
        let hint = if self.own_pattern(column.name).is_some() { Hint::AreDates } else { Hint::None };
        if let Some(kind) = moment_type(&column.all, None, hint) {
            return Some(kind);
        }
        if !self.given.allows(&COLUMN_FORMAT.key) {
            return None;
        }
        let mut possible = readings(&column.all);
        // One exporter's 25th says nothing of another's order, except with points, where the day always comes first.
        if matches!(&possible[..], [only] if !only.pattern.starts_with("dd.")) {
            let doubtful = column.of_each_exporter().map(|values| readings(values)).find(|own| own.len() > 1);
            possible = doubtful.unwrap_or(possible);
        }
        match &possible[..] {
            [] => {}
            [first, ..] if !first.tells_century() && column.all.iter().any(|value| is_like_version(value)) => {}
            [only] if only.tells_century() => {
                self.findings.properties.push((COLUMN_FORMAT.key.name_for(column.name), only.pattern.clone()));
                return Some(only.kind.clone());
            }
            several => self.ask_for_pattern(column, several),
        }
        None
    }

    fn ask_for_pattern(&mut self, column: &Filled, possible: &[Reading]) {
        let example = column.all[0];
        // One answer serves all the columns that are spelt alike.
        let is_asked =
            |question: &String| possible.iter().all(|reading| question.contains(&format!("={} ", reading.pattern)));
        if self.findings.questions.iter().any(is_asked) {
            return;
        }
        let mut question = format!(
            "The column {} stays STRING, because {} does not tell which date it is. Choose:",
            column.name,
            shown(example)
        );
        for reading in possible {
            question += &format!("\n  -p {}={}", DATE_FORMAT.key.name, reading.pattern);
            if !reading.tells_century() {
                question += &format!(" -p {}={LIKELY_CENTURY_START}", CENTURY_START.key.name);
            }
            question += &format!("  reads it as {}", reading.spelt_out(example).unwrap_or_default());
        }
        self.findings.ask(question);
    }
}

/// `1.2.10` could be a date, but those who shorten the year of one with points write `01.02.10`.
fn is_like_version(value: &[u8]) -> bool {
    matches!(value, [_, b'.', ..] | [_, _, b'.', _, b'.', ..])
}

fn has_marks(value: &[u8]) -> bool {
    value.iter().any(|byte| b".,".contains(byte))
}

fn options(Marks { decimal, group }: Marks) -> String {
    let group = group.map(|group| format!(" -p {}='{group}'", GROUP_MARK.key.name));
    format!("-p {}='{decimal}'{}", DECIMAL_MARK.key.name, group.unwrap_or_default())
}
