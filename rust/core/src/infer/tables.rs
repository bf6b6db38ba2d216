//! The way from a delivery to its proposals.

use super::draft::Typing;
use super::finding::{Choice, Question, Topic, setting, value_in};
use super::folder::{Coverage, Delivery, Folder, Glance, MOST_MEMBERS};
use super::given::Given;
use super::globs;
use super::group::{self, Group};
use super::json::JsonKeys;
use super::proposal::{Gaps, Proposal};
use super::survey::{Surveyed, survey};
use super::trial::Failure;
use crate::advice::{Change, Offer};
use crate::budget::Reservation;
use crate::check::cures::{COUNT_BELOW, CUT_RECORDS, Cure, DROP_PROMISE, PAD_RECORDS, TRIM_SPACES};
use crate::error::{Error, ErrorKind, Result, listed};
use crate::format::delimited::Document;
use crate::property::Pairs;
use crate::property::catalog::{COLUMN_TYPE, HEADER, TABLE_KEYS};
use crate::schema::{Column, Type};
use crate::table::Definition;
use crate::wrapping::{Content, Member};

/// How many answers, one after another, a table may need before it reads its sample.
const MOST_STEPS: usize = 3;
/// The reader knows one record when it offers these. Inference knows all, and offers them where they are right.
static OWN_CURES: [&Cure; 4] = [&PAD_RECORDS, &CUT_RECORDS, &COUNT_BELOW, &DROP_PROMISE];

pub struct Inference {
    /// One for each kind of member.
    pub tables: Vec<Proposal>,
    /// Set if no table can be proposed until it is answered.
    pub question: Option<Question>,
    pub notes: Vec<String>,
}

/// What the surveys of some members come to.
#[derive(Default)]
struct Gathered {
    groups: Vec<Group>,
    json: JsonKeys,
    json_members: Vec<Member>,
    question: Option<Question>,
    has_empty_members: bool,
    coverage: Coverage,
    memory: Reservation,
}

pub fn infer(given: &Given, folder: &Folder) -> Result<Inference> {
    let mut gathered = gather(given, folder, None)?;
    if gathered.question.is_some() {
        return Ok(Inference { tables: Vec::new(), question: gathered.question, notes: Vec::new() });
    }
    if !gathered.groups.is_empty() {
        gathered.leave_out_json()?;
    }
    let gaps = Gaps { has_unseen_members: gathered.coverage.is_partial, has_empty_members: gathered.has_empty_members };
    let solver = Solver { delivery: folder, gaps };
    let mut tables = gathered.groups.iter().map(|group| solver.propose(given, group)).collect::<Result<Vec<_>>>()?;
    if tables.len() > 1 || !gathered.coverage.foreign.is_empty() {
        globs::pick_members(&mut tables);
    }
    let Coverage { is_partial, foreign } = &gathered.coverage;
    let mut notes: Vec<_> = foreign.iter().map(|error| format!("Left out: {error}.")).collect();
    notes.extend(is_partial.then(|| {
        format!("At most {MOST_MEMBERS} members were looked at. decant.files and decant.members pick others.")
    }));
    if tables.is_empty() {
        let nothing = || Error::data("there is no text to inspect: the folder or its files are empty");
        let error = foreign.first().cloned().unwrap_or_else(nothing);
        tables.push(json_table(given, gathered.json, gathered.json_members)?.ok_or(error)?);
    }
    let names = tables.iter().flat_map(|table| &table.definition.columns).map(|column| column.name.as_str());
    given.refuse_idle_types(&names.collect::<Vec<_>>())?;
    Ok(Inference { tables, question: None, notes })
}

/// A table that gives each field of one member as it is. It asks nothing, and leaves out only what is proven to be no row.
pub fn table_of_strings(given: &Given, glance: &Glance) -> Result<Definition> {
    // Invalid bytes and documents are for the reader to refuse.
    let trusting = Given { asks_for_charset: false, ..given.clone() };
    let mut gathered = gather(&trusting, glance, None).or_else(|error| match error.kind {
        ErrorKind::Foreign => Ok(Gathered::default()),
        _ => Err(error),
    })?;
    let Some(group) = gathered.groups.first_mut() else {
        return Ok(Definition { columns: vec![Column::new("c1", Type::String)], ..given.definition.clone() });
    };
    if !glance.is_whole {
        group.members[0].endings.clear();
        group.members[0].is_count_exact = false;
    }
    let mut table = Proposal::tried(given, glance, group, Typing::Strings, Gaps::default())?.definition;
    // The next member gets a table of its own, so it need not agree with this one.
    if given.leaves_open(&HEADER.key) && value_in(&table.own, &HEADER.key).is_none() && !group.members[0].is_fixed {
        table.own.push(setting(&HEADER.key, "optional"));
    }
    Ok(table)
}

fn gather(given: &Given, delivery: &dyn Delivery, only: Option<&[Member]>) -> Result<Gathered> {
    let mut gathered = Gathered::default();
    let mut is_end_seen = false;
    let walk = delivery.walk(given, only, &mut |mut visit| {
        let (member, account) = (visit.member.clone(), visit.account());
        let held = gathered.groups.iter().map(Group::memory).sum::<u64>();
        gathered.memory.grow_to(held, &account, &mut || visit.heed_cancel())?;
        let must_see_end = !is_end_seen && (visit.is_for_an_end || only.is_some_and(|only| only.len() == 1));
        match survey(given, visit, must_see_end, &mut gathered.json)? {
            Surveyed::Empty => gathered.has_empty_members = true,
            Surveyed::JsonLines => gathered.json_members.push(member),
            Surveyed::Open(question) => {
                gathered.question = Some(Question { member: Some(member), ..question });
                return Err(Error::usage("a question ends the walk"));
            }
            Surveyed::Table(survey) => {
                is_end_seen |= survey.of_member.is_end_seen;
                group::add_to(&mut gathered.groups, *survey);
            }
        }
        Ok(())
    });
    if gathered.question.is_none() {
        gathered.coverage = walk?;
    }
    Ok(gathered)
}

impl Gathered {
    /// Beside delimited text, it is as foreign as a PDF.
    fn leave_out_json(&mut self) -> Result<()> {
        for member in self.json_members.drain(..) {
            let error = Document::JsonLines.refusal().at(&member);
            if member.path.is_none() {
                return Err(error);
            }
            self.coverage.foreign.push(error);
        }
        Ok(())
    }
}

fn json_table(given: &Given, keys: JsonKeys, members: Vec<Member>) -> Result<Option<Proposal>> {
    let (columns, left_out) = keys.into_columns(given)?;
    let mut notes = vec!["These files are JSON Lines, which Hive's own SerDe reads.".to_owned()];
    notes.extend(
        (!left_out.is_empty()).then(|| format!("No column can take the keys {}.", listed(left_out.into_iter()))),
    );
    Ok((!columns.is_empty()).then(|| Proposal {
        remarks: vec![None; columns.len()],
        definition: Definition { columns, ..given.definition.clone() },
        questions: Vec::new(),
        notes,
        surveys: Vec::new(),
        members,
        first_rows: Vec::new(),
        has_rows_between: false,
        last_rows: Vec::new(),
        labels: Vec::new(),
        rows: 0,
        selection: Some(Pairs::new()),
        failure: None,
    }))
}

/// Tries answers out, by inferring again as if the user had given them.
struct Solver<'a> {
    delivery: &'a dyn Delivery,
    gaps: Gaps,
}

impl Solver<'_> {
    fn tried(&self, given: &Given, group: &Group) -> Result<Proposal> {
        let is_whole = !self.gaps.has_unseen_members && group.members.iter().all(|member| member.is_all_seen);
        Proposal::tried(
            given,
            self.delivery,
            group,
            if is_whole { Typing::OfAllRows } else { Typing::OfSample },
            self.gaps,
        )
    }

    /// `None` if these settings make no one table of the members.
    fn again(&self, given: &Given, settings: &Pairs, members: &[Member]) -> Result<Option<(Given, Proposal)>> {
        let attempt = || {
            let given = given.with(settings)?;
            let [group] = &gather(&given, self.delivery, Some(members))?.groups[..] else { return Ok(None) };
            Ok(Some((given.clone(), self.tried(&given, group)?)))
        };
        attempt().or_else(
            |error: Error| if matches!(error.kind, ErrorKind::Usage | ErrorKind::Data) { Ok(None) } else { Err(error) },
        )
    }

    /// While its questions are open, a table that fails gives way to that of their first choices.
    fn propose(&self, given: &Given, group: &Group) -> Result<Proposal> {
        let (mut given, mut proposal) = (given.clone(), self.tried(given, group)?);
        let mut asked: Option<Vec<Question>> = None;
        for _ in 0..=MOST_STEPS {
            let proven_cure = self.complete_questions(&given, &mut proposal)?;
            let first_choice = || {
                proposal
                    .questions
                    .iter()
                    .filter(|question| question.topic != Topic::Spelling)
                    .find_map(|question| question.choices.first())
            };
            let Some(settings) =
                proposal.failure.as_ref().and(proven_cure.clone().or_else(|| Some(first_choice()?.settings.clone())))
            else {
                break;
            };
            let Some(next) = self.again(&given, &settings, &proposal.members)? else {
                proposal
                    .questions
                    .extend(proven_cure.and(proposal.failure.as_ref()).map(|failure| question_on(failure, Vec::new())));
                break;
            };
            if proven_cure.is_none() {
                asked.get_or_insert(proposal.questions);
            }
            (given, proposal) = next;
        }
        proposal.questions = asked.unwrap_or(proposal.questions);
        let unexplained = proposal.failure.as_ref().filter(|_| proposal.questions.is_empty());
        proposal.questions.extend(unexplained.map(|failure| question_on(failure, Vec::new())));
        Ok(proposal)
    }

    /// Keeps only the choices that work, and asks about a failure that no question explains. Gives its cure instead, if
    /// that loses nothing.
    fn complete_questions(&self, given: &Given, proposal: &mut Proposal) -> Result<Option<Pairs>> {
        for question in &mut proposal.questions {
            if let Some(member) = &question.member {
                question.choices =
                    self.working(given, member, &question.evidence, question.choices.clone(), MOST_STEPS)?;
            }
        }
        let Some(failure) = &proposal.failure else { return Ok(None) };
        let is_in_place = |question: &Question| question.topic != Topic::Spelling && !question.choices.is_empty();
        if proposal.questions.iter().any(is_in_place) {
            return Ok(None);
        }
        let choices = self.working(
            given,
            &failure.member,
            &failure.error.to_string(),
            cures_of(given, &failure.error),
            MOST_STEPS,
        )?;
        if let Some(trim) = choices.iter().find(|choice| choice.when == TRIM_SPACES.when) {
            return Ok(Some(trim.settings.clone()));
        }
        if !choices.is_empty() || proposal.questions.iter().all(|question| question.topic == Topic::Spelling) {
            proposal.questions.insert(0, question_on(failure, choices));
        }
        Ok(None)
    }

    /// The choices that settle the doubt, and after which the member reads, if need be with further answers.
    fn working(
        &self,
        given: &Given,
        member: &Member,
        doubt: &str,
        choices: Vec<Choice>,
        steps: usize,
    ) -> Result<Vec<Choice>> {
        let mut working = Vec::new();
        for choice in choices {
            if self.works(given, member, doubt, &choice, steps)? {
                working.push(choice);
            }
        }
        Ok(working)
    }

    fn works(&self, given: &Given, member: &Member, doubt: &str, choice: &Choice, steps: usize) -> Result<bool> {
        let Some((given, next)) = self.again(given, &choice.settings, std::slice::from_ref(member))? else {
            return Ok(false);
        };
        if next.rows == 0 || next.questions.iter().any(|question| question.evidence == doubt) {
            return Ok(false);
        }
        let Some(failure) = &next.failure else { return Ok(true) };
        if steps > 1 {
            let on_structure = next.questions.iter().find(|question| question.member.is_some());
            let (doubt, choices) = on_structure.map_or_else(
                || (failure.error.to_string(), cures_of(&given, &failure.error)),
                |own| (own.evidence.clone(), own.choices.clone()),
            );
            for choice in &choices {
                if self.works(&given, member, &doubt, choice, steps - 1)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// What the reader offers, as far as a statement can take it.
pub(super) fn cures_of(given: &Given, error: &Error) -> Vec<Choice> {
    let Some(advice) = &error.advice else { return Vec::new() };
    let as_setting = |change: &Change| match change {
        Change::Set(name, value) | Change::Add(name, value) => {
            Some(match TABLE_KEYS.iter().find(|key| key.name == name) {
                Some(key) if !given.has(key) => setting(key, value),
                _ => (name.clone(), value.clone()),
            })
        }
        Change::Retype(kind) => Some((COLUMN_TYPE.key.name_for(advice.column.as_ref()?), kind.clone())),
        Change::Remove(..) | Change::Unset(_) => None,
    };
    let as_choice = |offer: &Offer| {
        Some(Choice {
            when: offer.when.clone(),
            settings: offer.changes.iter().map(as_setting).collect::<Option<_>>()?,
        })
    };
    advice
        .offers
        .iter()
        .filter(|offer| OWN_CURES.iter().all(|own| own.name != offer.cure))
        .filter_map(as_choice)
        .collect()
}

fn question_on(failure: &Failure, choices: Vec<Choice>) -> Question {
    let mut error = failure.error.clone();
    error.advice.iter_mut().for_each(|advice| advice.offers.clear());
    Question { choices, ..Question::new(Topic::Failure, format!("A query would fail on {error}")) }
}
