//! Reads compressed streams that follow one another as one.

use super::input::Input;
use super::row::{Allowance, Decoder, Filter, trailing_bytes};
use std::cell::Cell;
use std::io::{self, Read};

/// Enough for any signature.
const SIGNATURE_BYTES: usize = 16;

/// Ends at bytes that start no further stream, and reports them in `has_trailing_bytes`.
pub struct Streams<'a> {
    name: &'static str,
    filter: &'static Filter,
    allowance: &'a Allowance<'a>,
    state: State<'a>,
    has_trailing_bytes: &'a Cell<bool>,
}

enum State<'a> {
    Before(Input<'a>),
    Inside(Box<dyn Decoder<'a> + 'a>),
    Ended,
}

impl<'a> Streams<'a> {
    pub fn new(
        name: &'static str,
        filter: &'static Filter,
        input: Input<'a>,
        allowance: &'a Allowance<'a>,
        has_trailing_bytes: &'a Cell<bool>,
    ) -> Self {
        Self { name, filter, allowance, state: State::Before(input), has_trailing_bytes }
    }

    /// Tapes and block devices pad a stream with zeros.
    fn after_stream(&self, mut input: Input<'a>) -> io::Result<State<'a>> {
        if !input.skip_zeros()? {
            return Ok(State::Ended);
        }
        let head = input.peek(SIGNATURE_BYTES)?;
        if (self.filter.continues)(head) {
            return Ok(State::Before(input));
        }
        // Not even a tar's end excuses another archive going unread.
        if (self.allowance.starts_packed)(head) {
            return Err(trailing_bytes(self.name).into());
        }
        self.has_trailing_bytes.set(true);
        Ok(State::Ended)
    }
}

impl Read for Streams<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            if let State::Inside(decoder) = &mut self.state {
                let count = decoder.read(out)?;
                if count > 0 || out.is_empty() {
                    return Ok(count);
                }
            }
            self.state = match std::mem::replace(&mut self.state, State::Ended) {
                State::Before(input) => State::Inside((self.filter.open)(input, self.allowance)?),
                State::Inside(decoder) => self.after_stream(decoder.into_input())?,
                State::Ended => return Ok(0),
            };
        }
    }
}
