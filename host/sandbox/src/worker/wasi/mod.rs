//! WASI preview 1, and the store that holds it, for every guest that runs on wasmtime directly.
//!
//! `wasi_common` generates the types and reads each call's arguments. The calls are served here, because its own context
//! drops the error of a close, which is when a replacement lands, and allocates for every iovec that a guest names. A file
//! call becomes a request to the host, so the worker holds only numbers and paths from the root. The `extism` crate has
//! its own WASI, which cannot be reached from here and has no files.

mod ambient;
mod buffers;
mod calls;
mod descriptors;
mod file;
mod folder;
mod listing;
mod metadata;
mod poll;
mod requests;
mod streams;
mod strings;

use ambient::Surroundings;
use descriptors::Descriptors;
use folder::Folder;
pub(super) use requests::{NEXT_MODE, forget_last_call, last_refusal};
pub(super) use streams::Stdio;
use streams::Streams;
use wasi_common::I32Exit;
use wasi_common::snapshots::preview_1::types;
use wasi_common::sync::snapshots::preview_1::add_wasi_snapshot_preview1_to_linker;
use wasmtime::{Engine, Error, Linker, Store};

use super::engine::MemoryLimiter;
use super::imports::WASI;
use crate::RootAccess;
use crate::protocol::InstanceSettings;

/// The error is an errno, or else a trap.
type Result<T> = std::result::Result<T, wasi_common::Error>;

/// What the worker holds for one instance.
pub(super) struct State<A> {
    wasi: Wasi,
    pub limiter: MemoryLimiter,
    /// What the functions of the guest's own ABI need.
    pub abi: A,
}

impl<A> State<A> {
    /// What the guest wrote to a [captured](Stdio::Captured) stdout.
    pub(super) fn into_output(self) -> Vec<u8> {
        self.wasi.streams.into_output()
    }
}

/// All that one instance sees through WASI.
struct Wasi {
    argv: Vec<String>,
    /// Each as `NAME=VALUE`.
    environment: Vec<String>,
    surroundings: Surroundings,
    streams: Streams,
    descriptors: Descriptors,
    access: RootAccess,
}

/// A linker that has all of WASI.
pub(super) fn linker<A: 'static>(engine: &Engine) -> wasmtime::Result<Linker<State<A>>> {
    let mut linker = Linker::new(engine);
    add_wasi_snapshot_preview1_to_linker(&mut linker, |state: &mut State<A>| &mut state.wasi)?;
    linker.allow_shadowing(true);
    // The generated one traps in a module that exports no memory, which needs none to exit.
    linker.func_wrap(WASI, "proc_exit", |status: i32| -> wasmtime::Result<()> {
        Err(I32Exit(status).into())
    })?;
    Ok(linker)
}

/// A store for one instance, which may take `memory` bytes.
pub(super) fn store<A: Default + 'static>(
    engine: &Engine,
    settings: &InstanceSettings,
    stdio: Stdio,
    memory: u64,
) -> Store<State<A>> {
    let command = settings.command.as_ref();
    let preopened = match stdio {
        Stdio::Interpreted => Some(Folder::above_all()),
        _ => settings.root.map(|_| Folder::root()),
    };
    let wasi = Wasi {
        argv: command.map(|command| command.argv.clone()).unwrap_or_default(),
        environment: command
            .iter()
            .flat_map(|command| &command.env)
            .map(|(name, value)| format!("{name}={value}"))
            .collect(),
        surroundings: Surroundings::new(settings.asks_ambient),
        streams: Streams::new(stdio),
        descriptors: Descriptors::new(preopened),
        access: settings.root.unwrap_or_default(),
    };
    let state = State {
        wasi,
        limiter: MemoryLimiter(memory),
        abi: A::default(),
    };
    let mut store = Store::new(engine, state);
    store.limiter(|state| &mut state.limiter);
    store
}

/// The status that the guest exited with, if that is what ended its call.
pub(super) fn exit_status(error: &Error) -> Option<i32> {
    error.downcast_ref().map(|I32Exit(status)| *status)
}
