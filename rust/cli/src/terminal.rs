//! Aligned columns and the progress bar.

use decant_core::error::Result;
use decant_core::error::printable;
use decant_core::host::Source;
use decant_core::property::Pairs;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

/// A longer value pushes its row out of line, but is never cut.
const WIDEST: usize = 60;
/// Shorter work shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Grid {
    widths: Vec<usize>,
    is_number: Vec<bool>,
}

impl Grid {
    /// Fits the columns to these rows, whose text must be printable.
    pub fn fitted<'a>(rows: impl IntoIterator<Item = &'a Vec<String>>, is_number: Vec<bool>) -> Self {
        let mut widths = vec![0; is_number.len()];
        for row in rows {
            widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.width().min(WIDEST).max(*width));
        }
        Self { widths, is_number }
    }

    pub fn write_row(&self, row: &[String], out: &mut dyn Write) -> io::Result<()> {
        let cells = row.iter().zip(&self.widths).zip(&self.is_number).map(|((cell, width), &is_number)| {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            if is_number { padding + cell } else { cell.clone() + &padding }
        });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())
    }

    /// Writes the header, a rule and the rows, and gives the grid for any further rows.
    pub fn write(
        header: &Vec<String>,
        rows: &[Vec<String>],
        is_number: Vec<bool>,
        out: &mut dyn Write,
    ) -> io::Result<Self> {
        let grid = Self::fitted(rows.iter().chain([header]), is_number);
        grid.write_row(header, out)?;
        grid.write_row(&grid.widths.iter().map(|&width| "-".repeat(width)).collect::<Vec<_>>(), out)?;
        rows.iter().try_for_each(|row| grid.write_row(row, out))?;
        Ok(grid)
    }
}

pub fn progress_bar(bytes: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::with_draw_target(Some(bytes), ProgressDrawTarget::hidden())
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}

/// Moves a progress bar as its file is read.
pub struct Watched {
    pub source: Box<dyn Source>,
    pub bar: ProgressBar,
    /// The bytes of this file that the bar does not count yet. Some are read twice.
    pub uncounted: u64,
}

impl Source for Watched {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn modified(&self) -> i64 {
        self.source.modified()
    }

    fn confirm_unchanged(&mut self) -> Result<()> {
        self.source.confirm_unchanged()
    }

    fn heed_cancel(&mut self) -> Result<()> {
        self.source.heed_cancel()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        if self.bar.is_hidden()
            && self.bar.length().is_some()
            && self.bar.elapsed() > PATIENCE
            && io::stderr().is_terminal()
        {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        let step = self.uncounted.min(buffer.len() as u64);
        self.uncounted -= step;
        self.bar.inc(step);
        self.source.read_at(offset, buffer)
    }
}

/// Settings as a shell takes them.
pub fn as_options(settings: &Pairs) -> String {
    let option = |(key, value): &(String, String)| {
        let value = printable(value);
        let is_plain =
            !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-./_".contains(&byte));
        if is_plain { format!("-p {key}={value}") } else { format!("-p {key}='{}'", value.replace('\'', r"'\''")) }
    };
    settings.iter().map(option).collect::<Vec<_>>().join(" ")
}
