//! What `check` has found in each member, for people and for programs.

use crate::terminal::Grid;
use decant_core::error::printable;
use decant_core::scan::Counts;
use decant_core::wrapping::Member;
use serde_json::json;
use std::collections::HashMap;
use std::io::{self, Write};

pub struct Receipt {
    pub member: Member,
    /// It is never data.
    pub is_skipped: bool,
    pub bytes: u64,
    pub counts: Counts,
    /// Of the unwrapped bytes, if they were read to their end.
    pub sha256: Option<String>,
    pub first_bad_rows: Vec<String>,
    pub error: Option<String>,
    /// What is legal but suspicious.
    pub notes: Vec<String>,
}

impl Receipt {
    pub fn new(member: Member) -> Self {
        Self {
            member,
            is_skipped: false,
            bytes: 0,
            counts: Counts::default(),
            sha256: None,
            first_bad_rows: Vec::new(),
            error: None,
            notes: Vec::new(),
        }
    }

    fn status(&self) -> &'static str {
        match (&self.error, self.counts.bad_rows) {
            _ if self.is_skipped => "skipped",
            (Some(_), _) => "failed",
            (None, 0) => "ok",
            (None, _) => "bad rows",
        }
    }
}

fn notes(receipts: &[Receipt]) -> Vec<String> {
    let mut notes = Vec::new();
    let mut first_with_sum = HashMap::new();
    for Receipt { member, notes: own, sha256, counts, .. } in receipts {
        notes.extend(own.iter().map(|note| format!("{member}: {note}")));
        let earlier =
            sha256.as_ref().filter(|_| counts.rows > 0).map(|sum| *first_with_sum.entry(sum).or_insert(member));
        if let Some(earlier) = earlier.filter(|earlier| !std::ptr::eq(*earlier, member)) {
            notes.push(format!("{member}: it has the same bytes as {earlier}."));
        }
    }
    notes
}

fn total(receipts: &[Receipt]) -> (u64, Counts) {
    receipts
        .iter()
        .fold((0, Counts::default()), |(bytes, counts), receipt| (bytes + receipt.bytes, counts + receipt.counts))
}

pub fn write_json(receipts: &[Receipt], is_good: bool, out: &mut dyn Write) -> io::Result<()> {
    let members = receipts.iter().map(|receipt| {
        json!({
            "file": receipt.member.file, "member": receipt.member.path, "status": receipt.status(), "bytes": receipt.bytes,
            "rows": receipt.counts.rows - receipt.counts.bad_rows, "bad_rows": receipt.counts.bad_rows,
            "empty_rows": receipt.counts.empty_rows, "other_records": receipt.counts.other_records, "sha256": receipt.sha256,
            "first_bad_rows": receipt.first_bad_rows, "error": receipt.error,
        })
    });
    let (bytes, counts) = total(receipts);
    let receipt = json!({
        "ok": is_good, "bytes": bytes, "rows": counts.rows - counts.bad_rows, "bad_rows": counts.bad_rows,
        "notes": notes(receipts), "members": members.collect::<Vec<_>>(),
    });
    writeln!(out, "{receipt}")
}

pub fn write_table(receipts: &[Receipt], out: &mut dyn Write) -> io::Result<()> {
    let line = |status: &str, bytes: u64, counts: Counts, sha256: &str, name: String| {
        vec![
            status.into(),
            bytes.to_string(),
            (counts.rows - counts.bad_rows).to_string(),
            counts.bad_rows.to_string(),
            sha256.into(),
            name,
        ]
    };
    let mut rows = Vec::new();
    for receipt in receipts {
        let name = [Some(&receipt.member.file), receipt.member.path.as_ref()]
            .into_iter()
            .flatten()
            .map(|part| printable(part));
        let sha256 = receipt.sha256.as_ref().map_or("-", |sum| &sum[..16]);
        rows.push(line(receipt.status(), receipt.bytes, receipt.counts, sha256, name.collect::<Vec<_>>().join("!")));
    }
    let (bytes, counts) = total(receipts);
    rows.push(line("total", bytes, counts, "", String::new()));
    let header = ["status", "bytes", "rows", "bad rows", "sha256", "member"].map(String::from).to_vec();
    Grid::write(&header, &rows, vec![false, true, true, true, false, false], out)?;
    for receipt in receipts.iter().filter(|receipt| receipt.error.is_some() || receipt.counts.bad_rows > 0) {
        writeln!(out)?;
        receipt.first_bad_rows.iter().chain(&receipt.error).try_for_each(|message| writeln!(out, "{message}"))?;
        if let more @ 1.. = receipt.counts.bad_rows - receipt.first_bad_rows.len() as u64 {
            writeln!(out, "... and {more} more")?;
        }
    }
    notes(receipts).iter().try_for_each(|note| writeln!(out, "\nNote: {note}"))
}
