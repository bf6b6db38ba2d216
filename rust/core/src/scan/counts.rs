//! What a reader counts.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Those that it gave, bad ones that were kept among them.
    pub rows: u64,
    pub members: u64,
    pub empty_rows: u64,
    pub bad_rows: u64,
    /// Those that `decant.records` has left out.
    pub other_records: u64,
}

impl std::ops::Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            rows: self.rows + other.rows,
            members: self.members + other.members,
            empty_rows: self.empty_rows + other.empty_rows,
            bad_rows: self.bad_rows + other.bad_rows,
            other_records: self.other_records + other.other_records,
        }
    }
}
