//! Makes the interpreter that the snapshot holds: the prelude evaluated, and then closed to imports.

use rquickjs::{Ctx, Module, Object, Runtime};

use super::files::Files;
use super::{Result, in_file};
use crate::{engine, hooks, imports, native};

const ENTRY: &str = "index.js";

// Its own frame, so that it is part of the stack that is wiped afterwards.
#[inline(never)]
pub fn run() -> Result<()> {
    let bytecode = Files::read(declare)?;
    let context = engine::create()?;
    bytecode.serve(context.runtime());
    context.with(|ctx| -> Result<()> {
        native::declare(&ctx)?;
        hooks::keep(&ctx, import(&ctx, ENTRY)?);
        for (name, path) in bytecode
            .paths()
            .filter_map(|path| Some((imports::built_in_name(path)?, path)))
        {
            hooks::call::<()>(&ctx, "addBuiltIn", (name, import(&ctx, path)?))?;
        }
        Ok(())
    })?;
    imports::restrict(context.runtime());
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

fn import<'js>(ctx: &Ctx<'js>, path: &str) -> Result<Object<'js>> {
    in_file(ctx, path, Module::import(ctx, path).and_then(|import| import.finish()))
}

fn declare<'js>(ctx: &Ctx<'js>, _path: &str, bytecode: &[u8]) -> rquickjs::Result<Module<'js>> {
    // SAFETY: this same build of QuickJS wrote the bytecode a moment ago, and it copies what it reads.
    unsafe { Module::load(ctx.clone(), bytecode) }
}
