//! How a verb ends.

use decant_core::error::Error;
use std::io;

/// Why a verb stopped early.
pub enum Failure {
    Error(Error),
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Whether the data was good.
pub type Outcome = Result<bool, Failure>;
