//! `inspect --against`: a table follows its feed.

use super::inference::Files;
use super::*;
use crate::infer::drift::{Drift, Feed, statements};
use crate::infer::{Folder, Given};

const COLUMNS: &str = "id INT, customer STRING, amount DECIMAL(5,2), day DATE";
const STRICT: Properties =
    &[("decant.require", "header,all.fields,line.end,scale"), ("decant.date.format", "dd/MM/yyyy")];
const FIRST: &str = "Id,Customer,Amount,Day\n1,Ann,1.50,03/01/2024\n2,Bob,2.00,14/01/2024\n";

/// The feed is its first file and these, each in a partition of its own unless there are none.
fn follow(later: &[&[u8]], answers: Properties, partition_columns: usize) -> (Drift, String) {
    follow_from(STRICT, later, answers, partition_columns)
}

fn follow_from(own: Properties, later: &[&[u8]], answers: Properties, partition_columns: usize) -> (Drift, String) {
    let files = [FIRST.as_bytes()].into_iter().chain(later.iter().copied()).enumerate();
    let files = Files(files.map(|(number, data)| (format!("/feed/n={number}/a.csv"), data.into())).collect());
    let table = definition(COLUMNS, own).unwrap();
    let given = Given::new(table.clone()).unwrap();
    let folder = &Folder::list(&files, &["/feed".into()], &given, None).unwrap();
    let answers = answers.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let drift =
        Feed { folder, unwrapping: folder.unwrapping(&given), partition_columns, answers }.follow(&table).unwrap();
    let sql = statements("t", &table, &drift, partition_columns > 0).join("\n");
    (drift, sql)
}

/// The last file's rows under the changed table.
fn rows_after(later: &[&str], answers: Properties) -> Vec<String> {
    let (drift, _) = follow(&later.iter().map(|text| text.as_bytes()).collect::<Vec<_>>(), answers, 0);
    assert_eq!(drift.questions.first().map(|question| &question.evidence), None);
    assert_eq!(drift.faults.first().map(|unmended| unmended.fault.to_string()), None);
    read_part(&Table::new(&drift.table).unwrap(), later[later.len() - 1].as_bytes(), Part::default()).unwrap().0
}

#[test]
fn a_table_that_reads_its_feed_needs_nothing() {
    assert_eq!(follow(&[b"DAY,id,customer,amount\n05/02/2024,3,Cy,1\n"], &[], 0).1, "");
}

#[test]
fn columns_come_and_go_and_values_widen() {
    let new = "Id,Customer,Amount,Day,Sent on\n3,Cy,1,13/02/2024,25.02.2024\n";
    assert_eq!(rows_after(&[new], &[]), ["3|Cy|1.00|2024-02-13|2024-02-25"]);
    assert_eq!(rows_after(&["Id,Amount,Day\n3,1,13/02/2024\n"], &[]), ["3|~|1.00|2024-02-13"]);
    let wide =
        "Id,Customer,Amount,Day\n30000000000,Cy,12345.125,Feb 13 2024\n4,Di,N/A,Feb 14 2024\n5,Ed,1,Feb 15 2024\n";
    let rows = rows_after(&[wide], &[]);
    assert!(rows[0].starts_with("30000000000|Cy|12345.125") && rows[0].ends_with("|2024-02-13"), "{rows:?}");
    assert_eq!(rows[1], "4|Di|~|2024-02-14");
    let timed = "Id,Customer,Amount,Day\n3,Cy,1,2024-02-13 10:30:00\n";
    assert_eq!(rows_after(&[timed], &[]), ["3|Cy|1.00|2024-02-13 10:30:00"]);
}

#[test]
fn each_choice_of_a_question_settles_it() {
    let renamed = "Id,Client,Amount,Day\n3,Cy,1,13/02/2024\n";
    let worded = "Id,Customer,Amount,Day\nn.v.,Cy,1,13/02/2024\n";
    let short_year = "Id,Customer,Amount,Day\n3,Cy,1,2-13-99\n";
    let expected: [(&str, &[&str]); 4] = [
        ("Id,Customer,Day\n3,Cy,13/02/2024", &["3|Cy|~|2024-02-13"]),
        (renamed, &["3|Cy|1.00|2024-02-13", "3|~|1.00|2024-02-13|Cy"]),
        (worded, &["n.v.|Cy|1.00|2024-02-13"]),
        (short_year, &["3|Cy|1.00|1999-02-13", "3|Cy|1.00|2-13-99"]),
    ];
    for (file, rows) in expected {
        let (drift, _) = follow(&[file.as_bytes(), file.as_bytes()], &[], 0);
        let [question] = &drift.questions[..] else { panic!("{} questions", drift.questions.len()) };
        let first_rows = question.choices.iter().map(|choice| {
            let answers: Vec<_> = choice.settings.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
            rows_after(&[file], &answers).remove(0)
        });
        assert_eq!(first_rows.collect::<Vec<_>>(), rows);
    }
}

#[test]
fn another_charset_goes_to_its_partition() {
    let (latin, utf8) =
        (b"Id,Customer,Amount,Day\n3,Zo\xeb,1,13/02/2024\n", "Id,Customer,Amount,Day\n3,Zoë,1,13/02/2024\n");
    let answer = [("serialization.encoding", "latin1")];
    let feed = [utf8.as_bytes(), latin];
    assert_eq!(follow(&feed, &[], 1).0.questions.len(), 1);
    assert_eq!(
        follow(&feed, &answer, 1).1,
        "ALTER TABLE t ADD IF NOT EXISTS PARTITION (`n`='2');\n\
         ALTER TABLE t PARTITION (`n`='2') SET SERDEPROPERTIES (\n  'serialization.encoding'='latin1');"
    );
    assert!(follow(&feed[1..], &answer, 0).1.starts_with("ALTER TABLE t SET TBLPROPERTIES"));
    let (drift, sql) = follow(&feed, &answer, 0);
    assert!(sql.is_empty() && drift.faults[0].would_break_others);
}

#[test]
fn a_file_that_is_not_the_feeds_changes_nothing() {
    let months_first = b"Id,Customer,Amount,Day,More\n3,Cy,1,02/13/2024,x\n";
    let cut = &gzip(FIRST.as_bytes())[..40];
    let (drift, sql) = follow(&[months_first, cut, b"%PDF-1.7\n%\xe2\xe3\n", b"city,size\nRome,3\nOslo,1\n"], &[], 0);
    assert_eq!((drift.faults.len() + drift.questions.len(), sql.as_str()), (4, ""));
}

#[test]
fn a_new_column_lets_no_stranger_in_and_keeps_its_zeros() {
    let with_zip = |zip| format!("Id,Customer,Amount,Day,Zip\n3,Cy,1,13/02/2024,{zip}\n");
    assert_eq!(rows_after(&[&with_zip("10115"), &with_zip("01234")], &[]), ["3|Cy|1.00|2024-02-13|01234"]);
    let (drift, _) = follow(&[with_zip("10115").as_bytes(), b"4,Di,1,13/02/2024,5\n"], &[], 0);
    assert!(drift.faults[0].fault.to_string().contains("no header"));
}

#[test]
fn a_doubtful_spelling_is_asked_about_with_the_readers_own_cures() {
    let with_amounts = |amounts: &[&str]| -> Vec<String> {
        amounts.iter().map(|amount| format!("Id,Customer,Amount,Day\n3,Cy,{amount},13/02/2024\n")).collect()
    };
    for (amounts, expected) in [(&["$1", "€4"][..], "4.00"), (&["(4.00)"], "-4.00")] {
        let files = with_amounts(amounts);
        let (drift, _) = follow(&files.iter().map(String::as_bytes).collect::<Vec<_>>(), &[], 0);
        let settings = &drift.questions[0].choices[0].settings;
        let answers: Vec<_> = settings.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
        let rows = rows_after(&files.iter().map(String::as_str).collect::<Vec<_>>(), &answers);
        assert_eq!(
            rows[0].split('|').nth(2).map(|amount| amount.trim_end_matches('0')),
            Some(expected.trim_end_matches('0'))
        );
    }
}

#[test]
fn semicolons_bring_their_decimal_comma_to_a_partition() {
    let own = [STRICT, &[("field.delim", ",")]].concat();
    let (drift, sql) = follow_from(&own, &[b"Id;Customer;Amount;Day\n3;Cy;3,50;13/02/2024\n"], &[], 1);
    assert!(drift.faults.is_empty() && sql.contains("'field.delim'='\\073',\n  'decant.decimal.mark'=','"), "{sql}");
}
