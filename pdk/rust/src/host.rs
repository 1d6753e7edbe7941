//! Calls from the plugin to the host.

use extism_pdk::{ManagedMemory, Memory};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Code, Error, Result};

/// The host's function of this name. The linker drops an import that nothing calls, so a module asks for only the
/// tools that it uses, and the host can check them against the manifest before any of it runs.
macro_rules! import {
    ($tool:literal) => {{
        #[link(wasm_import_module = "nocturn")]
        unsafe extern "C" {
            #[link_name = $tool]
            safe fn import(arguments: u64) -> u64;
        }
        import
    }};
}
pub(crate) use import;

/// Calls a base tool by name, and returns its result unparsed.
///
/// Prefer [`tools`](crate::tools): once a module uses this, `plugin build` cannot tell which of `uses` it needs.
pub fn call(tool: &str, args: impl Serialize) -> Result<String> {
    #[derive(Serialize)]
    struct Request<'a, A> {
        tool: &'a str,
        args: A,
    }
    text(import!("call"), &Request { tool, args })
}

/// A value from the manifest's `config`, or from `--config`. An empty one counts as absent.
pub fn config(key: &str) -> Option<String> {
    extism_pdk::config::get(key).ok().flatten()
}

pub(crate) fn json<R: DeserializeOwned>(import: extern "C" fn(u64) -> u64, args: &impl Serialize) -> Result<R> {
    Ok(serde_json::from_str(&text(import, args)?)?)
}

pub(crate) fn text(import: extern "C" fn(u64) -> u64, args: &impl Serialize) -> Result<String> {
    let response = String::from_utf8(exchange(import, &serde_json::to_vec(args)?)?)?;
    if let Some(failure) = response.strip_prefix("error: ") {
        return Err(Error::from_abi(failure));
    }
    Ok(response.strip_prefix("ok: ").map(str::to_owned).unwrap_or(response))
}

pub(crate) fn exchange(import: extern "C" fn(u64) -> u64, request: &[u8]) -> Result<Vec<u8>> {
    // Both blocks are freed, or a tool that makes many calls would run out of memory.
    let request = ManagedMemory::new(store(request)?);
    let response = Memory::find(import(request.offset())).map(ManagedMemory::new);
    Ok(response.map(|block| block.as_ref().to_vec()).unwrap_or_default())
}

/// Copies `bytes` to where the host can read them.
pub(crate) fn store(bytes: impl AsRef<[u8]>) -> Result<Memory> {
    Memory::from_bytes(bytes.as_ref()).map_err(|error| Code::Failed.because(error))
}
