//! The members of one table, and the columns that they have together.

use super::finding::{Findings, Topic};
use super::survey::{MemberSurvey, Survey};
use super::values::Facts;
use crate::format::header::loosely;
use std::collections::HashMap;

/// What a field is known by from one member to the next: its name, and how often that has come before.
type Key = (String, usize);
/// As far as separators and charsets tell them apart.
type Exporter = (Option<Vec<u8>>, String);

pub struct Group {
    pub members: Vec<MemberSurvey>,
    pub labels: Vec<String>,
    columns: HashMap<Key, usize>,
    exporters: Vec<(Exporter, Vec<Facts>)>,
    pub findings: Findings,
    /// The first member that lacks some columns.
    pub narrow_member: Option<usize>,
    /// All members have the same fields in the same order.
    pub is_in_one_order: bool,
}

/// Loosely, as the reader matches names, unless that would confuse `Price ($)` with `Price (€)`.
pub fn spellings_of(labels: &[String]) -> Vec<String> {
    let loose: Vec<_> = labels.iter().map(|label| loosely(label)).collect();
    let mut first_with = HashMap::new();
    let mut is_confusing: HashMap<&String, bool> = HashMap::new();
    for (loose, label) in loose.iter().zip(labels) {
        *is_confusing.entry(loose).or_default() |=
            *first_with.entry(loose).or_insert(label.to_lowercase()) != label.to_lowercase();
    }
    let spelling = |(loose, label): (&String, &String)| {
        if loose.is_empty() || is_confusing[loose] { label.to_lowercase() } else { loose.clone() }
    };
    loose.iter().zip(labels).map(spelling).collect()
}

fn keys_of(labels: &[String]) -> Vec<Key> {
    let mut uses = HashMap::new();
    let key = |spelling: String| (spelling.clone(), *uses.entry(spelling).and_modify(|count| *count += 1).or_insert(0));
    spellings_of(labels).into_iter().map(key).collect()
}

/// Adds the member to the group that it belongs to, or to a new one.
pub fn add_to(groups: &mut Vec<Group>, survey: Survey) {
    let keys = keys_of(&survey.labels);
    let at = groups.iter().position(|group| group.is_table_of(&survey.of_member, &keys)).unwrap_or_else(|| {
        groups.push(Group {
            members: Vec::new(),
            labels: Vec::new(),
            columns: HashMap::new(),
            exporters: Vec::new(),
            findings: Findings::default(),
            narrow_member: None,
            is_in_one_order: true,
        });
        groups.len() - 1
    });
    groups[at].add(survey, keys);
}

impl Group {
    /// Columns may change order, and a few may come and go.
    fn is_table_of(&self, member: &MemberSurvey, keys: &[Key]) -> bool {
        let first = &self.members[0];
        let has_same_fields = keys.len() == self.labels.len()
            && keys.iter().enumerate().all(|(at, key)| self.columns.get(key) == Some(&at));
        let (Some(header), Some(own), false) = (first.header, member.header, first.is_fixed || member.is_fixed) else {
            return has_same_fields
                && first.header.is_some() == member.header.is_some()
                && first.is_fixed == member.is_fixed;
        };
        let named = keys.iter().filter(|(spelling, _)| !spelling.is_empty());
        let shared = named.clone().filter(|key| self.columns.contains_key(*key)).count();
        let most = named.count().max(self.labels.iter().filter(|label| !label.is_empty()).count());
        header.rows == own.rows && (has_same_fields || 2 * shared > most)
    }

    fn add(&mut self, Survey { of_member, labels, facts, mut findings }: Survey, keys: Vec<Key>) {
        let exporter = (of_member.separator.clone(), of_member.charset.clone());
        let own = self.exporters.iter().position(|(known, _)| *known == exporter).unwrap_or_else(|| {
            self.exporters.push((exporter, Vec::new()));
            self.exporters.len() - 1
        });
        let known = self.labels.iter().filter(|label| !label.is_empty()).count();
        let (mut shared, mut added) = (0, 0);
        for (field, ((key, label), facts)) in keys.into_iter().zip(labels).zip(facts).enumerate() {
            let count = self.labels.len();
            let column = *self.columns.entry(key).or_insert(count);
            *if column == count { &mut added } else { &mut shared } += usize::from(!label.is_empty());
            self.labels.extend((column == count).then_some(label));
            self.is_in_one_order &= column == field;
            let columns = &mut self.exporters[own].1;
            columns.resize_with(columns.len().max(column + 1), Facts::default);
            columns[column].merge(&facts);
        }
        if shared < known {
            self.narrow_member.get_or_insert(self.members.len());
        } else if added > 0 && !self.members.is_empty() {
            self.narrow_member.get_or_insert(0);
        }
        // Two members that start with the same names prove them to be names.
        if !self.members.is_empty() && of_member.header.is_some() {
            for questions in [&mut self.findings.questions, &mut findings.questions] {
                questions.retain(|question| question.topic != Topic::FirstRecord);
            }
        }
        self.findings.add(findings);
        self.members.push(of_member);
    }

    /// For each exporter.
    pub fn facts_of(&self, column: usize) -> Vec<Facts> {
        self.exporters.iter().map(|(_, columns)| columns.get(column).cloned().unwrap_or_default()).collect()
    }

    /// About how many bytes it takes up.
    pub fn memory(&self) -> u64 {
        const BYTES_FOR_A_COLUMN: usize = 1 << 10;
        let labels: usize = self.labels.iter().map(String::len).sum();
        (2 * labels + BYTES_FOR_A_COLUMN * self.labels.len() * (1 + self.exporters.len())) as u64
    }

    pub fn rows(&self) -> u64 {
        self.members.iter().map(|member| member.rows).sum()
    }
}
