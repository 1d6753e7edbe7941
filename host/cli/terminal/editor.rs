//! The line on which a person types to a chat.
//!
//! A line editor cannot be called off, so it is started only once a key has been pressed. Until then the wait can be
//! dropped for a wake, and after that nothing writes over what is being typed.

use std::io::{self, Write};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr};
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Cmd, Config, DefaultEditor, KeyCode, KeyEvent, Modifiers};

use super::say;
use super::tty::POLL_INTERVAL;

const PROMPT: &str = "> ";

/// With these, a terminal marks a paste, so that its line ends do not send it.
const MARK_PASTES: [&str; 2] = ["\x1b[?2004h", "\x1b[?2004l"];

/// Something that the user has begun to say.
pub enum Typing {
    /// They finished a line, or ended the input, during the last turn.
    Ahead(Option<String>),
    /// They have pressed a key at the prompt.
    Now,
}

/// Shows the prompt, and returns when there is something to read.
pub async fn typing() -> io::Result<Typing> {
    // Between prompts the terminal hands over one whole line at a time. The editor would swallow those after the first.
    if has_input() {
        let mut line = [0; 4096];
        let length = rustix::io::read(io::stdin(), &mut line)?;
        let line = String::from_utf8_lossy(line.split_at(length).0).trim_end().to_owned();
        say(&format!("{PROMPT}{line}"));
        return Ok(Typing::Ahead((length > 0).then_some(line)));
    }
    let usual = Restore::afterwards()?;
    let mut keys = usual.0.clone();
    keys.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
    keys.special_codes[SpecialCodeIndex::VMIN] = 1;
    tcsetattr(io::stdin(), OptionalActions::Now, &keys)?;
    write!(io::stderr(), "{}{PROMPT}", MARK_PASTES[0])?;
    while !has_input() {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    Ok(Typing::Now)
}

fn has_input() -> bool {
    poll(
        &mut [PollFd::new(&io::stdin(), PollFlags::IN)],
        Some(&Timespec::default()),
    )
    .is_ok_and(|ready| ready > 0)
}

impl Typing {
    /// The line, which is empty if it was abandoned with Ctrl-C. `None` is the end of input.
    pub async fn line(self, history: Vec<String>) -> io::Result<Option<String>> {
        if let Self::Ahead(line) = self {
            return Ok(line);
        }
        let read = move || {
            let mut editor = DefaultEditor::with_config(Config::builder().behavior(Behavior::PreferTerm).build())?;
            history
                .into_iter()
                .try_for_each(|line| editor.add_history_entry(line).map(drop))?;
            editor.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::ALT), Cmd::Newline);
            // For a terminal that keeps Alt-Enter to itself.
            let mut text = editor.readline(PROMPT)?;
            while text.ends_with('\\') {
                text.pop();
                text = format!("{text}\n{}", editor.readline("  ")?);
            }
            Ok(text)
        };
        match tokio::task::spawn_blocking(read).await? {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
            Err(ReadlineError::Eof) => Ok(None),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}

/// Dropping this puts the terminal back as it was, and takes the prompt off it.
pub struct Restore(Termios);

impl Restore {
    pub fn afterwards() -> io::Result<Self> {
        Ok(Self(tcgetattr(io::stdin())?))
    }
}

impl Drop for Restore {
    fn drop(&mut self) {
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.0);
        let _ = write!(io::stderr(), "{}\r\x1b[K", MARK_PASTES[1]);
    }
}
