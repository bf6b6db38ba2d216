//! The names of what tools and people leave beside data.

use super::member::base_name;

const SYSTEM_FILES: [&str; 3] = ["_success", "thumbs.db", "desktop.ini"];
/// Office keeps such a file beside each that is open.
const LOCK_FILE_PREFIX: &str = "~$";
const NOTES: [&str; 2] = ["readme", "license"];
const NOTE_SUFFIXES: [&str; 6] = ["", ".txt", ".md", ".htm", ".html", ".pdf"];
const CHECKSUM_SUFFIXES: [&str; 4] = [".md5", ".sha1", ".sha256", ".sha512"];
const UPLOAD_SUFFIXES: [&str; 3] = ["._copying_", ".filepart", ".crdownload"];

fn path_parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\'])
}

/// `.ipynb_checkpoints/a.csv` is a copy, and `README.txt` is prose. Look-alikes: `./a.csv`, `_b.csv`, `license.csv`.
pub fn is_never_data(path: &str) -> bool {
    let name = base_name(path).to_ascii_lowercase();
    let is_note = |stem: &&str| name.strip_prefix(stem).is_some_and(|suffix| NOTE_SUFFIXES.contains(&suffix));
    is_hidden(path)
        || is_system_litter(path)
        || path_parts(path).any(|part| part == "_temporary")
        || SYSTEM_FILES.contains(&name.as_str())
        || name.starts_with(LOCK_FILE_PREFIX)
        || NOTES.iter().any(is_note)
        || CHECKSUM_SUFFIXES.iter().chain(&UPLOAD_SUFFIXES).any(|suffix| name.ends_with(suffix))
}

fn is_hidden(path: &str) -> bool {
    path_parts(path).any(|part| part.starts_with('.') && part != "." && part != "..")
}

/// Whether tools write it beside any data, even beside none: `a.csv.md5`, `.a.csv.crc` or `.DS_Store`.
pub fn is_by_product(path: &str) -> bool {
    let name = path.to_ascii_lowercase();
    is_system_litter(path) || CHECKSUM_SUFFIXES.iter().chain(&[".crc"]).any(|suffix| name.ends_with(suffix))
}

/// A name of unknown charset without the backslashes that may be no separators. In Shift_JIS, GBK and Big5 that byte
/// can be a character's second, as it is before the dot of `一覧表.csv`.
pub fn without_doubtful_separators(name: &str) -> String {
    let before = ['/'].into_iter().chain(name.chars());
    name.chars().zip(before).filter(|&(own, before)| own != '\\' || before.is_ascii()).map(|(own, _)| own).collect()
}

/// What macOS and Windows put into folders unasked. It is not even part of a delivery's bytes.
pub fn is_system_litter(path: &str) -> bool {
    let name = base_name(path);
    name.starts_with("._")
        || name == ".DS_Store"
        || name.eq_ignore_ascii_case("Thumbs.db")
        || path_parts(path).any(|part| part == "__MACOSX")
}
