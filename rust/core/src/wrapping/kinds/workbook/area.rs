//! `decant.range`: the rectangle of a sheet that is looked at.

use super::cells::{CELL_END, MOST_COLUMNS, Place, ROW_END};
use std::io::{self, BufRead, Read};

/// Both corners belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub first: Place,
    pub last: Place,
}

impl Area {
    pub const ALL: Self = Self { first: (0, 0), last: (u32::MAX, u32::MAX) };

    /// `B4:H203`, `$B$4:$H$203`, `B4:H` or `B:H`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace(['$', ' '], "");
        let corner = |text: &str, open_row: u32| {
            let (letters, digits) =
                text.split_at(text.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(text.len()));
            let column = letters.bytes().take(4).fold(0, |column, letter| column * 26 + u32::from(letter & 0x1f));
            let row = if digits.is_empty() { open_row } else { digits.parse::<u32>().ok()?.checked_sub(1)? };
            (1..=MOST_COLUMNS).contains(&column).then(|| (row, column - 1))
        };
        let (first, last) = text.split_once(':')?;
        let (first, last) = (corner(first, 0)?, corner(last, u32::MAX)?);
        (first.0 <= last.0 && first.1 <= last.1).then_some(Self { first, last })
    }

    /// The stream of a sheet that holds nothing else, and starts at the area's corner.
    pub fn of<'a>(self, cells: impl BufRead + 'a) -> Box<dyn Read + 'a> {
        if self == Self::ALL { Box::new(cells) } else { Box::new(Cropped { cells, area: self, place: (0, 0) }) }
    }
}

struct Cropped<R> {
    cells: R,
    area: Area,
    place: Place,
}

impl<R: BufRead> Read for Cropped<R> {
    /// It reads on below the area, since only a sheet's end shows that it is not damaged.
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let (Area { first, last }, mut count) = (self.area, 0);
        while count == 0 && !out.is_empty() {
            let ahead = self.cells.fill_buf()?;
            let taken = ahead.len().min(out.len());
            if taken == 0 {
                break;
            }
            for &byte in &ahead[..taken] {
                let (row, column) = self.place;
                let is_in_columns = match byte {
                    ROW_END => true,
                    CELL_END => (first.1..last.1).contains(&column),
                    _ => (first.1..=last.1).contains(&column),
                };
                self.place = match byte {
                    ROW_END => (row.saturating_add(1), 0),
                    CELL_END => (row, column + 1),
                    _ => (row, column),
                };
                out[count] = byte;
                count += usize::from(is_in_columns && (first.0..=last.0).contains(&row));
            }
            self.cells.consume(taken);
        }
        Ok(count)
    }
}
