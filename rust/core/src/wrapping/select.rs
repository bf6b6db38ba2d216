//! The globs of `decant.members`.

use super::list::without_filter_suffix;
use super::member::base_name;
use super::never_data::is_never_data;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Clone)]
pub struct Selection {
    pub text: String,
    globs: GlobSet,
    /// Each glob as it is compared.
    spelt: Vec<String>,
}

impl Selection {
    pub fn new(text: &str) -> Result<Self, String> {
        let spelt: Vec<_> = split_globs(text).map(comparable).collect();
        if spelt.is_empty() {
            return Err("give at least one glob, such as *.csv".into());
        }
        let explain = |error: globset::Error| error.kind().to_string();
        let mut globs = GlobSetBuilder::new();
        for glob in &spelt {
            globs.add(GlobBuilder::new(glob).backslash_escape(false).build().map_err(explain)?);
        }
        Ok(Self { text: text.into(), globs: globs.build().map_err(explain)?, spelt })
    }

    /// `path` is the member's path through every archive, `name` its path in the innermost one.
    pub fn matches(&self, path: &str, name: &str) -> bool {
        any_form(path, name, |form| self.globs.is_match(form))
    }

    /// Whether a glob asks for a member that would be never data. It must spell out whatever makes it so:
    /// `README.txt` and `.export/*.csv` do, and `*.txt` does not.
    pub(super) fn names(&self, path: &str, name: &str) -> bool {
        self.spelt.iter().any(|glob| {
            let literal = &glob[..glob.find(WILDCARDS).unwrap_or(glob.len())];
            let folder = &literal[..literal.rfind('/').map_or(0, |slash| slash + 1)];
            any_form(path, name, |form| {
                let is_named_archive = literal.strip_prefix(form).is_some_and(|inside| inside.starts_with('!'));
                let is_in_named_folder =
                    !folder.is_empty() && form.strip_prefix(folder).is_some_and(|rest| !is_never_data(rest));
                form == glob || is_named_archive || is_in_named_folder
            })
        })
    }
}

/// The glob that matches just this path.
pub fn glob_of(path: &str) -> String {
    globset::escape(path).replace(',', "[,]")
}

/// A comma inside `[]` or `{}` belongs to its glob.
fn split_globs(text: &str) -> impl Iterator<Item = &str> {
    let mut in_class = false;
    let mut open_braces = 0;
    let ends_glob = move |character| {
        match character {
            '[' => in_class = true,
            ']' => in_class = false,
            '{' if !in_class => open_braces += 1,
            '}' if !in_class => open_braces -= 1,
            _ => {}
        }
        character == ',' && !in_class && open_braces == 0
    };
    text.split(ends_glob).map(str::trim).filter(|glob| !glob.is_empty())
}

/// Tries the member's paths and its base name, each with and without a suffix such as `.gz`.
fn any_form(path: &str, name: &str, fits: impl Fn(&str) -> bool) -> bool {
    let path = comparable(path);
    let name = comparable(name);
    [&path, &name, base_name(&name)].into_iter().any(|form| fits(form) || fits(without_filter_suffix(form)))
}

fn comparable(path: &str) -> String {
    path.to_lowercase().replace('\\', "/").trim_start_matches("./").to_owned()
}
