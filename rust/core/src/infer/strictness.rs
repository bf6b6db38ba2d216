//! Finds the promises that all of a table's samples keep, so that a delivery which breaks one fails.

use super::outline::Outline;
use crate::check::Notes;
use crate::error::Result;
use crate::property::catalog::{Promise, REQUIRE};
use crate::scan::Query;
use crate::table::{Definition, Table};

/// The value for `decant.require`. `has_empty_members` says that some members were left out for having no text.
pub fn kept_promises(
    definition: Definition,
    members: &[Outline],
    finds_header: bool,
    has_empty_members: bool,
) -> Result<String> {
    let notes = Notes::default();
    let query = Query::new(Table::new(&Definition { notes: Some(notes.clone()), ..definition })?, |_| false);
    let mut have_rows = !has_empty_members;
    for member in members {
        have_rows &= member.sample.read(&query, |_| Ok(())).is_ok_and(|counts| counts.rows > 0);
    }
    let can_hold = |promise| match promise {
        Promise::Header => finds_header,
        Promise::Rows => have_rows,
        // A sample that is cut short does not show how its member ends.
        Promise::LineEnd => members.iter().all(|member| member.sample.is_whole),
        _ => true,
    };
    let kept = REQUIRE.kind.0.iter().filter(|&&(_, promise)| can_hold(promise) && !notes.has(promise));
    Ok(kept.map(|(word, _)| *word).collect::<Vec<_>>().join(","))
}
