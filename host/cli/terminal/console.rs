//! Shows a session on this process's stdout and stderr.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};

use nocturn_runtime::{Channel, Observer, Session};
use nocturn_sandbox::Level;
use nocturn_support::lock;
use nocturn_support::text::escape_line;
use nocturn_tool::{Cause, ToolError};
use nocturn_workspace::Workspace;

use super::approver::TerminalApprover;
use super::escaper::Escaper;
use super::output_queue::{self, OutputQueue};
use super::{labelled, say, style};
use crate::exit::Stop;

pub struct Console {
    stdout_is_terminal: bool,
    /// Started by a script's first print.
    output_queue: Mutex<Option<OutputQueue>>,
    stdout: Mutex<Escaper>,
    stderr: Mutex<Escaper>,
}

impl Console {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            stdout_is_terminal: io::stdout().is_terminal(),
            output_queue: Mutex::default(),
            stdout: Mutex::default(),
            stderr: Mutex::default(),
        })
    }

    /// A session that prints here, and asks on the terminal if there is one.
    pub fn session(self: &Arc<Self>, workspace: &Arc<Workspace>) -> Session {
        Session::new(
            workspace.runtime(),
            Arc::new(TerminalApprover::new(workspace)),
            self.clone(),
        )
    }

    /// How the command ends, given how its program did.
    pub fn exit_with(&self, ended: Result<(), ToolError>) -> Result<(), Stop> {
        for (channel, escaper) in [(Channel::Stdout, &self.stdout), (Channel::Stderr, &self.stderr)] {
            // If this fails, so has the write before it.
            let _ = self.write(channel, lock(escaper).finish().into());
        }
        lock(&self.output_queue).take().map_or(Ok(()), OutputQueue::finish)?;
        match ended {
            Err(ToolError {
                cause: Some(Cause::Exit(status)),
                ..
            }) => Err(Stop::Status(status)),
            ended => Ok(ended?),
        }
    }

    /// `None` if what goes there is data for another program.
    fn escaper(&self, channel: Channel) -> Option<&Mutex<Escaper>> {
        match channel {
            Channel::Stdout => self.stdout_is_terminal.then_some(&self.stdout),
            Channel::Stderr => Some(&self.stderr),
        }
    }

    fn write(&self, channel: Channel, bytes: Vec<u8>) -> io::Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        // On a terminal, what a script has printed must be on the screen before its next question is.
        if self.stdout_is_terminal {
            return output_queue::write(channel, &bytes);
        }
        match &mut *lock(&self.output_queue) {
            Some(output_queue) => output_queue,
            none => none.insert(OutputQueue::start()?),
        }
        .post(channel, bytes, None)
    }
}

impl Observer for Console {
    fn print(&self, channel: Channel, bytes: &[u8]) -> io::Result<()> {
        match self.escaper(channel) {
            Some(escaper) => self.write(channel, lock(escaper).push(bytes).into()),
            None => self.write(channel, bytes.to_owned()),
        }
    }

    fn log(&self, plugin: &str, level: Option<Level>, line: &str) {
        let (style, level) = match level {
            None | Some(Level::Info) => (style::DIM, ""),
            Some(Level::Trace) => (style::DIM, " trace"),
            Some(Level::Debug) => (style::DIM, " debug"),
            Some(Level::Warn) => (style::WARNING, " warn"),
            Some(Level::Error) => (style::ERROR, " error"),
        };
        // The brackets keep a plugin named `error` from speaking as nocturn.
        labelled(style, &format!("[{}]{level}", escape_line(plugin)), line);
    }

    fn warn(&self, text: &str) {
        super::warn(text);
    }

    fn compiling(&self, name: &str) {
        say(&format!(
            "Compiling {}; later runs start from the cache.",
            escape_line(name)
        ));
    }

    fn compiling_uncached(&self, name: &str) {
        say(&format!(
            "Compiling {}, which cannot be cached here; see `nocturn doctor`.",
            escape_line(name)
        ));
    }
}
