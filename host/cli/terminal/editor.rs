//! The line on which a person types to a chat.
//!
//! A line editor cannot be called off, so it is started only once a key has been pressed. Until then the wait can be
//! dropped for a wake, and after that nothing writes over what is being typed.

use std::io::{self, Write};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{LocalModes, OptionalActions, Termios, tcgetattr, tcsetattr};
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use super::tty::GLANCE;

const PROMPT: &str = "> ";

/// With these, a terminal marks a paste, so that its line ends do not send it.
const MARK_PASTES: [&str; 2] = ["\x1b[?2004h", "\x1b[?2004l"];

/// Shows the prompt, and returns when there is something to read.
pub async fn first_key() -> io::Result<()> {
    let _listening = Listening::start()?;
    while poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&Timespec::default())).unwrap_or(0) == 0 {
        tokio::time::sleep(GLANCE).await;
    }
    Ok(())
}

/// The line, which is empty if it was abandoned with Ctrl-C. `None` is the end of input.
pub async fn read_line(history: Vec<String>) -> io::Result<Option<String>> {
    let read = move || {
        let mut editor = DefaultEditor::with_config(Config::builder().behavior(Behavior::PreferTerm).build())?;
        history.into_iter().try_for_each(|line| editor.add_history_entry(line).map(drop))?;
        editor.readline(PROMPT)
    };
    match tokio::task::spawn_blocking(read).await? {
        Ok(line) => Ok(Some(line)),
        Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
        Err(ReadlineError::Eof) => Ok(None),
        Err(error) => Err(io::Error::other(error)),
    }
}

/// The terminal while it passes on single keys without showing them. Dropping this puts it back as it was.
struct Listening(Termios);

impl Listening {
    fn start() -> io::Result<Self> {
        let usual = Self(tcgetattr(io::stdin())?);
        let mut keys = usual.0.clone();
        keys.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
        keys.special_codes[rustix::termios::SpecialCodeIndex::VMIN] = 1;
        tcsetattr(io::stdin(), OptionalActions::Now, &keys)?;
        write!(io::stderr(), "{}{PROMPT}", MARK_PASTES[0]).map(|()| usual)
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.0);
        let _ = write!(io::stderr(), "{}\r\x1b[K", MARK_PASTES[1]);
    }
}
