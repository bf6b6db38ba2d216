//! A `CREATE TABLE` without columns, which nobody watches: it gives one table, or fails with all that is open.

use super::finding::{Question, Topic};
use super::proposal::Proposal;
use super::tables::Inference;
use crate::error::{Error, Result, listed};
use crate::property::Pairs;
use crate::sql;

const TABLES_OFFERED: usize = 12;

pub fn one_table(Inference { mut tables, question, .. }: Inference) -> Result<Proposal> {
    let questions = match &tables[..] {
        [] => Vec::from_iter(question),
        [only] if only.is_json() => {
            return Err(Error::usage(
                "the files are JSON Lines, which need another SerDe. The command line's inspect writes that table",
            ));
        }
        [only] => only.questions.clone(),
        _ => {
            tables.sort_by_key(|table| std::cmp::Reverse(table.rows));
            // Members without a header look like different tables if their first rows are taken for headers.
            let on_header = tables[0].questions.iter().filter(|question| question.topic == Topic::FirstRecord);
            [ask_which_table(&tables)].into_iter().chain(on_header.cloned()).collect()
        }
    };
    if questions.is_empty() {
        return Ok(tables.swap_remove(0));
    }
    let has_choices = questions.iter().any(|question| !question.choices.is_empty());
    let advice =
        if has_choices { "Put your answers in TBLPROPERTIES, or list the columns" } else { "Or list the columns" };
    let worded: Vec<_> = questions.iter().map(|question| question.worded(as_table_properties)).collect();
    Err(Error::usage(format!("{}\n{advice}", worded.join("\n"))))
}

fn as_table_properties(settings: &Pairs) -> String {
    format!("({})", settings.iter().map(|(key, value)| sql::setting(key, value)).collect::<Vec<_>>().join(", "))
}

fn ask_which_table(tables: &[Proposal]) -> Question {
    let offered = tables.iter().take(TABLES_OFFERED);
    let mut question = Question::new(Topic::WhichTable, format!("the folder holds {} different tables", tables.len()));
    if tables.iter().any(|table| table.selection.is_none()) {
        question.evidence += ". Give each table's files a folder of their own";
    }
    offered.fold(question, |question, table| {
        let names = table.definition.columns.iter().take(3).map(|column| column.name.clone());
        question.offer(
            format!("{}, with {}, is wanted", table.members[0], listed(names)),
            table.selection.clone().unwrap_or_default(),
        )
    })
}
