//! `inspect` for a `CREATE TABLE` without columns, where nobody reads notes: it gives one table or an error.

use crate::files::FileAccess;
use crate::json_lines;
use crate::sampling::Sampling;
use crate::session::Session;
use crate::trial::Trial;
use decant_core::error::{Error, Result};
use decant_core::infer;
use decant_core::table::Definition;

pub fn propose(
    given: Definition,
    files: &dyn FileAccess,
    location: &str,
    partition_keys: Vec<String>,
) -> Result<Definition> {
    let mut session = Session::new(given, files, &[location.into()], None)?;
    session.given.partition_keys = partition_keys;
    settle(&session).map_err(|error| Error::usage(error.to_string().replace("-p ", "")))
}

fn settle(session: &Session) -> Result<Definition> {
    let sampling = Sampling::of(session)?;
    if json_lines::columns(&sampling.samples).is_some() {
        return Err(Error::usage(
            "the files are JSON Lines, which need another SerDe. The command line's inspect writes that table",
        ));
    }
    let proposals = infer::tables(&session.given, &sampling.samples, sampling.coverage())?;
    let [proposal] = &proposals[..] else {
        let examples: Vec<_> =
            proposals.iter().take(3).map(|proposal| proposal.members[0].sample.member.to_string()).collect();
        let examples = examples.join("; ");
        return Err(Error::usage(format!(
            "the folder holds different tables: {examples}. Pick one with decant.members or decant.files"
        )));
    };
    let open = [proposal.findings.questions.clone(), Trial::of(&session.given, proposal)?.failures].concat();
    if !open.is_empty() {
        return Err(Error::usage(format!("{}\nAnswer in TBLPROPERTIES, or list the columns", open.join("\n"))));
    }
    Ok(proposal.definition(&session.given))
}
