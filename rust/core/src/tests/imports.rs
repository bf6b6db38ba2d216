//! Imports point one way: a module uses only those above it in `lib.rs`, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

type Module = Vec<String>;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Each file of a crate by its module's path, without its tests and comments.
fn sources(name: &str) -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src");
    let source = |file: PathBuf| {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let module =
            path.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod" && part != "lib");
        let text = std::fs::read_to_string(&file).unwrap();
        let code =
            text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim_start().starts_with("//"));
        (module.collect::<Module>(), code.collect::<Vec<_>>().join("\n"))
    };
    files_under(&root)
        .into_iter()
        .map(source)
        .filter(|(module, _)| module.first().is_none_or(|top| top != "tests"))
        .collect()
}

/// The paths that `text` starts with: `a::{b, c::D}` gives `a::b` and `a::c::D`.
fn paths(text: &mut &str) -> Vec<Module> {
    *text = text.trim_start();
    if let Some(rest) = text.strip_prefix('{') {
        *text = rest;
        let mut all = Vec::new();
        while !text.trim_start().starts_with('}') {
            all.extend(paths(text));
            *text = text[text.find([',', '}']).unwrap()..].trim_start_matches(',');
        }
        *text = &text.trim_start()[1..];
        return all;
    }
    let (name, rest) =
        text.split_at(text.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap());
    *text = rest.strip_prefix("::").unwrap_or(rest);
    let tails = if rest.starts_with("::") { paths(text) } else { vec![Module::new()] };
    tails.into_iter().map(|tail| [vec![name.to_owned()], tail].concat()).collect()
}

/// For each file, the files that it names. A file also depends on the modules that it declares.
fn imports(name: &str) -> BTreeMap<Module, BTreeSet<Module>> {
    let sources = sources(name);
    let file_of = |path: Module| {
        (0..=path.len()).rev().map(|length| path[..length].to_vec()).find(|file| sources.contains_key(file))
    };
    let of_file = |(module, code): (&Module, &String)| {
        let parent = &module[..module.len().saturating_sub(1)];
        let mut named: BTreeSet<_> = sources
            .keys()
            .filter(|other| other.split_last().is_some_and(|(_, above)| above == module))
            .cloned()
            .collect();
        // An indented `super` is in a module inside the file.
        for (start, base) in [("crate::", &[][..]), ("\nuse super::", parent)] {
            let found = code.match_indices(start).flat_map(|(at, _)| paths(&mut &code[at + start.len()..]));
            named.extend(found.filter_map(|path| file_of([base, &path].concat())));
        }
        named.remove(module);
        (module.clone(), named)
    };
    sources.iter().map(of_file).collect()
}

#[test]
fn a_module_imports_only_those_above_it() {
    let root = &sources("core")[&Module::new()];
    let order: Vec<_> = root.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')).collect();
    let rank =
        |module: &Module| module.first().map_or(usize::MAX, |top| order.iter().position(|name| name == top).unwrap());
    let imports = imports("core");
    assert!(imports[&vec!["table".to_owned()]].contains(&vec!["format".to_owned()]));
    for (module, imported) in &imports {
        imported.iter().for_each(|other| assert!(rank(other) <= rank(module), "{module:?} imports {other:?}"));
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for name in ["core", "cli", "jni"] {
        let mut left = imports(name);
        assert!(left.len() > 8);
        // A file is in no circle if it imports none of those that are left, or none of them imports it.
        let is_outside = |left: &BTreeMap<Module, BTreeSet<Module>>, file: &Module| {
            left[file].iter().all(|other| !left.contains_key(other))
                || left.values().all(|imported| !imported.contains(file))
        };
        while let Some(file) = left.keys().find(|file| is_outside(&left, file)).cloned() {
            left.remove(&file);
        }
        assert!(left.is_empty(), "in {name}, a circle is among {:?}", left.keys());
    }
}

#[test]
fn no_code_asks_which_dialect_it_has() {
    for (module, code) in ["core", "cli", "jni"].into_iter().flat_map(sources) {
        assert!(
            !["dialect.name ==", "dialect.name !=", "match dialect.name"].iter().any(|asks| code.contains(asks)),
            "{module:?}"
        );
    }
}

/// The list of formats and the catalog must name them, and the walk must know a workbook.
#[test]
fn only_their_own_folders_know_of_sheets_and_hives_text() {
    let homes = ["format::sheet", "format::hive", "format::list", "property::", "wrapping::"];
    for (module, code) in ["core", "cli", "jni"].into_iter().flat_map(sources) {
        let path = module.join("::") + "::";
        let asks =
            ["HiveText", "Sheets", "Form::", "wrapping::cells", "Lenient"].iter().any(|name| code.contains(name));
        assert!(!asks || homes.iter().any(|home| path.starts_with(home)), "{path}");
    }
}
