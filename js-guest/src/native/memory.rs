//! How much memory this instance uses, which says nothing about the machine.

use rquickjs::function::Func;
use rquickjs::{Ctx, Object, Result, qjs};

const PAGE_SIZE: f64 = 65_536.0;

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("memoryUse", Func::from(memory_use))
}

/// The bytes of the instance's memory, and of the engine's values in it.
fn memory_use(ctx: Ctx<'_>) -> Vec<f64> {
    // SAFETY: the struct holds only integers, and the context is live.
    let usage = unsafe {
        let mut usage: qjs::JSMemoryUsage = std::mem::zeroed();
        qjs::JS_ComputeMemoryUsage(qjs::JS_GetRuntime(ctx.as_raw().as_ptr()), &raw mut usage);
        usage
    };
    let pages = std::arch::wasm32::memory_size(0);
    vec![pages as f64 * PAGE_SIZE, usage.memory_used_size as f64]
}
