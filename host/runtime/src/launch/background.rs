//! The calls that a guest has started and not yet collected. They run beside it, and are dropped with it.

use std::collections::BTreeMap;
use std::future::{pending, poll_fn};
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

use futures_util::future::{AbortHandle, Abortable, BoxFuture, abortable};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use nocturn_net::{RequestLimits, RequestSlot};
use nocturn_support::lock;
use nocturn_support::units::Size;
use nocturn_tool::Code;
use tokio::sync::{OwnedRwLockWriteGuard, RwLock};

use crate::Outcome;

/// The tools whose results the [`RequestLimits`] bound.
pub(super) const HTTP_TOOLS: [&str; 2] = ["http_read", "http_write"];

/// How many calls of other tools may be running or uncollected. Each may take a worker, and hold a large result.
const MOST_OTHER_CALLS: usize = 16;

/// How many calls may be running or uncollected. The [`RequestLimits`] lets only some of them go out at once.
const MOST_CALLS: usize = 1024;

/// No further call starts while running calls' requests come to this much.
const MOST_HELD: Size = Size::mib(32);

/// What a call that runs while its guest goes on is held to.
#[derive(Clone)]
pub(crate) struct Background {
    /// The call needs this for reading in order to ask a human, and the guest gives it up only while it waits. So the
    /// guest can neither print over a question nor compute while its clock is stopped for one.
    pub question_lock: Arc<RwLock<()>>,
    pub slot: Arc<RequestSlot>,
}

pub(super) struct BackgroundCalls<'a> {
    question_lock: Arc<RwLock<()>>,
    limits: RequestLimits,
    state: Mutex<State<'a>>,
}

#[derive(Default)]
struct State<'a> {
    running: FuturesUnordered<Abortable<BoxFuture<'a, (u64, Outcome)>>>,
    /// By ticket.
    uncollected: BTreeMap<u64, Started>,
    /// The slots of cancelled calls, until the guest next waits. It cancels a batch one by one, and the first must not
    /// make room for the last to go out.
    cancelled: Vec<Arc<RequestSlot>>,
    last_ticket: u64,
    questions_held: Option<OwnedRwLockWriteGuard<()>>,
}

struct Started {
    request_size: usize,
    /// Or else the wait for stdin, which holds nothing either.
    is_http: bool,
    slot: Arc<RequestSlot>,
    abort: AbortHandle,
    outcome: Option<Outcome>,
}

impl<'a> BackgroundCalls<'a> {
    pub(super) fn new() -> Self {
        let question_lock = Arc::new(RwLock::new(()));
        let state = State {
            questions_held: question_lock.clone().try_write_owned().ok(),
            ..State::default()
        };
        Self {
            question_lock,
            limits: RequestLimits::default(),
            state: Mutex::new(state),
        }
    }

    /// Starts a call, and returns its ticket. `None` means that there is no room yet.
    pub(super) async fn start<F>(
        &self,
        request_size: usize,
        is_http: bool,
        call: impl FnOnce(Background) -> F,
    ) -> Option<u64>
    where
        F: Future<Output = Outcome> + Send + 'a,
    {
        let ticket = {
            let mut state = lock(&self.state);
            let running = state.uncollected.values().filter(|call| call.outcome.is_none());
            if state.uncollected.len() >= MOST_CALLS
                || !is_http && state.others().count() >= MOST_OTHER_CALLS
                || Size::of(running.map(|call| call.request_size).sum()) >= MOST_HELD
            {
                return None;
            }
            state.last_ticket += 1;
            let ticket = state.last_ticket;
            let slot = self.limits.slot();
            let call = call(Background {
                question_lock: self.question_lock.clone(),
                slot: slot.clone(),
            });
            let (call, abort) = abortable(call.map(move |outcome| (ticket, outcome)).boxed());
            state.running.push(call);
            state.uncollected.insert(
                ticket,
                Started {
                    request_size,
                    is_http,
                    slot,
                    abort,
                    outcome: None,
                },
            );
            ticket
        };
        // Its first step is taken now, so that it has its place in the log even if it is cancelled at once.
        self.advance_until(|_| true).await;
        Some(ticket)
    }

    /// Waits up to `timeout` for a call to finish, and then for any open questions. Returns the finished calls.
    pub(super) async fn wait(&self, timeout: Duration) -> Vec<u64> {
        lock(&self.state).questions_held = None;
        lock(&self.state).cancelled.clear();
        if !timeout.is_zero() {
            let any = self.advance_until(|state| state.uncollected.is_empty() || state.finished().next().is_some());
            let _ = tokio::time::timeout(timeout, any).await;
        }
        self.hold_questions().await;
        lock(&self.state).finished().collect()
    }

    /// Makes a call that the guest waits for. It may need a kept plugin or a worker that a started call holds until it has
    /// asked its question, so meanwhile they may ask.
    pub(super) async fn alongside<T>(&self, call: impl Future<Output = T>) -> T {
        if self.are_finished() {
            return call.await;
        }
        lock(&self.state).questions_held = None;
        let ended = call.await;
        self.hold_questions().await;
        ended
    }

    /// Whether none is under way, so that none can hold up the reply to a call with a question.
    pub(super) fn are_finished(&self) -> bool {
        lock(&self.state).others().all(|other| other.outcome.is_some())
    }

    async fn hold_questions(&self) {
        let held = self.question_lock.clone().write_owned().await;
        lock(&self.state).questions_held = Some(held);
    }

    /// Hands over how a finished call ended.
    pub(super) fn collect(&self, ticket: u64) -> Outcome {
        let calls = &mut lock(&self.state).uncollected;
        let outcome = calls.get_mut(&ticket).and_then(|call| call.outcome.take());
        let outcome =
            outcome.ok_or_else(|| Code::InvalidArgs.because(format!("no finished call has the ticket {ticket}")))?;
        calls.remove(&ticket);
        outcome
    }

    /// Stops a call, or discards its result.
    pub(super) async fn cancel(&self, ticket: u64) {
        let Some(call) = lock(&self.state).uncollected.remove(&ticket) else {
            return;
        };
        call.abort.abort();
        lock(&self.state).cancelled.push(call.slot);
        // This is what drops it.
        self.advance_until(|_| true).await;
    }

    /// Keeps the calls moving for as long as it is polled, which must be by the task that serves the guest.
    pub(super) async fn run<T>(&self) -> T {
        self.advance_until(|_| false).await;
        pending().await
    }

    async fn advance_until(&self, is_enough: impl Fn(&State<'a>) -> bool) {
        poll_fn(|context| {
            let mut state = lock(&self.state);
            while let Poll::Ready(Some(ended)) = state.running.poll_next_unpin(context) {
                if let Ok((ticket, outcome)) = ended
                    && let Some(call) = state.uncollected.get_mut(&ticket)
                {
                    call.outcome = Some(outcome);
                }
            }
            if is_enough(&state) {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        })
        .await;
    }
}

impl State<'_> {
    fn others(&self) -> impl Iterator<Item = &Started> {
        self.uncollected.values().filter(|call| !call.is_http)
    }

    fn finished(&self) -> impl Iterator<Item = u64> {
        self.uncollected
            .iter()
            .filter(|(_, call)| call.outcome.is_some())
            .map(|(ticket, _)| *ticket)
    }
}
