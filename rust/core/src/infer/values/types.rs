//! Gives each column the type that no sampled value contradicts, and asks where the values cannot tell.

use super::dates::{SPELLINGS, tells_century};
use super::marks::MarkSearch;
use super::nulls;
use super::numbers::decimal;
use super::orders::{ask_for_order, open_spellings};
use super::readings::open_marks;
use super::sampled::{SampledColumn, or_text};
use crate::error::{Result, listed, shown};
use crate::infer::finding::{Findings, Question, Topic, in_brackets};
use crate::infer::given::Given;
use crate::property::catalog::{COLUMN_FORMAT, COLUMN_TYPE, CURRENCY, DECIMAL_MARK, DIALECT, GROUP_MARK, TRIM};
use crate::schema::Type;
use std::collections::{BTreeMap, BTreeSet};

/// What bears on types besides the values.
pub struct Circumstances<'a> {
    pub given: &'a Given,
    /// Every row of every member is in the sample.
    pub is_whole: bool,
    pub separator: &'a [u8],
}

pub struct Typed {
    pub kind: Type,
    /// Why it is not what its values suggest at first sight.
    pub remark: Option<String>,
}

pub fn choose_types(circumstances: &Circumstances, columns: &[SampledColumn]) -> Result<(Vec<Typed>, Findings)> {
    let given = circumstances.given;
    let declared = |(number, column): (usize, &SampledColumn)| {
        Ok(given.type_of(&column.name)?.or(given.columns.get(number).and_then(|listed| listed.kind.clone())))
    };
    let declared = columns.iter().enumerate().map(declared).collect::<Result<Vec<_>>>()?;
    // A column that is to be text has no say in how the others are spelt.
    let open = columns.iter().zip(&declared).filter(|(_, kind)| !kind.as_ref().is_some_and(Type::is_text));
    let open: Vec<_> = open.map(|(column, _)| column).collect();

    let mut chooser = Chooser { circumstances, kinds: BTreeMap::new(), findings: Findings::default() };
    chooser.choose_numbers(&open)?;
    chooser.choose_dates(&open);
    chooser.settle_the_rest(columns, &open);
    let typed = |(column, declared): (&SampledColumn, Option<Type>)| match declared {
        Some(kind) => Typed { kind, remark: None },
        None => {
            let kind = chooser.kinds.get(column.name.as_str()).cloned().unwrap_or(Type::String);
            Typed { remark: remark_on(column, &kind), kind }
        }
    };
    Ok((columns.iter().zip(declared).map(typed).collect(), chooser.findings))
}

struct Chooser<'a> {
    circumstances: &'a Circumstances<'a>,
    /// Of the columns that are not STRING.
    kinds: BTreeMap<&'a str, Type>,
    findings: Findings,
}

impl<'a> Chooser<'a> {
    fn choose_numbers(&mut self, columns: &[&'a SampledColumn]) -> Result<()> {
        let Circumstances { given, is_whole, separator } = *self.circumstances;
        let is_readable =
            |column: &SampledColumn| given.allows(&CURRENCY.key) || !column.facts.numbers.has_accountants_signs;
        let mut numeric: Vec<_> =
            columns.iter().copied().filter(|column| column.facts.are_numbers() && is_readable(column)).collect();
        self.ask_about_versions(&mut numeric)?;
        let open = open_marks(given);
        let marks = match (MarkSearch { open: &open, columns: numeric.clone(), separator }).settle() {
            Ok(marks) => marks,
            Err(question) => {
                self.findings.questions.push(*question);
                numeric.retain(|column| column.facts.numbers.marked == 0);
                0
            }
        };
        if open[marks].decimal != '.' {
            self.findings.set(&DECIMAL_MARK.key, open[marks].decimal);
        }
        open[marks].group.into_iter().for_each(|group| self.findings.set(&GROUP_MARK.key, group));

        let kinds = numeric.iter().filter_map(|&column| Some((column, column.facts.numbers.kind(marks, is_whole)?)));
        let kinds: Vec<_> = kinds.collect();
        // A column of zeros beside amounts will hold amounts next month.
        let amounts = kinds.iter().filter(|(_, kind)| matches!(kind, Type::Decimal { .. }));
        let for_zeros =
            amounts.map(|(column, _)| column.facts.numbers.scale(marks)).max().and_then(|scale| decimal(1, scale));
        let mut currencies = None;
        for (column, kind) in kinds {
            let numbers = &column.facts.numbers;
            if numbers.has_accountants_signs {
                currencies.get_or_insert_with(BTreeSet::new).extend(numbers.currencies.iter().cloned());
            }
            self.kinds.insert(&column.name, for_zeros.clone().filter(|_| !numbers.has_other_than_zero).unwrap_or(kind));
        }
        if let Some(currencies) = currencies {
            self.findings.set(&CURRENCY.key, Vec::from_iter(currencies).join(","));
        }
        Ok(())
    }

    /// Takes the columns out that may be versions.
    fn ask_about_versions(&mut self, numeric: &mut Vec<&SampledColumn>) -> Result<()> {
        for column in std::mem::take(numeric) {
            let is_declared = self.circumstances.given.type_of(&column.name)?.is_some();
            let Some([short, long]) = column.facts.numbers.twin_versions().filter(|_| !is_declared) else {
                numeric.push(column);
                continue;
            };
            let evidence =
                format!("{} and {} in the column {} would be one number", shown(short), shown(long), column.name);
            let as_number = (COLUMN_TYPE.key.name_for(&column.name), "DECIMAL(18,4)".into());
            self.findings
                .questions
                .push(or_text(Question::new(Topic::Spelling, evidence), [column]).offer("they are", [as_number]));
        }
        Ok(())
    }

    fn choose_dates(&mut self, columns: &[&'a SampledColumn]) {
        let given = self.circumstances.given;
        let dated: Vec<_> = columns.iter().copied().filter(|column| column.facts.are_dates()).collect();
        let mut doubtful: BTreeMap<Vec<usize>, Vec<_>> = BTreeMap::new();
        for &column in &dated {
            if column.facts.dates.example.is_some() {
                match &open_spellings(column, &dated)[..] {
                    _ if !given.allows(&COLUMN_FORMAT.key) => continue,
                    [] => continue,
                    &[only] if tells_century(only) => {
                        self.findings.settings.push((COLUMN_FORMAT.key.name_for(&column.name), SPELLINGS[only].into()));
                    }
                    several => {
                        doubtful.entry(several.into()).or_default().push(column);
                        continue;
                    }
                }
            }
            self.kinds.extend(column.facts.dates.kind().map(|kind| (column.name.as_str(), kind)));
        }
        for (number, (open, columns)) in doubtful.iter().enumerate() {
            self.findings.questions.push(ask_for_order(given, columns, open, number == 0));
        }
    }

    fn settle_the_rest(&mut self, all: &[SampledColumn], open: &[&'a SampledColumn]) {
        let given = self.circumstances.given;
        for &SampledColumn { name, facts, .. } in open {
            let boolean = (facts.booleans > 0 && facts.booleans == facts.count()).then_some(Type::Boolean);
            self.kinds.extend(facts.own_pattern.kind().or(boolean).map(|kind| (name.as_str(), kind)));
        }
        let typed: Vec<_> =
            open.iter().copied().filter(|column| self.kinds.contains_key(column.name.as_str())).collect();
        if typed.iter().any(|column| column.facts.is_padded_with_tabs) && given.leaves_open(&TRIM.key) {
            self.findings.set(&TRIM.key, true);
        }
        if all.iter().any(|column| column.facts.has_codes_for_excel) && given.leaves_open(&DIALECT.key) {
            self.findings.set(&DIALECT.key, "excel");
        }
        for column in nulls::settle(given, all, &typed, &mut self.findings) {
            self.kinds.remove(column.name.as_str());
        }
    }
}

fn remark_on(SampledColumn { name, facts, .. }: &SampledColumn, kind: &Type) -> Option<String> {
    let figures = facts.count() - facts.texts;
    if kind.is_number() && !facts.numbers.has_other_than_dates {
        Some(format!("If these are dates, make it DATE and set {} to yyyyMMdd", COLUMN_FORMAT.key.name_for(name)))
    } else if !kind.is_text() {
        let marks: Vec<_> = facts.marks.iter().filter(|mark| !mark.trim().is_empty()).map(in_brackets).collect();
        (!marks.is_empty()).then(|| format!("NULL stands for {}", listed(marks.into_iter())))
    } else if facts.texts > 0 {
        (figures > facts.texts)
            .then(|| format!("STRING because of {}", listed(facts.first_texts.iter().map(in_brackets))))
    } else if facts.are_numbers() || facts.are_dates() {
        let example = facts.numbers.example.as_ref().or(facts.dates.example.as_ref())?;
        Some(format!("STRING because no one spelling is proven for values such as {}", in_brackets(example)))
    } else {
        let is_mixed = [facts.numbers.count, facts.dates.count, facts.booleans].iter().all(|&count| count < figures);
        is_mixed.then(|| "STRING because it mixes numbers, dates or booleans".into())
    }
}
