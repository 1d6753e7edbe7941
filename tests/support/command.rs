//! Starting the binary, and checking how it ended.

use std::ffi::OsStr;
use std::fmt;
use std::io::{Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::{LONGEST_RUN, Terminal, Value, assert_has, within};

/// The binary, about to start in a session of its own, so that it can never ask on the developer's terminal.
pub struct Nocturn {
    command: Command,
    limit: Duration,
}

impl Nocturn {
    pub fn new(mut command: Command) -> Self {
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        before_exec(&mut command, || rustix::process::setsid().map(drop));
        Self {
            command,
            limit: LONGEST_RUN,
        }
    }

    /// Makes [`Self::run`] fail once it has waited for so long.
    pub fn limit(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn stdin(self, input: impl AsRef<[u8]>) -> Self {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        self.stdin_from(file)
    }

    pub fn stdin_from(mut self, input: impl Into<Stdio>) -> Self {
        self.command.stdin(input);
        self
    }

    pub fn stdout(mut self, output: impl Into<Stdio>) -> Self {
        self.command.stdout(output);
        self
    }

    pub fn stderr(mut self, output: impl Into<Stdio>) -> Self {
        self.command.stderr(output);
        self
    }

    /// Makes the terminal of [`Self::in_terminal`] its stdin too.
    pub fn typing_on_stdin(mut self) -> Self {
        before_exec(&mut self.command, || rustix::stdio::dup2_stdin(rustix::stdio::stderr()));
        self
    }

    /// Runs `step`, which must only make system calls, just before the binary starts.
    pub fn after(mut self, step: fn() -> rustix::io::Result<()>) -> Self {
        before_exec(&mut self.command, step);
        self
    }

    pub fn run(self) -> Outcome {
        let limit = self.limit;
        Outcome::within(limit, self.spawn())
    }

    /// Starts it, with pipes for stdout and stderr. [`Outcome::of`] waits for it.
    pub fn spawn(mut self) -> Child {
        self.command.spawn().unwrap()
    }

    /// Starts it with a new terminal as its controlling one, its stdout and its stderr. Its stdin stays as it was set.
    pub fn in_terminal(self) -> Terminal {
        Terminal::start(self.command)
    }
}

/// Runs `step`, which must only make system calls, in the child.
#[expect(unsafe_code, reason = "std has no safe way to start a session or take a terminal")]
pub(super) fn before_exec(command: &mut Command, step: fn() -> rustix::io::Result<()>) {
    // SAFETY: the steps neither allocate nor take a lock.
    unsafe { command.pre_exec(move || Ok(step()?)) };
}

/// How a run ended. As text it is the status and both streams, for a snapshot.
#[derive(Debug)]
#[must_use = "check how it ended"]
pub struct Outcome {
    /// -1 if a signal ended it.
    pub status: i32,
    pub stdout: String,
    /// Without the lines of progress, which depend on what other tests have put in the shared cache.
    pub stderr: String,
    /// The lines of progress.
    pub progress: Vec<String>,
}

impl Outcome {
    pub fn of(child: Child) -> Self {
        Self::within(LONGEST_RUN, child)
    }

    fn within(limit: Duration, child: Child) -> Self {
        let process = Pid::from_child(&child);
        let Some(Output { status, stdout, stderr }) = within(limit, || child.wait_with_output().unwrap()) else {
            let _ = kill_process(process, Signal::KILL);
            panic!("it hangs: it has not ended after {limit:?}");
        };
        Self::new(
            status.code(),
            &String::from_utf8_lossy(&stdout),
            &String::from_utf8_lossy(&stderr),
        )
    }

    pub(super) fn new(status: Option<i32>, stdout: &str, stderr: &str) -> Self {
        let (progress, rest): (Vec<_>, Vec<_>) = stderr
            .split_inclusive('\n')
            .map(str::to_owned)
            .partition(|line| line.starts_with("Compiling "));
        Self {
            status: status.unwrap_or(-1),
            stdout: stdout.to_owned(),
            stderr: rest.concat(),
            progress,
        }
    }

    /// Checks that it succeeded, and returns its stdout.
    #[track_caller]
    pub fn ok(&self) -> String {
        assert_eq!(self.status, 0, "\n{self}");
        self.stdout.clone()
    }

    /// Checks that it succeeded, and parses its stdout.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.ok()).unwrap_or_else(|error| panic!("{error}:\n{self}"))
    }

    /// Checks that it ended with `status`, and said `words` on stderr.
    #[track_caller]
    pub fn fails(&self, status: i32, words: &str) -> &Self {
        assert_eq!(self.status, status, "\n{self}");
        assert_has(&self.stderr, words);
        self
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "status: {}", self.status)?;
        let mut streams = [("stdout", &self.stdout), ("stderr", &self.stderr)].into_iter();
        streams.try_for_each(|(name, text)| {
            if text.is_empty() {
                Ok(())
            } else {
                write!(f, "--- {name}\n{text}")
            }
        })
    }
}
