//! Compares a plugin's code with its manifest.

use std::collections::BTreeSet;

use nocturn_gate::Caller;
use nocturn_runtime::{Program, Session};
use nocturn_sandbox::{FILE_IMPORT, Interface};
use nocturn_support::text::suggestion;
use nocturn_tool::{Code, Fault, ToolError};
use serde_json::json;

use super::{Language, Manifest, Package, Permissions, Plugin, Use};

/// The tools that file requests are calls of. WASI has no copy, but it reads and writes, which is all that a copy needs.
const IN_FILE_REQUESTS: [&str; 8] = [
    "file_copy",
    "file_list",
    "file_mkdir",
    "file_move",
    "file_read",
    "file_remove",
    "file_stat",
    "file_write",
];

/// Loads a plugin without running any of it, and refuses it if it could not work as its manifest says.
///
/// Returns the entries of `uses` that its module has no way to call.
pub async fn check(session: &Session, package: &Package) -> Result<Vec<String>, ToolError> {
    let plugin = Plugin::local(package.clone());
    let manifest = &package.manifest;

    let schemas = manifest
        .tools
        .iter()
        .map(|tool| (tool.name.to_string(), json!(tool.parameters).to_string()));
    let launch = plugin.launch(session, Program::ToolNames { code: plugin.code() })?;
    let interface = launch.inspect(session, schemas.collect()).await?;
    launch.check_syntax(session).await.map_err(|error| match error.fault {
        Fault::Limit => error,
        _ => ToolError::usage(format!("{} cannot be evaluated: {error}", manifest.name)),
    })?;
    if package.language() == Language::Wasm && !interface.pointer_abi {
        ensure_served(manifest, &interface.exports)?;
    }
    Ok(unused(manifest, &interface))
}

/// Evaluates a JavaScript or Python plugin with an empty cage, and refuses it if it lacks a tool that its manifest declares.
///
/// Returns false if that cannot be told, because it calls a tool as it is evaluated.
pub async fn check_source(session: &Session, package: &Package) -> Result<bool, ToolError> {
    let plugin = Plugin::new(
        package.clone(),
        Caller::Local(package.digest()),
        Permissions::default(),
        None,
    );
    let launch = plugin.launch(session, Program::ToolNames { code: plugin.code() })?;
    match session
        .launch(&format!("{}:check", package.manifest.name), &launch)
        .await
    {
        Ok(names) => {
            ensure_served(&package.manifest, &serde_json::from_slice(&names).unwrap_or_default()).map(|()| true)
        }
        Err(error) if error.code == Code::UnknownTool => Ok(false),
        Err(error) => Err(ToolError::usage(format!(
            "{} cannot be evaluated: {error}",
            package.manifest.name
        ))),
    }
}

fn ensure_served(manifest: &Manifest, exports: &BTreeSet<String>) -> Result<(), ToolError> {
    let is_declared = |export: &&str| manifest.tools.iter().any(|tool| *tool.name == **export);
    let Some(missing) = manifest
        .tools
        .iter()
        .map(|tool| &tool.name)
        .find(|name| !exports.contains(&***name))
    else {
        return Ok(());
    };
    let meant = suggestion(
        missing,
        exports.iter().map(String::as_str).filter(|export| !is_declared(export)),
    );
    Err(ToolError::usage(format!(
        "the manifest declares the tool `{missing}`, but the code has no export of that name{meant}"
    )))
}

fn unused(manifest: &Manifest, interface: &Interface) -> Vec<String> {
    let is_reachable = |tool: &str| {
        ["call", tool].iter().any(|import| interface.imports.contains(*import))
            || interface.extism_http && tool.starts_with("http_")
            || (interface.wasi_files || interface.imports.contains(FILE_IMPORT)) && IN_FILE_REQUESTS.contains(&tool)
    };
    manifest
        .uses
        .iter()
        .filter(|entry| matches!(entry, Use::Tool(tool) if !is_reachable(tool)))
        .map(Use::to_string)
        .collect()
}
