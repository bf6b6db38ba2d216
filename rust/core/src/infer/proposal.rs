//! A table that has been tried on its sample, with what is still open about it.

use super::draft::{Draft, Drafted, Typing, Way};
use super::finding::{Question, setting};
use super::folder::Delivery;
use super::given::Given;
use super::group::Group;
use super::survey::MemberSurvey;
use super::trial::{Failure, PrintedRow, Trial};
use crate::error::{Error, Result};
use crate::property::Pairs;
use crate::property::catalog::{Promise, REQUIRE};
use crate::table::Definition;
use crate::wrapping::Member;

pub struct Proposal {
    /// The user's own properties come first.
    pub definition: Definition,
    /// For each column's `COMMENT`.
    pub remarks: Vec<Option<String>>,
    /// Until they are answered, the table keeps what is in doubt: as rows and as STRING, where it can.
    pub questions: Vec<Question>,
    pub notes: Vec<String>,
    /// Empty for JSON Lines.
    pub surveys: Vec<MemberSurvey>,
    pub members: Vec<Member>,
    pub first_rows: Vec<PrintedRow>,
    pub has_rows_between: bool,
    pub last_rows: Vec<PrintedRow>,
    /// The header's texts.
    pub(super) labels: Vec<String>,
    pub(super) rows: u64,
    /// What picks its members among the others. `None` if nothing can.
    pub(super) selection: Option<Pairs>,
    pub(super) failure: Option<Failure>,
}

/// What the sample leaves out besides the rest of each member.
#[derive(Clone, Copy, Default)]
pub struct Gaps {
    pub has_unseen_members: bool,
    pub has_empty_members: bool,
}

impl Proposal {
    /// Tries the ways of finding the columns, and takes the first that the reader can follow.
    pub(super) fn tried(
        given: &Given,
        delivery: &dyn Delivery,
        group: &Group,
        typing: Typing,
        gaps: Gaps,
    ) -> Result<Self> {
        let draft = Draft::new(given, group, typing)?;
        let checks_counts = draft.findings.questions.is_empty()
            && given
                .table
                .formats
                .own
                .named_columns()
                .is_none_or(|columns| columns.has_empty_rows && !columns.keeps_empty_rows);
        let mut best: Option<(Drafted, Vec<Promise>, Trial)> = None;
        for way in draft.ways() {
            let drafted = draft.table(way)?;
            let needed = needed_promises(given, group, way, typing);
            let trial =
                Trial::run(given, delivery, &requiring(&drafted.definition, &needed), &group.members, checks_counts)?;
            let is_final = trial.failure.as_ref().is_none_or(|failure| !failure.is_about_header);
            if is_final || best.is_none() {
                best = Some((drafted, needed, trial));
            }
            if is_final {
                break;
            }
        }
        let (Drafted { mut definition, remarks }, needed, trial) =
            best.ok_or_else(|| Error::internal("no way to a table"))?;
        if !given.has(&REQUIRE.key) && typing != Typing::Strings {
            let format = definition.properties()?.format;
            let is_kept = |promise: &Promise| match promise {
                _ if needed.contains(promise) => true,
                Promise::Header | Promise::AnyHeader => false,
                Promise::Rows if gaps.has_empty_members => false,
                _ => promise.is_kept_by(format) && trial.keeps(*promise) && trial.failure.is_none(),
            };
            let kept: Vec<_> = REQUIRE.kind.0.iter().map(|(_, promise)| *promise).filter(is_kept).collect();
            definition = requiring(&definition, &kept);
        }
        let mut notes = draft.findings.notes;
        notes.extend(
            (typing == Typing::OfSample)
                .then(|| "The types come from a sample. `check --ddl` tries them on every row.".into()),
        );
        Ok(Self {
            definition,
            remarks,
            questions: draft.findings.questions,
            notes,
            members: group.members.iter().map(|survey| survey.member.clone()).collect(),
            surveys: group.members.clone(),
            first_rows: trial.first_rows,
            has_rows_between: trial.has_rows_between,
            last_rows: trial.last_rows,
            labels: group.labels.clone(),
            rows: group.rows(),
            selection: Some(Pairs::new()),
            failure: trial.failure,
        })
    }

    /// Hive's own SerDe reads the lines.
    pub fn is_json(&self) -> bool {
        self.surveys.is_empty()
    }

    /// Whether it reads its sample, and no other table's files.
    pub fn works(&self) -> bool {
        self.failure.is_none() && self.selection.is_some()
    }
}

/// Those without which the table could lose values or rows without a word.
fn needed_promises(given: &Given, group: &Group, way: Way, typing: Typing) -> Vec<Promise> {
    let is_by_name = matches!(way, Way::Names | Way::NamesBelowTitles);
    let needed = [
        (is_by_name && group.narrow_member.is_none(), Promise::Header),
        (!group.members[0].is_fixed, Promise::AllFields),
    ];
    let is_ours = !given.has(&REQUIRE.key) && typing != Typing::Strings;
    needed.into_iter().filter(|(is_needed, _)| *is_needed && is_ours).map(|(_, promise)| promise).collect()
}

fn requiring(definition: &Definition, promises: &[Promise]) -> Definition {
    let words: Vec<_> = promises.iter().map(|promise| promise.word()).collect();
    let mut definition = definition.clone();
    definition.own.extend((!words.is_empty()).then(|| setting(&REQUIRE.key, words.join(","))));
    definition
}
