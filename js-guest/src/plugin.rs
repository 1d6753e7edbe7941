//! Serving a plugin. Its source is evaluated once, and the instance may then be kept for call after call.

use std::cell::RefCell;

use rquickjs::{Promise, Value};

use crate::event_loop::{Queue, Until};
use crate::failure::{Failure, Stop};
use crate::program::Program;
use crate::{event_loop, hooks, host, native, text};

thread_local! {
    /// How evaluating the plugin went. A failure is remembered, because half of the plugin may have run.
    static LOADED: RefCell<Option<Result<(), Failure>>> = const { RefCell::new(None) };
}

/// Calls the tool that the request names, and sets the output to its result.
pub fn call_tool(plugin: &Program<'_>) -> Result<(), Failure> {
    load(plugin)?;
    run_or_recover(plugin, || {
        let tool: Value = plugin.request.get("tool")?;
        let args: Value = plugin.request.get("args")?;
        let call: Promise = hooks::call(plugin.ctx(), "callTool", (tool, args))?;
        event_loop::run(&call, "the tool", Queue::Jobs, Until::Resolved)?;
        hooks::call::<()>(plugin.ctx(), "cancelTimers", ())?;
        Ok(set_output(call.finish()?)?)
    })
}

/// Sets the output to the names of the plugin's tools.
pub fn list_tools(plugin: &Program<'_>) -> Result<(), Failure> {
    load(plugin)?;
    run_or_recover(plugin, || Ok(set_output(hooks::call(plugin.ctx(), "listTools", ())?)?))
}

fn load(plugin: &Program<'_>) -> Result<(), Failure> {
    // For each call, since a kept instance may serve one test case after another.
    run_or_recover(plugin, || Ok(plugin.tell("startCall")?))?;
    let evaluate = || {
        plugin.tell("startPlugin")?;
        Ok(hooks::call(
            plugin.ctx(),
            "findTools",
            (plugin.evaluate(Until::Resolved)?,),
        )?)
    };
    if let Some(loaded) = LOADED.with_borrow(Clone::clone) {
        return loaded;
    }
    let loaded = run_or_recover(plugin, evaluate);
    LOADED.set(Some(loaded.clone()));
    loaded
}

/// Runs `work`. If it fails, says why and leaves the instance fit for another call.
fn run_or_recover<'js>(plugin: &Program<'js>, work: impl FnOnce() -> Result<(), Stop<'js>>) -> Result<(), Failure> {
    work().map_err(|stop| {
        let failure = match native::exit::status() {
            Some(status) => Failure::new(format!(
                "{} called process.exit({status}) instead of returning",
                plugin.name()
            )),
            None => Failure::explain(plugin, stop),
        };
        event_loop::clear(plugin.ctx());
        failure
    })
}

/// A string is the output as it is, and any other value as JSON. One that JSON cannot express leaves it empty.
fn set_output(result: Value<'_>) -> rquickjs::Result<()> {
    let ctx = result.ctx().clone();
    match result.try_into_string() {
        Ok(string) => text::with_utf8(string, host::set_output),
        Err(value) => {
            let json = ctx.json_stringify(value)?;
            native::exit::check(&ctx)?;
            json.map_or(Ok(()), |json| text::with_json(json, host::set_output))
        }
    }
}
