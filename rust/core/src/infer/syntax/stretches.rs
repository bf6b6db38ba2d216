//! Finds the fields of fixed-width text by the columns that are blank in every line.

use std::ops::Range;

const LINES_JUDGED: usize = 5000;
const TITLE_SEARCH: usize = 40;
const LEAST_LINES: usize = 2;

/// The stretches, in characters. `None` unless the lines are laid out in columns.
pub fn find(text: &str) -> Option<Vec<Range<usize>>> {
    // Titles and notes run across the columns, and mostly stand apart.
    let all: Vec<_> = text.lines().take(LINES_JUDGED).collect();
    let paragraph = all.split(|line| line.trim().is_empty()).max_by_key(|lines| lines.len())?;
    let lines: Vec<Vec<char>> = paragraph.iter().map(|line| line.chars().collect()).collect();
    let length = lines.iter().map(Vec::len).max()?;
    // Words that happen to be equally long are no layout. Padding is.
    let is_padded = |line: &Vec<char>| line.windows(2).any(|pair| pair == [' ', ' ']);
    if lines.len() < LEAST_LINES || 2 * lines.iter().filter(|line| is_padded(line)).count() < lines.len() {
        return None;
    }
    let mut filled = vec![0; length];
    for line in &lines {
        line.iter().zip(&mut filled).for_each(|(character, count)| *count += usize::from(*character != ' '));
    }
    let starts = (1..length)
        .filter(|&at| filled[at] > 0 && filled[at - 1] == 0 && filled[..at].iter().rev().any(|&count| count > 0));
    // Numbers are padded on the left and may grow there, and text on the right.
    let edge_before = |start: usize| {
        let is_number = lines.iter().skip(1).all(|line| {
            line.iter().skip(start).find(|&&character| character != ' ').is_none_or(|first| !first.is_alphabetic())
        });
        if is_number { (0..start).rfind(|&at| filled[at] > 0).map_or(start, |last| last + 1) } else { start }
    };
    let edges: Vec<_> = [0].into_iter().chain(starts.map(edge_before)).chain([length]).collect();
    (edges.len() > 2).then(|| edges.windows(2).map(|pair| pair[0]..pair[1]).collect())
}

/// A line such as `---- ------` below the header draws each field.
pub fn drawn(text: &str) -> Option<Vec<Range<usize>>> {
    text.lines().take(TITLE_SEARCH).skip(1).find_map(|line| of_rule(&Vec::from_iter(line.chars())))
}

fn of_rule(line: &[char]) -> Option<Vec<Range<usize>>> {
    let starts = (1..line.len()).filter(|&at| line[at - 1..=at] == [' ', '-']);
    let edges: Vec<_> = [0].into_iter().chain(starts).chain([line.len()]).collect();
    let is_rule = line.starts_with(&['-', '-']) && line.iter().all(|character| "- ".contains(*character));
    (is_rule && edges.len() > 2).then(|| edges.windows(2).map(|pair| pair[0]..pair[1]).collect())
}

/// Whether it has the look of fixed-width text, whether or not its fields show.
pub fn has_even_lines(text: &str) -> bool {
    const SHORTEST: usize = 30;
    let mut lengths = text.lines().take(LINES_JUDGED).map(|line| line.chars().count());
    let first = lengths.next().unwrap_or(0);
    let mut others = lengths.peekable();
    first >= SHORTEST && others.peek().is_some() && others.filter(|&length| length != first).count() <= 1
}
