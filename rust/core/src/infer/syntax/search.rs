//! Finds the separator and the quoting that fit a text best.

use super::fit::Fit;
use super::long_delimiters::{longer_separator, own_record_end};
use crate::error::shown;
use crate::infer::finding::{Question, Topic, setting};
use crate::infer::given::Given;
use crate::property::Key;
use crate::property::catalog::{DIALECT, ESCAPE, QUOTE, RECORD_END, SEPARATOR, SEPARATOR_RUNS, TRIM};
use crate::record::Excerpt;
use memchr::{memchr, memmem};

/// Rarer first: a comma in each line of a file that also has a tab in each is part of the data.
const SEPARATORS: &[u8] = b"\x01\x1c\x1d\x1e\x1f\t;|,";
/// These are common in values, as in `page#top`, so they need more proof.
const RARER_SEPARATORS: &[u8] = b"~^#";

type Setting = (String, String);

pub struct Search<'a> {
    pub given: &'a Given,
    pub text: Excerpt<'a>,
    /// Set if the user or the text has named it.
    pub separator: Option<&'a [u8]>,
}

impl Search<'_> {
    /// The best fit, and a question if another separator does just as well. `None` if nothing separates fields.
    pub fn run(&self) -> Option<(Fit, Option<Question>)> {
        let usual = self.best(&[]);
        let separator = usual.as_ref().map_or(&[][..], |(fit, _)| fit.syntax.separator());
        let end = own_record_end(self.text, separator).filter(|_| !self.given.has(&RECORD_END.key));
        let own = end.and_then(|end| self.best(&[setting(&RECORD_END.key, String::from_utf8_lossy(end))]));
        // One line that ends so by chance makes two huge records, which prove nothing.
        let is_better = |(own, _): &(Fit, _)| {
            own.evenness() > 0.9
                && usual.as_ref().is_none_or(|(usual, _)| own.evenness() > usual.evenness() || own.width <= usual.width)
        };
        own.filter(is_better).or(usual)
    }

    /// Spaces separate only where they make even records with figures in them. Look-alike: a list of names.
    pub fn by_spaces(&self) -> Option<Fit> {
        let fits =
            [vec![], vec![setting(&SEPARATOR_RUNS.key, true)]].map(|settings| self.with_best_quoting(&settings, b" "));
        let has_figures = |fit: &Fit| fit.share_of_figures() > if fit.is_all_even() { 0.0 } else { 0.5 };
        let is_table = |fit: &Fit| fit.is_beyond_chance() && (has_figures(fit) || fit.uses_quotes && fit.is_all_even());
        // A date and its time are one value.
        let last_line =
            self.text.bytes.trim_ascii().rsplit(|&byte| byte == b'\n').nth(usize::from(!self.text.reaches_end));
        let is_one_value = last_line.is_some_and(|line| crate::values::datetime::parse(line.trim_ascii()).is_some());
        fits.into_iter().flatten().filter(|fit| is_table(fit) && !is_one_value).reduce(better)
    }

    pub fn unseparated(&self) -> Fit {
        self.with_best_quoting(&[], b"")
            .unwrap_or_else(|| Fit::measure(self.text, self.given.delimited.syntax(b""), Vec::new()))
    }

    fn best(&self, settings: &[Setting]) -> Option<(Fit, Option<Question>)> {
        if let Some(separator) = self.separator {
            return Some((self.with_best_quoting(settings, separator)?, None));
        }
        let fits_of = |separators: &'static [u8]| {
            let present = separators.iter().filter(|&&separator| memchr(separator, self.text.bytes).is_some());
            present.filter_map(|separator| self.with_best_quoting(settings, &[*separator]))
        };
        let is_proven = |fit: &Fit| {
            fit.is_beyond_chance() && fit.evenness() > 0.9 && (fit.width > 2 || fit.syntax.separator() != b"#")
        };
        let mut fits: Vec<_> =
            fits_of(SEPARATORS).filter(Fit::makes_a_table).chain(fits_of(RARER_SEPARATORS).filter(is_proven)).collect();
        // A header that one separator splits as it does every row is no title under another.
        if fits.iter().any(Fit::is_all_even) {
            fits.retain(|fit| fit.splits_first_record);
        }
        fits.sort_by(|one, other| other.score().total_cmp(&one.score()));
        let mut fits = fits.into_iter();
        let best = fits.next()?;
        let question = fits.next().filter(|rival| rival.score() == best.score()).map(|rival| ask_which(&best, &rival));
        Some((self.with_longer_separator(settings, &best).unwrap_or(best), question))
    }

    /// `||`, or a comma and a space.
    fn with_longer_separator(&self, settings: &[Setting], fit: &Fit) -> Option<Fit> {
        if let Some(longer) = longer_separator(self.text, &fit.syntax) {
            return self.with_best_quoting(settings, longer);
        }
        let spaced = [fit.syntax.separator(), b" "].concat();
        memmem::find(self.text.bytes, &spaced)?;
        let is_as_good =
            |spaced: &Fit| spaced.makes_a_table() && spaced.width == fit.width && spaced.evenness() >= fit.evenness();
        let spaced = self.with_best_quoting(settings, &spaced).filter(is_as_good)?;
        // Trimming does not fail on a later record that lacks a space.
        let trim = (!spaced.settings.contains(&setting(&TRIM.key, true))).then(|| setting(&TRIM.key, true));
        let trimmed = self.fit(spaced.settings.iter().cloned().chain(trim).collect(), fit.syntax.separator());
        Some(trimmed.filter(|trimmed| !self.given.has(&TRIM.key) && is_as_good(trimmed)).unwrap_or(spaced))
    }

    /// `None` if a table could not have these properties together.
    fn fit(&self, settings: Vec<Setting>, separator: &[u8]) -> Option<Fit> {
        let syntax = self.given.with(&settings).ok()?.delimited.syntax(separator);
        Some(Fit::measure(self.text, syntax, settings))
    }

    /// Another quoting must make more records even, or as many where only its own quotes enclose fields.
    fn with_best_quoting(&self, settings: &[Setting], separator: &[u8]) -> Option<Fit> {
        let usual = self.fit(settings.into(), separator)?;
        let has = |byte| memchr(byte, self.text.bytes).is_some();
        let is_settled = usual.is_well_formed && usual.uses_quotes && usual.is_all_even();
        if is_settled || self.given.delimited.quote.is_some() || self.given.delimited.escape.is_some() {
            return Some(usual);
        }
        let (escape_key, escape) = self.escaping(separator);
        let others: [(bool, &[(&Key, &str)]); 5] = [
            (has(b'\\'), &[(escape_key, escape)]),
            (has(b'"'), &[(&TRIM.key, "true")]),
            // One broken row is no reason to take every other row's quotes for data.
            (!usual.is_well_formed && !usual.uses_quotes, &[(&QUOTE.key, "")]),
            (has(b'\'') && !usual.uses_quotes, &[(&QUOTE.key, "'")]),
            (has(b'\'') && has(b'\\') && !usual.uses_quotes, &[(&QUOTE.key, "'"), (&ESCAPE.key, "\\")]),
        ];
        let open = others
            .into_iter()
            .filter(|(is_plausible, more)| *is_plausible && more.iter().all(|(key, _)| !self.given.has(key)));
        let fits = open.filter_map(|(_, more)| {
            self.fit(
                settings.iter().cloned().chain(more.iter().map(|(key, value)| setting(key, value))).collect(),
                separator,
            )
        });
        let rank = |fit: &Fit| (fit.evenness(), fit.is_well_formed, fit.uses_quotes);
        Some(fits.fold(usual, |best, other| if rank(&other) > rank(&best) { other } else { best }))
    }

    /// An escape before any character would make `C:data` of `C:\data`. Data Factory's dialect keeps such a backslash.
    fn escaping(&self, separator: &[u8]) -> (&'static Key, &'static str) {
        let needs_escape = |next: &u8| b"\"\\\r\nN".contains(next) || separator.contains(next);
        let mut rest = self.text.bytes;
        while let Some(at) = memchr(b'\\', rest) {
            if !rest.get(at + 1).is_none_or(needs_escape) && !self.given.has(&DIALECT.key) {
                return (&DIALECT.key, "adf");
            }
            rest = rest.get(at + 2..).unwrap_or_default();
        }
        (&ESCAPE.key, "\\")
    }
}

fn better(one: Fit, other: Fit) -> Fit {
    if other.score() > one.score() { other } else { one }
}

fn ask_which(best: &Fit, rival: &Fit) -> Question {
    let separators = [best, rival].map(|fit| fit.syntax.separator());
    let question = Question::new(
        Topic::Syntax,
        format!("{} and {} both split the records evenly", shown(separators[0]), shown(separators[1])),
    );
    separators.into_iter().fold(question, |question, separator| {
        question.offer(
            format!("{} is the separator", shown(separator)),
            [setting(&SEPARATOR.key, String::from_utf8_lossy(separator))],
        )
    })
}
