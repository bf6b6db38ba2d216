//! Matches the fields of a record with the names of a table's columns.

use crate::format::fields::Notation;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// From the strictest to the loosest. A stricter match takes both its field and its column out of the game.
const SPELLINGS: [fn(&str) -> String; 3] = [str::to_owned, |text| text.trim().to_lowercase(), loosely];
const LOOSEST: usize = SPELLINGS.len() - 1;

/// A name without case, spaces and punctuation.
pub fn loosely(text: &str) -> String {
    loose_characters(text).collect()
}

fn loose_characters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase)
}

pub struct Names {
    /// For each spelling, the columns of each name.
    columns: [HashMap<String, Vec<usize>>; 3],
    count: usize,
    /// For each ASCII letter or digit that starts a loose name, a bit for each byte that follows it in one. The bit of
    /// NUL stands for the name's end, and that of DEL for whatever is not ASCII.
    openings: Box<[u128; 128]>,
    /// The first characters of the loose names, in order.
    initials: Vec<char>,
    /// A name such as `%` has no loose form.
    has_wordless_name: bool,
}

const END_OF_NAME: u8 = 0;
const NOT_ASCII: u8 = 0x7f;

#[derive(Clone, Default, PartialEq)]
pub struct Naming {
    /// The field that names each column.
    pub field_of: BTreeMap<usize, usize>,
    /// For each field, whether it names a column.
    pub is_name: Vec<bool>,
    /// A column that two fields name, or that shares its field with another.
    pub ambiguous: Option<usize>,
}

impl Naming {
    pub fn take(&mut self, column: usize, field: usize) {
        self.field_of.insert(column, field);
        self.is_name[field] = true;
    }
}

impl Names {
    /// Takes each column's number with each header text that names it.
    pub fn new<'a>(headers: impl Iterator<Item = (usize, &'a str)> + Clone) -> Self {
        let columns = SPELLINGS.map(|spelling| {
            let mut columns: HashMap<_, Vec<_>> = HashMap::new();
            headers.clone().for_each(|(column, header)| columns.entry(spelling(header)).or_default().push(column));
            columns.values_mut().for_each(Vec::dedup);
            columns.remove("");
            columns
        });
        let mut openings = Box::new([0; 128]);
        for name in columns[LOOSEST].keys().map(String::as_bytes).filter(|name| name[0].is_ascii()) {
            openings[usize::from(name[0])] |= 1 << name.get(1).map_or(END_OF_NAME, |&second| second.min(NOT_ASCII));
        }
        let mut initials: Vec<_> = columns[LOOSEST].keys().filter_map(|name| name.chars().next()).collect();
        initials.sort_unstable();
        let has_wordless_name = headers.clone().any(|(_, header)| loosely(header).is_empty());
        Self {
            columns,
            count: headers.map(|(column, _)| column).collect::<BTreeSet<_>>().len(),
            openings,
            initials,
            has_wordless_name,
        }
    }

    /// Whether any name could be a good number, date or boolean, as `2024` or `y` could.
    pub fn could_be_values(&self) -> bool {
        const WORDS: [&str; 11] = ["nan", "inf", "infinity", "true", "false", "t", "f", "yes", "no", "y", "n"];
        let could_be_value =
            |name: &String| name.starts_with(|first: char| first.is_ascii_digit()) || WORDS.contains(&name.as_str());
        self.has_wordless_name || self.columns[LOOSEST].keys().any(could_be_value)
    }

    /// False if the field, as it stands in the text, surely names no column. It runs on data, so it must be quick.
    #[inline]
    pub fn may_name(&self, field: &[u8]) -> bool {
        let mut letters = field.iter().copied().filter(|byte| !byte.is_ascii() || byte.is_ascii_alphanumeric());
        let Some(first) = letters.next() else { return self.has_wordless_name && !field.is_empty() };
        if first.is_ascii() {
            let followers = self.openings[usize::from(first.to_ascii_lowercase())];
            let second = if followers == 0 { return false } else { letters.next().unwrap_or(END_OF_NAME) };
            if second.is_ascii() && followers >> second.to_ascii_lowercase() & 1 == 0 {
                return false;
            }
        }
        self.names_loosely(field)
    }

    fn names_loosely(&self, field: &[u8]) -> bool {
        let text = String::from_utf8_lossy(field);
        match loose_characters(&text).next() {
            Some(initial) => {
                self.initials.binary_search(&initial).is_ok() && self.columns[LOOSEST].contains_key(&loosely(&text))
            }
            None => self.has_wordless_name,
        }
    }

    pub fn find_in<'t>(&self, fields: impl Iterator<Item = &'t [u8]>, notation: &dyn Notation) -> Naming {
        let mut naming = Naming::default();
        let mut candidates = Vec::new();
        for (number, field) in fields.enumerate() {
            naming.is_name.push(false);
            // Without its punctuation, \N would name a column n.
            let has_escape = notation.syntax().escape().is_some_and(|escape| field.contains(&escape));
            if (has_escape || self.may_name(field)) && field != b"\\N" {
                candidates.push((number, String::from_utf8_lossy(&notation.text_of(field)).into_owned()));
            }
        }
        self.match_up(naming, candidates)
    }

    /// The same for texts that have been put together.
    pub fn find_among(&self, labels: &[String]) -> Naming {
        let naming = Naming { is_name: vec![false; labels.len()], ..Naming::default() };
        self.match_up(naming, labels.iter().cloned().enumerate().collect())
    }

    fn match_up(&self, mut naming: Naming, mut candidates: Vec<(usize, String)>) -> Naming {
        for (level, (spelling, columns)) in SPELLINGS.iter().zip(&self.columns).enumerate() {
            let mut found = BTreeMap::new();
            candidates.retain(|(field, _)| !naming.is_name[*field]);
            for (field, text) in &candidates {
                let named = columns.get(&spelling(text)).into_iter().flatten();
                for &column in named.filter(|column| !naming.field_of.contains_key(column)) {
                    // Two columns may share a field only if both spell its text exactly.
                    let is_shared = naming.is_name[*field] && level > 0;
                    if found.insert(column, *field).is_some() || is_shared {
                        naming.ambiguous = Some(column);
                    }
                    naming.is_name[*field] = true;
                }
            }
            naming.field_of.extend(found);
        }
        naming
    }

    /// How many columns a header must name if it has other fields too.
    pub fn majority(&self) -> usize {
        self.count / 2 + 1
    }

    pub fn is_header(&self, naming: &Naming) -> bool {
        let named = naming.field_of.len();
        named >= self.majority() || named >= 2 && naming.is_name.iter().all(|&is_name| is_name)
    }
}
