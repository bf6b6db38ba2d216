//! `compare FILE...` says for each workbook whether every cell of its visible sheets is what `calamine` reads.

use decant_fuzz::second_reader::{cells_of, compare, options, sheets_of};

fn main() -> std::io::Result<()> {
    let password = std::env::var("DECANT_PASSWORD").ok();
    let mut options = options(&[]);
    options.password = password;
    for path in std::env::args().skip(1) {
        let file = std::fs::read(&path)?;
        let verdict = match sheets_of(&file, Some(&options), 1 << 30) {
            Err(error) => format!("refused\t{error}"),
            Ok(sheets) => {
                match (compare(&file, &sheets), sheets.iter().map(|sheet| cells_of(sheet).len()).sum::<usize>()) {
                    (Err(error), cells) => format!("only ours\t{cells} cells, calamine: {error}"),
                    (Ok(found), cells) if found.is_empty() => format!("equal\t{cells} cells"),
                    (Ok(found), cells) => format!("differs\t{} of {cells} cells, first {:?}", found.len(), found[0]),
                }
            }
        };
        println!("{path}\t{verdict}");
    }
    Ok(())
}
