//! Runs an Extism module, on the `extism` crate.

mod functions;

use std::path::PathBuf;

use extism::{CompiledPlugin, Manifest, Plugin, PluginBuilder, Wasm};
use nocturn_support::text::clip;

use super::declarations::Declarations;
use super::engine::Budget;
use super::rewrite::{INITIALISE, exported_name, needs_initialising, rewrite};
use super::{Runner, channel, guest_error, invalid_module};
use crate::protocol::InstanceSettings;
use crate::{Failure, Interface, Invocation};

pub(super) struct Reactor {
    compiled: CompiledPlugin,
    last_response: functions::LastResponse,
    kept: bool,
    /// The instance for the next call. It is `None` only while one is being replaced.
    plugin: Option<Plugin>,
    needs_initialising: bool,
    is_initialised: bool,
    needs_new_instance: bool,
}

impl Reactor {
    pub(super) fn load(
        wasm: &[u8],
        declarations: &Declarations<'_>,
        interface: &Interface,
        budget: Budget,
        settings: &InstanceSettings,
        cache: Option<PathBuf>,
    ) -> Result<Self, Failure> {
        if interface.exports.is_empty() {
            return Err(Failure::Module(
                "it exports no function that can be called as a tool".to_owned(),
            ));
        }
        // Extism has one memory limit, which must cover the initial memory and is then granted again for growth. Where
        // the initial memory is the larger, the difference is used up before the guest can have it.
        let max_pages = budget.growth_pages.max(budget.initial_pages);
        let padding = max_pages - budget.growth_pages;
        let wasm = rewrite(wasm, declarations, padding).map_err(invalid_module)?;
        // Always `Wasm::data`: Extism takes bytes that are not wasm for a manifest, which can name paths and URLs.
        let manifest = Manifest::new([Wasm::data(wasm)])
            .with_memory_max(u32::try_from(max_pages).unwrap_or(u32::MAX))
            .with_config(settings.config.iter());
        let last_response = functions::LastResponse::default();
        let builder = PluginBuilder::new(manifest)
            .with_wasi(true)
            .with_wasmtime_config(budget.engine_config())
            .with_functions(functions::all(&interface.imports, settings.verbose, &last_response));
        let builder = match cache {
            Some(config) => builder.with_cache_config(config),
            None => builder.with_cache_disabled(),
        };
        let compiled = builder.compile().map_err(invalid_module)?;
        let plugin = Some(link(&compiled)?);
        Ok(Self {
            compiled,
            last_response,
            kept: settings.kept,
            plugin,
            needs_initialising: needs_initialising(declarations, padding),
            is_initialised: false,
            needs_new_instance: false,
        })
    }
}

impl Runner for Reactor {
    fn call(&mut self, invocation: &Invocation) -> Result<Vec<u8>, Failure> {
        let plugin = match &mut self.plugin {
            Some(plugin) => plugin,
            None => self.plugin.insert(link(&self.compiled)?),
        };
        // A command's `_start` runs its destructors, so nothing is left to keep.
        self.needs_new_instance = !self.kept || invocation.export == "_start";
        if self.needs_initialising && !self.is_initialised {
            // An instance that failed to initialise must not serve the next call.
            call(plugin, INITIALISE, &[]).map_err(|failure| match failure {
                Failure::Reported(message) => Failure::Aborted(message),
                other => other,
            })?;
            self.is_initialised = true;
        }
        call(plugin, &exported_name(&invocation.export), &invocation.input)
    }

    fn prepare_next_call(&mut self) {
        if self.needs_new_instance {
            // The engine has room for one instance, so the old one goes first.
            self.plugin = None;
            self.last_response.clear();
            self.is_initialised = false;
            self.needs_new_instance = false;
            self.plugin = link(&self.compiled).ok();
        }
    }
}

/// Links the module. Thanks to the rewrite, this runs none of it.
fn link(compiled: &CompiledPlugin) -> Result<Plugin, Failure> {
    Plugin::new_from_compiled(compiled).map_err(|error| {
        let error = format!("{error:#}");
        Failure::Module(format!(
            "it cannot be linked: {}",
            clip(error.lines().next().unwrap_or_default(), 500)
        ))
    })
}

fn call(plugin: &mut Plugin, export: &str, input: &[u8]) -> Result<Vec<u8>, Failure> {
    // Of Extism's ways to call, only this one heeds the status that the export returns.
    let error = match plugin.call::<&[u8], &[u8]>(export, input) {
        // The guest chose this length, and Extism has not checked it.
        Ok(output) if channel::fits(output.len()) => return Ok(output.to_vec()),
        Ok(_) => return Err(Failure::Output),
        Err(error) => error,
    };
    let cause = guest_error(&error.root_cause().to_string());
    // Extism flattens its errors to text. One with no context around it is from a guest that returned.
    let returned = error.chain().nth(1).is_none();
    Err(
        if cause == "oom" || cause.ends_with(" out of memory") && cause.starts_with(&plugin.id.to_string()) {
            Failure::Memory
        } else if let Some(status) = cause.strip_prefix("Returned non-zero exit code: ") {
            Failure::Reported(format!("the module returned status {status}, without an error message"))
        } else if returned {
            Failure::Reported(cause)
        } else if let Some(status) = cause.strip_prefix("Exited with i32 exit status ") {
            Failure::Crashed(format!("it exited with status {status}"))
        } else if cause.starts_with("exit with invalid exit status") {
            // WASI does not say which. C's `exit(-1)` is the usual one.
            Failure::Crashed("it exited with a status that is negative or above 125".to_owned())
        } else if cause.starts_with("wasm trap: ") {
            Failure::Crashed(cause)
        } else {
            Failure::Aborted(cause)
        },
    )
}
