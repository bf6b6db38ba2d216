//! One table for members of one kind: its columns and its properties.

use super::given::{Findings, Given};
use super::globs;
use super::identifiers::column_names;
use super::keys::{can_be_paired, distinct_keys, keys_of, nameless};
use super::outline::Outline;
use super::sample::Sample;
use super::spellings::Values;
use super::types::Chooser;
use crate::error::{Result, printable};
use crate::format::header::{HEADER_SEARCH, loosely};
use crate::property::catalog::{
    COLUMN_HEADER, FOOTER_COUNT, HEADER, HEADER_COUNT, MEMBERS, OnError, SEPARATOR, TRAILER,
};
use crate::property::verbatim;
use crate::scan::Query;
use crate::schema::{Column, Type};
use crate::table::{Definition, Table};
use std::collections::BTreeSet;
use std::sync::Arc;

const MOST_NOTES_ON_MEMBERS: usize = 3;

pub struct Proposal<'a> {
    pub members: Vec<Outline<'a>>,
    pub columns: Vec<Column>,
    /// The user's own properties come first.
    pub findings: Findings,
    /// The table would also read files that belong to another.
    pub takes_others: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Typing {
    Strings,
    OfSample,
    OfAllRows,
}

/// The columns of all the members together.
struct Headers {
    texts: Vec<String>,
    keys: Vec<String>,
    /// Otherwise fields go to columns by position.
    are_names: bool,
    keys_of_members: Vec<Vec<String>>,
}

impl Headers {
    fn of(given: &Given, members: &[Outline]) -> Self {
        let first = &members[0];
        let listed =
            first.listed_names.clone().or(Some(given.columns.iter().map(|column| column.name.clone()).collect()));
        let listed = listed.filter(|names| names.len() == first.width);
        let has_header = first.header.is_some() && listed.is_none() && !first.is_fixed;
        let texts = listed.or(first.header.clone()).unwrap_or_else(|| vec![String::new(); first.width]);
        let is_alike = |member: &Outline| member.header == first.header && member.margin == 0;
        let can_name_all = distinct_keys(&texts).is_some() || can_be_paired(&texts) && members.iter().all(is_alike);
        let mut headers = Self {
            keys: keys_of(&texts),
            are_names: has_header && can_name_all && given.delimited.columns.looks_for_names(),
            keys_of_members: members
                .iter()
                .map(|member| keys_of(member.header.as_deref().unwrap_or_default()))
                .collect(),
            texts,
        };
        for (member, own_keys) in members.iter().zip(&headers.keys_of_members).skip(1).filter(|_| headers.are_names) {
            for (text, key) in member.header.iter().flatten().zip(own_keys) {
                if !headers.keys.contains(key) {
                    headers.texts.push(text.clone());
                    headers.keys.push(key.clone());
                }
            }
        }
        headers
    }

    fn field_of(&self, column: usize, member: usize) -> Option<usize> {
        let own_keys = &self.keys_of_members[member];
        let is_in_place = !self.are_names || own_keys.get(column) == Some(&self.keys[column]);
        if is_in_place { Some(column) } else { own_keys.iter().position(|key| *key == self.keys[column]) }
    }
}

impl<'a> Proposal<'a> {
    pub(super) fn new(given: &Given, members: Vec<Outline<'a>>, typing: Typing) -> Result<Self> {
        let headers = Headers::of(given, &members);
        let names = column_names(&headers.texts, &given.partition_keys);
        let mut found = findings_of_members(given, &members);
        settle_header(&headers, &names, &members, &mut found);
        let kinds = match typing {
            Typing::Strings => vec![Type::String; names.len()],
            _ => {
                let has_semicolons = members[0].syntax.separator().starts_with(b";");
                let mut chooser =
                    Chooser { given, is_whole: typing == Typing::OfAllRows, has_semicolons, findings: &mut found };
                chooser.types(values_of_columns(&headers, &names, &members))
            }
        };
        let kinds = kinds
            .into_iter()
            .enumerate()
            .map(|(number, kind)| given.columns.get(number).and_then(|listed| listed.kind.clone()).unwrap_or(kind));
        let columns = names.iter().zip(kinds).map(|(name, kind)| Column::new(name, kind)).collect();
        let mut proposal = Self { members, columns, findings: after_the_users(given, found), takes_others: false };
        if headers.are_names && !given.has(&HEADER_COUNT.key) {
            proposal.count_titles(given)?;
        }
        Ok(proposal)
    }

    pub fn definition(&self, given: &Given) -> Definition {
        Definition { columns: self.columns.clone(), own: self.findings.properties.clone(), ..given.definition.clone() }
    }

    /// The reader finds each member's header by itself, unless a title could be a row. A count then covers the title,
    /// and is as small as can be, because it drops as many records from a member that has none.
    fn count_titles(&mut self, given: &Given) -> Result<()> {
        let skipped = || self.members.iter().map(|member| member.skipped);
        let most_to_count = if skipped().any(|skipped| skipped > 1) { skipped().min().unwrap_or(0) } else { 0 };
        if most_to_count > HEADER_SEARCH {
            // The reader does not look so far.
            self.findings.set(&HEADER_COUNT.key, most_to_count.to_string());
            return Ok(());
        }
        for count in 1..=most_to_count {
            if self.finds_all_headers(given)? {
                break;
            }
            self.findings.unset(&HEADER_COUNT.key);
            self.findings.set(&HEADER_COUNT.key, count.to_string());
        }
        Ok(())
    }

    fn finds_all_headers(&self, given: &Given) -> Result<bool> {
        let query = Query::new(Table::new(&self.definition(given))?, |_| false);
        Ok(self.members.iter().all(|member| member.sample.reader(query.clone()).open_first_member().is_ok()))
    }

    /// A query that tries the table: a bad row fails it, whatever the user has set.
    pub fn trial_query(&self, given: &Given, is_selected: impl Fn(usize) -> bool) -> Result<Arc<Query>> {
        let table = Table::new(&self.definition(given))?;
        Ok(Query::new(Table { on_error: OnError::Fail, ..table }, is_selected))
    }

    /// The first member whose sample the table cannot read.
    pub(super) fn first_failure(&self, given: &Given) -> Result<Option<&'a Sample>> {
        let query = self.trial_query(given, |_| false)?;
        Ok(self.members.iter().map(|member| member.sample).find(|sample| sample.read(&query, |_| Ok(())).is_err()))
    }

    pub(super) fn pick_members(&mut self, all: &[Sample]) {
        let is_own = |sample: &&Sample| self.members.iter().any(|member| std::ptr::eq(member.sample, *sample));
        let (own, others): (Vec<_>, Vec<_>) = all.iter().partition(is_own);
        let is_in_other_archive = |other: &&&Sample| {
            other.member.path.is_some() && own.iter().all(|own| own.member.file != other.member.file)
        };
        if let Some(other) = others.iter().find(is_in_other_archive) {
            let file = printable(&other.member.file);
            self.findings.note(format!(
                "{file} has no member of this table, which fails its queries. Move it to another folder."
            ));
        }
        let globs = globs::choose(&own, &others);
        self.takes_others = globs.takes_others;
        if globs.takes_others {
            self.findings.note(
                "The folder holds different tables in separate files. Give each table's files a folder of their own.",
            );
        }
        if let Some(text) = globs.text {
            if !text.contains('*') && own.len() > 1 {
                self.findings.note("decant.members lists the members one by one. Add to it when there are more.");
            }
            self.findings.unset(&MEMBERS.key);
            self.findings.set(&MEMBERS.key, text);
        }
    }
}

fn findings_of_members(given: &Given, members: &[Outline]) -> Findings {
    let mut found = Findings::default();
    let separator = members[0].syntax.separator();
    let is_shared = members.iter().all(|member| member.syntax.separator() == separator && !member.syntax.is_spaced);
    if is_shared && members[0].shows_separator() && given.delimited.separator.is_none() {
        found.set(&SEPARATOR.key, String::from_utf8_lossy(separator));
    }
    found.properties.extend(members.iter().flat_map(|member| member.findings.properties.clone()));
    for note in members.iter().flat_map(|member| &member.findings.notes) {
        if found.notes.len() < MOST_NOTES_ON_MEMBERS && !found.notes.contains(note) {
            found.note(note);
        }
    }
    found.questions =
        members.iter().flat_map(|member| member.findings.questions.clone()).take(MOST_NOTES_ON_MEMBERS).collect();
    settle_trailer(members, &mut found);
    found
}

fn settle_trailer(members: &[Outline], found: &mut Findings) {
    let Some(first) = members.iter().find_map(|member| member.trailer.as_ref()) else { return };
    let has_it = |member: &&Outline| {
        !member.sample.is_whole
            || member.trailer.as_ref().is_some_and(|own| own.start == first.start && own.records == first.records)
    };
    if let Some(bare) = members.iter().find(|member| !has_it(member)) {
        return found
            .note(format!("{} does not end as the others do. Give it a table of its own.", bare.sample.member));
    }
    if first.records > 1 {
        found.set(&FOOTER_COUNT.key, first.records.to_string());
    }
    let count_rows = members.iter().flat_map(|member| &member.trailer).all(|own| own.counts_rows);
    found.set(&TRAILER.key, first.start.clone() + if count_rows { r"(?<rows>\d+)" } else { "" });
}

fn settle_header(headers: &Headers, names: &[String], members: &[Outline], found: &mut Findings) {
    if !headers.are_names {
        if !members[0].is_fixed {
            found.set(&HEADER.key, "position");
        }
        if members[0].header.is_some() && distinct_keys(&headers.texts).is_none() {
            found.note("Too many names in the header are blank or repeated, so fields go to columns by position.");
        }
        // A larger count would take rows from the member that has the fewest titles.
        if let Some(count @ 1..) = members.iter().map(|member| member.skipped).min() {
            found.set(&HEADER_COUNT.key, count.to_string());
        }
        return;
    }
    for (((name, text), key), is_nameless) in
        names.iter().zip(&headers.texts).zip(&headers.keys).zip(nameless(&headers.texts))
    {
        if loosely(name) != *key && !is_nameless {
            found.properties.push((COLUMN_HEADER.key.name_for(name), verbatim(text)));
        }
    }
    let lacks_columns = |(_, own_keys): &(&Outline, &Vec<String>)| own_keys.len() < headers.keys.len();
    if let Some((narrow, _)) = members.iter().zip(&headers.keys_of_members).find(lacks_columns) {
        found.note(format!(
            "{} lacks some columns, which will be NULL. If it is another table, move it.",
            narrow.sample.member
        ));
        if members.iter().any(|member| member.sample.member.path.is_some()) {
            found.set(&HEADER.key, "optional");
        }
    }
}

fn values_of_columns<'v>(headers: &Headers, names: &'v [String], members: &'v [Outline]) -> Vec<Values<'v>> {
    let exporter_of = |member: &'v Outline| (member.syntax.separator(), &member.charset);
    let exporters: BTreeSet<_> = members.iter().map(exporter_of).collect();
    let values = |column, exporter| {
        let own = members.iter().enumerate().filter(|(_, member)| exporter_of(member) == exporter);
        own.filter_map(|(number, member)| Some(member.column(headers.field_of(column, number)?))).flatten().collect()
    };
    let of_column = |(column, name): (usize, &'v String)| Values {
        name,
        exporters: exporters.iter().map(|&exporter| values(column, exporter)).collect(),
    };
    names.iter().enumerate().map(of_column).collect()
}

/// The user's properties, and then the first of ours for each setting that is still open.
fn after_the_users(given: &Given, found: Findings) -> Findings {
    let mut properties = given.definition.own.clone();
    let is_given_count = |key: &str| {
        [&HEADER_COUNT.key, &FOOTER_COUNT.key].iter().any(|count| count.aliases.contains(&key) && given.has(count))
    };
    for (key, value) in found.properties {
        if !is_given_count(&key) && properties.iter().all(|(known, _)| *known != key) {
            properties.push((key, value));
        }
    }
    Findings { properties, notes: found.notes, questions: found.questions }
}
