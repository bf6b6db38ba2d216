//! What comes of reading the samples with a proposed table.

use crate::printer::Printer;
use decant_core::batch::View;
use decant_core::error::Result;
use decant_core::infer::{Given, Proposal};

const ROWS_SHOWN: usize = 5;
const FAILURES_SHOWN: usize = 3;

pub struct Trial {
    pub first_rows: Vec<u8>,
    pub failures: Vec<String>,
}

impl Trial {
    pub fn of(given: &Given, proposal: &Proposal) -> Result<Self> {
        let query = proposal.trial_query(given, |_| true)?;
        let mut first_rows = Vec::new();
        let failures = proposal.members.iter().filter_map(|outline| {
            let show = |view: &View| {
                if first_rows.is_empty() {
                    Printer::default().write(&query, view, ROWS_SHOWN, &mut first_rows)
                } else {
                    Ok(())
                }
            };
            outline.sample.read(&query, show).err()
        });
        let failures = failures.take(FAILURES_SHOWN).map(|error| format!("A query would fail on {error}")).collect();
        Ok(Self { first_rows, failures })
    }
}
