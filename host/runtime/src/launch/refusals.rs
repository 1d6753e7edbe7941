//! Tells the user why a WASI guest was refused. The guest gets only an errno, and the message names the remedy.

use std::sync::Mutex;

use nocturn_support::lock;
use nocturn_tool::{Code, ToolError};
use nocturn_tools::FileRequest;

use crate::Session;

/// How many distinct ones are shown for one guest.
const MOST_SHOWN: usize = 5;

pub(super) struct Refusals<'a> {
    guest: &'a str,
    session: &'a Session,
    /// Those that were shown, and the first that was not.
    seen: Mutex<Vec<String>>,
    /// One that matters only if the run fails.
    held: Mutex<Option<String>>,
}

impl<'a> Refusals<'a> {
    pub(super) fn new(guest: &'a str, session: &'a Session) -> Self {
        Self {
            guest,
            session,
            seen: Mutex::default(),
            held: Mutex::default(),
        }
    }

    /// `request` has failed with `error`, which is no refusal if a disk could have said the same.
    pub(super) fn note(&self, request: &[u8], error: &ToolError) {
        match error.code {
            Code::UnknownTool if is_file_stat(request) => *lock(&self.held) = Some(error.message.clone()),
            Code::Denied | Code::UnknownTool | Code::TooLarge => self.show(&error.message),
            Code::InvalidArgs | Code::NotFound | Code::Failed => {}
        }
    }

    /// The run has failed.
    pub(super) fn show_held(&self) {
        lock(&self.held).iter().for_each(|message| self.show(message));
    }

    fn show(&self, message: &str) {
        let mut seen = lock(&self.seen);
        if seen.len() > MOST_SHOWN || seen.iter().any(|earlier| earlier == message) {
            return;
        }
        seen.push(message.to_owned());
        let mut warning = if seen.len() > MOST_SHOWN {
            format!("{} was refused more than is shown here; see `nocturn log`", self.guest)
        } else {
            format!("{}: {message}", self.guest)
        };
        self.session.runtime.world.secrets.censor(&mut warning);
        self.session.observer.warn(&warning);
    }
}

/// Standard libraries ask for an open file's size before they read it, and do without if they must.
fn is_file_stat(request: &[u8]) -> bool {
    let request = str::from_utf8(request).ok().map(FileRequest::parse);
    matches!(request, Some(Ok(request)) if request.file().is_some() && request.tool() == "file_stat")
}
