//! The calls that a guest has started and not yet collected. They run beside it, and are dropped with it.

use std::future::{pending, poll_fn};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use futures_util::task::AtomicWaker;
use nocturn_net::{RequestLimits, RequestSlot};
use nocturn_support::lock;
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};
use tokio::sync::{OwnedRwLockWriteGuard, RwLock};

/// The tools that only ever wait for somebody else. All others keep the order that they were called in.
const STARTABLE: [&str; 2] = ["http_read", "http_write"];

/// How many calls may be running or uncollected. The [`RequestLimits`] lets only some of them go out at once.
const MOST_CALLS: usize = 1024;

/// No further call starts while running calls' requests come to this much.
const MOST_HELD: Size = Size::mib(32);

type Outcome = Result<String, ToolError>;

pub(super) struct Started<'a> {
    /// A started call needs a share of this to ask a human, and the guest gives it up only in [`Self::wait`]. So it can
    /// neither print over a question nor compute while its clock is stopped for one.
    pub floor: Arc<RwLock<()>>,
    pub limits: RequestLimits,
    task: Arc<AtomicWaker>,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    calls: Vec<Call<'a>>,
    /// The shares of cancelled calls, until the guest next waits. It cancels a batch one by one, and the first must not
    /// make room for the last to go out.
    cancelled: Vec<Arc<RequestSlot>>,
    last_ticket: u64,
    floor: Option<OwnedRwLockWriteGuard<()>>,
}

struct Call<'a> {
    ticket: u64,
    /// The bytes of its request, until it finishes.
    held: usize,
    share: Arc<RequestSlot>,
    bell: Arc<Bell>,
    stage: Stage<'a>,
}

/// One call's waker. With it, a wake polls only the calls that have something to do.
struct Bell {
    has_rung: AtomicBool,
    task: Arc<AtomicWaker>,
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.has_rung.store(true, Ordering::Release);
        self.task.wake();
    }
}

enum Stage<'a> {
    Running(Pin<Box<dyn Future<Output = Outcome> + Send + 'a>>),
    Finished(Outcome),
}

impl<'a> Started<'a> {
    pub(super) fn new() -> Self {
        let floor = Arc::new(RwLock::new(()));
        let state = State {
            calls: Vec::new(),
            cancelled: Vec::new(),
            last_ticket: 0,
            floor: floor.clone().try_write_owned().ok(),
        };
        Self { floor, limits: RequestLimits::default(), task: Arc::default(), state: Mutex::new(state) }
    }

    /// Starts `call`, whose request is `size` bytes, and returns its ticket. `None` means that there is no room yet.
    pub(super) async fn start(
        &self,
        size: usize,
        share: Arc<RequestSlot>,
        call: impl Future<Output = Outcome> + Send + 'a,
    ) -> Option<u64> {
        let ticket = {
            let mut state = lock(&self.state);
            let held = Size::of(state.calls.iter().map(|call| call.held).sum());
            if state.calls.len() >= MOST_CALLS || held >= MOST_HELD {
                return None;
            }
            state.last_ticket += 1;
            let ticket = state.last_ticket;
            let bell = Arc::new(Bell { has_rung: true.into(), task: self.task.clone() });
            state.calls.push(Call { ticket, held: size, share, bell, stage: Stage::Running(Box::pin(call)) });
            ticket
        };
        // Its first step is taken now, so that it has its place in the log even if it is cancelled at once.
        self.advance_until(|_| true).await;
        Some(ticket)
    }

    /// Waits up to `patience` for a call to finish, and then for any open questions. Returns the finished calls.
    pub(super) async fn wait(&self, patience: Duration) -> Vec<u64> {
        lock(&self.state).floor = None;
        lock(&self.state).cancelled.clear();
        if !patience.is_zero() {
            let any = self.advance_until(|calls| calls.is_empty() || calls.iter().any(Call::is_finished));
            let _ = tokio::time::timeout(patience, any).await;
        }
        let floor = self.floor.clone().write_owned().await;
        let mut state = lock(&self.state);
        state.floor = Some(floor);
        state.calls.iter().filter(|call| call.is_finished()).map(|call| call.ticket).collect()
    }

    /// Hands over how a finished call ended.
    pub(super) fn collect(&self, ticket: u64) -> Outcome {
        let calls = &mut lock(&self.state).calls;
        match calls.extract_if(.., |call| call.ticket == ticket && call.is_finished()).next() {
            Some(Call { stage: Stage::Finished(outcome), .. }) => outcome,
            _ => Err(Code::InvalidArgs.because(format!("no finished call has the ticket {ticket}"))),
        }
    }

    /// Stops a call, or discards its result.
    pub(super) fn cancel(&self, ticket: u64) {
        let State { calls, cancelled, .. } = &mut *lock(&self.state);
        cancelled.extend(calls.extract_if(.., |call| call.ticket == ticket).map(|call| call.share));
    }

    /// Keeps the calls moving for as long as it is polled, which must be by the task that serves the guest.
    pub(super) async fn run<T>(&self) -> T {
        self.advance_until(|_| false).await;
        pending().await
    }

    async fn advance_until(&self, is_enough: impl Fn(&[Call<'a>]) -> bool) {
        poll_fn(|context| {
            self.task.register(context.waker());
            let calls = &mut lock(&self.state).calls;
            for call in calls.iter_mut().filter(|call| call.bell.has_rung.swap(false, Ordering::Acquire)) {
                if let Stage::Running(running) = &mut call.stage
                    && let Poll::Ready(outcome) =
                        running.as_mut().poll(&mut Context::from_waker(&Waker::from(call.bell.clone())))
                {
                    call.held = 0;
                    call.stage = Stage::Finished(outcome);
                }
            }
            if is_enough(calls) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}

impl Call<'_> {
    fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Finished(_))
    }
}

pub(super) fn ensure_startable(tool: &str) -> Result<(), ToolError> {
    let refusal = || Code::InvalidArgs.because(format!("only {} can be started", STARTABLE.join(" and ")));
    STARTABLE.contains(&tool).then_some(()).ok_or_else(refusal)
}
