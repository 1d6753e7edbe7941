//! Runs a built-in interpreter, which is an Extism module, on wasmtime directly.
//!
//! They start every script, so they are worth a path of its own. The `extism` crate cannot take code that is already compiled,
//! links everything again for each instance, and has every loop check for an interruption that a worker never needs.

mod compiled;
mod compute;
mod files;
mod kernel;

use std::path::PathBuf;

use kernel::Kernel;
use wasmtime::{Engine, Instance, InstancePre, Store};

use super::imports::NOCTURN;
use super::wasi::{self, Stdio};
use super::{Loaded, Runner, channel, engine};
use crate::protocol::{InstanceSettings, Report};
use crate::{Failure, Interface, Interpreter, Invocation};

/// The instances of one interpreter, one at a time.
pub(super) struct Instances {
    interpreter: Interpreter,
    linked: InstancePre<State>,
    settings: InstanceSettings,
    /// The instance for the next call.
    ready: Option<(Store<State>, Instance)>,
}

type State = wasi::State<Kernel>;

impl Instances {
    /// `cache` is a folder for its compiled code.
    pub(super) fn load(
        interpreter: Interpreter,
        settings: &InstanceSettings,
        cache: Option<PathBuf>,
    ) -> Result<Loaded, Failure> {
        channel::send(&Report::Compiling {
            uses_cache: cache.is_some(),
        });
        let link = || {
            let engine = Engine::new(&engine::for_interpreter(interpreter))?;
            let mut linker = wasi::linker(&engine)?;
            kernel::add_to_linker(&mut linker)?;
            compute::add_to_linker(&mut linker)?;
            files::add_to_linker(&mut linker)?;
            linker.instantiate_pre(&compiled::module(&engine, interpreter, cache.as_deref())?)
        };
        let linked = link().map_err(cannot_start(interpreter))?;
        let module = linked.module();
        let interface = Interface {
            exports: module
                .exports()
                .filter(|it| it.ty().func().is_some())
                .map(|it| it.name().to_owned())
                .collect(),
            imports: module
                .imports()
                .filter(|it| it.module() == NOCTURN)
                .map(|it| it.name().to_owned())
                .collect(),
            ..Interface::default()
        };
        Ok((
            Box::new(Self {
                interpreter,
                linked,
                settings: settings.clone(),
                ready: None,
            }),
            interface,
        ))
    }

    /// This runs none of the guest: its memory is a snapshot, and it has no start function.
    fn instantiate(&self) -> wasmtime::Result<(Store<State>, Instance)> {
        let engine = self.linked.module().engine();
        let mut store = wasi::store(engine, &self.settings, Stdio::Interpreted, self.settings.memory);
        let instance = self.linked.instantiate(&mut store)?;
        Ok((store, instance))
    }
}

impl Runner for Instances {
    fn call(&mut self, invocation: &Invocation) -> Result<Vec<u8>, Failure> {
        let ready = self
            .ready
            .take()
            .map_or_else(|| self.instantiate(), Ok)
            .map_err(cannot_start(self.interpreter))?;
        let (store, instance) = self.ready.insert(ready);
        let export = instance
            .get_typed_func::<(), i32>(&mut *store, &invocation.export)
            .map_err(cannot_start(self.interpreter))?;
        store.data_mut().set_input(&invocation.input);
        wasi::forget_last_call();
        let status = match export
            .call(&mut *store, ())
            .map_err(|trap| (wasi::exit_status(&trap), trap))
        {
            Ok(status) => status,
            // As `os._exit` does.
            Err((Some(status), _)) if invocation.export == "run_script" => {
                return Ok((status as u8).to_string().into());
            }
            Err((_, trap)) => return Err(Failure::Crashed(trap.root_cause().to_string())),
        };
        let (output, error) = store.data().abi.results();
        match status {
            0 if channel::fits(output.len()) => Ok(output.to_vec()),
            0 => Err(Failure::Output),
            _ => Err(Failure::Reported(super::guest_error(&String::from_utf8_lossy(error)))),
        }
    }

    fn prepare_next_call(&mut self) {
        if !self.settings.kept {
            // The engine has room for one instance, so the old one goes first.
            self.ready = None;
            self.ready = self.instantiate().ok();
        }
    }
}

fn cannot_start(interpreter: Interpreter) -> impl Fn(wasmtime::Error) -> Failure {
    move |error| Failure::Host(format!("{} cannot start: {error:#}", interpreter.name()))
}
