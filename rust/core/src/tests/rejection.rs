//! What lets a feed run unwatched: rejected files, the list of done ones, and `decant_extra`.

use super::inference::Files;
use super::*;
use crate::error::Error;
use crate::host::Source;
use crate::scan::done_files;

const COLUMNS: &str = "id INT, at TIMESTAMP, decant_file STRING, decant_member STRING, decant_error STRING";
const REJECT: Properties = &[("decant.on.error", "reject"), ("decant.max.stream.tasks", "3")];

fn rows_of(count: usize, last: &str) -> Vec<u8> {
    ((0..count).map(|id| format!("{id},\n")).collect::<String>() + last).into()
}

#[test]
fn a_file_with_any_fault_is_one_row_however_it_is_cut() {
    let table = table(COLUMNS, REJECT).unwrap();
    let (good, bad) = (rows_of(3000, ""), rows_of(3000, "x,\n"));
    let cut_zip = zip(&[("a", &good)]).split_last_chunk::<30>().unwrap().0.to_vec();
    let members = |last| zip(&[("a", &good), ("b", &good), ("c", &good), ("d", &good), ("e", last)]);
    let faulty = [bad.clone(), gzip(&bad), bzip2(&bad, 900), members(&bad), cut_zip, b"%PDF-1.7\n%\xe2\xe3\n".into()];
    let mut most_parts = 0;
    for split_size in [1, 700, 1 << 20] {
        for file in &faulty {
            let parts = planned(&table, file, split_size);
            most_parts = most_parts.max(parts.len());
            let (rows, bad_rows, _) = read_parts(&table, file, parts).unwrap();
            assert!(matches!(&rows[..], [row] if row.starts_with("~|~|data|~|data")), "{:?}", rows.first());
            assert_eq!((bad_rows, count(&table, file).unwrap().rows), (1, 1));
        }
        for (file, expected) in [(good.clone(), 3000), (bzip2(&good, 900), 3000), (members(&good), 15_000)] {
            assert_eq!(read_parts(&table, &file, planned(&table, &file, split_size)).unwrap().0.len(), expected);
        }
    }
    assert_eq!(most_parts, 3);
}

#[test]
fn a_broken_promise_rejects_a_file_and_the_table_must_be_able_to_say_why() {
    let promised = [REJECT, &[("decant.trailer", "^END,(?<rows>.*)")]].concat();
    assert!(read(COLUMNS, &promised, "1,\nEND,2\n").unwrap()[0].contains("trailer gives '2' rows"));
    assert_rows(read(COLUMNS, &promised, "1,\nEND,1\n"), &["1|~|data|~|~"]);
    assert_fails(table("id INT", REJECT), &["decant.on.error", "decant_error"]);
}

/// It wants only the member `a`, or fails to read at all.
struct Picky(Cursor<Vec<u8>>, Option<Error>);

impl Source for Picky {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.1.clone().map_or_else(|| self.0.read_at(offset, buffer), Err)
    }

    fn filters_members(&self) -> bool {
        true
    }

    fn wants_member(&mut self, path: &str) -> Result<bool> {
        Ok(path == "a")
    }
}

#[test]
fn the_verdict_depends_neither_on_the_query_nor_on_the_storage() {
    let open = |failure| {
        let source = Picky(Cursor::new(zip(&[("a", b"1,\n"), ("b", b"x,\n")])), failure);
        TaskReader::open(Query::new(table(COLUMNS, REJECT)?, |_| false), Box::new(source), "data", Part::default())
    };
    assert_eq!(open(None).unwrap().counts().bad_rows, 1);
    assert_fails(open(Some(Error::host("the store is down"))), &["the store is down"]);
}

#[test]
fn a_file_is_done_only_with_its_own_time_and_a_wrong_list_stays_secret() {
    let done = |list: &str| {
        let files = Files(vec![("done/empty".into(), Vec::new()), ("done/a.csv".into(), list.into())]);
        let listed = [("/a,1", 1500), ("/b", 1000), ("/c", 1000)].map(|(path, time)| (path.to_owned(), time));
        done_files(&definition("id INT", &[])?, &files, "done", &listed)
    };
    let list = "file,modified\n\"/a,1\",1970-01-01 00:00:01.5\n/b,1970-01-01 00:00:02\n/c,\\N\n";
    assert_eq!(done(list).unwrap(), [true, false, false]);
    for other in ["user,hunter2\n", "file,modified\nx,hunter2\n", "%PDF-1.7 hunter2"] {
        let message = done(other).unwrap_err().to_string();
        assert!(message.contains("decant.files.done") && !message.contains("hunter2"), "{message}");
    }
}

#[test]
fn decant_extra_takes_what_no_column_does() {
    let columns = "id INT, v STRING, decant_extra MAP<STRING,STRING>";
    let strict = [("decant.require", "all.fields")];
    assert_rows(read(columns, &strict, "id,v\n1,a\n"), &["1|a|~"]);
    assert_rows(
        read(columns, &strict, "New one,id,v,x,x,\n\"p,\"\"q\",1,a,\\N,2,\n,2,b,3,4,5\n"),
        &[r#"1|a|{"New one":"p,\"q","x":null,"x#5":"2"}"#, r##"2|b|{"New one":"","x":"3","x#5":"4","#6":"5"}"##],
    );
    let ragged = [strict[0], ("decant.ragged", "true")];
    assert_rows(read(columns, &ragged, "1,a\n2,b\n3,c,d\n"), &["1|a|~", "2|b|~", r##"3|c|{"#3":"d"}"##]);
    assert_fails(table("id INT, decant_extra STRING", &[]), &["MAP<STRING,STRING>"]);
    assert_fails(table(columns, &[("decant.format", "fixed"), ("decant.fields", "1,1")]), &["decant_extra"]);
}
