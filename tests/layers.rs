//! The shape of the repository: which crate may know of which.

use std::fs;

use crate::support::repository;

/// Each crate under `host/`, and the only others that it may depend on.
const LAYERS: &[(&str, &[&str])] = &[
    ("support", &[]),
    ("sandbox", &["support"]),
    ("gate", &["support"]),
    ("approvals", &["support", "gate"]),
    ("agent", &["support"]),
    ("model", &["support", "agent"]),
    ("tools", &["support", "agent", "gate"]),
    ("workspace", &["support", "agent", "gate", "model", "sandbox", "tools"]),
    ("mcp", &["support", "agent", "gate", "sandbox", "workspace"]),
    ("serve", &["support", "gate", "approvals", "workspace", "mcp"]),
];

/// Each crate's folder under `host/`, with one of its dependencies. The root package has an empty name.
fn dependencies() -> Vec<(String, String)> {
    let folders =
        fs::read_dir(repository("host")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let manifests = folders.map(|name| (repository(&format!("host/{name}/Cargo.toml")), name));
    let mut found = Vec::new();
    for (path, name) in manifests.filter(|(path, _)| path.exists()).chain([(repository("Cargo.toml"), String::new())]) {
        let manifest = toml::Value::Table(fs::read_to_string(path).unwrap().parse().unwrap());
        let targets = manifest.get("target").into_iter().flat_map(|targets| targets.as_table().unwrap().values());
        for table in targets.chain([&manifest]).filter_map(|scope| scope.get("dependencies")?.as_table()) {
            found.extend(table.keys().map(|dependency| (name.clone(), dependency.clone())));
        }
    }
    found
}

#[test]
fn a_layer_depends_only_on_those_that_it_may_know_of() {
    for (name, dependency) in dependencies().into_iter().filter(|(name, _)| !name.is_empty()) {
        let (_, allowed) = LAYERS.iter().find(|layer| layer.0 == name).unwrap_or_else(|| panic!("{name} is no layer"));
        let inner = dependency.strip_prefix("nocturn").map(|rest| rest.trim_start_matches('-'));
        assert!(inner.is_none_or(|inner| allowed.contains(&inner)), "{name} must not depend on {dependency}");
    }
}

#[test]
fn only_the_sandbox_names_the_runtime() {
    let mut users = dependencies();
    users.retain(|(_, dependency)| ["extism", "wasmtime", "wasi"].iter().any(|name| dependency.starts_with(name)));
    assert!(!users.is_empty() && users.iter().all(|(name, _)| name == "sandbox"), "{users:?}");
}
