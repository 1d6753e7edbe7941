//! The host functions of an Extism guest: its `nocturn` imports, and stand-ins for the Extism built-ins that would
//! reach outside. Each one only moves bytes between the kernel's memory and the channel.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use extism::{CurrentPlugin, Error, Function, PTR, UserData, Val, ValType};
use nocturn_support::lock;

use crate::protocol::Report;
use crate::worker::channel;
use crate::worker::imports::{EXTISM, NOCTURN};
use crate::{Failure, HttpReply, Level};

const LOG_FUNCTIONS: [(&str, Level); 5] = [
    ("log_trace", Level::Trace),
    ("log_debug", Level::Debug),
    ("log_info", Level::Info),
    ("log_warn", Level::Warn),
    ("log_error", Level::Error),
];

/// The status and headers of an instance's latest `http_request`.
#[derive(Clone, Default)]
pub(super) struct LastResponse(Arc<Mutex<HttpReply>>);

impl LastResponse {
    pub(super) fn clear(&self) {
        *lock(&self.0) = HttpReply::default();
    }
}

pub(super) fn all(imports: &BTreeSet<String>, verbose: bool, last: &LastResponse) -> Vec<Function> {
    let threshold = if verbose { Level::Trace } else { Level::Info };
    let level = function(EXTISM, "get_log_level", 0, Some(ValType::I32), move |_, _| {
        Ok(Val::I32(threshold as i32))
    });
    let logs = LOG_FUNCTIONS.map(|(name, level)| log(name, level, threshold));
    imports
        .iter()
        .map(|name| tool(name))
        .chain(logs)
        .chain([level])
        .chain(http(last))
        .collect()
}

fn tool(name: &str) -> Function {
    let owned_name = name.to_owned();
    function(NOCTURN, name, 1, Some(PTR), move |plugin, handles| {
        let response = channel::call_for_extism(&owned_name, read(plugin, handles.first())?);
        write(plugin, &response)
    })
}

fn log(name: &str, level: Level, threshold: Level) -> Function {
    function(EXTISM, name, 1, None, move |plugin, handles| {
        let message = take(plugin, handles.first())?.unwrap_or_else(|| channel::fail_and_exit(Failure::Output));
        if level >= threshold {
            channel::send(&Report::Log(level, message.into()));
        }
        Ok(Val::I32(0))
    })
}

fn http(last: &LastResponse) -> [Function; 3] {
    let [for_request, for_status, for_headers] = [(); 3].map(|()| last.0.clone());
    let request = function(EXTISM, "http_request", 2, Some(PTR), move |plugin, handles| {
        let parts = take(plugin, handles.first())?.zip(take(plugin, handles.last())?);
        let Some((request, body)) = parts.filter(|(request, body)| channel::fits(request.len() + body.len())) else {
            channel::fail_and_exit(Failure::Output)
        };
        channel::send(&Report::Http {
            request: request.into(),
            body: body.into(),
        });
        let mut reply: HttpReply = channel::receive();
        let body = std::mem::take(&mut reply.body);
        *lock(&for_request) = reply;
        write(plugin, &body)
    });
    let status = function(EXTISM, "http_status_code", 0, Some(ValType::I32), move |_, _| {
        Ok(Val::I32(lock(&for_status).status.into()))
    });
    let headers = function(EXTISM, "http_headers", 0, Some(PTR), move |plugin, _| {
        write(plugin, &serde_json::to_vec(&lock(&for_headers).headers)?)
    });
    [request, status, headers]
}

/// A host function that takes `handles` Extism handles. What `body` returns is dropped if `result` is `None`.
fn function(
    module: &str,
    name: &str,
    handles: usize,
    result: Option<ValType>,
    body: impl Fn(&mut CurrentPlugin, &[Val]) -> Result<Val, Error> + Send + Sync + 'static,
) -> Function {
    let call = move |plugin: &mut CurrentPlugin, inputs: &[Val], outputs: &mut [Val], _: UserData<()>| {
        outputs.fill(body(plugin, inputs)?);
        Ok(())
    };
    Function::new(name, vec![PTR; handles], result, UserData::default(), call).with_namespace(module)
}

/// Copies a block out of the kernel's memory, or gives `None` if it is over the limit.
fn read(plugin: &mut CurrentPlugin, handle: Option<&Val>) -> Result<Option<Vec<u8>>, Error> {
    let offset = handle.and_then(Val::i64).unwrap_or_default() as u64;
    let Some(block) = plugin.memory_handle(offset) else {
        channel::fail_and_exit(Failure::Crashed(format!(
            "it passed {offset} to the host, which is not an Extism handle"
        )))
    };
    Ok(if channel::fits(block.len()) {
        Some(plugin.memory_bytes(block)?.to_vec())
    } else {
        None
    })
}

/// Reads a block and frees it, as Extism's own built-ins do with their arguments.
fn take(plugin: &mut CurrentPlugin, handle: Option<&Val>) -> Result<Option<Vec<u8>>, Error> {
    let bytes = read(plugin, handle)?;
    if let Some(block) = handle.and_then(|handle| plugin.memory_from_val(handle)) {
        plugin.memory_free(block)?;
    }
    Ok(bytes)
}

fn write(plugin: &mut CurrentPlugin, bytes: &[u8]) -> Result<Val, Error> {
    let block = plugin.memory_new(bytes)?;
    Ok(plugin.memory_to_val(block))
}
