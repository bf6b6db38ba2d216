//! xlsx and ods, part by part. The tests in `integration` read what other writers make.

use super::*;

pub type Parts = Vec<(String, Vec<u8>)>;

const SHEET: &str = "xl/worksheets/s.xml";
const BOOK: &str = "xl/workbook.xml";
const BY_POSITION: Properties = &[("decant.header", "position"), ("decant.empty.rows", "keep")];

pub fn links(links: &[(&str, &str)]) -> String {
    let space = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |(kind, target): &(&str, &str)| {
        format!(r#"<Relationship Id="{kind}" Type="{space}/{kind}" Target="{target}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", links.iter().map(link).collect::<String>())
}

/// The least that an xlsx needs. Its styles are plain, a moment, a time, a duration and five zeros.
pub fn parts(rows: &str, strings: &str) -> Parts {
    let styles = [0, 22, 20, 46, 164].map(|id| format!(r#"<xf numFmtId="{id}"/>"#)).concat();
    let zeros = r#"<numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>"#;
    let parts = [
        ("[Content_Types].xml", "<Types/>".into()),
        ("_rels/.rels", links(&[("officeDocument", BOOK)])),
        (BOOK, r#"<workbook><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>"#.into()),
        (
            "xl/_rels/workbook.xml.rels",
            links(&[("worksheet", "worksheets/s.xml"), ("styles", "f.xml"), ("sharedStrings", "t.xml")]),
        ),
        ("xl/f.xml", format!("<styleSheet>{zeros}<cellXfs>{styles}</cellXfs></styleSheet>")),
        ("xl/t.xml", format!("<sst>{strings}</sst>")),
        (SHEET, format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ];
    parts.into_iter().map(|(name, text): (_, String)| (name.into(), text.into())).collect()
}

pub fn zip_of(parts: &Parts) -> Vec<u8> {
    zip(&parts.iter().map(|(name, bytes)| (&**name, &**bytes)).collect::<Vec<_>>())
}

pub fn changed(mut parts: Parts, name: &str, old: &str, new: &str) -> Parts {
    let part = &mut parts.iter_mut().find(|part| part.0 == name).unwrap().1;
    let text = String::from_utf8(part.clone()).unwrap();
    assert!(text.contains(old));
    *part = text.replace(old, new).into();
    parts
}

fn one_cell(kind: &str, cell: &str) -> Result<Vec<String>> {
    read(&format!("v {kind}"), BY_POSITION, zip_of(&parts(&format!("<row>{cell}</row>"), "<si><t>a</t></si>")))
}

/// The stream of the first sheet.
fn cells(parts: &Parts) -> Result<Vec<u8>> {
    let mut members = members(&table("v STRING", &[])?, &zip_of(parts))?;
    let mut stream = Vec::new();
    if members.next_member()?.is_some() {
        std::io::Read::read_to_end(&mut crate::wrapping::ContentReader(&mut members), &mut stream)?;
    }
    Ok(stream)
}

#[test]
fn a_cell_gives_its_value() {
    let cases = [
        ("STRING", "<c><v>110.00000000000001</v></c>", "110"),
        ("DECIMAL(20,17)", "<c><v>0.30000000000000004</v></c>", "0.30000000000000000"),
        ("DOUBLE", "<c><v>0.30000000000000004</v></c>", "0.30000000000000004"),
        ("STRING", "<c><v>1234.5599999999999</v></c>", "1234.56"),
        ("STRING", "<c><v>9007199254740991</v></c>", "9007199254740991"),
        ("STRING", "<c><v>1.50E-7</v></c>", "0.00000015"),
        ("STRING", "<c><v>-0</v></c>", "0"),
        ("STRING", "<c><v>007.10</v></c>", "7.1"),
        ("STRING", r#"<c s="4"><v>2134</v></c>"#, "02134"),
        ("INT", r#"<c s="4"><v>2134</v></c>"#, "2134"),
        ("STRING", r#"<c s="4"><v>21.5</v></c>"#, "21.5"),
        ("STRING", r#"<c s="2"><v>1.5</v></c>"#, "36:00:00"),
        ("STRING", r#"<c s="2"><v>45356.5</v></c>"#, "2024-03-05 12:00:00"),
        ("STRING", r#"<c s="3"><v>-0.0625</v></c>"#, "-01:30:00"),
        ("STRING", r#"<c s="99"><v>5</v></c>"#, "5"),
        ("STRING", r#"<c t="d"><v>2009-01-01T23:59:59.9999999Z</v></c>"#, "2009-01-02"),
        ("STRING", r#"<c t="d"><v>1850-01-01T10:00:00+01:00</v></c>"#, "1850-01-01 09:00:00"),
        ("STRING", r#"<c t="d" s="2"><v>1899-12-30T10:30:00.25</v></c>"#, "10:30:00.25"),
        ("STRING", r#"<c t="d" s="3"><v>1900-01-01T02:00:00</v></c>"#, "26:00:00"),
        ("STRING", r#"<c t="d"><v>10:59:59.9999999999984025</v></c>"#, "11:00:00"),
        ("STRING", r#"<c t="d"><v>-P1DT2M0.5S</v></c>"#, "-24:02:00.5"),
        ("STRING", r#"<c t="str"><v>a_x000D_b_x005F_x000D_ _xD83D__xDE00_ _x12_</v></c>"#, "a\rb_x000D_ 😀 _x12_"),
        (
            "STRING",
            r#"<c><is><r><t> a </t></r><r><t xml:space="preserve"> &amp; b</t></r><rPh><t>c</t></rPh></is></c>"#,
            "a & b",
        ),
    ];
    for (kind, cell, expected) in cases {
        assert_eq!(one_cell(kind, cell).unwrap(), [expected], "{cell}");
    }
}

#[test]
fn what_cannot_be_a_cell_fails() {
    let cases = [
        (r#"<c t="s"><v>1</v></c>"#, "shared string"),
        (r#"<c t="s"><v>x</v></c>"#, "shared string"),
        (r#"<c t="q"><v>1</v></c>"#, "unknown type"),
        (r#"<c><v>1,5</v></c>"#, "not of its type"),
        (r#"<c t="d"><v>P1X</v></c>"#, "not of its type"),
        (r#"<c r="A1048577"><v>1</v></c>"#, "beyond the largest sheet"),
        (r#"<c r="XFE1"><v>1</v></c>"#, "beyond the largest sheet"),
        (r#"<c r="B1"><v>1</v></c><c r="A1"><v>1</v></c>"#, "out of order"),
        ("<c><f>A2</f><v/></c>", "formula"),
        ("<row>", "inside another"),
    ];
    cases.into_iter().for_each(|(cell, cause)| assert_fails(one_cell("STRING", cell), &[cause]));
}

#[test]
fn results_that_are_all_zero_were_never_computed_if_the_workbook_asks_for_it() {
    let formulas = |results: [&str; 3], flag: &str| {
        let rows = results.map(|result| format!("<row><c><f>X</f><v>{result}</v></c></row>")).concat();
        read("n INT", BY_POSITION, zip_of(&changed(parts(&rows, ""), BOOK, "</sheets>", &format!("</sheets>{flag}"))))
    };
    let flag = r#"<calcPr fullCalcOnLoad="1"/>"#;
    assert_fails(formulas(["0", "0", "0"], flag), &["A1", "formula", "Excel"]);
    assert_rows(formulas(["0", "0", "7"], flag), &["0", "0", "7"]);
    assert_rows(formulas(["7", "0", "0"], flag), &["7", "0", "0"]);
    assert_rows(formulas(["0", "0", "0"], ""), &["0", "0", "0"]);
}

#[test]
fn parts_are_found_however_they_are_named_and_encoded() {
    let usual = || parts(r#"<row><c t="s"><v>0</v></c></row>"#, "<si><t>é</t></si>");
    let rows = |parts: Parts| read("v STRING", BY_POSITION, zip_of(&parts));
    let each = |change: fn(String, Vec<u8>) -> (String, Vec<u8>)| {
        usual().into_iter().map(|(name, bytes)| change(name, bytes)).collect()
    };
    assert_rows(rows(each(|name, bytes| (name.to_uppercase().replace('/', "\\"), bytes))), &["é"]);
    let in_utf16 = |name, bytes| {
        (
            name,
            format!("\u{feff}{}", String::from_utf8(bytes).unwrap())
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect(),
        )
    };
    assert_rows(rows(each(in_utf16)), &["é"]);
    let in_latin1 = |name, bytes| {
        let text = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{}", String::from_utf8(bytes).unwrap());
        (name, text.chars().map(|character| character as u8).collect())
    };
    assert_rows(rows(each(in_latin1)), &["é"]);
    let elsewhere = each(|name, bytes| (name.replace("xl/", "data/"), bytes));
    assert_rows(rows(changed(elsewhere, "_rels/.rels", "xl/", "/data/../data/")), &["é"]);

    let twice = [usual(), vec![(SHEET.to_uppercase(), b"<worksheet/>".into())]].concat();
    assert_fails(rows(twice), &["s.xml", "twice"]);
    assert_fails(
        rows(changed(usual(), BOOK, "</sheets>", r#"<sheet name="T" r:id="worksheet"/></sheets>"#)),
        &["two sheets"],
    );
    assert_fails(rows(changed(usual(), SHEET, "</sheetData></worksheet>", "")), &["ends too early"]);
}

#[test]
fn a_serial_number_and_a_glob_follow_the_workbook() {
    let book = changed(
        parts("<row><c><v>43894</v></c></row>", ""),
        BOOK,
        r#"<sheets><sheet name="S""#,
        r#"<workbookPr date1904="1"/><sheets><sheet name=" Sales ""#,
    );
    let properties = [("decant.date.format", "excel"), ("decant.members", "sales")];
    assert_rows(read("d DATE, decant_member STRING", &properties, zip_of(&book)), &["2024-03-05| Sales "]);
}

fn random_row(random: &mut Rng, number: usize) -> String {
    let cells = (b'A'..random.u8(b'A'..b'E')).map(|letter| {
        let address = format!(r#" r="{}{number}""#, char::from(letter));
        let address = pick(random, &[&address[..], &address, ""]);
        let usual = [
            "/>",
            r#" s="1"/>"#,
            "><v>12</v></c>",
            "><v>-0.25</v></c>",
            "><v>1.1000000000000001</v></c>",
            "></c>",
            r#" s="1"><v>45356.5</v></c>"#,
            r#" t="s"><v>1</v></c>"#,
            r#" s="4" t="n"><v>7</v></c>"#,
            r#" t="n" s="4"><v>7</v></c>"#,
            r#" t="b"><v>1</v></c>"#,
            r#" t="e"><v>#N/A</v></c>"#,
            r#" t="str"><f>A1&amp;"x"</f><v>é x</v></c>"#,
            r#"><f t="shared" si="0"/><v>3</v></c>"#,
            "><f>1</f></c>",
            r#" t="inlineStr"><is><t>a b</t></is></c>"#,
            r#" t="inlineStr"><is><t xml:space="preserve"> a </t></is></c>"#,
            r#" t="str"><v></v></c>"#,
            r#" cm="1"><v>1</v></c>"#,
        ];
        let unusual = [
            "><v> 1 </v></c>",
            "><v>&#49;</v></c>",
            "><v/></c>",
            "> <v>1</v></c>",
            " t='s'><v>0</v></c>",
            r#" x:t="s"><v>0</v></c>"#,
            r#" t="inlineStr"><is><t> a </t></is></c>"#,
            "><is><t>a\r\nb</t></is></c>",
            "><is><t>_x0041_</t></is></c>",
            "><is><t>a&lt;</t></is></c>",
            "><is><t><![CDATA[<]]></t></is></c>",
            r#" cm="1" s="1"><v>61</v></c>"#,
            "><is><t>a</t></is><v>1</v></c>",
            r#" t="str"><v>_x0041_</v></c>"#,
        ];
        let choices = if random.u8(..8) > 0 { &usual[..] } else { &unusual };
        format!("<c{address}{}", pick(random, choices))
    });
    let cells: String = cells.collect();
    let numbered = format!(r#" r="{number}""#);
    let rest = pick(random, &["", r#" spans="1:4" x14ac:dyDescent="0.25""#, " ht='9'"]);
    format!("{}<row{}{rest}>{cells}</row>", pick(random, &["", "", "\n"]), pick(random, &[&numbered[..], ""]))
}

/// The twin takes nothing that follows a comment. In tests it sees 800 bytes at a time, so each shift is another cut.
#[test]
fn the_twin_gives_what_the_parser_gives_at_every_cut() {
    let mut random = Rng::with_seed(20);
    for _ in 0..6 {
        let rows: String = (1..25).map(|number| random_row(&mut random, number)).collect();
        let texts = [
            "<t>a</t>",
            "<t>é b</t>",
            "<t> c</t>",
            r#"<t xml:space="preserve"> d</t>"#,
            "<t>_x0041_</t>",
            "<t/>",
            "<r><t>e</t></r>",
        ];
        let strings: String = (0..60).map(|_| format!("<si>{}</si>", pick(&mut random, &texts))).collect();
        let uses: String = (0..60).map(|index| format!(r#"<row><c t="s"><v>{index}</v></c></row>"#)).collect();
        let rows = rows + &uses;
        let by_parser =
            cells(&parts(&rows.replace("</row>", "</row><!---->"), &strings.replace("</si>", "</si><!---->"))).unwrap();
        for shift in 0..200 {
            let rows = rows.replacen("</row>", &format!("</row>{}", " ".repeat(shift)), 1);
            assert_eq!(cells(&parts(&rows, &strings)).unwrap(), by_parser, "{rows}");
        }
    }
}

fn ods(styles: &str, sheets: &str) -> Vec<u8> {
    let content =
        format!("<content><styles>{styles}</styles><o:body><o:spreadsheet>{sheets}</o:spreadsheet></o:body></content>");
    zip(&[("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", content.as_bytes())])
}

#[test]
fn an_ods_has_repeats_merges_formats_and_errors() {
    let sheet = |rows: &str| format!(r#"<table name="S"><table-column default-cell-style-name="z"/>{rows}</table>"#);
    let styles = r#"<number-style name="N"><number min-integer-digits="3" decimal-places="0"/></number-style>
        <style name="z" data-style-name="N"/><style name="h"><table-properties display="false"/></style>"#;
    let rows = |rows: &str| read("a STRING, b STRING", &[("decant.header", "position")], ods(styles, &sheet(rows)));
    let seven = r#"<table-cell value-type="float" value="7" number-columns-repeated="1"/>"#;
    let text = r#"<table-cell><annotation><p>no</p></annotation><p>a<s c="2"/><span>b</span></p><p>c</p></table-cell>"#;
    let empty =
        r#"<table-row number-rows-repeated="999999999"><table-cell number-columns-repeated="999999999"/></table-row>"#;
    assert_rows(
        rows(&format!(r#"<table-row number-rows-repeated="2">{seven}{text}</table-row>{empty}"#)),
        &["007|a  b\nc"; 2],
    );
    let covered =
        r#"<covered-table-cell value-type="float" value="1"/><table-cell value-type="time" time-value="PT1H30M"/>"#;
    assert_rows(rows(&format!("<table-row>{covered}</table-row>")), &["~|01:30:00"]);
    let error = r#"<table-cell formula="x" value-type="float" value="0"><p>#DIV/0!</p></table-cell>"#;
    assert_fails(rows(&format!("<table-row>{error}</table-row>")), &["#DIV/0!"]);
    assert_fails(rows(&format!("{empty}<table-row>{seven}</table-row>")), &["beyond the largest sheet"]);
    let hidden = format!(r#"<table name="H" style-name="h"><table-row>{error}</table-row></table>"#);
    assert_rows(
        read("a INT", &[], ods(styles, &(hidden + &sheet(&format!("<table-row>{seven}</table-row>"))))),
        &["7"],
    );
}
