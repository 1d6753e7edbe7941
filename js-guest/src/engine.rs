//! The instance's one interpreter: made while the snapshot is taken, and entered once for each export that is called.
//!
//! It has no memory limit of its own. The host's limit on the module's memory covers it and all else in the guest.

use std::cell::{Cell, OnceCell};
use std::ffi::c_int;

use rquickjs::context::intrinsic;
use rquickjs::{Context, Ctx, Error, Runtime, qjs};

use crate::failure::Failure;
use crate::{event_loop, native};

/// Stack that QuickJS may not count on: for the frames that run between two of its checks, and for making the error.
const STACK_HEADROOM: usize = 128 << 10;

/// All but `performance`, which would count from the moment of the snapshot. The prelude has its own.
type Intrinsics = (
    intrinsic::Date,
    intrinsic::DOMException,
    intrinsic::Eval,
    intrinsic::Json,
    intrinsic::MapSet,
    intrinsic::Promise,
    intrinsic::Proxy,
    intrinsic::RegExp,
    intrinsic::TypedArrays,
    intrinsic::WeakRef,
);

// The linker places these at the two ends of the stack.
unsafe extern "C" {
    static __stack_low: u8;
    static __stack_high: u8;
}

thread_local! {
    static CONTEXT: OnceCell<Context> = const { OnceCell::new() };
    static ENTERED: Cell<bool> = const { Cell::new(false) };
}

/// Makes an interpreter with the language's own globals and no prelude.
pub fn create() -> rquickjs::Result<Context> {
    let runtime = Runtime::new()?;
    let stack_size = (&raw const __stack_high).addr() - (&raw const __stack_low).addr();
    runtime.set_max_stack_size(stack_size - STACK_HEADROOM);
    runtime.set_host_promise_rejection_tracker(Some(Box::new(event_loop::track_rejection)));
    runtime.set_interrupt_handler(Some(Box::new(|| native::exit::status().is_some())));

    let context = Context::custom::<Intrinsics>(&runtime)?;
    // SAFETY: the context is live. rquickjs has no wrapper for this intrinsic, which is `atob` and `btoa`.
    match unsafe { qjs::JS_AddIntrinsicAToB(context.as_raw().as_ptr()) } {
        0 => Ok(context),
        _ => Err(Error::Allocation),
    }
}

/// Makes `context` the interpreter that every instance starts with.
pub fn keep(context: Context) {
    CONTEXT.with(|kept| {
        kept.get_or_init(|| context);
    });
}

/// Runs `work` in the instance's interpreter.
pub fn enter(work: impl FnOnce(&Ctx<'_>) -> Result<(), Failure>) -> Result<(), Failure> {
    if !ENTERED.replace(true) {
        native::start_instance()?;
    }
    CONTEXT.with(|context| {
        let context = context
            .get()
            .ok_or_else(|| Failure::new("the module was built without its snapshot"))?;
        context.with(|ctx| work(&ctx))
    })
}

/// Takes the place of `getentropy` inside QuickJS, which uses it to seed its hash tables and its `Math.random`.
///
/// The tables are in the snapshot, so their seeds are public whatever they are, and fixed ones keep two builds
/// comparable. A script that crafts collisions only spends its own deadline. `Math.random` is replaced.
#[unsafe(no_mangle)]
unsafe extern "C" fn quickjs_hash_seed(buffer: *mut u8, length: usize) -> c_int {
    // SAFETY: as for `getentropy`, the caller passes `length` writable bytes.
    fastrand::Rng::with_seed(0).fill(unsafe { std::slice::from_raw_parts_mut(buffer, length) });
    0
}
