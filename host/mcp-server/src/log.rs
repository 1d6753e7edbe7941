//! Plugins' logs, on their way to stderr.
//!
//! A client need not read its server's stderr. So another thread does the writing, and lines that it cannot keep up
//! with are counted and dropped, where waiting would let a talkative plugin stop every deadline.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};

use nocturn_runtime::{Channel, Observer};
use nocturn_sandbox::Level;
use nocturn_support::text::{clip, escape_line};

const MOST_WAITING: usize = 1000;
const LONGEST_LINE: usize = 4000;

pub(crate) struct Log {
    queue: SyncSender<String>,
    dropped: AtomicUsize,
}

impl Log {
    pub(crate) fn start() -> io::Result<Self> {
        let (queue, posted) = sync_channel::<String>(MOST_WAITING);
        let write = move || {
            posted
                .iter()
                .try_for_each(|lines| io::stderr().write_all(lines.as_bytes()))
        };
        std::thread::Builder::new().spawn(write)?;
        Ok(Self {
            queue,
            dropped: AtomicUsize::new(0),
        })
    }

    pub(crate) fn post(&self, line: &str) {
        let dropped = self.dropped.swap(0, Ordering::Relaxed);
        let gap = if dropped > 0 {
            format!("warning: {dropped} lines of logs were dropped\n")
        } else {
            String::new()
        };
        if self.queue.try_send(format!("{gap}{}\n", escape_line(line))).is_err() {
            self.dropped.fetch_add(dropped + 1, Ordering::Relaxed);
        }
    }
}

impl Observer for Log {
    fn print(&self, _: Channel, _: &[u8]) -> io::Result<()> {
        Err(io::Error::other("a script's output can only be a call's result here"))
    }

    fn log(&self, plugin: &str, level: Option<Level>, line: &str) {
        let level = level
            .map(|level| format!(" {level:?}").to_lowercase())
            .unwrap_or_default();
        self.post(&format!("[{plugin}]{level}: {}", clip(line, LONGEST_LINE)));
    }

    fn warn(&self, text: &str) {
        self.post(&format!("warning: {}", clip(text, LONGEST_LINE)));
    }

    fn compiling(&self, name: &str) {
        self.post(&format!("Compiling {name}."));
    }
}
