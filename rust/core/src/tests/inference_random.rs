//! Random tables, spelt in random ways and surrounded as reports are, come back as they were made.

use super::inference::{Files, inferred};
use super::pick;
use crate::error::ErrorKind;
use crate::property::Pairs;
use fastrand::Rng;

const NAMES: [&str; 9] =
    ["Shop", "Booked", "Amount", "Units sold", "Clerk", "Rate (%)", "Valid from", "Stock", "Aisle"];
const WORDS: [&str; 10] =
    ["Mill", "Quay", "Old Park", "Gate", "Dock, east", "Yard", "Köln", "Pier \"7\"", "Hill", "Fen"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Word,
    Count,
    Amount,
    Day,
}

struct Spelling {
    separator: &'static str,
    decimal: char,
    group: Option<char>,
    date: usize,
    null: &'static str,
    quotes_all: bool,
    pads_lines: bool,
    line_end: &'static str,
}

impl Spelling {
    fn random(random: &mut Rng) -> Self {
        let (decimal, group) = pick(
            random,
            &[('.', None), ('.', None), ('.', Some(',')), (',', None), (',', Some('.')), (',', Some(' '))],
        );
        Self {
            separator: pick(random, &[",", ",", ";", "\t", "|"]),
            decimal,
            group,
            date: random.usize(..4),
            null: pick(random, &["", "", "NA", "-", "n/a"]),
            quotes_all: random.u8(..5) == 0,
            pads_lines: random.bool(),
            line_end: pick(random, &["\n", "\r\n"]),
        }
    }

    fn amount(&self, cents: i64) -> String {
        let (whole, sign) = (cents.abs() / 100, if cents < 0 { "-" } else { "" });
        let whole = match self.group {
            Some(group) if whole >= 1000 => format!("{}{group}{:03}", whole / 1000, whole % 1000),
            _ => whole.to_string(),
        };
        format!("{sign}{whole}{}{:02}", self.decimal, cents.abs() % 100)
    }

    /// A value as the file has it, and as it must come back. `sum` takes its number.
    fn value(&self, kind: Kind, random: &mut Rng, sum: &mut i64) -> (String, String) {
        match kind {
            Kind::Word => [pick(random, &WORDS); 2].map(String::from).into(),
            Kind::Count => {
                let count = random.i64(1..200);
                *sum += count;
                (count.to_string(), count.to_string())
            }
            Kind::Amount => {
                let cents = random.i64(-90_000..900_000);
                *sum += cents;
                (
                    self.amount(cents),
                    format!("{}{}.{:02}00", if cents < 0 { "-" } else { "" }, cents.abs() / 100, cents.abs() % 100),
                )
            }
            Kind::Day => {
                let (month, day) = (random.u8(1..=12), random.u8(1..=28));
                let iso = format!("2024-{month:02}-{day:02}");
                let spellings = [
                    iso.clone(),
                    format!("{day:02}.{month:02}.2024"),
                    format!("{day:02}/{month:02}/2024"),
                    format!("{month}/{day}/2024"),
                ];
                (spellings[self.date].clone(), iso)
            }
        }
    }

    fn record(&self, fields: &[String], width: usize) -> String {
        let quoted = |field: &String| match self.quotes_all || field.contains(self.separator) || field.contains('"') {
            true if !field.is_empty() => format!("\"{}\"", field.replace('"', "\"\"")),
            _ => field.clone(),
        };
        let padding = if self.pads_lines { width.saturating_sub(fields.len().max(1)) } else { 0 };
        fields.iter().map(quoted).collect::<Vec<_>>().join(self.separator)
            + &self.separator.repeat(padding)
            + self.line_end
    }
}

fn texts(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| (*text).into()).collect()
}

/// The text, its rows, and whether it is nothing but a header and rows.
fn report(random: &mut Rng) -> (String, Vec<String>, bool) {
    let spelling = Spelling::random(random);
    let mut kinds = vec![pick(random, &[Kind::Word, Kind::Day]), pick(random, &[Kind::Count, Kind::Amount])];
    kinds.extend((0..random.usize(..5)).map(|_| pick(random, &[Kind::Word, Kind::Count, Kind::Amount, Kind::Day])));
    let mut names = NAMES;
    random.shuffle(&mut names);
    let is_bare = random.u8(..5) == 0;
    let chance = |random: &mut Rng, one_in: u8| !is_bare && random.u8(..one_in) == 0;

    let mut records = Vec::new();
    let titles: [&[&str]; 5] = [
        &["Sales by shop and day"],
        &["Table 4: the year 2024"],
        &["Account:", "4711"],
        &["Printed", "2024-12-31"],
        &[],
    ];
    while chance(random, 2) {
        records.push(texts(pick(random, &titles)));
    }
    records.push(texts(&names[..kinds.len()]));
    if chance(random, 4) {
        let unit = |kind: &Kind| {
            if *kind == Kind::Count {
                "(pieces)"
            } else if *kind == Kind::Amount {
                "(euros)"
            } else {
                ""
            }
        };
        records.push(texts(&kinds.iter().map(unit).collect::<Vec<_>>()));
    }
    let (mut rows, mut sums) = (Vec::new(), vec![0; kinds.len()]);
    for row in 0..pick(random, &[4, 5, 9, 30, 30, 900]) {
        let value = |(field, (&kind, sum)): (usize, (&Kind, &mut i64))| match field > 1
            && row > 1
            && kind != Kind::Word
            && random.u8(..8) == 0
        {
            true => (spelling.null.into(), "~".into()),
            false => spelling.value(kind, random, sum),
        };
        let (fields, values): (Vec<_>, Vec<_>) = kinds.iter().zip(&mut sums).enumerate().map(value).unzip();
        records.push(fields);
        rows.push(values.join("|"));
    }
    if chance(random, 3) {
        let total = |(kind, sum): (&Kind, &i64)| match kind {
            Kind::Count => sum.to_string(),
            Kind::Amount => spelling.amount(*sum % 100_000_000),
            _ => String::new(),
        };
        records.extend(chance(random, 3).then(Vec::new));
        records.push(
            [
                texts(&[pick(random, &["Total", "Summe", "Grand total"])]),
                kinds.iter().zip(&sums).skip(1).map(total).collect(),
            ]
            .concat(),
        );
    }
    let notes: [&[&str]; 5] = [
        &["Source: the tills"],
        &["1 Counted at the end of each day and later revised."],
        &["* provisional"],
        &[],
        &[],
    ];
    while chance(random, 2) {
        records.push(texts(pick(random, &notes)));
    }
    (records.iter().map(|record| spelling.record(record, kinds.len())).collect(), rows, is_bare)
}

#[test]
fn a_report_gives_its_rows_or_a_question_with_a_choice_that_does() {
    let (mut bare, mut bare_with_questions) = (0, 0);
    for seed in 0..1200 {
        let (text, rows, is_bare) = report(&mut Rng::with_seed(seed));
        let files = Files::of(&text);
        let outcomes = files.outcomes(&Pairs::new());
        let question = files.statement(&Pairs::new()).err().map(|error| error.to_string());
        let shown = if text.len() > 2000 {
            format!(
                "{}...{}",
                &text[..text.floor_char_boundary(400)],
                &text[text.floor_char_boundary(text.len() - 400)..]
            )
        } else {
            text
        };
        assert!(
            outcomes.contains(&rows),
            "seed {seed}:\n{shown}\n{question:?}\n{:?}",
            outcomes.iter().map(|rows| (rows.len(), rows.first())).collect::<Vec<_>>()
        );
        // Only a date's order can be in doubt in a table without surroundings.
        bare += usize::from(is_bare);
        bare_with_questions +=
            usize::from(is_bare && question.is_some_and(|question| !question.contains("which date")));
    }
    assert!(bare > 100 && bare_with_questions == 0, "{bare_with_questions} of {bare}");
}

/// Whatever the records are, a table that is made without a question reads its file.
#[test]
fn any_jumble_of_records_gives_a_table_that_works_or_an_error() {
    let values = [
        "",
        "",
        "1",
        "2024",
        "7.5",
        "a",
        "Total",
        "NA",
        "2024-05-02",
        "some words here",
        "\"q\"",
        "\"",
        "#",
        "----",
        " ",
        "x;y",
    ];
    let answers = [
        ("decant.header.count", "2"),
        ("decant.header.rows", "2"),
        ("decant.end", "^$"),
        ("decant.footer.count", "2"),
        ("decant.records", "1"),
        ("decant.ragged", "true"),
        ("decant.header", "position"),
    ];
    for seed in 0..6000 {
        let random = &mut Rng::with_seed(seed);
        let usual_width = random.usize(1..5);
        let mut line = || {
            let width = if random.u8(..4) == 0 { random.usize(..6) } else { usual_width };
            (0..width).map(|_| pick(random, &values)).collect::<Vec<_>>().join(",") + "\n"
        };
        let text: String = (0..seed % 9 + 1).map(|_| line()).collect();
        let own = if seed % 3 == 0 { super::inference::pairs(&[pick(random, &answers)]) } else { Pairs::new() };
        let files = Files::of(&text);
        match std::panic::catch_unwind(|| inferred(&files, &own))
            .unwrap_or_else(|_| panic!("seed {seed}: {text:?} {own:?}"))
        {
            Err(error) => assert_ne!(error.kind, ErrorKind::Internal, "seed {seed}: {text:?} {own:?} {error}"),
            Ok(inference) => {
                for table in inference.tables.iter().filter(|table| table.questions.is_empty()) {
                    files.rows(table).unwrap_or_else(|error| panic!("seed {seed}: {text:?} {own:?} {error}"));
                }
            }
        }
    }
}
