//! The names of months and days in another language.

use super::datetime::Cursor;

pub const MONTH_COUNT: usize = 12;
const DAY_COUNT: usize = 7;
/// No name is longer than this many bytes.
const LONGEST: usize = 64;

#[derive(Debug)]
pub struct Calendar {
    /// In lower case, the longest first, each with its place among the months and then the days.
    names: Vec<(String, usize)>,
}

impl Calendar {
    /// Takes the names of each month and then of each day.
    pub fn new(listed: Vec<Vec<String>>) -> Option<Self> {
        let mut names = Vec::new();
        for (place, forms) in listed.iter().enumerate() {
            // Versions of Java differ in whether a short name ends in a dot, and so do exporters.
            let stems =
                forms.iter().map(|form| form.trim_end_matches('.').to_lowercase()).filter(|stem| !stem.is_empty());
            names.extend(stems.map(|stem| (stem, place)));
        }
        names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        (listed.len() == MONTH_COUNT + DAY_COUNT).then_some(Self { names })
    }

    /// Takes a month's name, and gives its number from 0.
    pub fn month(&self, cursor: &mut Cursor) -> Option<usize> {
        self.take(cursor, |place| place < MONTH_COUNT)
    }

    pub fn day(&self, cursor: &mut Cursor) -> Option<usize> {
        self.take(cursor, |place| place >= MONTH_COUNT)
    }

    fn take(&self, cursor: &mut Cursor, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let text = cursor.0[..cursor.0.len().min(LONGEST)].utf8_chunks().next()?.valid();
        self.names.iter().filter(|(_, place)| is_wanted(*place)).find_map(|(name, place)| {
            let (start, rest) = text.split_at_checked(name.len())?;
            let is_whole_word = !rest.starts_with(char::is_alphabetic);
            (is_whole_word && start.chars().flat_map(char::to_lowercase).eq(name.chars())).then(|| {
                cursor.0 = &cursor.0[name.len()..];
                *place
            })
        })
    }
}
