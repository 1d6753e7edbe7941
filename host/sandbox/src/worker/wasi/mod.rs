//! WASI, and the store that holds it, for every guest that runs on wasmtime directly.
//!
//! The base is `wasi_common` with no folder, argument or environment variable. A module beside this file replaces the
//! calls that the host answers instead. The `extism` crate has its own WASI, which cannot be reached from here.

mod ambient;

use std::io::{self, Write};
use std::sync::{Arc, RwLock};

use wasi_common::pipe::{ReadPipe, WritePipe};
use wasi_common::sync::WasiCtxBuilder;
use wasi_common::{I32Exit, WasiCtx};
use wasmtime::{Engine, Error, Linker, Result, Store};

use super::channel;
use super::engine::MemoryLimiter;
use super::imports::WASI;
use crate::Failure;
use crate::protocol::InstanceSettings;

/// What the worker holds for one instance.
pub(super) struct State<A> {
    wasi: WasiCtx,
    pub limiter: MemoryLimiter,
    /// What the functions of the guest's own ABI need.
    pub abi: A,
}

/// Where a guest's stdin and stdout lead. Its stderr always goes to the host as it is written.
pub(super) enum Stdio {
    /// Stdin is empty, and stdout goes where stderr does.
    Streamed,
    /// Stdin holds these bytes, and stdout is collected.
    Captured(Vec<u8>, Output),
}

/// A linker that has all of WASI.
pub(super) fn linker<A: 'static>(engine: &Engine, settings: &InstanceSettings) -> Result<Linker<State<A>>> {
    let mut linker = Linker::new(engine);
    wasi_common::sync::add_to_linker(&mut linker, |state: &mut State<A>| &mut state.wasi)?;
    linker.allow_shadowing(true);
    // WASI's own takes a status above 125 for a crash, which would lose the message of an `exit(-1)`.
    linker.func_wrap(WASI, "proc_exit", |status: i32| -> Result<()> {
        Err(I32Exit(status).into())
    })?;
    if settings.asks_ambient {
        ambient::add_to_linker(&mut linker)?;
    }
    Ok(linker)
}

/// A store for one instance, which may take `memory` bytes.
pub(super) fn store<A: Default + 'static>(engine: &Engine, stdio: Stdio, memory: u64) -> Store<State<A>> {
    let mut builder = WasiCtxBuilder::new();
    match stdio {
        Stdio::Streamed => builder.inherit_stdout(),
        Stdio::Captured(stdin, Output(stdout)) => builder
            .stdin(Box::new(ReadPipe::from(stdin)))
            .stdout(Box::new(WritePipe::from_shared(stdout))),
    };
    let state = State {
        wasi: builder.inherit_stderr().build(),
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

/// A guest's collected stdout. Clones share it.
#[derive(Clone, Default)]
pub(super) struct Output(Arc<RwLock<BoundedBuffer>>);

impl Output {
    pub(super) fn take(&self) -> Vec<u8> {
        self.0
            .write()
            .map(|mut buffer| std::mem::take(&mut buffer.0))
            .unwrap_or_default()
    }
}

/// Ends the call rather than hold more than one message can.
#[derive(Default)]
struct BoundedBuffer(Vec<u8>);

impl Write for BoundedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !channel::fits(self.0.len() + bytes.len()) {
            channel::fail_and_exit(Failure::Output);
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
