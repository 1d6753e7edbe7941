//! The peer with no guarantees: the `extism` crate in this process, as it comes.

use std::path::Path;
use std::sync::{Arc, Mutex};

use extism::{CompiledPlugin, Function, Manifest, PTR, Plugin, PluginBuilder, UserData, ValType, Wasm};
use serde_json::json;

use crate::Result;
use crate::lab::repository;

const NOW: &str =
    r#"{"unix":0,"iso":"1970-01-01T00:00:00+00:00","utc":"1970-01-01T00:00:00Z","timezone":"UTC","offset_seconds":0}"#;

/// A module whose tool calls are all answered at once, with a constant, and whose logs go to `printed`.
pub fn compile(module: &Path, printed: Arc<Mutex<String>>) -> Result<CompiledPlugin> {
    let tool = |name| {
        let answer = Function::new(name, [PTR], [PTR], UserData::new(()), |plugin, request, response, _| {
            request
                .iter()
                .try_for_each(|handle| plugin.memory_get_val::<&[u8]>(handle).map(drop))?;
            response
                .iter_mut()
                .try_for_each(|slot| plugin.memory_set_val(slot, NOW))
        });
        answer.with_namespace("nocturn")
    };
    let log = Function::new(
        "log_info",
        [PTR],
        [],
        UserData::new(()),
        move |plugin, message, _, _| {
            for (handle, mut printed) in message.iter().zip(printed.lock()) {
                printed.push_str(plugin.memory_get_val(handle)?);
            }
            Ok(())
        },
    );
    // QuickJS imports these, though nothing that is measured here uses them.
    let unused = |name, parameters, results| {
        let refuse = |_: &mut _, _: &_, _: &mut _, _| Err(extism::Error::msg("the bare peer has only tools"));
        let [parameters, results] = [parameters, results].map(|count| vec![ValType::I32; count]);
        Function::new(name, parameters, results, UserData::new(()), refuse).with_namespace("nocturn")
    };
    let manifest = Manifest::new([Wasm::data(std::fs::read(module)?)]).with_config_key("greeting", "Hello");
    let builder = PluginBuilder::new(manifest).with_wasi(true).with_cache_disabled();
    Ok(builder
        .with_functions([
            tool("call"),
            tool("time_now"),
            unused("file", 6, 1),
            unused("compute", 4, 0),
            log.with_namespace("extism:host/env"),
        ])
        .compile()?)
}

/// Something that runs a script in nocturn's own QuickJS guest, and returns what it printed.
pub fn interpreter() -> Result<impl Fn(&str) -> Result<String>> {
    let printed = Arc::new(Mutex::new(String::new()));
    let compiled = compile(&repository("host/sandbox/quickjs/quickjs.wasm"), printed.clone())?;
    Ok(move |source: &str| {
        let input = json!({ "name": "script.js", "source": source, "argv": [] }).to_string();
        Plugin::new_from_compiled(&compiled)?.call::<_, &str>("run_script", input)?;
        Ok(printed
            .lock()
            .map(|mut printed| std::mem::take(&mut *printed))
            .unwrap_or_default())
    })
}
