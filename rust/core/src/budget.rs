//! One budget of native memory for the whole process.
//!
//! A limit for each reader is not enough in a shared server: twenty readers can each stay below it and together
//! exhaust the machine, and a failed allocation aborts the JVM. So whatever a file can make large is reserved here
//! before it is allocated.
//!
//! Every reader has a few small shares, and an eighth of the budget is kept for those alone. A reader waits for its
//! first large share, and then takes all that it expects to need. It never waits while it holds one, since two such
//! readers would wait for each other. Should it need more after all, newcomers have left a second eighth for that.

use crate::error::{Error, Result};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub const DEFAULT_BYTES: u64 = 2 << 30;

/// While no large share comes back. A session that never fetches its rows would otherwise stall others for ever.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// How often a wait can start anew because others have had their turn.
const MOST_TURNS: u32 = 20;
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
    small: u64,
    large: u64,
    /// How many large shares have come back.
    turns: u64,
}

/// One reader of one file, on all its threads. It counts the large shares that the reader holds.
#[derive(Clone, Default)]
pub struct Account(Arc<AtomicUsize>);

/// A share of a budget, which goes back when it is dropped.
pub struct Reservation {
    budget: &'static Budget,
    bytes: u64,
    /// Set for a large share.
    holder: Option<Account>,
}

/// What a share must hold now, and what it is likely to need in the end.
#[derive(Clone, Copy)]
pub struct Need {
    pub now: u64,
    pub expected: u64,
}

impl From<u64> for Need {
    fn from(now: u64) -> Self {
        Self { now, expected: now }
    }
}

impl Budget {
    pub const fn new(total: u64, longest_wait: Duration) -> Self {
        let balance = Mutex::new(Balance { total, small: 0, large: 0, turns: 0 });
        Self { balance, freed: Condvar::new(), longest_wait }
    }

    pub fn set_total(&self, total: u64) {
        self.balance().total = total;
    }

    pub fn nothing(&'static self) -> Reservation {
        Reservation { budget: self, bytes: 0, holder: None }
    }

    fn balance(&self) -> MutexGuard<'_, Balance> {
        self.balance.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Balance {
    fn eighth(&self) -> u64 {
        self.total / 8
    }

    /// By default that takes in the decoders whose memory does not depend on the file.
    fn is_small(&self, bytes: u64) -> bool {
        bytes <= (self.total / 64).max(4 << 20)
    }

    /// The size to which a share can grow at once, if that is enough.
    fn grant(&self, share: &Reservation, need: Need, is_newcomer: bool) -> Option<u64> {
        if self.is_small(need.now) {
            return (self.large + self.small - share.bytes + need.now <= self.total).then_some(need.now);
        }
        let (small, large) = match share.holder {
            Some(_) => (self.small, self.large - share.bytes),
            None => (self.small - share.bytes, self.large),
        };
        let room = self.total.saturating_sub(large + small.max(self.eighth()));
        if is_newcomer && large > 0 {
            return (need.expected <= room.saturating_sub(self.eighth())).then_some(need.expected);
        }
        (need.now <= room).then_some(need.expected.min(room))
    }

    fn pool(&mut self, share: &Reservation) -> &mut u64 {
        if share.holder.is_some() { &mut self.large } else { &mut self.small }
    }

    fn spent(&self, wanted: u64) -> Error {
        Error::host(format!(
            "reading it needs {} MiB more, but this process's readers hold {} of the {} MiB of native memory that \
             they share. Try again when fewer queries run, or have the site raise decant.ceiling.process.memory.bytes",
            wanted.div_ceil(1 << 20),
            (self.small + self.large) >> 20,
            self.total >> 20
        ))
    }
}

impl Reservation {
    /// Makes it hold at least what is needed now.
    #[inline]
    pub fn grow_to(&mut self, need: impl Into<Need>, account: &Account, heed_cancel: HeedCancel) -> Result<()> {
        let Need { now, expected } = need.into();
        if now <= self.bytes {
            return Ok(());
        }
        self.wait_for(Need { now, expected: expected.max(now) }, account, heed_cancel)
    }

    fn wait_for(&mut self, need: Need, account: &Account, heed_cancel: HeedCancel) -> Result<()> {
        let budget = self.budget;
        let start = Instant::now();
        let (mut last_turn, mut turns) = (start, budget.balance().turns);
        loop {
            let mut balance = budget.balance();
            let is_newcomer = self.holder.is_none() && account.0.load(Relaxed) == 0;
            if let Some(bytes) = balance.grant(self, need, is_newcomer) {
                *balance.pool(self) -= self.bytes;
                if !balance.is_small(bytes) && self.holder.is_none() {
                    account.0.fetch_add(1, Relaxed);
                    self.holder = Some(account.clone());
                }
                self.bytes = bytes;
                *balance.pool(self) += bytes;
                return Ok(());
            }
            if balance.turns != turns {
                (last_turn, turns) = (Instant::now(), balance.turns);
            }
            let can_never_fit = need.now > balance.total - balance.eighth();
            let is_overdue =
                last_turn.elapsed() >= budget.longest_wait || start.elapsed() >= MOST_TURNS * budget.longest_wait;
            if !is_newcomer || can_never_fit || is_overdue {
                return Err(balance.spent(need.now - self.bytes));
            }
            drop(budget.freed.wait_timeout(balance, CANCEL_POLL));
            heed_cancel()?;
        }
    }

    /// Gives back what it expected and did not need.
    pub fn shrink_to(&mut self, bytes: u64) {
        if bytes >= self.bytes {
            return;
        }
        let mut balance = self.budget.balance();
        *balance.pool(self) -= self.bytes;
        if let Some(account) = self.holder.take_if(|_| balance.is_small(bytes)) {
            account.0.fetch_sub(1, Relaxed);
            balance.turns += 1;
        }
        self.bytes = bytes;
        *balance.pool(self) += bytes;
        self.budget.freed.notify_all();
    }
}

impl Default for Reservation {
    fn default() -> Self {
        PROCESS.nothing()
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: u64 = 1 << 20;
    const PATIENCE: Duration = Duration::from_secs(600);

    /// Fails with "waited" where it would have to wait.
    fn at_once(budget: &'static Budget, account: &Account, need: impl Into<Need>) -> Result<Reservation> {
        let mut share = budget.nothing();
        share.grow_to(need, account, &mut || Err(Error::host("waited"))).map(|()| share)
    }

    fn refusal(outcome: Result<Reservation>) -> String {
        outcome.err().expect("a refusal").to_string()
    }

    #[test]
    fn a_reader_waits_until_another_gives_memory_back() {
        static BUDGET: Budget = Budget::new(800 * MIB, PATIENCE);
        let mut other = Some(at_once(&BUDGET, &Account::default(), 500 * MIB).unwrap());
        let mut waiting = BUDGET.nothing();
        let mut end_the_other = || {
            other = None;
            Ok(())
        };
        waiting.grow_to(500 * MIB, &Account::default(), &mut end_the_other).unwrap();
        assert!(other.is_none());
        assert_eq!(BUDGET.balance().large, 500 * MIB);
    }

    #[test]
    fn a_wait_ends_in_a_message_or_with_the_query() {
        static IMPATIENT: Budget = Budget::new(800 * MIB, Duration::ZERO);
        static PATIENT: Budget = Budget::new(800 * MIB, PATIENCE);
        let reserve = |budget, mebibytes| at_once(budget, &Account::default(), mebibytes * MIB);
        let _held = [reserve(&IMPATIENT, 500).unwrap(), reserve(&PATIENT, 500).unwrap()];
        for refused in [reserve(&IMPATIENT, 101), reserve(&PATIENT, 701)] {
            assert!(refusal(refused).contains("decant.ceiling.process.memory.bytes"));
        }
        assert_eq!(refusal(reserve(&PATIENT, 101)), "waited");
    }

    #[test]
    fn a_reader_with_a_large_share_gets_more_or_fails_but_never_waits() {
        static BUDGET: Budget = Budget::new(800 * MIB, PATIENCE);
        let (first, second) = (Account::default(), Account::default());
        let _held = [at_once(&BUDGET, &first, 300 * MIB).unwrap(), at_once(&BUDGET, &second, 300 * MIB).unwrap()];
        assert_eq!(refusal(at_once(&BUDGET, &Account::default(), 20 * MIB)), "waited");
        let _more = at_once(&BUDGET, &first, 100 * MIB).unwrap();
        assert!(refusal(at_once(&BUDGET, &second, 20 * MIB)).contains("decant.ceiling.process.memory.bytes"));
        // However full the large readers make it, a small one has room.
        assert!(at_once(&BUDGET, &Account::default(), 8 * MIB).is_ok());
    }

    #[test]
    fn a_share_that_turns_large_takes_all_that_it_expects_and_gives_back_the_rest() {
        static BUDGET: Budget = Budget::new(800 * MIB, PATIENCE);
        let account = Account::default();
        let mut share = at_once(&BUDGET, &account, Need { now: MIB, expected: 400 * MIB }).unwrap();
        assert_eq!(share.bytes, MIB);
        share.grow_to(Need { now: 20 * MIB, expected: 400 * MIB }, &account, &mut || Ok(())).unwrap();
        assert_eq!(share.bytes, 400 * MIB);
        share.shrink_to(2 * MIB);
        let balance = BUDGET.balance();
        assert_eq!((balance.small, balance.large, account.0.load(Relaxed)), (2 * MIB, 0, 0));
        drop(balance);
    }

    #[test]
    fn twelve_readers_that_each_grow_to_a_fifth_all_finish() {
        static BUDGET: Budget = Budget::new(1000 * MIB, PATIENCE);
        let all_hold_a_little = std::sync::Barrier::new(12);
        let read = || {
            let (account, mut share) = (Account::default(), BUDGET.nothing());
            for mebibytes in 1..=200 {
                share.grow_to(Need { now: mebibytes * MIB, expected: 200 * MIB }, &account, &mut || Ok(())).unwrap();
                if mebibytes == 8 {
                    all_hold_a_little.wait();
                }
            }
        };
        std::thread::scope(|scope| (0..12).for_each(|_| drop(scope.spawn(read))));
        assert_eq!(BUDGET.balance().turns, 12);
    }
}
