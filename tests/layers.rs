//! The shape of the repository: which crate may know of which.

use std::fs;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::support::repository;

/// The crates under `host/`, from the ground up. Each may depend only on those before it.
const LAYERS: &[&str] = &[
    "support",
    "tool",
    "intl",
    "builtins",
    "python",
    "sandbox",
    "gate",
    "secrets",
    "fs",
    "net",
    "knowledge",
    "notices",
    "mcp-client",
    "tools",
    "runtime",
    "packages",
    "model",
    "assistant",
    "workspace",
    "approvals",
    "mcp-server",
    "serve",
];

/// Libraries that carry authority, by how their names start, and the only crates that may depend on each.
const OWNERS: &[(&str, &[&str])] = &[
    ("extism", &["sandbox"]),
    ("wasmtime", &["sandbox"]),
    ("oxc", &["builtins"]),
    ("cap-", &["fs"]),
    ("hickory", &["net"]),
    ("socket2", &["net"]),
    ("chacha20", &["secrets"]),
    // The others only use the clients that `net` makes, which Clippy holds them to.
    ("reqwest", &["net", "mcp-client", "model", "notices"]),
];

/// All that is exempt from the bans in `clippy.toml`.
const EXEMPT: &[(&str, &[&str])] = &[
    (
        "clippy::disallowed_methods",
        &[
            "approvals/src/lib.rs",
            "assistant/src/chat/file.rs",
            "cli/commands/input.rs",
            "cli/commands/plugin/mod.rs",
            "cli/terminal/tty.rs",
            "fs/src/lib.rs",
            "gate/src/audit.rs",
            "net/src/client.rs",
            "packages/src/lib.rs",
            "runtime/src/preview/journal.rs",
            "runtime/src/recording/recorder.rs",
            "sandbox/src/lib.rs",
            "secrets/src/lib.rs",
            "support/src/lib.rs",
        ],
    ),
    (
        "clippy::disallowed_types",
        &[
            "approvals/src/lib.rs",
            "net/src/callback.rs",
            "net/src/ping.rs",
            "sandbox/src/lib.rs",
            "serve/src/listener.rs",
            "support/src/process.rs",
        ],
    ),
];

/// Each crate's folder under `host/`, with one of its dependencies. The root package has an empty name.
fn dependencies() -> Vec<(String, String)> {
    let folders = fs::read_dir(repository("host"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let manifests = folders.map(|name| (repository(&format!("host/{name}/Cargo.toml")), name));
    let mut found = Vec::new();
    for (path, name) in manifests
        .filter(|(path, _)| path.exists())
        .chain([(repository("Cargo.toml"), String::new())])
    {
        let manifest = toml::Value::Table(fs::read_to_string(path).unwrap().parse().unwrap());
        let targets = manifest
            .get("target")
            .into_iter()
            .flat_map(|targets| targets.as_table().unwrap().values());
        for table in targets
            .chain([&manifest])
            .filter_map(|scope| scope.get("dependencies")?.as_table())
        {
            found.extend(table.keys().map(|dependency| (name.clone(), dependency.clone())));
        }
    }
    found
}

#[test]
fn a_layer_depends_only_on_those_below_it() {
    let height = |name: &str| {
        LAYERS
            .iter()
            .position(|layer| *layer == name)
            .unwrap_or_else(|| panic!("{name} is no layer"))
    };
    for (name, dependency) in dependencies().into_iter().filter(|(name, _)| !name.is_empty()) {
        let inner = dependency
            .strip_prefix("nocturn")
            .map(|rest| rest.trim_start_matches('-'));
        assert!(
            inner.is_none_or(|inner| height(inner) < height(&name)),
            "{name} must not depend on {dependency}"
        );
    }
}

#[test]
fn a_library_that_carries_authority_is_used_only_by_its_owner() {
    for (library, owners) in OWNERS {
        let mut users = dependencies();
        users.retain(|(_, dependency)| dependency.starts_with(library));
        assert!(
            !users.is_empty() && users.iter().all(|(name, _)| owners.contains(&name.as_str())),
            "{users:?}"
        );
    }
}

#[test]
fn only_the_owners_of_files_sockets_and_processes_are_exempt_from_the_bans() {
    let host = repository("host");
    for (lint, expected) in EXEMPT {
        let files = WalkDir::new(&host)
            .sort_by_file_name()
            .into_iter()
            .map(|entry| entry.unwrap().into_path());
        let sources =
            files.filter(|path| path.extension().is_some_and(|end| end == "rs") && !path.ends_with("tests.rs"));
        let is_exempt = |path: &PathBuf| {
            let text = fs::read_to_string(path).unwrap();
            text.split("mod tests {").next().unwrap().contains(lint)
        };
        let exempt: Vec<_> = sources
            .filter(is_exempt)
            .map(|path| path.strip_prefix(&host).unwrap().display().to_string())
            .collect();
        assert_eq!(exempt, *expected, "{lint}");
    }
}
