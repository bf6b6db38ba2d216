//! Writes the columns and the properties of a group's table.

use super::finding::{Findings, in_brackets, setting, value_in};
use super::given::Given;
use super::group::{Group, spellings_of};
use super::identifiers::column_names;
use super::survey::HeaderPlace;
use super::values::{Circumstances, SampledColumn, Typed, choose_types};
use crate::error::Result;
use crate::format::header::loosely;
use crate::property::catalog::{ABOVE, COLUMN_HEADER, END, HEADER, HEADER_COUNT, HEADER_ROWS, RECORDS, SEPARATOR};
use crate::property::{Pairs, verbatim};
use crate::schema::{Column, Type};
use crate::table::Definition;
use std::collections::{BTreeSet, HashSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Strings,
    OfSample,
    OfAllRows,
}

/// How the reader is to find the columns. The earlier ways notice more of what can change in a later delivery.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Names,
    /// A count covers the titles, which the reader would not drop by itself.
    NamesBelowTitles,
    /// Too few fields have names. Those that do must stand in their places.
    NamesInPlace,
    Position,
}

pub struct Draft<'a> {
    given: &'a Given,
    pub group: &'a Group,
    fields: Vec<DraftField>,
    pub findings: Findings,
}

struct DraftField {
    name: String,
    typed: Typed,
    /// Its name would not match its label.
    needs_header: bool,
    /// It has no label and no values, as a margin or a spacer.
    is_void: bool,
    is_repeat: bool,
}

/// A table as it would be stored.
pub struct Drafted {
    pub definition: Definition,
    /// For each column's `COMMENT`.
    pub remarks: Vec<Option<String>>,
}

impl<'a> Draft<'a> {
    pub fn new(given: &'a Given, group: &'a Group, typing: Typing) -> Result<Self> {
        let names = column_names(&group.labels, &given.partition_keys);
        let columns =
            names.into_iter().enumerate().map(|(number, name)| SampledColumn::new(name, group.facts_of(number)));
        let columns: Vec<_> = columns.collect();
        let mut findings = Findings::default();
        let separator = group.members[0].separator.as_deref();
        if let Some(separator) =
            separator.filter(|_| group.members.iter().all(|member| member.separator.as_deref() == separator))
        {
            findings.set(&SEPARATOR.key, String::from_utf8_lossy(separator));
        }
        findings.add(group.findings.clone());
        findings.settings.extend(ending(group));
        let types = if typing == Typing::Strings {
            columns.iter().map(|_| Typed { kind: Type::String, remark: None }).collect()
        } else {
            let given = &given
                .with(&findings.settings.iter().filter(|(key, _)| !given.has_name(key)).cloned().collect::<Pairs>())?;
            let circumstances = Circumstances {
                given,
                is_whole: typing == Typing::OfAllRows,
                separator: separator.unwrap_or_default(),
            };
            let (types, more) = choose_types(&circumstances, &columns)?;
            findings.add(more);
            types
        };
        if let Some(narrow) = group.narrow_member {
            let member = &group.members[narrow].member;
            findings
                .notes
                .push(format!("{member} lacks some columns, which will be NULL. If it is another table, move it."));
        }

        let mut seen = HashSet::new();
        let field = |(((column, typed), label), spelling): (((SampledColumn, Typed), &String), String)| {
            let is_repeat = !label.is_empty() && !seen.insert(spelling.clone());
            // A table of strings keeps the very texts, for a copy's header.
            let is_its_name =
                if typing == Typing::Strings { column.name == *label } else { loosely(&column.name) == spelling };
            DraftField {
                needs_header: !label.is_empty() && !is_repeat && !is_its_name,
                is_void: label.is_empty() && column.facts.is_empty(),
                name: column.name,
                is_repeat,
                typed,
            }
        };
        let fields =
            columns.into_iter().zip(types).zip(&group.labels).zip(spellings_of(&group.labels)).map(field).collect();
        Ok(Self { given, group, fields, findings })
    }

    fn headers(&self) -> impl Iterator<Item = HeaderPlace> + Clone {
        self.group.members.iter().filter_map(|member| member.header)
    }

    /// The ways that are worth a trial, in their order.
    pub fn ways(&self) -> Vec<Way> {
        let first = &self.group.members[0];
        let has_names = first.header.is_some() && !first.is_fixed && self.given.columns.is_empty();
        let has_names = has_names
            && self.given.delimited.columns.looks_for_names()
            && !self.headers().any(|header| header.is_short);
        let has_one_place = self.group.is_in_one_order
            && self.headers().all(|header| Some(header.count) == first.header.map(|own| own.count));
        let needs_count = self.headers().any(|header| header.needs_count);
        let has_titles =
            self.group.members.iter().any(|member| member.titles > 0) && !self.given.has(&HEADER_COUNT.key);
        let ways = [
            (has_names && !(needs_count && has_titles), Way::Names),
            (has_names && has_titles, Way::NamesBelowTitles),
            (has_names && has_one_place, Way::NamesInPlace),
            (!has_names || has_one_place && !self.given.has(&HEADER.key), Way::Position),
        ];
        ways.into_iter().filter(|(is_open, _)| *is_open).map(|(_, way)| way).collect()
    }

    /// A count drops as many records from every member, so it is as small as can be.
    fn count(&self, way: Way) -> usize {
        let members = self.group.members.iter();
        let to_the_rows =
            members.clone().map(|member| member.header.map_or(member.titles, |header| header.count)).min().unwrap_or(0);
        match way {
            Way::Names | Way::NamesBelowTitles if self.headers().any(|header| header.needs_count) => to_the_rows,
            Way::Names => 0,
            Way::NamesBelowTitles => members.map(|member| member.titles).max().unwrap_or(0).min(to_the_rows),
            Way::NamesInPlace | Way::Position => to_the_rows,
        }
    }

    pub fn table(&self, way: Way) -> Result<Drafted> {
        let is_by_name = matches!(way, Way::Names | Way::NamesBelowTitles);
        // Repeated names are paired by counting, and then the void fields count too.
        let has_repeats = self.fields.iter().any(|field| field.is_repeat);
        let used = self.fields.iter().rposition(|field| !field.is_void).map_or(1, |last| last + 1);
        let is_kept =
            |&(number, field): &(usize, &DraftField)| !is_by_name || !field.is_void || has_repeats && number < used;
        let fields: Vec<_> = self.fields.iter().enumerate().filter(is_kept).collect();

        let mut found = self.findings.settings.clone();
        found.extend(self.header_settings(way));
        let (mut columns, mut remarks) = (Vec::new(), Vec::new());
        for (number, field) in fields {
            let label = &self.group.labels[number];
            if field.needs_header && way != Way::Position {
                found.push((COLUMN_HEADER.key.name_for(&field.name), verbatim(label)));
            }
            let headed = (field.needs_header || field.is_repeat).then(|| format!("Headed {}", in_brackets(label)));
            remarks.push(
                headed.into_iter().chain(field.typed.remark.clone()).reduce(|one, other| format!("{one}. {other}")),
            );
            columns.push(Column::new(&field.name, field.typed.kind.clone()));
        }
        for name in self.given.columns_with(&ABOVE.key) {
            columns.push(Column::new(&name, self.given.type_of(&name)?.unwrap_or(Type::String)));
            remarks.push(None);
        }
        found.retain(|(key, _)| !self.given.has_name(key));
        let mut own = [self.given.definition.own.clone(), found].concat();
        // This answer says that all records are rows, as they are without it.
        own.retain(|(key, value)| key != RECORDS.key.name || !value.is_empty());
        Ok(Drafted { definition: Definition { columns, own, ..self.given.definition.clone() }, remarks })
    }

    fn header_settings(&self, way: Way) -> Pairs {
        let first = &self.group.members[0];
        let is_in_archive = self.group.members.iter().any(|member| member.member.path.is_some());
        let mode = match way {
            Way::Position => (!first.is_fixed).then_some("position"),
            _ => (self.group.narrow_member.is_some() && is_in_archive).then_some("optional"),
        };
        let rows = first.header.map(|header| header.rows).filter(|&rows| rows > 1 && way != Way::Position);
        let count = Some(self.count(way)).filter(|&count| count > 0);
        let mode = mode.map(|mode| setting(&HEADER.key, mode));
        [mode, rows.map(|rows| setting(&HEADER_ROWS.key, rows)), count.map(|count| setting(&HEADER_COUNT.key, count))]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// A trailer must be in every member, while an end need not.
fn ending(group: &Group) -> Pairs {
    let mut ended = group.members.iter().filter(|member| member.is_end_seen);
    let Some(best) = ended.clone().find_map(|member| member.endings.first()) else { return Pairs::new() };
    if ended.all(|member| member.endings.contains(best)) {
        return best.clone();
    }
    let ends =
        group.members.iter().filter_map(|member| member.endings.iter().find_map(|ending| value_in(ending, &END.key)));
    let ends = Vec::from_iter(ends.collect::<BTreeSet<_>>());
    if ends.is_empty() { best.clone() } else { vec![setting(&END.key, ends.join("|"))] }
}
