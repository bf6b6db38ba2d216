//! Lets a caller pull members out of the walk, which can only push them.
//!
//! The walk runs on a thread of its own, which also overlaps decompression with parsing. It asks the caller for
//! each piece of the file, so the JVM only ever sees its own thread. Dropping the feed ends the thread.

use super::input::{Buffered, IN_SEQUENCE};
use super::level::{self, Scope};
use super::member::{Content, Member, Members, Next};
use super::options::Unwrapping;
use super::row::Wrapping;
use super::walk::Walk;
use crate::budget::{Account, Reservation};
use crate::error::{Error, Result};
use crate::host::{Source, Stream, fill};
use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const PACKET_BYTES: usize = 256 << 10;
const PACKET_EVENTS: usize = 1024;
const PACKETS_AHEAD: usize = 4;
const CANCEL_POLL: Duration = Duration::from_millis(50);
/// The packets, the piece of the file in hand, and the small buffers of a few layers.
const OWN_MEMORY: u64 = 4 << 20;

enum Event {
    Begin(Next),
    Bytes(Range<usize>),
    /// The member has ended and its checksum holds.
    End,
    Done(Result<()>),
}

/// Events travel in packets, so that many small members do not each cost a switch of threads.
#[derive(Default)]
struct Packet {
    bytes: Vec<u8>,
    events: VecDeque<Event>,
}

enum Message {
    Packet(Packet),
    Read { offset: u64, buffer: Vec<u8> },
    AskIfWanted { path: String },
}

/// The caller's ends of the channels. Dropping them wakes the worker wherever it waits.
struct Link {
    messages: Receiver<Message>,
    replies: Sender<Vec<u8>>,
    answers: Sender<bool>,
    spent_buffers: Sender<Vec<u8>>,
}

enum Storage {
    File(Box<dyn Source>),
    Stream(Box<dyn Stream>),
}

/// How the worker gets bytes: it lends a buffer and gets it back filled. A stream ignores the offset.
type Fetch<'a> = &'a dyn Fn(u64, Vec<u8>) -> Result<Vec<u8>>;

pub struct Feed {
    storage: Storage,
    packet: Packet,
    link: Option<Link>,
    next_poll: Instant,
    is_closed: Arc<AtomicBool>,
    worker: Option<JoinHandle<()>>,
    account: Account,
    _memory: Reservation,
}

impl Feed {
    pub fn of_file(
        source: Box<dyn Source>,
        path: &str,
        wrapping: &'static Wrapping,
        scope: Scope,
        options: Unwrapping,
    ) -> Result<Self> {
        let size = source.size();
        let path = path.to_owned();
        Self::start(Storage::File(source), options, move |walk, fetch, packer| {
            walk.file(&mut Buffered::new(size, fetch), &path, wrapping, &scope, packer)
        })
    }

    pub fn of_stream(stream: Box<dyn Stream>, name: &str, options: Unwrapping) -> Result<Self> {
        let name = name.to_owned();
        Self::start(Storage::Stream(stream), options, move |walk, fetch, packer| {
            walk.stream(&mut FetchedStream { fetch, held: io::Cursor::default() }, &name, packer)
        })
    }

    fn start(
        mut storage: Storage,
        options: Unwrapping,
        run: impl FnOnce(&Walk, Fetch, &mut Packer) -> Result<()> + Send + 'static,
    ) -> Result<Self> {
        let (account, mut memory) = (Account::default(), Reservation::default());
        let workers_account = account.clone();
        memory.grow_to(OWN_MEMORY, &account, &mut || storage.heed_cancel())?;
        let (to_caller, messages) = sync_channel(PACKETS_AHEAD);
        let (replies, from_caller) = channel();
        let (spent_buffers, spare_buffers) = channel();
        let (answers, are_wanted) = channel();
        let are_wanted = matches!(&storage, Storage::File(source) if source.filters_members()).then_some(are_wanted);
        let is_closed = Arc::new(AtomicBool::new(false));
        let must_stop = is_closed.clone();
        let work = move || {
            let heed_cancel = || if must_stop.load(Ordering::Relaxed) { Err(closed()) } else { Ok(()) };
            let fetch = |offset, buffer| {
                to_caller.send(Message::Read { offset, buffer }).map_err(|_| closed())?;
                from_caller.recv().map_err(|_| closed())
            };
            let mut packer = Packer {
                packet: Packet::default(),
                filled: 0,
                named: 0,
                to_caller: &to_caller,
                spare_buffers,
                are_wanted,
            };
            let outcome = run(&Walk::new(&options, &heed_cancel, workers_account), &fetch, &mut packer);
            packer.packet.events.push_back(Event::Done(outcome));
            // If this fails, nobody is left to tell.
            let _ = packer.send();
        };
        let worker = std::thread::Builder::new().name("decant-unwrap".into()).stack_size(8 << 20).spawn(work)?;
        Ok(Self {
            storage,
            packet: Packet::default(),
            link: Some(Link { messages, replies, answers, spent_buffers }),
            next_poll: Instant::now(),
            is_closed,
            worker: Some(worker),
            account,
            _memory: memory,
        })
    }

    /// The next event, which stays in its place.
    fn peek(&mut self) -> Result<&mut Event> {
        while self.packet.events.is_empty() {
            self.serve_worker().inspect_err(|_| self.close())?;
        }
        Ok(&mut self.packet.events[0])
    }

    /// Waits a moment for the worker's next message, and acts on it.
    fn serve_worker(&mut self) -> Result<()> {
        if Instant::now() >= self.next_poll {
            self.storage.heed_cancel()?;
            self.next_poll = Instant::now() + CANCEL_POLL;
        }
        let link = self.link.as_ref().ok_or_else(closed)?;
        // A send fails only when the worker has ended, which the next message tells.
        match link.messages.recv_timeout(CANCEL_POLL) {
            Ok(Message::Packet(packet)) => {
                let spent = std::mem::replace(&mut self.packet, packet);
                let _ = link.spent_buffers.send(spent.bytes);
            }
            Ok(Message::Read { offset, mut buffer }) => {
                self.storage.read(offset, &mut buffer)?;
                let _ = link.replies.send(buffer);
            }
            Ok(Message::AskIfWanted { path }) => {
                let _ = link.answers.send(self.storage.wants_member(&path)?);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => match self.worker.take().map(JoinHandle::join) {
                Some(Err(panic)) => std::panic::resume_unwind(panic),
                _ => return Err(closed()),
            },
        }
        Ok(())
    }

    /// The worker may be waiting for bytes that will never come.
    fn close(&mut self) {
        self.is_closed.store(true, Ordering::Relaxed);
        self.link = None;
    }
}

impl Members for Feed {
    fn advance(&mut self) -> Result<Option<Next>> {
        loop {
            if let Event::Done(outcome) = self.peek()? {
                return outcome.clone().map(|()| None);
            }
            if let Some(Event::Begin(next)) = self.packet.events.pop_front() {
                return Ok(Some(next));
            }
        }
    }
}

impl Content for Feed {
    fn read(&mut self, out: &mut [u8]) -> Result<usize> {
        let range = match self.peek()? {
            Event::Bytes(range) => range,
            Event::Done(Err(error)) => return Err(error.clone()),
            _ => return Ok(0),
        };
        let taken = range.start..range.end.min(range.start + out.len());
        range.start = taken.end;
        if taken.end == range.end {
            self.packet.events.pop_front();
        }
        out[..taken.len()].copy_from_slice(&self.packet.bytes[taken.clone()]);
        Ok(taken.len())
    }

    fn heed_cancel(&mut self) -> Result<()> {
        self.storage.heed_cancel()
    }

    fn account(&self) -> Account {
        self.account.clone()
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.close();
        drop(self.worker.take().map(JoinHandle::join));
    }
}

fn closed() -> Error {
    Error::host("the reader is closed")
}

impl Storage {
    /// A stream's last piece comes back shorter.
    fn read(&mut self, offset: u64, buffer: &mut Vec<u8>) -> Result<()> {
        match self {
            Self::File(source) => source.read_at(offset, buffer),
            Self::Stream(stream) => {
                let count = fill(StreamReader(&mut **stream), buffer)?;
                buffer.truncate(count);
                Ok(())
            }
        }
    }

    fn wants_member(&mut self, path: &str) -> Result<bool> {
        match self {
            Self::File(source) => source.wants_member(path),
            Self::Stream(_) => Ok(true),
        }
    }

    fn heed_cancel(&mut self) -> Result<()> {
        match self {
            Self::File(source) => source.heed_cancel(),
            Self::Stream(stream) => stream.heed_cancel(),
        }
    }
}

struct StreamReader<'a>(&'a mut dyn Stream);

impl Read for StreamReader<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        Ok(self.0.read(out)?)
    }
}

/// The worker's view of a stream.
struct FetchedStream<'a> {
    fetch: Fetch<'a>,
    held: io::Cursor<Vec<u8>>,
}

impl Read for FetchedStream<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.held.position() == self.held.get_ref().len() as u64 {
            let mut buffer = std::mem::take(self.held.get_mut());
            buffer.resize(IN_SEQUENCE as usize, 0);
            self.held = io::Cursor::new((self.fetch)(0, buffer)?);
        }
        self.held.read(out)
    }
}

/// The worker's end: it turns members into events.
struct Packer<'a> {
    packet: Packet,
    filled: usize,
    /// The bytes of the packet's member names, which can be long too.
    named: usize,
    to_caller: &'a SyncSender<Message>,
    spare_buffers: Receiver<Vec<u8>>,
    /// The caller's answers. `None` if it wants every member.
    are_wanted: Option<Receiver<bool>>,
}

impl Packer<'_> {
    fn begin(&mut self, member: &Member, next: fn(Member) -> Next) {
        self.named += member.path.as_ref().map_or(0, String::len);
        self.packet.events.push_back(Event::Begin(next(member.clone())));
    }

    fn send_if_full(&mut self) -> Result<()> {
        let is_full = self.filled + self.named >= PACKET_BYTES || self.packet.events.len() >= PACKET_EVENTS;
        if is_full { self.send() } else { Ok(()) }
    }

    fn send(&mut self) -> Result<()> {
        let next = Packet { bytes: self.spare_buffers.try_recv().unwrap_or_default(), events: VecDeque::new() };
        self.filled = 0;
        self.named = 0;
        self.to_caller.send(Message::Packet(std::mem::replace(&mut self.packet, next))).map_err(|_| closed())
    }
}

impl level::Receiver for Packer<'_> {
    fn wants(&mut self, member: &Member) -> Result<bool> {
        let (Some(are_wanted), Some(path)) = (&self.are_wanted, &member.path) else { return Ok(true) };
        self.to_caller.send(Message::AskIfWanted { path: path.clone() }).map_err(|_| closed())?;
        are_wanted.recv().map_err(|_| closed())
    }

    fn member(&mut self, member: &Member, bytes: &mut dyn Read) -> Result<()> {
        self.begin(member, Next::Member);
        loop {
            self.send_if_full()?;
            self.packet.bytes.resize(PACKET_BYTES, 0);
            let count = bytes.read(&mut self.packet.bytes[self.filled..])?;
            if count == 0 {
                self.packet.events.push_back(Event::End);
                return Ok(());
            }
            self.packet.events.push_back(Event::Bytes(self.filled..self.filled + count));
            self.filled += count;
        }
    }

    fn skipped(&mut self, member: &Member) -> Result<()> {
        self.begin(member, Next::Skipped);
        self.send_if_full()
    }
}
