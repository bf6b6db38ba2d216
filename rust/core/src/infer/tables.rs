//! The way from samples to proposals.

use super::given::Given;
use super::grouping::group;
use super::outline::Outline;
use super::proposal::{Proposal, Typing};
use super::remedies::{REMEDIES, Remedy};
use super::sample::Sample;
use super::strictness::kept_promises;
use crate::error::{Error, Result};
use crate::property::catalog::{CHARSET, HEADER, REQUIRE};
use crate::table::Definition;

/// What the samples leave out.
#[derive(Clone, Copy, Default)]
pub struct Coverage {
    /// Some members were not looked at.
    pub is_partial: bool,
    /// Archives hold members that are not text.
    pub has_foreign_members: bool,
}

/// One table for each kind of member.
pub fn tables<'a>(given: &Given, samples: &'a [Sample], coverage: Coverage) -> Result<Vec<Proposal<'a>>> {
    let outlines = samples.iter().filter_map(|sample| outline(given, sample).transpose());
    let outlines = outlines.collect::<Result<Vec<_>>>()?;
    let has_empty_members = outlines.len() < samples.len();
    let groups = group(outlines);
    if groups.is_empty() {
        return Err(Error::data("there is no text to inspect: the folder or its files are empty"));
    }
    let must_pick = groups.len() > 1 || coverage.has_foreign_members;
    let propose = |members: Vec<Outline<'a>>| {
        let is_whole = !coverage.is_partial && members.iter().all(|member| member.sample.is_whole);
        let typing = if is_whole { Typing::OfAllRows } else { Typing::OfSample };
        let mut proposal = remedied(given, Proposal::new(given, members, typing)?, typing)?;
        if must_pick {
            proposal.pick_members(samples);
        }
        if !given.has(&REQUIRE.key) {
            let finds_header =
                proposal.findings.value(&HEADER.key) != Some("position") && !proposal.members[0].is_fixed;
            let kept = kept_promises(proposal.definition(given), &proposal.members, finds_header, has_empty_members)?;
            proposal.findings.set(&REQUIRE.key, kept);
        }
        if !is_whole {
            proposal.findings.note("The types come from a sample. `check --columns` tries them on every row.");
        }
        Ok(proposal)
    };
    groups.into_iter().map(propose).collect()
}

/// The proposal if it reads its samples, and otherwise the first that does with a remedy, if any does.
fn remedied<'a>(given: &Given, proposal: Proposal<'a>, typing: Typing) -> Result<Proposal<'a>> {
    let Some(failed) = proposal.first_failure(given)? else { return Ok(proposal) };
    let samples: Vec<_> = proposal.members.iter().map(|member| member.sample).collect();
    let try_remedy = |remedy: &Remedy| {
        let properties = remedy.properties(given, &proposal.members)?;
        let given = given.with(&properties).ok()?;
        // One member is much quicker to try than all.
        if samples.len() > 1 {
            passing_proposal(&given, &[failed], typing)?;
        }
        let mut better = passing_proposal(&given, &samples, typing)?;
        remedy.tell(&properties, &mut better.findings);
        // Any text reads as one column.
        (better.columns.len() >= proposal.columns.len()).then_some(better)
    };
    let better = if proposal.members[0].is_fixed { None } else { REMEDIES.iter().find_map(try_remedy) };
    Ok(better.unwrap_or(proposal))
}

fn passing_proposal<'a>(given: &Given, samples: &[&'a Sample], typing: Typing) -> Option<Proposal<'a>> {
    let members = samples.iter().map(|sample| outline(given, sample).ok()?).collect::<Option<_>>()?;
    let proposal = Proposal::new(given, members, typing).ok()?;
    proposal.first_failure(given).is_ok_and(|failed| failed.is_none()).then_some(proposal)
}

/// A table that gives each field of this member as it is.
pub fn table_of_strings(given: &Given, sample: &Sample) -> Result<Definition> {
    let outline = Outline::new(given, sample, sample.text(given)?)?;
    let mut proposal = Proposal::new(given, vec![outline], Typing::Strings)?;
    // The next member gets a table of its own, so it need not agree with this one.
    if !given.has(&HEADER.key) && proposal.findings.value(&HEADER.key).is_none() && !proposal.members[0].is_fixed {
        proposal.findings.set(&HEADER.key, "optional");
    }
    Ok(proposal.definition(given))
}

/// `None` for a member without text.
fn outline<'a>(given: &Given, sample: &'a Sample) -> Result<Option<Outline<'a>>> {
    let text = sample.text(given)?;
    let is_decoded = given.table.formats.of(&sample.member).charset().is_some();
    if is_decoded && !sample.is_utf8(&text.bytes) && !text.has_bom && !given.has(&CHARSET.key) {
        return Err(sample.charset_question(given)?);
    }
    if text.bytes.trim_ascii().is_empty() {
        return Ok(None);
    }
    let is_misdeclared = text.charset.is_legacy() && !sample.bytes.is_ascii() && sample.is_utf8(&sample.bytes);
    let mut outline = Outline::new(given, sample, text)?;
    if is_misdeclared {
        outline.findings.note(format!(
            "{} is valid UTF-8, which this table would garble. Give it a table of its own.",
            sample.member
        ));
    }
    Ok(Some(outline))
}
