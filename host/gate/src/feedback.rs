//! Tells whoever put a question to a human what came of it, since a yes is not yet a success.

use std::fmt;
use std::sync::{Arc, Mutex};

use nocturn_support::lock;

/// What came of a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// It was allowed, and remembered or applied if the answer asked for that.
    Allowed,
    /// It was not, or not all of it, for this reason. The text is not escaped.
    Failed(String),
    /// A grant came to cover it before an answer arrived.
    Covered,
}

impl Conclusion {
    /// The conclusion of a question whose work ended with `result`.
    pub fn of<T>(result: &Result<T, impl fmt::Display>) -> Self {
        match result {
            Ok(_) => Self::Allowed,
            Err(error) => Self::Failed(error.to_string()),
        }
    }
}

type Listener = Box<dyn FnOnce(&Conclusion) + Send>;

enum State {
    Open(Vec<Listener>),
    Concluded(Conclusion),
}

/// The way from the gate back to an approver. It travels in the question, and so passes any approver that only forwards.
#[derive(Clone)]
pub struct Feedback(Arc<Mutex<State>>);

impl Feedback {
    /// Calls `listener` with the conclusion, or drops it if the call is cancelled first. It must not block.
    pub fn listen(&self, listener: impl FnOnce(&Conclusion) + Send + 'static) {
        match &mut *lock(&self.0) {
            State::Open(listeners) => listeners.push(Box::new(listener)),
            State::Concluded(conclusion) => listener(conclusion),
        }
    }

    /// Tells the listeners before it returns, because the process may exit next. Only the first conclusion counts.
    pub fn conclude(&self, conclusion: Conclusion) {
        let mut state = lock(&self.0);
        if let State::Open(listeners) = &mut *state {
            listeners.drain(..).for_each(|listener| listener(&conclusion));
            *state = State::Concluded(conclusion);
        }
    }
}

impl Default for Feedback {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(State::Open(Vec::new()))))
    }
}

impl fmt::Debug for Feedback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Feedback")
    }
}

/// Two questions are the same whoever listens for their conclusions.
impl PartialEq for Feedback {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Feedback {}
