//! What a table's rows have in common, and how another record compares with them.

use super::held::Held;
use crate::infer::values::{Kind, Value};

pub struct Profile {
    /// `None` if records end where they like.
    pub width: Option<usize>,
    pub columns: Vec<ColumnProfile>,
    pub rows: usize,
    /// How many fields the median row fills.
    pub usual_filled: usize,
}

#[derive(Clone, Default)]
pub struct ColumnProfile {
    /// Set if most of its values are figures of one kind.
    pub kind: Option<Kind>,
    /// All of them are.
    is_pure: bool,
    pub filled: usize,
    years: usize,
    pub longest: usize,
    /// The hashes of the first few that differ.
    texts: Vec<u64>,
}

/// How a record's values compare with the columns of figures.
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    pub has_width: bool,
    /// Figures of their columns' kinds, and those of them that are years above other numbers.
    pub matches: usize,
    pub years: usize,
    /// Values of other kinds, those of them in columns where no row has any, and those of them that are words.
    pub conflicts: usize,
    pub strays: usize,
    pub misfits: usize,
    /// Texts that rows have in the same columns.
    pub recurring: usize,
}

impl Profile {
    pub fn of(rows: &[&Held], width: Option<usize>) -> Self {
        let count = rows.iter().map(|row| row.values.len()).max().unwrap_or(0);
        let column = |field| ColumnProfile::of(rows.iter().filter_map(|row| row.values.get(field)));
        let mut filled: Vec<_> = rows.iter().map(|row| row.filled).collect();
        filled.sort_unstable();
        let usual_filled = filled.get(filled.len() / 2).copied().unwrap_or(0);
        Self { width, columns: (0..count).map(column).collect(), rows: rows.len(), usual_filled }
    }

    pub fn has_figures(&self) -> bool {
        self.columns.iter().any(|column| column.kind.is_some())
    }

    pub fn holds_figures(&self, field: usize) -> bool {
        self.columns.get(field).is_some_and(|column| column.kind.is_some())
    }

    /// The number of columns that hold anything.
    pub fn used(&self) -> usize {
        self.columns.iter().filter(|column| column.filled > 0).count()
    }

    /// The first column that holds anything, if every row fills it. It tells the rows apart, as a name or a date does.
    pub fn key(&self) -> Option<usize> {
        self.columns
            .iter()
            .position(|column| column.filled > 0)
            .filter(|&first| self.columns[first].filled == self.rows)
    }

    pub fn compare(&self, record: &Held) -> Likeness {
        let mut likeness =
            Likeness { has_width: self.width.is_none_or(|width| width == record.width), ..Likeness::default() };
        for (value, column) in record.values.iter().zip(&self.columns) {
            match (column.kind, value.kind) {
                (None, Kind::Text) => likeness.recurring += usize::from(column.texts.contains(&value.hash)),
                (None, _) => {}
                (_, own) if own.is_neutral() => {}
                (Some(usual), own) if usual == own => {
                    likeness.matches += 1;
                    likeness.years += usize::from(value.is_year() && 2 * column.years <= column.filled);
                }
                _ => {
                    likeness.conflicts += 1;
                    likeness.strays += usize::from(column.is_pure);
                    likeness.misfits += usize::from(column.is_pure && value.is_words());
                }
            }
        }
        likeness
    }

    pub fn is_sparse(&self, record: &Held) -> bool {
        2 * record.filled < self.usual_filled || record.filled < self.usual_filled.min(2)
    }

    /// Whether it is as like the rows as they are like each other.
    pub fn is_typical(&self, record: &Held) -> bool {
        let Likeness { has_width, matches, conflicts, .. } = self.compare(record);
        has_width
            && conflicts == 0
            && (matches > 0 || !self.has_figures())
            && !self.is_sparse(record)
            && !record.is_rule()
    }

    /// Whether its values could be a row's, whatever its width. A flawed figure such as `12a` does not speak against it.
    pub fn agrees_with(&self, record: &Held) -> bool {
        let Likeness { matches, conflicts, misfits, .. } = self.compare(record);
        misfits == 0 && conflicts <= matches.max(1) && !record.is_rule() || self.is_row_with_words(record)
    }

    /// `Ann,Ops,unknown,2024` has a word for a figure, but in all else it is a row. Look-alike: `Total` under the dates.
    fn is_row_with_words(&self, record: &Held) -> bool {
        let Likeness { has_width, matches, years, conflicts, recurring, .. } = self.compare(record);
        let Some((first, column)) = self.columns.iter().enumerate().find(|(_, column)| column.filled > 0) else {
            return false;
        };
        let starts_like_row =
            record.kind(first) != Kind::Blank && column.kind.is_none_or(|kind| kind == record.kind(first));
        has_width
            && starts_like_row
            && !self.is_sparse(record)
            && (matches - years + recurring >= conflicts.max(1) || recurring > 1)
    }

    /// Whether the reader would take it for a row beyond doubt, and so refuse to leave it out.
    pub fn is_surely_row(&self, record: &Held) -> bool {
        let Likeness { has_width, matches, conflicts, .. } = self.compare(record);
        has_width && matches > 0 && conflicts == 0 && record.values.len() <= self.width.unwrap_or(self.columns.len())
    }

    /// Whether it has labels where the rows have figures.
    pub fn is_like_header(&self, record: &Held) -> bool {
        let Likeness { matches, years, conflicts, strays, misfits, .. } = self.compare(record);
        let has_labels = matches == 0 && strays > 0 || misfits > matches - years || conflicts > matches.max(1);
        has_labels && record.filled >= self.used().min(2) && !record.is_rule() && !self.is_row_with_words(record)
    }

    /// Whether it reads as a sentence or a footnote, and not as a value of its column.
    pub fn is_prose(&self, record: &Held) -> bool {
        const NOTE_STARTS: [&str; 12] =
            ["source", "note", "quelle", "stand:", "fuente", "footnote", "copyright", "©", "*", "†", "(", "["];
        let Some((field, value)) = record.filled_values().next().filter(|(_, value)| value.kind == Kind::Text) else {
            return false;
        };
        let longest = self.columns.get(field).map_or(0, |column| column.longest);
        let lower = value.text.to_lowercase();
        let is_long =
            value.text.len() > (longest + longest / 2).max(20) && (value.text.contains(' ') || !value.text.is_ascii());
        is_long
            || NOTE_STARTS.iter().any(|start| lower.starts_with(start))
            || lower.ends_with(':')
            || lower.contains(": ")
    }
}

impl ColumnProfile {
    fn of<'a>(values: impl Iterator<Item = &'a Value>) -> Self {
        const TEXTS_KEPT: usize = 24;
        const FIGURES: [Kind; 3] = [Kind::Number, Kind::Moment, Kind::Boolean];
        let (mut column, mut counts, mut marks) = (Self::default(), [0; 3], 0);
        for value in values.filter(|value| !value.is_blank()) {
            column.filled += 1;
            column.years += usize::from(value.is_year());
            column.longest = column.longest.max(value.text.len());
            if value.kind == Kind::Text && column.texts.len() < TEXTS_KEPT && !column.texts.contains(&value.hash) {
                column.texts.push(value.hash);
            }
            marks += usize::from(value.kind.is_neutral());
            FIGURES.iter().zip(&mut counts).for_each(|(kind, count)| *count += usize::from(value.kind == *kind));
        }
        let commonest = FIGURES.into_iter().zip(counts).find(|(_, count)| 2 * count > column.filled - marks);
        column.kind = commonest.map(|(kind, _)| kind);
        column.is_pure = commonest.is_some_and(|(_, count)| count == column.filled - marks);
        column
    }
}
