//! The volumes of a split zip or 7z, which would otherwise be called damaged or read as text.

use crate::error::Error;
use crate::wrapping::input::{HEAD, Input};
use crate::wrapping::row::{Action, Bid, Wrapping};
use std::io;

const NAME: &str = "one volume of a split archive";
const CURE: &str = "Join the volumes with the tool that split them, or ask the sender for one file";

/// The first volume has its archive's signature, and may be the only one. It is refused once it proves incomplete.
pub const LATER_VOLUME: Wrapping =
    Wrapping { name: NAME, suffixes: &[], bid: Bid::Probe(is_later_volume), action: Action::Refusal(Some(CURE)) };

pub fn refusal() -> Error {
    Error::foreign(NAME, CURE)
}

/// `d.7z.002` and `d.zip.002`, as 7-Zip names them, give 2.
fn seven_zips_number(name: &str) -> Option<u32> {
    let (stem, digits) = name.rsplit_once('.')?;
    if digits.len() >= 3 && (stem.ends_with(".7z") || stem.ends_with(".zip")) { digits.parse().ok() } else { None }
}

/// `d.z02`, as `zip -s` and WinZip name it, gives 2.
fn zips_number(name: &str) -> Option<u32> {
    let (_, digits) = name.rsplit_once(".z")?;
    if digits.len() >= 2 { digits.parse().ok() } else { None }
}

pub fn is_named_first(name: &str) -> bool {
    let name = name.to_lowercase();
    seven_zips_number(&name).or(zips_number(&name)) == Some(1)
}

/// It starts in the middle of anything, so only its name tells. Look-alike: text in a file such as `sales.z10`.
fn is_later_volume(input: &mut Input, name: &str) -> io::Result<bool> {
    let is_later = |number: Option<u32>| number.is_some_and(|number| number > 1);
    Ok(is_later(seven_zips_number(name)) || is_later(zips_number(name)) && input.peek(HEAD)?.contains(&0))
}
