//! The command line: `cat`, `inspect`, `check` and `convert`. Java only supplies the files and the charsets.

mod against;
mod cat;
mod check;
mod convert;
mod field_list;
mod files;
mod inspect;
mod outcome;
mod printer;
mod receipt;
mod session;
mod statement;
mod tap;
mod terminal;

use clap::Parser;
use decant_core::error::ErrorKind;
use decant_core::host::Charsets;
use decant_core::property::catalog::{CEILING_KEYS, STEERING_KEYS, TABLE_KEYS};
pub use files::{Files, NewFile};
use outcome::{Failure, Outcome};
use std::io::{self, Write};
use std::sync::Arc;

const ABOUT: &str = "Reads flat files in any wrapping, charset and CSV dialect, as Decant's Hive tables do.

`java -jar decant.jar` reads local files; `hadoop jar decant.jar` reads any Hadoop file system.
An archive's password comes from DECANT_PASSWORD. Exit status: 0 good, 1 bad data, 2 bad usage.";

#[derive(Parser)]
#[command(name = "decant", version, about = ABOUT, arg_required_else_help = true)]
enum Verb {
    /// Print the rows that Hive would get
    #[command(after_long_help = property_help())]
    Cat(cat::Arguments),
    /// Describe a delivery and write the CREATE TABLE that reads it
    #[command(after_long_help = property_help())]
    Inspect(inspect::Arguments),
    /// Read everything and print a receipt, one line a member
    #[command(after_long_help = property_help())]
    Check(check::Arguments),
    /// Write the rows of a folder as one file of a given name
    #[command(after_long_help = property_help())]
    Convert(convert::Arguments),
}

fn property_help() -> String {
    let mut help = "Properties:\n".to_owned();
    for key in TABLE_KEYS.iter().chain(STEERING_KEYS).chain(CEILING_KEYS) {
        let default = key.default.map(|default| format!(" [default: {default}]")).unwrap_or_default();
        help += &format!("  {}\n      {}{default}\n", key.names().collect::<Vec<_>>().join(", "), key.help);
    }
    help
}

/// Gives the exit status.
pub fn run(arguments: Vec<String>, files: &dyn Files, charsets: Arc<dyn Charsets>, out: &mut dyn Write) -> u8 {
    let verb = match Verb::try_parse_from(["decant".to_owned()].into_iter().chain(arguments)) {
        Ok(verb) => verb,
        Err(usage) => {
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let mut out = io::BufWriter::with_capacity(64 << 10, out);
    let outcome = run_verb(&verb, files, charsets, &mut out);
    let flushed = out.flush();
    let (message, status) = match outcome.and_then(|is_good| Ok(flushed.map(|()| is_good)?)) {
        Ok(is_good) => return u8::from(!is_good),
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
        Err(Failure::Output(error)) => (format!("cannot write the output: {error}"), 1),
        Err(Failure::Error(error)) => (error.to_string(), if error.kind == ErrorKind::Usage { 2 } else { 1 }),
    };
    let _ = writeln!(io::stderr(), "decant: {message}");
    status
}

fn run_verb(verb: &Verb, files: &dyn Files, charsets: Arc<dyn Charsets>, out: &mut dyn Write) -> Outcome {
    match verb {
        Verb::Cat(arguments) => cat::run(arguments, files, charsets, out),
        Verb::Inspect(arguments) => inspect::run(arguments, files, charsets, out),
        Verb::Check(arguments) => check::run(arguments, files, charsets, out),
        Verb::Convert(arguments) => convert::run(arguments, files, charsets, out),
    }
}
