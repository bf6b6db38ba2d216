//! `decant.files.done`: the list of the files that a load has dealt with.

use super::part::Part;
use super::query::Query;
use super::reader::Reader;
use crate::error::{Error, ErrorKind, Result, printable};
use crate::host::FileAccess;
use crate::property::CEILING_PREFIX;
use crate::property::catalog::REQUIRE;
use crate::schema::{Column, Type};
use crate::table::{Definition, Table};
use std::collections::{HashMap, HashSet};

/// For each file, given with its time in milliseconds, whether the list in `folder` has it. The list streams by, so
/// its length costs no memory.
pub fn done_files(
    of: &Definition,
    access: &dyn FileAccess,
    folder: &str,
    files: &[(String, i64)],
) -> Result<Vec<bool>> {
    let columns = vec![Column::new("file", Type::String), Column::new("modified", Type::Timestamp)];
    // The site's defaults are for deliveries, and its ceilings are for all.
    let site = of.site.iter().filter(|(key, _)| key.starts_with(CEILING_PREFIX)).cloned().collect();
    let own = vec![(REQUIRE.key.name.into(), "header".into())];
    let list = Definition { site, ..Definition::new(columns, own, of.charsets.clone()) };
    let query = Query::new(Table::new(&list)?, |_| true);

    let mut listed = HashSet::new();
    let times: HashMap<_, _> = files.iter().map(|(path, time)| (path.as_bytes(), *time)).collect();
    let mut mark = |path: &str| -> Result<()> {
        let mut reader = Reader::open(query.clone(), access.open(path)?, path, Part::default())?;
        while let Some(view) = reader.next_batch()? {
            for row in 0..view.rows {
                if let Some(([file, _], [seconds, nanos])) =
                    view.cell(&Type::String, 0, row).zip(view.cell(&Type::Timestamp, 1, row))
                    && let Some((file, &time)) = times.get_key_value(view.bytes(file))
                    && time == seconds * 1000 + nanos / 1_000_000
                {
                    listed.insert(*file);
                }
            }
        }
        Ok(())
    };
    for part in access.list(folder)?.iter().filter(|part| part.size > 0) {
        mark(&part.path).map_err(|error| without_contents(error, folder))?;
    }
    Ok(files.iter().map(|(path, _)| listed.contains(path.as_bytes())).collect())
}

/// The folder is read with the engine's rights, which may be more than those of whoever has named it.
fn without_contents(error: Error, folder: &str) -> Error {
    if error.kind == ErrorKind::Host {
        return error;
    }
    Error::usage(format!(
        "decant.files.done names {}, which holds something else than CSV with the columns file and modified. Name \
         the LOCATION of a Decant table that has these columns and no properties, or empty that folder",
        printable(folder)
    ))
}
