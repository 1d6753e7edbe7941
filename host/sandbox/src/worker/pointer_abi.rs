//! Runs a WASI command that was written without Extism, on wasmtime directly: Extism's host functions cannot see a
//! guest's own memory, and it gives a guest no stdin.

use std::path::PathBuf;

use wasmtime::{Cache, Caller, Engine, Extern, InstancePre, Module, format_err};

use super::engine::{Budget, PAGE};
use super::imports::NOCTURN;
use super::wasi::{self, Stdio};
use super::{Runner, channel, invalid_module};
use crate::protocol::InstanceSettings;
use crate::{Failure, Interface, Invocation};

pub(super) struct Command {
    linked: InstancePre<State>,
    settings: InstanceSettings,
    memory: u64,
}

type State = wasi::State<Abi>;

#[derive(Default)]
struct Abi {
    /// Whether the host is waiting for the guest's `malloc`.
    is_placing: bool,
}

impl Command {
    pub(super) fn load(
        wasm: &[u8],
        interface: &Interface,
        budget: Budget,
        settings: &InstanceSettings,
        cache: Option<PathBuf>,
    ) -> Result<Self, Failure> {
        let link = || {
            let cache = cache.map(|config| Cache::from_file(Some(&config))).transpose()?;
            let engine = Engine::new(budget.engine_config().cache(cache))?;
            let mut linker = wasi::linker(&engine)?;
            for name in &interface.imports {
                let function = name.clone();
                linker.func_wrap(
                    NOCTURN,
                    name,
                    move |guest: Caller<'_, State>, address: u32, length: u32| {
                        call_host(guest, &function, address as usize, length as usize)
                    },
                )?;
            }
            linker.instantiate_pre(&Module::from_binary(&engine, wasm)?)
        };
        let memory = (budget.initial_pages + budget.growth_pages) * PAGE;
        Ok(Self {
            linked: link().map_err(invalid_module)?,
            settings: settings.clone(),
            memory,
        })
    }

    /// Runs a fresh instance to its end. The result is its exit status, and what was captured of its stdout.
    fn run(&self, stdio: Stdio) -> Result<(i32, Vec<u8>), Failure> {
        let mut store = wasi::store(self.linked.module().engine(), &self.settings, stdio, self.memory);
        let ran = self.linked.instantiate(&mut store).and_then(|instance| {
            let start = instance.get_typed_func::<(), ()>(&mut store, "_start")?;
            start.call(&mut store, ())
        });
        let status = match ran {
            Ok(()) => 0,
            Err(error) => wasi::exit_status(&error).ok_or_else(|| Failure::Crashed(error.root_cause().to_string()))?,
        };
        Ok((status, store.into_data().into_output()))
    }
}

impl Runner for Command {
    fn call(&mut self, invocation: &Invocation) -> Result<Vec<u8>, Failure> {
        if let Some(command) = &self.settings.command {
            let (status, _) = self.run(Stdio::Forwarded(command.terminals))?;
            // A process's status is the low byte, but a failure must not turn into success.
            let status = (status as u8).max((status != 0).into());
            return Ok(status.to_string().into_bytes());
        }
        let stdin = match invocation.declared {
            Some(_) => {
                let tool = serde_json::Value::from(invocation.export.as_str());
                [
                    format!(r#"{{"tool":{tool},"args":"#).as_bytes(),
                    &invocation.input,
                    b"}",
                ]
                .concat()
            }
            None => invocation.input.clone(),
        };
        let (status, output) = self.run(Stdio::Captured(stdin))?;
        if status == 0 {
            return Ok(output);
        }
        Err(Failure::Reported(match String::from_utf8_lossy(&output).trim() {
            "" => format!("exited with status {status}"),
            message => message.to_owned(),
        }))
    }
}

/// Copies the request out, and places the response through the guest's `malloc`. Neither address is trusted.
fn call_host(mut guest: Caller<'_, State>, function: &str, address: usize, length: usize) -> wasmtime::Result<u64> {
    // Each nested call would hold one more response, outside the guest's memory limit.
    wasmtime::ensure!(!guest.data().abi.is_placing, "its `malloc` called the host");
    let memory = guest.get_export("memory").and_then(Extern::into_memory);
    let memory = memory.ok_or_else(|| format_err!("it exports no `memory`"))?;
    let request = memory.data(&guest).get(address..).and_then(|rest| rest.get(..length));
    let request =
        request.ok_or_else(|| format_err!("its request of {length} bytes at {address} is outside its memory"))?;
    let request = channel::fits(length).then(|| request.to_vec());
    // Looked up first, so that a module which cannot take the response causes no effect.
    let malloc = guest
        .get_export("malloc")
        .and_then(|export| export.into_func()?.typed::<u32, u32>(&guest).ok());
    let malloc = malloc.ok_or_else(|| format_err!("it exports no `malloc` of type (i32) -> i32 for the response"))?;

    let response = channel::call(function, request).unwrap_or_else(String::into_bytes);
    let size = u32::try_from(response.len())?;
    if size == 0 {
        return Ok(0);
    }
    guest.data_mut().abi.is_placing = true;
    let placed = malloc.call(&mut guest, size)?;
    guest.data_mut().abi.is_placing = false;
    if placed == 0 || memory.write(&mut guest, placed as usize, &response).is_err() {
        wasmtime::bail!("its `malloc` returned {placed}, where {size} bytes do not fit");
    }
    Ok(u64::from(placed) << 32 | u64::from(size))
}
