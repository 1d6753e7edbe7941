//! The sessions of `code_run`: interpreters that are kept, by name, for one client or chat.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use nocturn_sandbox::Interpreter;
use nocturn_support::lock;
use tokio::sync::OwnedMutexGuard;
use tokio::task::AbortHandle;

use crate::ScriptInstance;

/// Past this, the one that has been idle for longest is ended.
const MOST: usize = 8;
const LONGEST_IDLE: Duration = Duration::from_secs(15 * 60);
/// How many lost sessions are remembered, to say so when one is next named.
const MOST_LOST: usize = 1024;

#[derive(Default)]
pub(crate) struct Instances(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// The one that was used last is at the back.
    live: VecDeque<Live>,
    /// Each name, and why it was lost.
    lost: VecDeque<(String, &'static str)>,
}

struct Live {
    name: String,
    interpreter: Interpreter,
    instance: ScriptInstance,
    /// Held for the length of a run. It says whether there has been one.
    turn: Arc<tokio::sync::Mutex<bool>>,
    expiry: Option<AbortHandle>,
}

/// The right to run one script in a session.
pub(crate) struct Turn {
    pub instance: ScriptInstance,
    /// Whether no script has run in it.
    pub is_new: bool,
    /// Why what earlier runs of that name left is gone, if it is.
    pub loss: Option<&'static str>,
    _held: OwnedMutexGuard<bool>,
}

impl Instances {
    /// Waits for the turn of one more run in the session `name`.
    pub(crate) async fn take(&self, name: &str, interpreter: Interpreter) -> Turn {
        let (instance, turn, loss) = {
            let state = &mut *lock(&self.0);
            let known = state.live.iter().position(|live| live.name == name);
            let mut live = match known.and_then(|index| state.live.remove(index)) {
                Some(live) if live.interpreter == interpreter => live,
                other => {
                    other.inspect(|_| state.note_lost(name, "it was in another language"));
                    Live::new(name, interpreter)
                }
            };
            let expiry = tokio::spawn(expire(Arc::downgrade(&self.0), Arc::downgrade(&live.turn))).abort_handle();
            live.expiry.replace(expiry).inspect(AbortHandle::abort);
            let lost = state.lost.iter().position(|(lost, _)| lost == name);
            let loss = lost.and_then(|index| state.lost.remove(index)).map(|(_, why)| why);
            let taken = (live.instance.clone(), live.turn.clone(), loss);
            state.live.push_back(live);
            if state.live.len() > MOST {
                state.end(0, "only the 8 latest sessions are kept");
            }
            taken
        };
        let mut has_run = turn.lock_owned().await;
        let is_new = !instance.kept.is_running().await;
        let ended = (is_new && *has_run).then_some("its last run met a limit, crashed or was cancelled");
        *has_run = true;
        Turn {
            instance,
            is_new,
            loss: loss.or(ended),
            _held: has_run,
        }
    }

    pub(super) fn note_lost(&self, name: &str, why: &'static str) {
        lock(&self.0).note_lost(name, why);
    }
}

impl Live {
    fn new(name: &str, interpreter: Interpreter) -> Self {
        Self {
            name: name.to_owned(),
            interpreter,
            instance: ScriptInstance::default(),
            turn: Arc::default(),
            expiry: None,
        }
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.expiry.as_ref().inspect(|expiry| expiry.abort());
    }
}

impl State {
    fn end(&mut self, index: usize, why: &'static str) {
        if let Some(ended) = self.live.remove(index) {
            self.note_lost(&ended.name, why);
        }
    }

    fn note_lost(&mut self, name: &str, why: &'static str) {
        self.lost.retain(|(other, _)| other != name);
        self.lost.push_back((name.to_owned(), why));
        if self.lost.len() > MOST_LOST {
            self.lost.pop_front();
        }
    }
}

/// Ends the session that has `turn`, once its run is over and it has been idle for long enough.
async fn expire(state: Weak<Mutex<State>>, turn: Weak<tokio::sync::Mutex<bool>>) -> Option<()> {
    drop(turn.upgrade()?.lock_owned().await);
    tokio::time::sleep(LONGEST_IDLE).await;
    let state = state.upgrade()?;
    let mut state = lock(&state);
    let index = state
        .live
        .iter()
        .position(|live| Arc::as_ptr(&live.turn) == turn.as_ptr())?;
    state.end(index, "it was idle for 15 minutes");
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_session_ends_when_it_is_idle_and_never_during_a_run() {
        let instances = Instances::default();
        let turn = instances.take("a", Interpreter::QuickJs).await;
        tokio::time::sleep(2 * LONGEST_IDLE).await;
        assert_eq!(lock(&instances.0).live.len(), 1);
        drop(turn);
        tokio::time::sleep(2 * LONGEST_IDLE).await;
        assert_eq!(
            instances.take("a", Interpreter::QuickJs).await.loss,
            Some("it was idle for 15 minutes")
        );
    }
}
