//! Finds the delimiters under which a sample has the most records of one width.

use super::given::{Findings, Given};
use crate::error::shown;
use crate::property::Key;
use crate::property::catalog::{DIALECT, ESCAPE, QUOTE, RECORD_END, SEPARATOR_RUNS, TRIM};
use crate::record::{Block, Escapes, Excerpt, Index, Stop, Syntax, scan};
use crate::values::datetime;
use memchr::memmem;
use std::collections::BTreeMap;

/// Rarer first: a comma in each line of a file that also has a tab in each is part of the data.
const SEPARATORS: [&[u8]; 7] = [b"\x01", b"\t", b";", b"|", b",", b"~", b"^"];
/// Exporters build longer delimiters around these.
const CORES: &[u8] = b"|~^";
/// And they put these beside them.
const DELIMITER_MARKS: &[u8] = b"|~^+&#@*!";
const RECORDS_JUDGED: usize = 5000;
/// Below this share of even records, a separator is taken to be there by chance.
const LEAST_SHARE: f64 = 0.4;
const NEARLY_ALL: f64 = 0.9;

pub struct Fit {
    pub syntax: Syntax,
    pub width: usize,
    /// What a table must declare besides the separator.
    pub findings: Findings,
    /// The share of records that have this width and are well formed.
    share: f64,
    /// The share of records that have the separator at all.
    separated_share: f64,
    /// Most of the fields that open with a quote also close with one.
    uses_quotes: bool,
}

impl Fit {
    pub fn of_cut_text(separator: u8, width: usize, findings: Findings) -> Self {
        let syntax = Syntax::of_lines(Some(b"\n")).with_fields(&[separator], None);
        Self { syntax, width, findings, share: 1.0, separated_share: 1.0, uses_quotes: false }
    }
}

/// `separator` is set if the user or the text has named it.
pub fn find(given: &Given, text: Excerpt, separator: Option<&[u8]>) -> Fit {
    let judge = Judge { given, text, separator };
    let mut fit = judge.best(&Findings::default());
    if !given.has(&RECORD_END.key)
        && let Some(own) = judge.with_own_record_end(&fit)
    {
        fit = own;
    }
    if fit.findings.value(&QUOTE.key) == Some("") {
        fit.findings.note("Double quotes are taken for data, because they do not enclose fields.");
    }
    fit
}

/// For a format that leaves nothing to be found.
pub fn of_own(given: &Given, text: Excerpt, syntax: &Syntax) -> Fit {
    Judge { given, text, separator: None }.measure(syntax.clone(), Findings::default())
}

/// Spaces separate only where they make even records with a number or a date in each. Look-alike: a list of names.
pub fn find_spaces(given: &Given, text: Excerpt) -> Option<Fit> {
    let judge = Judge { given, text, separator: None };
    let mut with_runs = Findings::default();
    with_runs.set(&SEPARATOR_RUNS.key, "true");
    let has_figure =
        |line: &&[u8]| line.split(|&byte| byte == b' ').any(|word| word.first().is_some_and(u8::is_ascii_digit));
    let lines: Vec<_> = text
        .bytes
        .split(|&byte| byte == b'\n')
        .filter(|line| !line.is_empty() && !given.delimited.syntax(b"").is_comment(line))
        .take(RECORDS_JUDGED)
        .collect();
    let have_figures = lines.len() > 1 && lines.iter().skip(1).all(has_figure);
    let mut fits = [Findings::default(), with_runs].into_iter().filter_map(|findings| judge.fit(&findings, b" "));
    // A date and its time are one value.
    let is_timestamp = lines.last().is_some_and(|line| datetime::parse(line.trim_ascii()).is_some());
    fits.find(|fit| have_figures && !is_timestamp && fit.width > 1 && fit.share == 1.0)
}

struct Judge<'a> {
    given: &'a Given,
    text: Excerpt<'a>,
    separator: Option<&'a [u8]>,
}

impl Judge<'_> {
    /// `None` if a table could not have these properties together.
    fn fit(&self, findings: &Findings, separator: &[u8]) -> Option<Fit> {
        let syntax = self.given.with(&findings.properties).ok()?.delimited.syntax(separator);
        Some(self.measure(syntax, findings.clone()))
    }

    fn measure(&self, syntax: Syntax, findings: Findings) -> Fit {
        let mut index = Index::default();
        scan(&syntax, self.text, RECORDS_JUDGED, &mut index);
        let block = Block { text: self.text.bytes, index: &index };
        let mut of_width = BTreeMap::new();
        let mut quoting_score = 0;
        for (_, record) in block.filled() {
            *of_width.entry(record.fields as usize).or_insert(0) += usize::from(!record.is_malformed);
            for field in block.fields(record).filter(|field| syntax.is_quoted(field)) {
                quoting_score += if syntax.unquote(field, Escapes::Drop, &mut Vec::new()) { 1 } else { -1 };
            }
        }
        let swallowed = if index.stop == Stop::OpenQuote { RECORDS_JUDGED } else { 0 };
        let count = block.filled().count() + swallowed;
        let separated: usize = of_width.range(2..).map(|(_, count)| count).sum();
        let (width, even) = of_width.into_iter().max_by_key(|&(_, count)| count).unwrap_or((1, 0));
        Fit {
            syntax,
            width,
            findings,
            uses_quotes: quoting_score > 0,
            separated_share: separated as f64 / count.max(1) as f64,
            share: even as f64 / count.max(1) as f64,
        }
    }

    /// Another quoting must make more records even, or as many where only its own quotes enclose fields.
    fn with_best_quoting(&self, findings: &Findings, separator: &[u8]) -> Option<Fit> {
        let usual = self.fit(findings, separator)?;
        if usual.share == 1.0 && usual.uses_quotes
            || self.given.delimited.quote.is_some()
            || self.given.delimited.escape.is_some()
        {
            return Some(usual);
        }
        let others: [(&Key, &str); 5] =
            [self.escaping(separator), (&TRIM.key, "true"), (&QUOTE.key, ""), (&QUOTE.key, "'"), (&QUOTE.key, "~")];
        // One broken row is no reason to take every other row's quotes for data.
        let plausible = if usual.uses_quotes { &others[..2] } else { &others };
        let fits = plausible.iter().filter(|(key, _)| !self.given.has(key)).filter_map(|(key, value)| {
            let mut findings = findings.clone();
            findings.set(key, *value);
            self.fit(&findings, separator)
        });
        let is_better = |other: &Fit, best: &Fit| {
            (other.share, other.uses_quotes) > (best.share, best.uses_quotes) && other.width > 1
        };
        Some(fits.fold(usual, |best, other| if is_better(&other, &best) { other } else { best }))
    }

    /// An escape before any character would make `C:data` of `C:\data`. Data Factory's dialect keeps such a backslash.
    fn escaping(&self, separator: &[u8]) -> (&'static Key, &'static str) {
        let needs_escape = |next: &u8| b"\"\\\r\nN".contains(next) || separator.contains(next);
        let mut rest = self.text.bytes;
        while let Some(at) = memchr::memchr(b'\\', rest) {
            if !rest.get(at + 1).is_none_or(needs_escape) && !self.given.has(&DIALECT.key) {
                return (&DIALECT.key, "adf");
            }
            rest = rest.get(at + 2..).unwrap_or_default();
        }
        (&ESCAPE.key, "\\")
    }

    fn best(&self, findings: &Findings) -> Fit {
        let found = match self.separator {
            Some(separator) => self.with_best_quoting(findings, separator),
            None => self.with_best_separator(findings),
        };
        found.unwrap_or_else(|| self.measure(self.given.delimited.syntax(b""), Findings::default()))
    }

    fn with_best_separator(&self, findings: &Findings) -> Option<Fit> {
        let present = SEPARATORS.into_iter().filter(|separator| self.text.bytes.contains(&separator[0]));
        let mut fits: Vec<_> = present.filter_map(|separator| self.with_best_quoting(findings, separator)).collect();
        fits.retain(|fit| fit.width > 1 && (fit.share >= LEAST_SHARE || fit.separated_share >= NEARLY_ALL));
        fits.sort_by(|one, other| other.share.total_cmp(&one.share));
        let mut fits = fits.into_iter();
        let Some(best) = fits.next() else { return self.with_hash_marks(findings) };
        let rival = fits.next().filter(|rival| rival.share == best.share);
        let mut best =
            self.longer_separator(&best).and_then(|longer| self.with_best_quoting(findings, longer)).unwrap_or(best);
        if let Some(rival) = rival {
            let rival = shown(rival.syntax.separator());
            best.findings.ask(format!(
                "{rival} splits the records evenly too. If that is the separator, say so with -p field.delim."
            ));
        }
        Some(best)
    }

    /// A rare separator that is common in values, as in `page#top`, so it needs more proof than the others.
    fn with_hash_marks(&self, findings: &Findings) -> Option<Fit> {
        let fit = self.with_best_quoting(findings, b"#")?;
        (fit.width > 2 && fit.share == 1.0 && fit.syntax.comment.is_empty()).then_some(fit)
    }

    /// A delimiter such as `+|` or `||` that accounts for every occurrence of the separator.
    fn longer_separator(&self, fit: &Fit) -> Option<&[u8]> {
        let text = self.text.bytes;
        let core = *fit.syntax.separator().first().filter(|core| CORES.contains(core))?;
        let cores_in = |text: &[u8]| memchr::memchr_iter(core, text).count();
        let explained_by = |delimiter: &[u8]| cores_in(delimiter) * memmem::find_iter(text, delimiter).count();
        let to_explain = cores_in(text) - fit.syntax.end().map_or(0, explained_by);
        let first = memchr::memchr(core, text)?;
        [(1, 1), (0, 2), (2, 0), (1, 0), (0, 1)].into_iter().find_map(|(before, after)| {
            let longer = text.get(first.checked_sub(before)?..=first + after)?;
            // A sample may end inside a delimiter.
            let explains_all = to_explain.abs_diff(explained_by(longer)) <= usize::from(!self.text.reaches_end);
            (explains_all && longer.iter().all(|byte| DELIMITER_MARKS.contains(byte))).then_some(longer)
        })
    }

    fn with_own_record_end(&self, usual: &Fit) -> Option<Fit> {
        let end = self.own_record_end(usual.syntax.separator())?;
        let mut findings = Findings::default();
        findings.set(&RECORD_END.key, String::from_utf8_lossy(end));
        let own = self.best(&findings);
        // One line that ends so by chance makes two huge records, which prove nothing.
        let ends_all = !self.text.reaches_end || self.text.bytes.ends_with(end);
        let is_better = own.share > usual.share || own.width <= usual.width || usual.width == 1;
        (ends_all && own.width > 1 && own.share > NEARLY_ALL && is_better).then_some(own)
    }

    /// Marks such as `&|` before one of the first line ends, with that line end.
    fn own_record_end(&self, separator: &[u8]) -> Option<&[u8]> {
        let text = self.text.bytes;
        memchr::memchr_iter(b'\n', text).take(RECORDS_JUDGED).find_map(|end| {
            let line = text[..end].strip_suffix(b"\r").unwrap_or(&text[..end]);
            let count = line.iter().rev().take(3).take_while(|byte| DELIMITER_MARKS.contains(byte)).count();
            let marks = &line[line.len() - count..];
            let is_own = count > 1
                && marks.iter().any(|byte| CORES.contains(byte))
                && marks.iter().any(|byte| !separator.contains(byte));
            is_own.then(|| &text[line.len() - count..=end])
        })
    }
}
