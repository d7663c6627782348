//! A pipe that is emptied as soon as anything is written to it, so that no writer ever blocks.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use rustix::event::{PollFd, PollFlags, poll};

use crate::sync::lock;

/// Takes the bytes of a [`DrainedPipe`], in the order in which they were written.
pub(crate) trait Sink: Send + 'static {
    fn accept(&mut self, bytes: &[u8]);
}

/// A thread empties the pipe into the sink, until the last writer has closed it.
pub(crate) struct DrainedPipe<S> {
    reader: PipeReader,
    state: Mutex<Draining<S>>,
}

pub(crate) struct Draining<S> {
    pub sink: S,
    buffer: Vec<u8>,
    is_closed: bool,
}

/// A pipe holds this much on Linux, and no more elsewhere. So one read takes all that is in it.
const CAPACITY: usize = 64 << 10;

impl<S: Sink> DrainedPipe<S> {
    pub fn open(sink: S) -> io::Result<(Arc<Self>, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        let state = Mutex::new(Draining { sink, buffer: vec![0; CAPACITY], is_closed: false });
        let pipe = Arc::new(Self { reader, state });
        let drained = Arc::clone(&pipe);
        thread::Builder::new().name("pipe".into()).spawn(move || {
            while !drained.drain().is_closed {
                poll(&mut [PollFd::new(&drained.reader, PollFlags::IN)], None).ok();
            }
        })?;
        Ok((pipe, writer))
    }

    /// Returns the sink once it has all that was written before this call.
    pub fn drain(&self) -> MutexGuard<'_, Draining<S>> {
        let mut state = lock(&self.state);
        let Draining { sink, buffer, is_closed } = &mut *state;
        match (&self.reader).read(buffer) {
            Ok(0) => *is_closed = true,
            Ok(count) => sink.accept(&buffer[..count]),
            // The pipe is empty, and a read that does not block fails in no other way.
            Err(_) => {}
        }
        state
    }
}
