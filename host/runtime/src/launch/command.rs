//! A WASI command that the user runs as a program, with arguments, streams and an exit status.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use async_trait::async_trait;
use nocturn_sandbox::{CommandLine, MAX_MESSAGE, Output, Terminals};
use nocturn_tool::ToolError;

use crate::{Channel, GuestCode, Input, Launch, Program, Session};

/// The function that WASI starts a command at.
pub(super) const START: &str = "_start";

/// A command's stdout and stderr. What is written is a guest's, and is not escaped.
///
/// The command waits for each call, under its deadline, so none may block the thread.
#[async_trait]
pub trait Streams: Sync {
    /// Whether one of them is a terminal.
    fn is_terminal(&self, channel: Channel) -> bool;

    /// Writes all of `bytes`. An error ends the command.
    async fn write(&self, to: Channel, bytes: &[u8]) -> io::Result<()>;
}

/// A WASI command, and what it is started with.
#[derive(Clone, Copy)]
pub struct Command<'a> {
    /// Its module, whose name is its `argv[0]`.
    pub code: &'a GuestCode,
    /// The rest of its `argv`.
    pub args: &'a [String],
    /// Its environment.
    pub env: &'a BTreeMap<String, String>,
    /// Its stdin.
    pub stdin: &'a dyn Input,
    /// Its stdout and stderr.
    pub streams: &'a dyn Streams,
}

impl Command<'_> {
    /// Runs it for `session`'s caller, with the tools that a script of theirs has.
    pub async fn run(self, session: &Session) -> Result<(), ToolError> {
        let launch = Launch::new(session.script_role(), Program::Command(self));
        let name = format!("{}:{START}", self.code.name);
        session.launch(&name, &launch).await.map(drop)
    }

    pub(super) fn line(&self) -> CommandLine {
        CommandLine {
            argv: [&self.code.name].into_iter().chain(self.args).cloned().collect(),
            env: self.env.clone(),
            terminals: Terminals {
                stdin: self.stdin.is_terminal(),
                stdout: self.streams.is_terminal(Channel::Stdout),
                stderr: self.streams.is_terminal(Channel::Stderr),
            },
        }
    }

    pub(super) async fn write(&self, to: Output, bytes: &[u8]) -> io::Result<()> {
        let to = match to {
            Output::Stdout => Channel::Stdout,
            Output::Stderr => Channel::Stderr,
        };
        self.streams.write(to, bytes).await
    }
}

/// How much a command has printed. Its stdout may well be a file, so it has the limit on writing to those.
#[derive(Default)]
pub(super) struct Printed(AtomicU64);

impl Printed {
    pub(super) fn add(&self, bytes: &[u8], command: &Command<'_>, session: &Session) -> Result<(), ToolError> {
        let length = bytes.len() as u64;
        let limit = session.runtime.write_limit.max(MAX_MESSAGE);
        if self.0.fetch_add(length, Ordering::Relaxed) + length <= limit.0 {
            return Ok(());
        }
        Err(ToolError::limit(format!(
            "{} printed more than the limit of {limit}; raise `write` under [limits] in nocturn.toml",
            command.code.name
        )))
    }
}
