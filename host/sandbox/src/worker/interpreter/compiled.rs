//! An interpreter as machine code, kept in a file that is mapped, so that a run pays only for the pages that it touches.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use wasmtime::{Engine, Module};

use crate::Interpreter;
use crate::protocol::INTERPRETER_FILE;

static QUICKJS: &[u8] = include_bytes!("../../../quickjs/quickjs.wasm");

pub(super) fn module(engine: &Engine, interpreter: Interpreter, cache: Option<&Path>) -> wasmtime::Result<Module> {
    if let Some(module) = cache.and_then(|folder| map(engine, &folder.join(INTERPRETER_FILE)).ok()) {
        return Ok(module);
    }
    let module = match interpreter {
        Interpreter::QuickJs => Module::from_binary(engine, QUICKJS)?,
        Interpreter::Python => Module::from_binary(engine, &zstd::decode_all(nocturn_python::GUEST)?)?,
    };
    if let Some(folder) = cache {
        let temporary = folder.join(format!("{INTERPRETER_FILE}.{}", std::process::id()));
        // A failure costs the next run a compile, which is no reason to fail this one.
        let _ = store(&module, &temporary).and_then(|()| Ok(fs::rename(&temporary, folder.join(INTERPRETER_FILE))?));
        let _ = fs::remove_file(temporary);
    }
    Ok(module)
}

/// Wasmtime refuses a file from another version of itself, or for another processor or configuration.
#[expect(unsafe_code, reason = "machine code can only be trusted, not checked")]
fn map(engine: &Engine, path: &Path) -> wasmtime::Result<Module> {
    // SAFETY: only `store` writes to this folder, in a worker that has not yet seen anything of a guest's, and a file
    // there is replaced but never changed. Where the file system forbids mapping code, the same bytes are read instead.
    unsafe { Module::deserialize_file(engine, path).or_else(|_| Module::deserialize(engine, fs::read(path)?)) }
}

fn store(module: &Module, path: &Path) -> wasmtime::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(&module.serialize()?)?;
    // Or a power cut could leave a file of the right length with nothing in it.
    Ok(file.sync_data()?)
}
