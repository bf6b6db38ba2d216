//! A second table to the right of the first, in a sheet.

use super::held::Held;
use crate::error::shown;
use crate::format::column_letters;
use crate::infer::finding::{Question, Topic, setting};
use crate::infer::values::Kind;
use crate::property::catalog::RANGE;
use std::ops::Range;

/// An empty column stands between them, and one ends above the other. Look-alike: a spacer between groups of columns.
pub fn ask(labels: &[String], rows: &[&Held]) -> Option<Question> {
    let width = rows.iter().map(|row| row.values.len()).max()?.max(labels.len());
    let has_label = |field: usize| labels.get(field).is_some_and(|label| !label.is_empty());
    let is_empty = |field: usize| !has_label(field) && rows.iter().all(|row| row.kind(field) == Kind::Blank);
    // How far down a side reaches, if it is filled from the top without a break.
    let depth = |side: Range<usize>| {
        let is_filled = |row: &&&Held| side.clone().any(|field| row.kind(field) != Kind::Blank);
        let depth = rows.iter().take_while(is_filled).count();
        (depth > 0 && depth == rows.iter().filter(is_filled).count() && side.clone().any(has_label)).then_some(depth)
    };
    let mut gaps = (1..width).filter(|&field| is_empty(field) && !is_empty(field - 1)).take(20);
    let gap = gaps.find(|&gap| depth(0..gap).zip(depth(gap..width)).is_some_and(|(left, right)| left != right))?;
    let right = (gap..width).find(|&field| !is_empty(field))?;
    let range = |first: usize, end: usize| {
        [setting(&RANGE.key, format!("{}:{}", column_letters(first), column_letters(end - 1)))]
    };
    let label = shown(labels.get(right).map_or("", String::as_str));
    let evidence = format!("the cells from {label} in column {} on may be a second table", column_letters(right));
    let question = Question::new(Topic::WhichTable, evidence);
    Some(
        question
            .offer("the left one is wanted", range(0, gap))
            .offer("the right one is", range(right, width))
            .offer("they are one", range(0, width)),
    )
}
