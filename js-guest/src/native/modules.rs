//! What the prelude's module loader needs of the engine.

use rquickjs::function::Func;
use rquickjs::{Ctx, Module, Object, Result, TypedArray, Value, qjs};

use super::bytes::with_bytes;
use crate::{bytecode, imports};

/// How far down the stack a program's frame is looked for.
const MOST_FRAMES: i32 = 32;

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("callerFile", Func::from(caller_file))?;
    native.set("compile", Func::from(compile))?;
    native.set("importLibrary", Func::from(import_library))?;
    native.set("importNow", Func::from(import_now))?;
    native.set("runBytecode", Func::from(run_bytecode))
}

fn caller_file(ctx: Ctx<'_>) -> Option<Value<'_>> {
    let raw = ctx.as_raw().as_ptr();
    // SAFETY: the context is live. The atom is owned and freed here, and the string is owned from here on.
    unsafe {
        let mut names = (0..MOST_FRAMES).map(|level| qjs::JS_GetScriptOrModuleName(raw, level));
        let atom = names.find(|atom| *atom != qjs::JS_ATOM_NULL)?;
        let name = qjs::JS_AtomToString(raw, atom);
        qjs::JS_FreeAtom(raw, atom);
        Some(Value::from_raw(ctx, name))
    }
}

fn compile<'js>(
    ctx: Ctx<'js>,
    name: String,
    source: rquickjs::String<'js>,
    is_module: bool,
) -> Result<TypedArray<'js, u8>> {
    let source = source.to_cstring()?;
    let bytes = if is_module {
        let module = Module::declare(ctx.clone(), name, source.as_bytes())?;
        bytecode::within_limit(|options| module.write(options))?
    } else {
        let script = bytecode::compile_script(&ctx, &name, &source, 0)?;
        bytecode::within_limit(|options| bytecode::write(&script, options))?
    };
    TypedArray::new_copy(ctx, bytes)
}

fn import_library(ctx: Ctx<'_>, path: String) -> Result<Option<Object<'_>>> {
    imports::from_library(&ctx, &path)
}

fn import_now(ctx: Ctx<'_>, name: String) -> Result<Option<Object<'_>>> {
    imports::now(&ctx, &name)
}

fn run_bytecode<'js>(ctx: Ctx<'js>, bytes: TypedArray<'js, u8>) -> Result<Value<'js>> {
    bytecode::run(&with_bytes(&bytes, |bytes| bytecode::read(&ctx, bytes))?)
}
