//! Writes SQL. Outsiders' text gets in only as a plain identifier or an escaped literal.

use super::identifiers::{identifier, unique};
use super::proposal::Proposal;
use crate::error::{Error, Result, shown};
use crate::wrapping::base_name;

pub fn table_names(given: Option<&str>, proposals: &[Proposal], location: &str) -> Result<Vec<String>> {
    let is_plain =
        |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if let Some(name) = given.filter(|name| !name.splitn(2, '.').all(is_plain)) {
        return Err(Error::usage(format!("--table cannot be {}: Hive takes only letters, digits and _", shown(name))));
    }
    let is_alone = proposals.len() == 1;
    Ok(unique(proposals.iter().map(|proposal| {
        let member = &proposal.members[0].sample.member;
        let has_several_files = proposal.members.iter().any(|other| other.sample.member.file != member.file);
        let path = match &member.path {
            Some(path) if !is_alone => path.rsplit('!').next().unwrap_or(path),
            _ if is_alone && has_several_files => location,
            _ => &member.file,
        };
        match given {
            Some(given) if is_alone => given.into(),
            Some(given) => format!("{given}_{}", name_of(path)),
            None => name_of(path),
        }
    })))
}

fn name_of(path: &str) -> String {
    let stem = base_name(path.trim_end_matches('/')).split('.').next();
    stem.and_then(identifier).unwrap_or_else(|| "delivery".into())
}

/// Some clients end a statement at any semicolon, and Hive expands `${...}` even inside quotes.
fn literal(text: &str) -> String {
    let escaped = text.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte @ (b'\t' | b'\r' | b'\n' | b'\\')) => byte.escape_ascii().to_string(),
        Ok(b';') => "\\073".into(),
        Ok(byte @ b' '..=b'~') if !b"'$`".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04X}"),
    });
    format!("'{}'", escaped.collect::<String>())
}

pub fn create_table(name: &str, proposal: &Proposal, location: &str) -> String {
    let widest = proposal.columns.iter().map(|column| column.name.len() + 2).max().unwrap_or(0).min(32);
    let columns =
        proposal.columns.iter().map(|column| format!("  {:widest$} {}", format!("`{}`", column.name), column.kind));
    let properties =
        proposal.findings.properties.iter().map(|(key, value)| format!("  {}={}", literal(key), literal(value)));
    let properties = properties.collect::<Vec<_>>().join(",\n");
    format!(
        "CREATE EXTERNAL TABLE `{}` (\n{}\n)\n\
         ROW FORMAT SERDE 'io.decant.hive.DecantSerDe'\n\
         STORED AS INPUTFORMAT  'io.decant.hive.DecantInputFormat'\n          \
         OUTPUTFORMAT 'io.decant.hive.DecantOutputFormat'\n\
         LOCATION {}{};",
        name.replace('.', "`.`"),
        columns.collect::<Vec<_>>().join(",\n"),
        literal(location),
        if properties.is_empty() { properties } else { format!("\nTBLPROPERTIES (\n{properties}\n)") }
    )
}
