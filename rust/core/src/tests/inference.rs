//! The one statement on small deliveries: each rule with an example, and with a look-alike that must pass.

use super::{Latin1, Properties, gzip, read_part, zip};
use crate::error::{Error, Result};
use crate::host::{FileAccess, FileInfo, Source};
use crate::infer::{self, Folder, Given, Inference, Proposal};
use crate::property::Pairs;
use crate::scan::Part;
use crate::table::{Definition, Table};
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

/// Files by their names.
pub struct Files(pub Vec<(String, Vec<u8>)>);

impl FileAccess for Files {
    fn list(&self, _: &str) -> Result<Vec<FileInfo>> {
        Ok(self
            .0
            .iter()
            .map(|(path, data)| FileInfo { path: path.clone(), size: data.len() as u64, is_named: false })
            .collect())
    }

    fn open(&self, path: &str) -> Result<Box<dyn Source>> {
        Ok(Box::new(Cursor::new(self.0.iter().find(|(name, _)| name == path).unwrap().1.clone())))
    }

    fn location(&self, path: &str) -> Result<String> {
        Ok(path.into())
    }

    fn password(&self, _: &str) -> Result<String> {
        Err(Error::host("there is no credential store"))
    }

    fn temporary_folder(&self) -> PathBuf {
        std::env::temp_dir()
    }
}

pub fn inferred(access: &dyn FileAccess, own: &Pairs) -> Result<Inference> {
    let given = Given::new(Definition::new(Vec::new(), own.clone(), Arc::new(Latin1)))?;
    infer::infer(&given, &Folder::list(access, &[String::new()], &given, None)?)
}

pub fn pairs(properties: Properties) -> Pairs {
    properties.iter().map(|&(key, value)| (key.into(), value.into())).collect()
}

impl Files {
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        Self(vec![("a".into(), text.as_ref().into())])
    }

    fn several(texts: &[(&str, &str)]) -> Self {
        Self(texts.iter().map(|&(name, text)| (name.into(), text.into())).collect())
    }

    pub fn statement(&self, own: &Pairs) -> Result<Proposal> {
        infer::one_table(inferred(self, own)?)
    }

    pub fn rows(&self, table: &Proposal) -> Result<Vec<String>> {
        let table = Table::new(&table.definition)?;
        Ok(self
            .0
            .iter()
            .map(|(_, data)| Ok(read_part(&table, data, Part::default())?.0))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    /// The rows of each table that some answers lead to. Every choice must lead to one.
    pub fn outcomes(&self, own: &Pairs) -> Vec<Vec<String>> {
        let inference = inferred(self, own).unwrap();
        let [table] = &inference.tables[..] else { panic!("not one table") };
        let Some(question) = table.questions.first() else { return vec![self.rows(table).unwrap()] };
        let answered = |settings: &Pairs| {
            let kept = own.iter().filter(|(key, _)| settings.iter().all(|(new, _)| new != key));
            let own: Pairs = kept.chain(settings).cloned().collect();
            assert!(own.len() < 16, "no end of questions: {own:?}");
            self.outcomes(&own)
        };
        question.choices.iter().flat_map(|choice| answered(&choice.settings)).collect()
    }
}

fn columns(table: &Proposal) -> String {
    table
        .definition
        .columns
        .iter()
        .map(|column| format!("{} {}", column.name, column.kind))
        .collect::<Vec<_>>()
        .join(", ")
}

fn setting<'a>(table: &'a Proposal, key: &str) -> Option<&'a str> {
    table.definition.own.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
}

#[track_caller]
fn table_of(text: &str) -> Proposal {
    Files::of(text).statement(&Pairs::new()).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[track_caller]
fn gives(text: &str, rows: &[&str]) {
    assert_eq!(Files::of(text).rows(&table_of(text)).unwrap(), rows, "{text:?}");
}

/// It asks, shows these words, and has a choice for each list of rows.
#[track_caller]
fn asks(text: &str, words: &str, outcomes: &[&[&str]]) {
    let files = Files::of(text);
    let message = files.statement(&Pairs::new()).err().unwrap_or_else(|| panic!("no question on {text:?}")).to_string();
    assert!(message.contains(words), "{message}");
    let found = files.outcomes(&Pairs::new());
    assert!(outcomes.iter().all(|rows| found.iter().any(|found| found == rows)), "{message}\n{found:?}");
}

const HEAD: &str = "shop,units,staff\n";
const BODY: &str = "Mill,12,3\nQuay,40,7\nPark,25,4\nGate,31,5\n";
const ROWS: [&str; 4] = ["Mill|12|3", "Quay|40|7", "Park|25|4", "Gate|31|5"];

#[test]
fn titles_units_and_notes_are_left_out() {
    for above in
        ["", "Sales by shop\n", "Sales by shop,,\n,,\n", "Account:,4711,\nPeriod:,March,\n\n", &"A remark\n".repeat(30)]
    {
        for units in ["", ",(pieces),(people)\n", "name,count,heads\n", "-----------\n"] {
            for below in ["", "\nSource: our tills\n", ",,\nFigures are provisional until May.,,\n", "END 4 records\n"]
            {
                gives(&[above, HEAD, units, BODY, below].concat(), &ROWS);
            }
        }
    }
}

#[test]
fn ordinary_rows_at_the_edges_stay_rows() {
    gives(&[HEAD, "Dock,,\n", BODY, "Yard,,\n"].concat(), &[&["Dock|~|~"], &ROWS[..], &["Yard|~|~"]].concat());
    gives("shop,units\nMill,1\nQuay,2\n,\nPark,3\nGate,4\n", &["Mill|1", "Quay|2", "Park|3", "Gate|4"]);
    gives("id,n\n1,5\n2,6\n3,9\n", &["1|5", "2|6", "3|9"]);
    gives("lot,n\nK9,1\n14,2\n15,3\n16,4\nZ2,5\n", &["K9|1", "14|2", "15|3", "16|4", "Z2|5"]);
    gives("deck,sex,n\nA,f,1\nA,m,2\nB,f,3\nB,m,crew\n", &["A|f|1", "A|m|2", "B|f|3", "B|m|crew"]);
    gives("land,2019,2020\nAT,5,7 p\nBE,6 b,8 p\nCZ,3,4\n", &["AT|5|7 p", "BE|6 b|8 p", "CZ|3|4"]);
}

#[test]
fn a_record_that_may_be_a_row_is_a_question() {
    let with = |row: &'static str| [&ROWS[..], &[row]].concat();
    asks(&[HEAD, BODY, "Total,108,19\n"].concat(), "line 6, 'Total,108,19'", &[&ROWS, &with("Total|108|19")]);
    asks(&[HEAD, BODY, "Everything,108,19\n"].concat(), "line 6", &[&ROWS, &with("Everything|108|19")]);
    asks(&[HEAD, BODY, "Total,108,19\nMean,27,5\n\nSource: us\n"].concat(), "line 6", &[&ROWS]);
    asks(&[HEAD, BODY, "1 Without the stalls at the market.,,\n"].concat(), "line 6", &[&ROWS]);
    asks(&[HEAD, "Dock,shut,shut\n", BODY].concat(), "line 2", &[&ROWS, &[&["Dock|shut|shut"], &ROWS[..]].concat()]);
    asks(
        "Eva,Linz\nOle,Moss\nIda,Lund\n",
        "a header or a row",
        &[&["Ole|Moss", "Ida|Lund"], &["Eva|Linz", "Ole|Moss", "Ida|Lund"]],
    );
    asks(
        "Shops\n\nshop,units,staff\nNorth,,\nMill,12,3\nQuay,40,7\nSouth,,\nPark,25,4\nGate,31,5\n",
        "line 4",
        &[&ROWS],
    );
    let unnamed = "Votes\n\nplace,for,against\nMill,120,300\nQuay,400,710\nNorth,520,1010\n\nPark,250,400\nGate,310,500\nSouth,560,900\n";
    asks(unnamed, "line 6", &[&["Mill|120|300", "Quay|400|710", "Park|250|400", "Gate|310|500"]]);
    let subtotals = "area,shop,n\nN,Mill,1\nN,Quay,2\nSubtotal,,3\nS,Park,4\nS,Gate,5\nS,Dock,7\n";
    asks(subtotals, "line 4", &[&["N|Mill|1", "N|Quay|2", "S|Park|4", "S|Gate|5", "S|Dock|7"]]);
}

#[test]
fn a_second_table_is_never_dropped_in_silence() {
    let other = "day,till,cash\n2024-05-02,A,7\n2024-05-03,B,9\n";
    let other_rows = ["2024-05-02|A|7", "2024-05-03|B|9"];
    asks(&[HEAD, BODY, "\n", other].concat(), "another table", &[&ROWS, &other_rows]);
    asks(&[other, "\n", HEAD, BODY].concat(), "another table", &[&ROWS, &other_rows]);
    asks(
        &[HEAD, BODY, "\nfarm,cows,hens\nOak,2,9\nElm,3,8\n"].concat(),
        "another table",
        &[&ROWS, &["Oak|2|9", "Elm|3|8"]],
    );
    asks(&[HEAD, BODY, "\nEva,Linz,sales\nOle,Moss,stock\nIda,Lund,sales\n"].concat(), "another table", &[&ROWS]);
}

#[test]
fn records_of_another_width_are_never_padded_on_a_guess() {
    gives("id,v,n\n1,a,2\n2,b\n3,c,4\n4,d\n5,e,6\n", &["1|a|2", "2|b|~", "3|c|4", "4|d|~", "5|e|6"]);
    gives("id,v\n1,a,\n2,b,\n", &["1|a", "2|b"]);
    asks("id,v,n\n1,a,2\n2,b\n3,c,4\n4,d,5\n", "line 3", &[&["1|a|2", "2|b|~", "3|c|4", "4|d|5"]]);
    asks("H,X,20240502\nT,1,a,5\nT,2,b,6\nS,11\nT,3,c,7\n", "decant.records", &[&["T|1|a|5", "T|2|b|6", "T|3|c|7"]]);
    for broken in ["id,v,n\n1,a,2\n2,b\nc,3\n4,d,5\n5,e,6\n", "id,v,n\n1,a,2\n2,b,c,3\n4,d,5\n5,e,6\n"] {
        let message = Files::of(broken).statement(&Pairs::new()).err().unwrap().to_string();
        assert!(message.contains("line 3") && !message.contains("ragged"), "{message}");
    }
}

#[test]
fn the_header_is_found_in_each_of_its_shapes() {
    let named = |text| columns(&table_of(text));
    assert_eq!(
        named("shop,Sold,,Kept,\n,new,old,new,old\nMill,1,2,3,5\nQuay,4,5,6,9\n"),
        "shop STRING, sold_new INT, sold_old INT, kept_new INT, kept_old INT"
    );
    assert_eq!(named("shop,2023,2024\nMill,1,2\nQuay,4,5\n"), "shop STRING, c_2023 INT, c_2024 INT");
    assert_eq!(named("from,to\n2023,2024\n2019,2021\n"), "from INT, to INT");
    assert_eq!(named("units,staff\nMill,12,3\nQuay,40,7\n"), "c1 STRING, units INT, staff INT");
    assert_eq!(named(",shop,,n,,\n,Mill,,1,x1,\n,Quay,,2,x2,\n"), "shop STRING, n INT, c5 STRING");
    assert_eq!(named("n,v,n\n1,a,2\n3,b,4\n"), "n INT, v STRING, n_2 INT");
    assert_eq!(named("# A logger\n# t;volts\n1;5\n2;6\n"), "t INT, volts INT");
    assert_eq!(named("name,city\nEva,Linz\nOle,Moss\n"), "name STRING, city STRING");
    assert_eq!(named("1,Mill\n2,Quay\n"), "c1 INT, c2 STRING");
}

#[test]
fn what_is_left_out_holds_for_the_next_delivery() {
    let next = |first: &str, second: &str| Files::of(second).rows(&table_of(first));
    let noted = [HEAD, BODY, "\nSource: our tills\n"].concat();
    assert_eq!(next(&noted, "A title\nshop,units,staff\nDock,1,2\n\nOther words\nand more\n").unwrap(), ["Dock|1|2"]);
    assert!(next(&noted, "shop,units,staff\nDock,1,2\n\nYard,3,4\n").is_err());
    assert!(next(&[HEAD, BODY, "END 4\n"].concat(), "shop,units,staff\nDock,1,2\nEND 2\n").is_err());
    assert_eq!(next("out,in,,ref\n5,1,EUR,a\n", "in,out,,ref\n9,2,EUR,b\n").unwrap(), ["2|9|EUR|b"]);
    assert_eq!(next("out,in\n2.50,0\n", "out,in\n28.445999999999998,0.25\n").unwrap(), ["28.4460|0.2500"]);
    assert!(next("out,in\n2.50,0\n", "out,in\n28.44599,0\n").is_err());
}

#[test]
fn a_reading_needs_proof_and_nothing_against_it() {
    gives("a,b\n\"566,216\",\"1,130,345\"\n", &["566216|1130345"]);
    gives("a;b\n1.234,5;7\n", &["1234.500|7"]);
    gives("a,b\n03/04/2024,25/04/2024\n", &["2024-04-03|2024-04-25"]);
    gives("zone,n\nNA,5\nNA,NA\nEU,..\n", &["NA|5", "NA|~", "EU|~"]);
    gives("zip,tel,n\n00123,+4420,-9.\n10001,+1555,2.5\n", &["00123|+4420|-9.000", "10001|+1555|2.500"]);
    gives(
        "n,m\n\"$1,200.50\",0.30000000000000004\n($3.00),1e-7\n",
        &["1200.5000|0.30000000000000004", "-3.0000|1.0E-7"],
    );
    asks("a,b\n\"566,216\",x1\n", "two ways", &[&["566216|x1"], &["566.21600|x1"], &["566,216|x1"]]);
    asks("a,b\n03/04/2024,1\n", "which date", &[&["2024-04-03|1"], &["2024-03-04|1"], &["03/04/2024|1"]]);
    asks("a,b\n1,2\n2,\"2,4\"\n", "a list", &[&["1|2", "2|2,4"], &["1|2.000", "2|2.400"]]);
    asks("a,b\n1,1.1\n2,1.10\n", "one number", &[&["1|1.1", "2|1.10"], &["1|1.1000", "2|1.1000"]]);
    asks("a,b\n1,5\n2,[c]\n", "'[c]'", &[&["1|5", "2|~"], &["1|5", "2|[c]"]]);
}

#[test]
fn one_message_holds_all_questions_and_each_choice_can_be_pasted() {
    let text = "shop,day,sold\nMill,03/04/2024,\"1,234\"\nQuay,04/04/2024,5\nPark,05/04/2024,6\nTotal,,\"1,245\"\n";
    let message = Files::of(text).statement(&Pairs::new()).err().unwrap().to_string();
    for choice in [
        "('decant.date.format'='dd/MM/yyyy')",
        "('decant.column.day.type'='STRING')",
        "('decant.end'='^Total,,\"')",
        "'decant.group.mark'=','",
    ] {
        assert!(message.contains(choice), "{message}");
    }
}

#[test]
fn steering_is_not_stored_and_a_column_says_why_it_is_text() {
    let files = Files::of("Größe,id,lot\n1,7,10\n2,8,n/k\n3,9,12\n");
    let table =
        files.statement(&pairs(&[("decant.column.id.type", "string"), ("decant.sample.bytes", "1000")])).unwrap();
    assert_eq!(columns(&table), "grosse INT, id STRING, lot STRING");
    assert_eq!(table.remarks, [Some("Headed [Größe]".into()), None, Some("STRING because of [n/k]".into())]);
    assert!(table.definition.own.iter().all(|(key, _)| !key.ends_with(".type") && !key.contains("sample")));
    for wrong in [("decant.column.idd.type", "INT"), ("decant.column.id.type", "word")] {
        assert!(files.statement(&pairs(&[wrong])).err().unwrap().to_string().contains(wrong.0));
    }
    super::assert_fails(super::table("id INT", &[("decant.sample.bytes", "1")]), &["only steers"]);
}

#[test]
fn members_that_share_most_names_are_one_table() {
    let drifting =
        Files::several(&[("1", "zip,sick,dead,tests\n11,5,1,9\n"), ("2", "sick,zip,dead,label\n6,12,2,a\n")]);
    assert_eq!(drifting.rows(&drifting.statement(&Pairs::new()).unwrap()).unwrap(), ["11|5|1|9|~", "12|6|2|~|a"]);
    let different = Files::several(&[("shops_1.csv", "id,shop\n1,Mill\n"), ("tills.csv", "day,cash\n2024-05-02,7\n")]);
    assert!(different.statement(&Pairs::new()).err().unwrap().to_string().contains("('decant.files'='shops_*.csv')"));
    let two_exporters = Files::several(&[("1", "id;day\n1;31/03/2024\n"), ("2", "id,day\n2,03/04/2024\n")]);
    assert!(two_exporters.statement(&Pairs::new()).err().unwrap().to_string().contains("which date"));
    let with_a_page = Files::of(zip(&[("a.csv", b"id,v\n1,a\n"), ("b.txt", b"<html>\n<p>Hello</p>\n</html>\n")]));
    assert_eq!(setting(&with_a_page.statement(&Pairs::new()).unwrap(), "decant.members"), Some("a.csv"));
}

#[test]
fn what_stands_far_in_counts() {
    let many: String = (0..30_000).map(|id| format!("{id},{},some words\n", id % 100)).collect();
    let found =
        |text: String, sample| Files::of(gzip(text.as_bytes())).statement(&pairs(&[("decant.sample.bytes", sample)]));
    assert_eq!(
        columns(&found(format!("id,n,v\n{many}7,K1,x\n{many}"), "9000000").unwrap()),
        "id INT, n STRING, v STRING"
    );
    assert_eq!(
        columns(&found(format!("id,n,v\n{many}7,0.5,x\n{many}"), "9000000").unwrap()),
        "id INT, n DECIMAL(18,3), v STRING"
    );
    assert_eq!(columns(&found(format!("id,n,v\n{many}7,K1,x\n{many}"), "1").unwrap()), "id BIGINT, n BIGINT, v STRING");
    assert_eq!(
        setting(&found(format!("id,n,v\n{many}7,1, \"x\"\n{many}"), "9000000").unwrap(), "decant.trim"),
        Some("true")
    );
    assert!(
        found(format!("id,n,v\n{many}Part two,,\n{many}"), "9000000").err().unwrap().to_string().contains("line 30002")
    );
    // However small the sample is, an end is seen: by reading on in a stream, and by a jump in plain text.
    let noted = format!("id,n,v\n{}\nSource: us\n", many.repeat(4));
    for files in [Files::of(gzip(noted.as_bytes())), Files::of(&noted)] {
        assert_eq!(
            setting(&files.statement(&pairs(&[("decant.sample.bytes", "1")])).unwrap(), "decant.end"),
            Some("^$")
        );
    }
}

#[test]
fn json_lines_get_the_same_types_and_keep_their_nested_keys() {
    let text = "{\"id\":12345678901234567890,\"n\":1,\"at\":{\"x\":1.5,\"tags\":[\"a\"]},\"odd key\":1}\n{\"n\":2,\"ok\":true}\n";
    let table = inferred(&Files::of(text), &Pairs::new()).unwrap().tables.remove(0);
    assert_eq!(columns(&table), "id STRING, n BIGINT, at STRUCT<x:DOUBLE,tags:ARRAY<STRING>>, ok BOOLEAN");
    assert!(table.is_json() && table.notes.concat().contains("'odd key'"));
}
