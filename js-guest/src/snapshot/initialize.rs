//! Makes the interpreter that the snapshot holds: the prelude evaluated, and its loader in charge of imports.

use std::fs;

use rquickjs::{Ctx, Module, Object, Runtime};

use super::files::{ALL, Files, IN_SNAPSHOT};
use super::{ENTRY, Result, in_file};
use crate::imports::LIBRARY;
use crate::{engine, hooks, imports, native};

// Its own frame, so that it is part of the stack that is wiped afterwards.
#[inline(never)]
pub fn run() -> Result<()> {
    let bytecode = Files::read(IN_SNAPSHOT, declare)?;
    let context = engine::create()?;
    bytecode.serve(context.runtime());
    context.with(|ctx| -> Result<()> {
        native::declare(&ctx)?;
        let exports = Module::import(&ctx, format!("{LIBRARY}{ENTRY}")).and_then(|import| import.finish::<Object>());
        hooks::keep(&ctx, in_file(&ctx, ENTRY, exports)?);
        Ok(())
    })?;
    imports::install(context.runtime());
    let all = fs::read_to_string(Files::locate(ALL))?;
    let built_ins: Vec<_> = all
        .lines()
        .filter_map(|path| path.strip_prefix("modules/")?.strip_suffix(".js"))
        .collect();
    context.with(|ctx| in_file(&ctx, ENTRY, hooks::call::<()>(&ctx, "declareBuiltIns", (built_ins,))))?;
    collect_garbage(context.runtime())?;
    engine::keep(context);
    Ok(())
}

/// Leaves as much room before the next collection as one of QuickJS's own would. Otherwise that room is whatever the
/// prelude happened to leave, and a short script may pay for a walk over the whole heap.
fn collect_garbage(runtime: &Runtime) -> Result<()> {
    runtime.run_gc();
    let in_use = usize::try_from(runtime.memory_usage().malloc_size)?;
    runtime.set_gc_threshold(in_use + in_use / 2);
    Ok(())
}

fn declare<'js>(ctx: &Ctx<'js>, _path: &str, bytecode: &[u8]) -> rquickjs::Result<Module<'js>> {
    // SAFETY: this same build of QuickJS wrote the bytecode a moment ago, and it copies what it reads.
    unsafe { Module::load(ctx.clone(), bytecode) }
}
