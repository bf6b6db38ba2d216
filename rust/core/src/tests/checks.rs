//! Holds every check to its examples: each fails, its look-alike passes, and each cure gives the right rows when it is
//! applied just as the message offers it.

use super::fast_path::with_pairs;
use super::sheets::{Cell, xlsx};
use super::*;
use crate::advice::{Advice, Change, Offer};
use crate::check::cures::*;
use crate::check::list::*;
use crate::check::{Notes, fit};
use crate::error::Error;
use std::collections::BTreeSet;

const PAIR: &str = "id INT, v STRING";
const TEXTS: &str = "a STRING, b STRING";
const THREE: &str = "id INT, v STRING, n INT";

struct Example {
    columns: &'static str,
    /// `key=value`, between `&`.
    properties: &'static str,
    file: Vec<u8>,
    /// An ordinary file that the same table reads.
    look_alike: Vec<u8>,
    /// Each with the rows that it must give, between `/`.
    cures: Vec<(&'static Cure, &'static str)>,
    never_offered: Vec<&'static Cure>,
}

fn of(
    columns: &'static str,
    properties: &'static str,
    file: impl AsRef<[u8]>,
    look_alike: impl AsRef<[u8]>,
) -> Example {
    let (file, look_alike) = (file.as_ref().into(), look_alike.as_ref().into());
    Example { columns, properties, file, look_alike, cures: Vec::new(), never_offered: Vec::new() }
}

impl Example {
    fn cure(mut self, cure: &'static Cure, rows: &'static str) -> Self {
        self.cures.push((cure, rows));
        self
    }

    /// It is in force, or would lose or shift data.
    fn never(mut self, cure: &'static Cure) -> Self {
        self.never_offered.push(cure);
        self
    }

    fn definition(&self) -> Definition {
        let pairs = self.properties.split('&').filter_map(|pair| pair.split_once('='));
        with_pairs(self.columns, &pairs.map(|(key, value)| (key.into(), value.into())).collect())
    }
}

fn with_link(target: &str) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(4);
    archive.append_data(&mut header, "a.csv", &b"1,a\n"[..]).unwrap();
    header.set_size(0);
    header.set_entry_type(tar::EntryType::Link);
    archive.append_link(&mut header, target, "a.csv").unwrap();
    archive.into_inner().unwrap()
}

#[rustfmt::skip]
fn examples(check: &Check) -> Vec<Example> {
    let a: (&str, &[u8]) = ("a.csv", b"id,v\n1,a\n");
    let sheet = |cells: &[Cell]| xlsx(&[cells.into()]);
    let one = Cell::Number("1");
    match check.name {
        "no-member-matches" => vec![of(PAIR, "decant.members=*.txt", zip(&[a]), zip(&[("A.TXT", a.1), a]))],
        "only-skipped-bytes" => vec![
            of(PAIR, "", zip(&[("license.txt", a.1)]), zip(&[("license.csv", a.1)])).cure(&PICK_MEMBER, "1|a"),
        ],
        "name-twice" => vec![of(PAIR, "", tar(&[a, a]), tar(&[a, ("x/a.csv", a.1)]))],
        "hard-link" => vec![of(PAIR, "", with_link("b.csv"), with_link("README")).cure(&PICK_MEMBER, "1|a")],
        "members-differ" => vec![
            of(PAIR, "", zip(&[("0.ctl", b"2,rows\n"), a]), zip(&[a, ("b.csv", b"v,id\nb,2\n")]))
                .cure(&PICK_MEMBER, "1|a").cure(&ANY_HEADER, "2|rows/1|a"),
        ],
        "document" => vec![of(TEXTS, "", "[{\"a\":1},\n{\"a\":2}]\n", "[1],x\n")],

        "invalid-bytes" => vec![
            of(PAIR, "", b"1,K\xf6ln\n", "1,Köln\n").cure(&OTHER_CHARSET, "1|Köln"),
            of(PAIR, "", b"i\0d\0,\0v\0\n\x001\0,\0a\0\n\0", b"\xff\xfe1\0,\0a\0").cure(&OTHER_CHARSET, "1|a"),
        ],
        "really-utf8" => vec![
            of(PAIR, "serialization.encoding=latin1", "1,ü\n", b"1,\xdf\xab\xf6\n")
                .cure(&OTHER_CHARSET, "1|ü").cure(&TRUST_CHARSET, "1|Ã¼"),
        ],
        "ends-in-nuls" => vec![of(PAIR, "", "1,alpha\n2,b\0\0", "1,alpha\n\0")],

        "no-separator" => vec![
            of(PAIR, "", "1~a\n", "1|a\n").cure(&OTHER_SEPARATOR, "1|a"),
            of(PAIR, "", "1,a\\,b\\,c\n", "1,a\\b\n").cure(&BACKSLASH, "1|a,b,c"),
            of(PAIR, "", "Report\n\n1,a\n", "Report\nid,v\n1,a\n").cure(&COUNT_ABOVE, "1|a"),
        ],
        "two-separators" => vec![of(TEXTS, "", "x;y,z\n", "x;y,z,z\n").cure(&OTHER_SEPARATOR, "x|y,z").cure(&OTHER_SEPARATOR, "x;y|z")],
        "longer-separator" => vec![
            of(TEXTS, "", "a~|~b\nx~|~y\n", "(a),(b)\nx,y\n").cure(&OTHER_SEPARATOR, "x|y").cure(&OTHER_SEPARATOR, "x~|~y"),
        ],
        "other-quotes" => vec![
            of(TEXTS, "", "'a','b'\n'x','y'\n", "(a),(b)\nx,y\n").cure(&OTHER_QUOTE, "x|y"),
            of(TEXTS, "field.delim=,", "_a_,_b_\nx,y\n", "_a,_b\nx,y\n").cure(&MARKS_ARE_DATA, "x|y"),
        ],
        "open-quote" => vec![
            of(PAIR, "field.delim=,", "1,\"a\n2,b\n", "1,5\" nail\n").cure(&NO_QUOTES, "1|\"a/2|b").never(&BACKSLASH),
            of(PAIR, "field.delim=,", "1,\"a\\\"\"\n", "1,\"a\\\"\n").cure(&BACKSLASH, "1|a\""),
        ],
        "long-record" => vec![
            of(PAIR, "field.delim=,&decant.max.record.bytes=8", "1,\"a\n2,b\n3,c\"\n", "1,\"a\nb\"\n").cure(&NO_QUOTES, "1|\"a/2|b/3|c\""),
            of(PAIR, "field.delim=,&decant.max.record.bytes=8", "1,abcdefgh\n", "1,abcdef\n").never(&NO_QUOTES),
        ],
        "merged-rows" => vec![
            of(PAIR, "", "1,\"\n2,\"\n", "1,\"High St, 4\nLeeds\"\n").cure(&NO_QUOTES, "1|\"/2|\"").cure(&USUAL_QUOTES, "1|\n2,"),
        ],
        "swallowed-rows" => vec![
            of(PAIR, "decant.footer.count=1", "1,a\n2,\"b\n3,c\"\n", "1,a\n\"The end,\nat last\"\n")
                .cure(&NO_QUOTES, "1|a/2|\"b").cure(&USUAL_QUOTES, "1|a"),
            of(PAIR, "decant.records=^[0-9]&field.delim=,", "x,\"b\n3,c\"\n", "x,\"b\nc\"\n1,a\n").cure(&NO_QUOTES, "3|c\""),
        ],
        "wrong-quotes" => vec![
            of(PAIR, "", "1,\"a\" \n", "1,\"a \"\n").cure(&TRIM_SPACES, "1|a").never(&BACKSLASH),
            of(PAIR, "", "1,\"a\\\"b\"\n", "1,\"a\"\"b\"\n").cure(&BACKSLASH, "1|a\"b").never(&TRIM_SPACES),
            of(PAIR, "decant.trim=true", "1,\"a\"b\"\n", "1,a\"b\n").cure(&BARE_QUOTES, "1|a\"b").cure(&NO_QUOTES, "1|\"a\"b\"").never(&TRIM_SPACES),
        ],
        "padded-quotes" => vec![of(PAIR, "", "1, \"a\"\n", "1, \"a\" and b\n").cure(&TRIM_SPACES, "1|a").cure(&NO_QUOTES, "1| \"a\"")],
        "needless-quotes" => vec![
            of(PAIR, "decant.dialect=polybase", "1|\"a\"\n", "1|\"a|b\"\n").cure(&NO_QUOTES, "1|\"a\"").cure(&USUAL_QUOTES, "1|a"),
        ],
        "letter-escape" => vec![
            of(PAIR, "escape.delim=\\", "id,v\n1,a\\nb\n", "1,C:\\\\new\n").cure(&EXPORTER, "1|a\nb").cure(&NO_ESCAPE, "1|a\\nb"),
        ],
        "wrong-width" => vec![
            of(THREE, "", "1,a,1\n2,b\\,c,2\n", "1,a\\b,1\n").cure(&BACKSLASH, "1|a|1/2|b,c|2").never(&CUT_RECORDS),
            of(THREE, "", "1,a,1\n2, \"b,c\",2\n", "1,a,1\n").cure(&TRIM_SPACES, "1|a|1/2|b,c|2"),
            of(THREE, "", "1,a,1\n2,\"b,2\n3,c\"\n", "1,\"a\nb\",1\n").never(&PAD_RECORDS).never(&COUNT_BELOW),
            of(PAIR, "field.delim=,", "\"1,a\"\n", "\"1\",a\n").never(&PAD_RECORDS),
            of(TEXTS, "field.delim=,", "\"1,x\"\n", "\"1\",x\n").cure(&NO_QUOTES, "\"1|x\""),
            of(THREE, "", "1,a,1\r\n2,b\nc,2\r\n", "1,a,1\r\n2,b,2\n").cure(&OTHER_RECORD_END, "1|a|1/2|b\nc|2").never(&PAD_RECORDS),
            of(THREE, "", "1,a,1\n2,b\nc,2\n", "1,a,1\n").never(&PAD_RECORDS),
            of(PAIR, "separatorChar=,", "1;a\n", "1,a;b\n").cure(&OTHER_SEPARATOR, "1|a").never(&PAD_RECORDS),
            of(THREE, "", "1,a,1\n2,b\n", "1,a,1\n2,b,\n").cure(&PAD_RECORDS, "1|a|1/2|b|~").never(&COUNT_BELOW),
            of(THREE, "", "1,a,1\n2,b,2,,\n", "1,a,1,\n2,b,2,\n").cure(&CUT_RECORDS, "1|a|1/2|b|2"),
            of(THREE, "", "1,a,1\n2,Smith, Ann,2\n3,c,3\n", "1,a,1\n").never(&CUT_RECORDS),
            of(PAIR, "", "1,a\n2,b,lost\n", "1,a\n").never(&CUT_RECORDS),
            of(THREE, "", "1,a,1\nTRAILER,1\n", "1,TRAILER,1\n").cure(&MATCH_TRAILER, "1|a|1").cure(&COUNT_BELOW, "1|a|1"),
        ],
        "early-closing" => vec![of("v STRING", "decant.dialect=postgres", "a\n\\.\nb\n", "a\n\\\\.\nb\n\\.\n")],

        "half-a-header" => vec![
            of("zip STRING, town STRING, land STRING", "", "zip,Ort,Staat\n1,a,b\n", "1,a,b\nzip,c,d\n")
                .cure(&COUNT_ABOVE, "1|a|b").cure(&IGNORE_NAMES, "zip|Ort|Staat/1|a|b"),
        ],
        "row-above-header" => vec![
            of(TEXTS, "", "x,y\na,b\n1,2\n", "Report\na,b\n1,2\n").cure(&COUNT_ABOVE, "1|2").cure(&IGNORE_NAMES, "x|y/a|b/1|2"),
            of(PAIR, "", "1,a\nid,v\n2,b\n", "Report,\nid,v\n2,b\n").never(&IGNORE_NAMES),
        ],
        "named-twice" => vec![
            of("a STRING, b STRING, c STRING", "", "a,b!,b.\n1,2,3\n", "a,b,b\n1,2,3\n").cure(&BY_POSITION, "1|2|3"),
            of(TEXTS, "", "b,a,b\n1,2,3\n", "b,a,c\n1,2,3\n").never(&BY_POSITION),
        ],
        "other-header" => vec![
            of(THREE, "", "id,v,count\n1,a,2\n", "id,v\n1,a\n").cure(&NEW_SPELLING, "1|a|2").cure(&BY_POSITION, "1|a|2"),
            of(THREE, "decant.column.n.aliases=x", "v,id,\"n, old\"\na,1,2\n", "v,id,x\na,1,2\n").cure(&NEW_SPELLING, "1|a|2").never(&BY_POSITION),
        ],
        "later-header" => vec![
            of(TEXTS, "", "a,b\n1,2\nb,a\n", "a,b\n1,2\nA,B\n").cure(&IGNORE_NAMES, "1|2/b|a"),
            of(TEXTS, "", "b,a\n1,2\na,b\n", "b,a\n1,b\n").never(&IGNORE_NAMES),
        ],

        "header-row-is-data" => vec![
            of(PAIR, "decant.header.rows=2", "id,v\n1,a\n2,b\n", "id,v\nnumber,text\n1,a\n").cure(&LOWER_HEADER, "1|a/2|b"),
        ],
        "row-below-end" => vec![of(PAIR, "decant.end=^$", "1,a\n\n2,b\n", "1,a\n\nSee,also\n").cure(&NO_END, "1|a/2|b")],
        "nothing-above" => vec![of(THREE, "decant.column.n.above=^No (\\d+)", "id,v\n1,a\n", "No 7\nid,v\n1,a\n")],
        "line-ends" => vec![
            of("v STRING", "decant.format=fixed&decant.fields=2&decant.record.length=2", "ab\ncd\n", "abcd\n").cure(&NO_RECORD_LENGTH, "ab/cd"),
            of("n INT", "decant.format=fixed&decant.fields=1&decant.record.length=1&decant.column.n.usage=binary", "a\nb\nc\n", "a\nb\ncd")
                .never(&NO_RECORD_LENGTH),
        ],
        "wrong-length" => vec![
            of("v STRING", "decant.format=fixed&decant.fields=3&decant.record.length=3", "a\nbc\n", "ab\ncd\n").cure(&NO_RECORD_LENGTH, "a/bc"),
            of("v STRING", "decant.format=fixed&decant.fields=3&decant.record.length=3", "abcéd", "abcdef").cure(&COUNT_BYTES, "abc/éd"),
        ],
        "padded-by-bytes" => vec![
            of(TEXTS, "decant.format=fixed&decant.fields=3,2", "abcde\né xy\n", "é  xy\né  xy\n")
                .cure(&COUNT_BYTES, "abc|de/é|xy").cure(&COUNT_CHARACTERS, "abc|de/é x|y"),
            of(TEXTS, "decant.format=fixed&decant.fields=3,2", "é xy\n", "abcéé\nabcéé\nabcéé\n"),
        ],
        "short-record" => vec![
            of(THREE, "decant.format=fixed&decant.fields=1,2,2", "1a\n", "1a   \n").cure(&PAD_RECORDS, "1|a|~"),
            of(THREE, "decant.format=fixed&decant.fields=1,2,2", "1a 1\n", "1a  1\n").never(&PAD_RECORDS),
        ],
        "split-character" => vec![
            of(TEXTS, "decant.format=fixed&decant.fields=1,2&decant.fields.unit=bytes", "éab\n", "aé\n").cure(&COUNT_CHARACTERS, "é|ab"),
        ],
        "nul-record" => vec![
            of(PAIR, "decant.format=fixed&decant.fields=3,2&decant.record.length=5", "123ab\0\0\0\0\0", "123ab456\0\0").cure(&SKIP_NUL_RECORDS, "123|ab"),
        ],
        "bad-packed" => vec![
            of("n INT", "decant.format=fixed&decant.fields=2&decant.record.length=2&decant.column.n.usage=packed", b"\x12\x34", b"\x12\x3f"),
            of("n INT", "decant.format=fixed&decant.fields=2&decant.record.length=2&decant.column.n.usage=packed", b"\x1a\x3c", b"  \x10\x3c"),
        ],

        "cell-beyond-table" => vec![of(PAIR, "", sheet(&[one, one, one]), sheet(&[one, one, Cell::Text("")]))],
        "cell-error" => vec![of(PAIR, "", sheet(&[one, Cell::Error("#N/A")]), sheet(&[one, Cell::Text("#N/A")])).cure(&MEANS_NULL, "1|~")],

        "bad-number" => vec![
            of(PAIR, "decant.null.values=-", "-,a\nN/A,b\n", "-,N/A\n").cure(&MEANS_NULL, "~|a/~|b").cure(&AS_TEXT, "-|a/N/A|b"),
            of(PAIR, "decant.column.id.null.values=-", "-,a\nN/A,b\n", "-,N/A\n").cure(&MEANS_NULL, "~|a/~|b"),
            of("n DOUBLE", "", "1,234\n", "1.234\n").cure(&OTHER_MARKS, "1.234").cure(&OTHER_MARKS, "1234.0"),
            of("n INT", "decant.currency=EUR", "EUR 1\n$5\n", "(5)\n").cure(&AMOUNTS, "1/5"),
            of("n INT", "", "1\n(5)\n", "-5\n").cure(&AMOUNTS, "1/-5"),
            of("n INT", "", "1\n5kg\n2\n", "5\n").never(&AMOUNTS),
            of("n INT", "", "1\n1.25\n", "1.0\n").cure(&WIDER_TYPE, "1.00/1.25"),
            of("n TINYINT", "", "128\n", "127\n").cure(&WIDER_TYPE, "128"),
            of(THREE, "", "id,v,n\nno.,text,EUR\n1,a,1\n", "id,v,n\n1,a,1\n").cure(&COUNT_ABOVE, "1|a|1"),
            of(THREE, "", "1,a,x\n2,b,2\n", "1,a,1\n").never(&COUNT_ABOVE),
        ],
        "bad-boolean" => vec![of("b BOOLEAN", "", "y\n?\n", "Y\n").cure(&MEANS_NULL, "true/~").cure(&AS_TEXT, "y/?")],
        "bad-date" => vec![
            of("d DATE", "", "03/04/2024\n", "2024/04/03\n").cure(&DATE_PATTERN, "2024-04-03").cure(&DATE_PATTERN, "2024-03-04"),
            of("d DATE", "decant.column.d.format=dd.MM.yyyy", "05.03.2024\n45356\n", "05.03.2024\n").cure(&DATE_PATTERN, "2024-03-05/2024-03-05"),
            of("d DATE", "", "2023-02-29\n", "2024-02-29\n").never(&DATE_PATTERN).cure(&AS_TEXT, "2023-02-29"),
            of("d DATE", "", "0000-00-00\n", "0001-01-01\n").cure(&MEANS_NULL, "~"),
            of("d DATE", "", "2024-03-05 01:00\n", "2024-03-05 00:00\n").cure(&WIDER_TYPE, "2024-03-05 01:00:00"),
        ],
        "open-century" => vec![of("d DATE", "decant.date.format=dd.MM.yy", "05.03.74\n", "05.03.24\n").cure(&CENTURY, "1974-03-05")],
        "two-dates" => vec![of("d DATE", "decant.date.format=dd/MM/yyyy | MM/dd/yyyy", "03/04/2024\n", "04/04/2024\n")],
        "too-long" => vec![of("v VARCHAR(2)", "", "abc\n", "éé\n").cure(&AS_TEXT, "abc")],
        "bad-binary" => vec![of("b BINARY", "", "YQ==\n--\n", "YQ\n").cure(&MEANS_NULL, "a/~").cure(&AS_TEXT, "YQ==/--")],
        "bad-nesting" => vec![of("m MAP<STRING,INT>", "", "k\n", "k\x031\n").cure(&AS_TEXT, "k")],

        "no-trailer" => vec![of(PAIR, "decant.trailer=^T", "1,a\n2,b\n", "1,a\nT\n\n")],
        "trailer-count" => vec![of(PAIR, "decant.trailer=^T(?<rows>.+)", "1,a\nT2\n", "1,a\n\nT001\n")],
        "trailer-sum" => vec![of(PAIR, "decant.trailer=^T(?<sum_id>.+)", "1,a\n2,b\nT4\n", "1,a\n2,b\nT3.0\n")],
        "closing-count" => vec![of(PAIR, "decant.dialect=sqlcmd", "1|a\n\n(2 rows affected)\n", "1|a\n\n(1 row affected)\n")],

        "no-header" => vec![of(PAIR, "decant.require=header", "1,a\n", "V,ID\na,1\n").cure(&DROP_PROMISE, "1|a")],
        "headerless" => vec![of(PAIR, "decant.require=any.header", "1,a\n", "V,ID\na,1\n").cure(&DROP_PROMISE, "1|a")],
        "column-lacking" => vec![
            of(THREE, "decant.require=header&decant.header.count=1", "id,v,count\n1,a,2\n", "id,v,n,more\n1,a,2,x\n")
                .cure(&NEW_SPELLING, "1|a|2").cure(&DROP_PROMISE, "1|a|2"),
        ],
        "counted-row" => vec![
            of(PAIR, "decant.require=header&decant.header.count=2", "id,v\n1,a\n2,b\n", "id,v\nno.,text\n2,b\n")
                .cure(&COUNT_FEWER, "1|a/2|b").cure(&DROP_PROMISE, "2|b"),
        ],
        "unread-field" => vec![of(PAIR, "decant.require=rows,all.fields", "id,v,\n1,a,x\n", "id,v,\n1,a,\n").cure(&DROP_PROMISE, "1|a")],
        "no-line-end" => vec![of(PAIR, "decant.require=line.end", "1,a", "1,a\r\x1a").cure(&DROP_PROMISE, "1|a")],
        "rounded" => vec![
            of("n DECIMAL(5,2)", "decant.require=scale&decant.on.error=skip", "1.255\n", "1.250\n").cure(&WIDER_TYPE, "1.255").cure(&DROP_PROMISE, "1.26"),
        ],
        "no-rows" => vec![of(PAIR, "decant.require=rows", "id,v\n", "id,v\n1,a\n").cure(&DROP_PROMISE, "")],
        "footer-is-row" => vec![of(PAIR, "decant.footer.count=1", "1,a\n2,b\n", "1,a\nTotal,b\n")],
        other => panic!("give the check {other} an example"),
    }
}

/// The rows, unless there is an error or a note.
fn outcome(definition: &Definition, file: &[u8], check: &Check) -> Result<String> {
    let notes = (check.severity == Severity::Note).then(Notes::default);
    let table = Table::new(&Definition { notes: notes.clone(), ..definition.clone() })?;
    let rows = read_part(&table, file, Part::default())?.0;
    notes.and_then(|notes| notes.take().pop()).map_or(Ok(rows.join("/")), |note| Err(fit(note, &table.properties)))
}

/// As `ALTER TABLE` would change it.
fn cured(mut definition: Definition, advice: &Advice, offer: &Offer) -> Definition {
    for change in &offer.changes {
        match change {
            Change::Set(key, value) => {
                definition.own.retain(|(other, _)| other != key);
                definition.own.push((key.clone(), value.clone()));
            }
            Change::Unset(key) => definition.own.retain(|(other, _)| other != key),
            Change::Retype(kind) => {
                let name = advice.column.as_ref().expect("a column to change");
                let column = definition.columns.iter_mut().find(|column| column.name == *name).unwrap();
                column.kind = parse_columns(&format!("c {kind}")).unwrap().remove(0).kind;
            }
            Change::Add(..) | Change::Remove(..) => panic!("{change:?} was not fitted to its table"),
        }
    }
    definition
}

/// What does not hold of the example.
fn faults(check: &Check, example: &Example) -> Vec<String> {
    let definition = example.definition();
    let mut faults = Vec::new();
    faults.extend(
        outcome(&definition, &example.look_alike, check).err().map(|error| format!("its look-alike fails: {error}")),
    );
    let found = outcome(&definition, &example.file, check);
    let Some(advice) =
        found.as_ref().err().and_then(|error| error.advice.as_ref()).filter(|advice| advice.check == check.name)
    else {
        return vec![format!("it gives {:?}", found.map_err(|error| error.to_string()))];
    };
    let offers_of = |cure: &'static Cure| advice.offers.iter().filter(move |offer| offer.cure == cure.name);
    for &(cure, rows) in &example.cures {
        let try_offer = |offer| {
            outcome(&cured(definition.clone(), advice, offer), &example.file, check).map_err(|error| error.to_string())
        };
        let outcomes: Vec<_> = offers_of(cure).map(try_offer).collect();
        if !outcomes.contains(&Ok(rows.into())) || outcomes.iter().any(|outcome| outcome.is_err()) {
            faults.push(format!("{} gives {outcomes:?} after{advice}", cure.name));
        }
    }
    faults.extend(
        example.never_offered.iter().flat_map(|cure| offers_of(cure)).map(|offer| format!("it offers: {offer}")),
    );
    faults
}

#[test]
fn each_check_fails_its_examples_passes_their_look_alikes_and_is_cured_as_it_says() {
    let mut all = Vec::new();
    let mut tried_anywhere = BTreeSet::new();
    for check in CHECKS {
        let examples = examples(check);
        assert!(!examples.is_empty(), "{check:?}");
        for example in &examples {
            let about = format!("{check:?}, {}", crate::error::shown(&example.file));
            all.extend(faults(check, example).into_iter().map(|fault| format!("{about}: {fault}")));
        }
        let tried: BTreeSet<_> =
            examples.iter().flat_map(|example| &example.cures).map(|(cure, _)| cure.name).collect();
        let of_promise = matches!(check.severity, Severity::Promise(_)).then_some(&DROP_PROMISE);
        let untried = check.cures.iter().copied().chain(of_promise).filter(|cure| !tried.contains(cure.name));
        all.extend(untried.map(|cure| format!("{check:?}: no example tries {}", cure.name)));
        tried_anywhere.extend(tried);
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
    assert!(EDGE_CURES.iter().all(|cure| tried_anywhere.contains(cure.name)));
}

#[test]
fn a_checks_severity_decides_whether_its_row_can_be_skipped() {
    for check in CHECKS.iter().filter(|check| check.severity != Severity::Note) {
        let example = &examples(check)[0];
        let mut definition = example.definition();
        definition.own.push(("decant.on.error".into(), "skip".into()));
        let error: Option<Error> = outcome(&definition, &example.file, check).err();
        assert_eq!(error.is_none(), check.severity == Severity::BadRow, "{check:?}");
    }
}

/// A row of the page is ``| `name` | what it means | cures |``.
#[test]
fn the_troubleshooting_page_has_each_check_with_its_cures_and_no_other() {
    let page = include_str!("../../../../docs/troubleshooting.md");
    let section = page.split("\n## ").find(|section| section.starts_with("Checks")).unwrap();
    let rows: Vec<_> = section.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |")).collect();
    assert_eq!(
        rows.iter().map(|row| row.0).collect::<Vec<_>>(),
        CHECKS.iter().map(|check| check.name).collect::<Vec<_>>()
    );
    for (check, (_, row)) in CHECKS.iter().zip(rows) {
        let offered = row.trim_end_matches('|').rsplit('|').next().unwrap();
        let documented: BTreeSet<_> = offered.split('`').skip(1).step_by(2).collect();
        let key_of = |edit: &Edit| match edit {
            Edit::SetTo(key, _) | Edit::Set(key) | Edit::AddTo(key) | Edit::RemoveFrom(key) | Edit::Unset(key) => {
                Some(key.name)
            }
            Edit::Retype => None,
        };
        let keys: BTreeSet<_> = check.cures.iter().filter_map(|cure| key_of(&cure.edits[0])).collect();
        assert_eq!(documented, keys, "{check:?}");
        assert_eq!(
            offered.contains("type"),
            check.cures.iter().any(|cure| matches!(cure.edits, [Edit::Retype])),
            "{check:?}"
        );
    }
}
