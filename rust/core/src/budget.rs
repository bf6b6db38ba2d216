//! One budget of native memory for the whole process.
//!
//! A limit for each reader is not enough in a shared server: twenty readers can each stay below it and together
//! exhaust the machine, and a failed allocation aborts the JVM. So whatever a file can make large is reserved here
//! before it is allocated.

use crate::error::{Error, Result};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub const DEFAULT_BYTES: u64 = 2 << 30;

/// Readers that each hold some memory and wait for more would otherwise wait for ever.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const CANCEL_POLL: Duration = Duration::from_millis(50);

pub static PROCESS: Budget = Budget::new(DEFAULT_BYTES, LONGEST_WAIT);

/// Fails once nobody wants the rows, so that a wait can end early.
pub type HeedCancel<'a> = &'a mut dyn FnMut() -> Result<()>;

pub struct Budget {
    balance: Mutex<Balance>,
    freed: Condvar,
    longest_wait: Duration,
}

struct Balance {
    total: u64,
    reserved: u64,
}

/// A share of a budget, which goes back when it is dropped.
pub struct Reservation {
    budget: &'static Budget,
    bytes: u64,
}

impl Budget {
    pub const fn new(total: u64, longest_wait: Duration) -> Self {
        Self { balance: Mutex::new(Balance { total, reserved: 0 }), freed: Condvar::new(), longest_wait }
    }

    pub fn set_total(&self, total: u64) {
        self.balance().total = total;
    }

    pub fn nothing(&'static self) -> Reservation {
        Reservation { budget: self, bytes: 0 }
    }

    fn balance(&self) -> MutexGuard<'_, Balance> {
        self.balance.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds `more` to a reservation that has `held` already, as soon as other readers leave room.
    fn take(&self, held: u64, more: u64, heed_cancel: HeedCancel) -> Result<()> {
        let deadline = Instant::now() + self.longest_wait;
        loop {
            let mut balance = self.balance();
            if balance.reserved.saturating_add(more) <= balance.total {
                balance.reserved += more;
                return Ok(());
            }
            let can_never_fit = held.saturating_add(more) > balance.total;
            if can_never_fit || Instant::now() >= deadline {
                return Err(spent(&balance, more));
            }
            drop(self.freed.wait_timeout(balance, CANCEL_POLL));
            heed_cancel()?;
        }
    }
}

fn spent(balance: &Balance, wanted: u64) -> Error {
    Error::host(format!(
        "reading it needs {} MiB more, but this process's readers hold {} of the {} MiB of native memory that they \
         share. Try again when fewer queries run, or have the site raise decant.ceiling.process.memory.bytes",
        wanted.div_ceil(1 << 20),
        balance.reserved >> 20,
        balance.total >> 20
    ))
}

impl Reservation {
    /// Makes it hold at least this much.
    pub fn grow_to(&mut self, bytes: u64, heed_cancel: HeedCancel) -> Result<()> {
        if bytes > self.bytes {
            self.budget.take(self.bytes, bytes - self.bytes, heed_cancel)?;
            self.bytes = bytes;
        }
        Ok(())
    }
}

impl Default for Reservation {
    fn default() -> Self {
        PROCESS.nothing()
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.budget.balance().reserved -= self.bytes;
            self.budget.freed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reserve(budget: &'static Budget, bytes: u64) -> Result<Reservation> {
        let mut reservation = budget.nothing();
        reservation.grow_to(bytes, &mut || Ok(())).map(|()| reservation)
    }

    #[test]
    fn a_reader_waits_until_another_gives_memory_back() {
        static BUDGET: Budget = Budget::new(100, Duration::from_secs(600));
        let mut other = Some(reserve(&BUDGET, 70).unwrap());
        let mut waiting = BUDGET.nothing();
        let mut end_the_other = || {
            other = None;
            Ok(())
        };
        waiting.grow_to(70, &mut end_the_other).unwrap();
        assert!(other.is_none());
        assert_eq!(BUDGET.balance().reserved, 70);
    }

    #[test]
    fn a_wait_ends_in_a_message_or_with_the_query() {
        static IMPATIENT: Budget = Budget::new(100, Duration::ZERO);
        static PATIENT: Budget = Budget::new(100, Duration::from_secs(600));
        let _held = [reserve(&IMPATIENT, 70).unwrap(), reserve(&PATIENT, 70).unwrap()];
        for refused in [reserve(&IMPATIENT, 31), reserve(&PATIENT, 101)] {
            assert!(refused.err().unwrap().to_string().contains("decant.ceiling.process.memory.bytes"));
        }
        let cancelled = PATIENT.nothing().grow_to(31, &mut || Err(Error::host("cancelled")));
        assert_eq!(cancelled.unwrap_err().to_string(), "cancelled");
    }
}
