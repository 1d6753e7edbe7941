//! The worker process: loads one module, then serves calls until the host closes the channel.
//!
//! It holds no secret, no grant and no file, and it confines itself, so a guest that takes it over can still only send
//! frames.

mod arguments;
mod channel;
mod confinement;
mod declarations;
mod defaults;
mod engine;
mod extism_abi;
mod imports;
mod interpreter;
mod isolate;
mod pointer_abi;
mod rewrite;
mod wasi;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use arguments::Schemas;
use confinement::Confined;
use declarations::Declarations;
use nocturn_support::text::clip;
use serde_bytes::ByteBuf;

use crate::guest::Code;
use crate::protocol::{CacheEntry, InstanceSettings, Load, Report, WORKER_ARGUMENTS};
use crate::{Examination, Failure, Interface, Invocation, Stage};

/// The most of a guest's error message that is passed on, in characters.
const LONGEST_ERROR: usize = 64 << 10;

static CAN_BE_WORKER: AtomicBool = AtomicBool::new(false);

/// If this process was started as a worker, serves as one and never returns. Call it first in `main`.
pub fn run_worker_if_asked() {
    let [marker, version] = WORKER_ARGUMENTS;
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_none_or(|first| first != marker) {
        return CAN_BE_WORKER.store(true, Ordering::Relaxed);
    }
    std::panic::set_hook(Box::new(|panic| {
        exit_with_error(panic.payload_as_str().unwrap_or("internal error"))
    }));
    if arguments.next().is_none_or(|wanted| wanted != version) {
        exit_with_error(&format!(
            "this worker is nocturn {version}, and its host is another version"
        ));
    }
    isolate::detach()
        .and_then(|()| channel::open())
        .unwrap_or_else(|error| exit_with_error(&error.to_string()));
    let load = channel::receive();
    let confined = confinement::for_loading(&load).unwrap_or_else(|error| channel::fail_and_exit(unconfined(error)));
    if let Err(error) = std::thread::Builder::new()
        .stack_size(engine::THREAD_STACK)
        .spawn(|| serve(load, confined))
    {
        exit_with_error(&error.to_string());
    }
    isolate::wait_for_host_exit();
    std::process::exit(0)
}

/// This program, if it has called [`run_worker_if_asked`]. Otherwise starting it again would run its `main` again.
pub fn own_program() -> Option<PathBuf> {
    if !CAN_BE_WORKER.load(Ordering::Relaxed) {
        None
    } else if cfg!(target_os = "linux") {
        // This stays the running version even after an upgrade has replaced the file.
        Some("/proc/self/exe".into())
    } else {
        std::env::current_exe().ok()
    }
}

fn exit_with_error(reason: &str) -> ! {
    let _ = writeln!(io::stderr(), "worker: {reason}");
    std::process::exit(1)
}

/// A loaded module, with the means to call it.
trait Runner {
    /// Makes one call, and hands over its output.
    fn call(&mut self, invocation: &Invocation) -> Result<Vec<u8>, Failure>;

    /// Gets ready for the next call, while the host is busy with the last result.
    fn prepare_next_call(&mut self) {}
}

type Loaded = (Box<dyn Runner>, Interface);

fn serve(request: Load, Confined { cache, walls }: Confined) {
    let probe = |stage| {
        request
            .targets
            .as_ref()
            .map(|targets| confinement::probe::all(stage, targets))
    };
    let while_compiling = probe(Stage::Compiling);
    let (mut runner, interface) = load(&request, cache).unwrap_or_else(|failure| channel::fail_and_exit(failure));
    channel::send(&match while_compiling.zip(probe(Stage::Running)) {
        Some((before, after)) => Report::Examined(Examination {
            walls,
            probes: [before, after].concat(),
        }),
        None => Report::Ready(interface.clone()),
    });
    drop(request);
    let mut schemas = Schemas::default();
    loop {
        let mut invocation: Invocation = channel::receive();
        let result = check_export(&interface, &invocation)
            .and_then(|()| schemas.apply(&mut invocation))
            .and_then(|()| runner.call(&invocation));
        channel::send(&Report::Done(result.map(ByteBuf::from)));
        runner.prepare_next_call();
    }
}

fn load(request: &Load, cache: Option<CacheEntry>) -> Result<Loaded, Failure> {
    let Load {
        code,
        settings,
        schemas,
        ..
    } = request;
    let loaded = match code {
        Code::Given(code) => load_module(code, settings, cache.map(|entry| entry.config))?,
        Code::BuiltIn(kind) => interpreter::Instances::load(*kind, settings, cache.map(|entry| entry.code))?,
    };
    confinement::for_running(settings.memory).map_err(unconfined)?;
    // Only now: a schema is untrusted input, and an interpreter's worker could write to the entry that all share.
    for (tool, schema) in schemas {
        arguments::compile(schema).map_err(|failure| Failure::Module(format!("for the tool `{tool}`, {failure}")))?;
    }
    Ok(loaded)
}

fn load_module(code: &[u8], settings: &InstanceSettings, cache: Option<PathBuf>) -> Result<Loaded, Failure> {
    let wasm = to_binary(code)?;
    let declarations = Declarations::read(&wasm).map_err(invalid_module)?;
    if settings.command.is_some() {
        imports::ensure_command(&declarations)?;
    }
    let interface = imports::check(&declarations, &settings.functions)?;
    let budget = engine::Budget::of(&declarations, settings.memory)?;
    channel::send(&Report::Compiling {
        uses_cache: cache.is_some(),
    });
    let runner: Box<dyn Runner> = if interface.pointer_abi {
        Box::new(pointer_abi::Command::load(&wasm, &interface, budget, settings, cache)?)
    } else {
        Box::new(extism_abi::Reactor::load(
            &wasm,
            &declarations,
            &interface,
            budget,
            settings,
            cache,
        )?)
    };
    Ok((runner, interface))
}

fn unconfined(error: io::Error) -> Failure {
    Failure::Host(format!(
        "its worker cannot confine itself ({error}); use a kernel or container that lets a process do so"
    ))
}

fn to_binary(code: &[u8]) -> Result<Cow<'_, [u8]>, Failure> {
    wat::parse_bytes(code.strip_prefix("\u{feff}".as_bytes()).unwrap_or(code)).map_err(invalid_module)
}

fn check_export(interface: &Interface, invocation: &Invocation) -> Result<(), Failure> {
    if interface.exports.contains(&invocation.export) || interface.pointer_abi && invocation.declared.is_some() {
        return Ok(());
    }
    let exports: Vec<_> = interface.exports.iter().map(String::as_str).collect();
    let exports = if exports.is_empty() {
        "nothing".to_owned()
    } else {
        exports.join(", ")
    };
    Err(Failure::Module(format!(
        "it has no function `{}` to call; it exports {}",
        invocation.export,
        clip(&exports, 500)
    )))
}

fn guest_error(message: &str) -> String {
    clip(message, LONGEST_ERROR).into_owned()
}

fn invalid_module(error: impl std::fmt::Display) -> Failure {
    Failure::Module(format!(
        "it is not a valid module: {}",
        clip(&format!("{error:#}"), 1000)
    ))
}
