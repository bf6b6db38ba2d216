//! Holds the cells that we read from a workbook to those that `calamine` reads.

use crate::rows::table;
use calamine::{Data, Reader, Sheets};
use decant_core::error::Error;
use decant_core::wrapping::cells::{
    BOOLEAN, CELL_END, EMPTY_TEXT, ERROR, LONG_FRACTION, MOMENT, NUMBER, ROW_END, TIME,
};
use decant_core::wrapping::{Form, Member, Receiver, Unwrapping, Walk};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};
use std::sync::LazyLock;

type Place = (u32, u32);

pub struct Sheet {
    pub name: String,
    pub stream: Vec<u8>,
}

#[derive(Debug, PartialEq)]
pub struct Difference {
    pub sheet: String,
    pub place: Place,
    pub ours: String,
    pub theirs: String,
    pub is_of_numbers: bool,
}

static FOR_FUZZING: LazyLock<Unwrapping> = LazyLock::new(|| options(&[crate::SMALL_MEMORY]));

pub fn options(properties: &[(&str, &str)]) -> Unwrapping {
    table("v STRING", properties).expect("a valid table").unwrapping
}

/// Every text in them is UTF-8, or this panics.
pub fn sheets_of(file: &[u8], options: Option<&Unwrapping>, most_output: u64) -> Result<Vec<Sheet>, Error> {
    let mut taken = Taken { sheets: Vec::new(), room: most_output };
    let calls = std::cell::Cell::new(0);
    let heed_cancel =
        || if calls.replace(calls.get() + 1) < most_output / 64 { Ok(()) } else { Err(Error::host("enough")) };
    Walk::new(options.unwrap_or(&FOR_FUZZING), &heed_cancel, Default::default()).stream(
        &mut { file },
        "data",
        &mut taken,
    )?;
    for cell in taken.sheets.iter().flat_map(|sheet| cells_of(sheet).into_values()) {
        untagged(cell);
    }
    Ok(taken.sheets)
}

struct Taken {
    sheets: Vec<Sheet>,
    room: u64,
}

impl Receiver for Taken {
    fn member(&mut self, member: &Member, bytes: &mut dyn Read) -> Result<(), Error> {
        if member.form == Form::Bytes {
            return Err(Error::data("it is no workbook"));
        }
        let mut stream = Vec::new();
        self.room -= bytes.take(self.room).read_to_end(&mut stream)? as u64;
        self.sheets.push(Sheet { name: member.path.clone().unwrap_or_default(), stream });
        if self.room > 0 { Ok(()) } else { Err(Error::host("enough")) }
    }

    fn skipped(&mut self, _: &Member) -> Result<(), Error> {
        Ok(())
    }
}

pub fn cells_of(sheet: &Sheet) -> BTreeMap<Place, &[u8]> {
    let rows = (0..).zip(sheet.stream.split(|&byte| byte == ROW_END));
    let cells =
        rows.flat_map(|(row, cells)| (0..).map(move |column| (row, column)).zip(cells.split(|&byte| byte == CELL_END)));
    cells.filter(|(_, cell)| !cell.is_empty()).collect()
}

pub fn untagged(cell: &[u8]) -> (Option<u8>, &str) {
    let tag = cell.first().copied().filter(|&tag| tag >= LONG_FRACTION);
    (tag, str::from_utf8(&cell[usize::from(tag.is_some())..]).expect("UTF-8"))
}

/// Fails with what `calamine` has to say, if it cannot read the file.
pub fn compare(file: &[u8], ours: &[Sheet]) -> Result<Vec<Difference>, String> {
    // The fuzzer's hook would end the process at a panic that is not ours.
    let hook = take_hook();
    let theirs = catch_unwind(AssertUnwindSafe(|| {
        let mut book = open(file).map_err(|error| error.to_string())?;
        ours.iter().map(|sheet| by_calamine(&mut book, &sheet.name)).collect::<Result<Vec<_>, _>>()
    }));
    set_hook(hook);
    let mut differences = Vec::new();
    for (sheet, theirs) in ours.iter().zip(theirs.map_err(|_| "it panics")??) {
        let ours = cells_of(sheet);
        for place in ours.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
            let (ours, theirs) =
                (untagged(ours.get(place).unwrap_or(&&[][..])), theirs.get(place).unwrap_or(&Data::Empty));
            differences.extend((!is_same(ours, theirs)).then(|| Difference {
                sheet: sheet.name.clone(),
                place: *place,
                ours: format!("{:x?} {:?}", ours.0, ours.1),
                theirs: format!("{theirs:?}"),
                is_of_numbers: matches!(
                    (ours.0, theirs),
                    (Some(NUMBER | LONG_FRACTION), Data::Float(_) | Data::Int(_))
                ),
            }));
        }
    }
    Ok(differences)
}

/// It builds all of an xls on opening it, as large as the file claims unless it is told a bound.
fn open(file: &[u8]) -> Result<Sheets<Cursor<&[u8]>>, calamine::Error> {
    if file.starts_with(b"PK") {
        return calamine::open_workbook_auto_from_rs(Cursor::new(file));
    }
    let mut options = calamine::XlsOptions::default();
    options.max_cells = 200 * file.len();
    Ok(Sheets::Xls(calamine::Xls::new_with_options(Cursor::new(file), options)?))
}

fn by_calamine(book: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<BTreeMap<Place, Data>, String> {
    let range = book.worksheet_range(name).map_err(|error| error.to_string())?;
    let (top, left) = range.start().unwrap_or_default();
    Ok(range.used_cells().map(|(row, column, cell)| ((top + row as u32, left + column as u32), cell.clone())).collect())
}

fn is_same((tag, text): (Option<u8>, &str), theirs: &Data) -> bool {
    let numbers: Vec<f64> =
        text.trim_start_matches('-').split(['-', ' ', ':']).filter_map(|part| part.parse().ok()).collect();
    match (tag, theirs) {
        (None | Some(EMPTY_TEXT), Data::Empty) => text.is_empty(),
        (None | Some(EMPTY_TEXT), Data::String(theirs)) => text == theirs,
        (Some(NUMBER | LONG_FRACTION), Data::Float(number)) => text.parse() == Ok(*number),
        (Some(NUMBER), Data::Int(number)) => text.parse() == Ok(*number as f64),
        (Some(BOOLEAN), Data::Bool(value)) => text.parse() == Ok(*value),
        (Some(ERROR), Data::Error(error)) => text == error.to_string(),
        // It has no value for a formula without a result.
        (Some(ERROR), Data::Empty) => text == "#NO-RESULT",
        (Some(TIME), Data::DateTime(time)) => {
            let seconds = numbers.iter().fold(0.0, |seconds, number| seconds * 60.0 + number);
            (seconds - time.as_f64().abs() * 86_400.0).abs() < 0.001 && text.starts_with('-') == (time.as_f64() < 0.0)
        }
        (Some(MOMENT), Data::DateTime(time)) => {
            let (year, month, day, hour, minute, second, millis) = time.to_ymd_hms_milli();
            let second = f64::from(second) + f64::from(millis) / 1000.0;
            let theirs = [year.into(), month.into(), day.into(), hour.into(), minute.into(), second];
            numbers.iter().chain(&[0.0; 3]).zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 0.0011)
        }
        (Some(MOMENT), Data::DateTimeIso(theirs)) => theirs.replace('T', " ").starts_with(text),
        (Some(TIME), Data::DurationIso(theirs) | Data::DateTimeIso(theirs)) => {
            let theirs =
                theirs.split(|c: char| !c.is_ascii_digit() && c != '.').filter_map(|part| part.parse::<f64>().ok());
            numbers.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 0.0011)
        }
        _ => false,
    }
}
