//! The table that one file would have by itself.

use super::edit;
use crate::error::{ErrorKind, Result};
use crate::format::header::loosely;
use crate::host::FileInfo;
use crate::infer::finding::{Question, Topic, value_in};
use crate::infer::folder::Folder;
use crate::infer::given::Given;
use crate::infer::proposal::Proposal;
use crate::infer::tables::infer;
use crate::property::catalog::*;
use crate::property::{Key, Pairs, Properties};
use crate::table::Definition;
use regex::Regex;

/// What the file must show for itself. The table's other properties say where its rows stand, and hold for all files.
static FOUND_ANEW: [&Key; 12] = [
    &CHARSET.key,
    &SEPARATOR.key,
    &HIVE_SEPARATOR.key,
    &REQUIRE.key,
    &ON_ERROR.key,
    &DATE_FORMAT.key,
    &TIMESTAMP_FORMATS.key,
    &NULL_VALUES.key,
    &CURRENCY.key,
    &GROUP_MARK.key,
    &WRITE_TRAILER.key,
    &WRITE_TITLE.key,
];

pub struct Lone {
    pub proposal: Proposal,
    pub properties: Properties,
}

impl Lone {
    /// Without a table, it gives the question on the file's charset, if that is what is open.
    pub fn of(
        folder: &Folder,
        file: &FileInfo,
        table: &Definition,
        answers: &Pairs,
    ) -> Result<std::result::Result<Self, Option<Question>>> {
        let in_force = table.properties()?.get(&CHARSET)?;
        let mut charsets = vec![None, Some(in_force.as_str()), value_in(answers, &CHARSET.key)];
        charsets.retain(|charset| charset.is_none_or(|name| !name.eq_ignore_ascii_case("UTF-8")));
        // Text of ASCII fits any charset, and then the table's is no change.
        charsets.sort_by_key(|charset| *charset != Some(in_force.as_str()));
        let mut question = None;
        for charset in charsets {
            let mut own = layout_of(table);
            charset.into_iter().for_each(|charset| edit::set(&mut own, CHARSET.key.name, charset.into()));
            let given = Given::new(Definition { columns: Vec::new(), own, partition: Pairs::new(), ..table.clone() })?;
            let mut inference = match infer(&given, &folder.with_only(file)) {
                Err(error) if error.kind == ErrorKind::Host => return Err(error),
                Err(_) => continue,
                Ok(inference) => inference,
            };
            question = question.or(inference.question.filter(|question| question.topic == Topic::Charset));
            if let Some(proposal) = inference.tables.pop().filter(|only| only.works() && inference.tables.is_empty()) {
                return Ok(Ok(Self { properties: proposal.definition.properties()?, proposal }));
            }
        }
        Ok(Err(question))
    }

    /// A name as the header spells it.
    pub fn as_headed(&self, name: String) -> String {
        let mut labels = self.proposal.labels.iter();
        labels
            .find(|label| **label == name || !loosely(label).is_empty() && loosely(label) == loosely(&name))
            .cloned()
            .unwrap_or(name)
    }

    pub fn has_header(&self) -> bool {
        self.proposal.surveys.iter().any(|survey| survey.header.is_some())
    }
}

fn layout_of(table: &Definition) -> Pairs {
    let is_found_anew = |name: &str| {
        name.starts_with("decant.column.") || FOUND_ANEW.iter().any(|key| key.names().any(|own| own == name))
    };
    // The file may call a summed column otherwise.
    let sum = Regex::new(r"\(\?P?<sum_\w+>").expect("a valid expression");
    let kept = table.own.iter().filter(|(name, _)| !is_found_anew(name));
    kept.map(|(name, value)| (name.clone(), sum.replace_all(value, "(?:").into())).collect()
}
