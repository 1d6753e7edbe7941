//! Runs what a program has queued, in Node's order, and notices rejections that nobody handled.
//!
//! QuickJS holds the promise jobs. The prelude holds the ticks, the timers and the listeners on `process`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};

use rquickjs::promise::PromiseState;
use rquickjs::{Ctx, Error, Persistent, Promise, Value, qjs};

use crate::failure::Stop;
use crate::{hooks, native};

type SavedValue = Persistent<Value<'static>>;

/// Rejected promises that have no handler yet.
#[derive(Default)]
struct Unhandled {
    /// For each promise, its place in the order of rejection and its reason.
    promises: HashMap<SavedValue, (u64, SavedValue), BuildHasherDefault<DefaultHasher>>,
    rejections: u64,
}

thread_local! {
    static UNHANDLED: RefCell<Unhandled> = RefCell::default();
}

/// How long the loop runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    /// Until nothing is left to do, as for a script.
    Idle,
    /// Until the promise has a value, as for a plugin: its answer must not wait for a timeout that lost a race.
    Resolved,
}

/// The queues, each of which runs only when those before it are empty.
#[derive(Clone, Copy)]
pub enum Queue {
    Ticks,
    Jobs,
    Timers,
}

/// Runs the queues, starting with `first`. Stops early at the first thing that ends the program.
///
/// `waiting_for` names the promise in the message for one that never settles.
pub fn run<'js>(
    promise: &Promise<'js>,
    waiting_for: &'static str,
    first: Queue,
    until: Until,
) -> Result<(), Stop<'js>> {
    let ctx = promise.ctx();
    let mut queue = first;
    let mut rejection_emitted = false;
    loop {
        if !rejection_emitted && promise.state() == PromiseState::Rejected {
            rejection_emitted = true;
            promise
                .result::<Value>()
                .transpose()
                .map(drop)
                .or_else(|error| emit_exception(ctx, error))?;
        }
        queue = match step(promise, queue, until) {
            Ok(Some(next)) => next,
            Ok(None) if promise.state() == PromiseState::Pending => return Err(Stop::Stalled(waiting_for)),
            Ok(None) => return Ok(()),
            Err(Stop::Engine(error)) => emit_exception(ctx, error).map(|()| Queue::Ticks)?,
            Err(stop) => return Err(stop),
        };
    }
}

/// Runs something from `queue`, and returns the queue to look at next.
fn step<'js>(promise: &Promise<'js>, queue: Queue, until: Until) -> Result<Option<Queue>, Stop<'js>> {
    let ctx = promise.ctx();
    native::exit::check(ctx)?;
    Ok(match queue {
        Queue::Ticks => hooks::call(ctx, "runTicks", ()).map(|()| Some(Queue::Jobs))?,
        Queue::Jobs if run_job(ctx)? => Some(Queue::Jobs),
        Queue::Jobs if hooks::call(ctx, "hasTicks", ())? || emit_rejections(ctx)? => Some(Queue::Ticks),
        Queue::Jobs => Some(Queue::Timers),
        Queue::Timers if until == Until::Resolved && promise.state() != PromiseState::Pending => None,
        Queue::Timers => hooks::call::<bool>(ctx, "runTimer", ())?.then_some(Queue::Ticks),
    })
}

/// Gives an uncaught exception to the program's listeners, or returns it if there are none.
fn emit_exception(ctx: &Ctx<'_>, error: Error) -> rquickjs::Result<()> {
    if !error.is_exception() || native::exit::status().is_some() {
        return Err(error);
    }
    let thrown = ctx.catch();
    // What a program throws at its top level also rejects the promise of its evaluation, and is emitted only once.
    forget_rejections_with(&thrown);
    if hooks::call(ctx, "emitException", (thrown.clone(),))? {
        Ok(())
    } else {
        Err(ctx.throw(thrown))
    }
}

/// Counts every promise that was rejected with `reason` as handled.
pub fn forget_rejections_with(reason: &Value<'_>) {
    let saved = Persistent::save(reason.ctx(), reason.clone());
    UNHANDLED.with_borrow_mut(|unhandled| unhandled.promises.retain(|_, (_, reason)| *reason != saved));
}

/// Gives each unhandled rejection to the program's listeners, and returns whether there was one.
fn emit_rejections<'js>(ctx: &Ctx<'js>) -> Result<bool, Stop<'js>> {
    let mut rejected: Vec<_> = UNHANDLED.take().promises.into_iter().collect();
    rejected.sort_unstable_by_key(|(_, (order, _))| *order);
    let any = !rejected.is_empty();
    for (promise, (_, reason)) in rejected {
        let reason = reason.restore(ctx)?;
        if !hooks::call::<bool>(ctx, "emitRejection", (reason.clone(), promise.restore(ctx)?))? {
            return Err(Stop::Unhandled(reason));
        }
    }
    Ok(any)
}

/// Runs and forgets whatever a call left queued, so that the instance's next call is not blamed for it.
pub fn clear(ctx: &Ctx<'_>) {
    while run_job(ctx).unwrap_or_else(|_| {
        ctx.catch();
        true
    }) {}
    UNHANDLED.take();
    native::exit::forget(ctx);
    if hooks::call::<()>(ctx, "cancelTimers", ()).is_err() {
        ctx.catch();
    }
}

/// QuickJS calls this when a promise without a handler is rejected, and again if it gets one later.
pub fn track_rejection<'js>(ctx: Ctx<'js>, promise: Value<'js>, reason: Value<'js>, handled: bool) {
    let promise = Persistent::save(&ctx, promise);
    UNHANDLED.with_borrow_mut(|unhandled| {
        if handled {
            unhandled.promises.remove(&promise);
        } else {
            unhandled.rejections += 1;
            unhandled
                .promises
                .insert(promise, (unhandled.rejections, Persistent::save(&ctx, reason)));
        }
    });
}

/// Runs the next job, and returns whether there was one.
fn run_job(ctx: &Ctx<'_>) -> rquickjs::Result<bool> {
    let mut job_context = std::ptr::null_mut();
    // SAFETY: the context is live. rquickjs's own wrapper runs every job at once, with no way to stop between two.
    match unsafe { qjs::JS_ExecutePendingJob(qjs::JS_GetRuntime(ctx.as_raw().as_ptr()), &raw mut job_context) } {
        0 => Ok(false),
        1 => native::exit::check(ctx).map(|()| true),
        _ => Err(Error::Exception),
    }
}
