//! The tables in `tests/data/files/tables/`, whose outputs are Node's. `scripts/file-expressions.mjs` refills them.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;

use serde::Deserialize;

use super::ALLOW;
use crate::support::{Scratch, repository};

#[derive(Deserialize)]
struct Tree {
    files: BTreeMap<String, String>,
    folders: Vec<String>,
    links: BTreeMap<String, String>,
}

fn data(path: &str) -> String {
    fs::read_to_string(repository("tests/data/files").join(path)).unwrap()
}

fn with_tree() -> Scratch {
    let scratch = Scratch::new();
    let tree: Tree = serde_json::from_str(&data("tree.json")).unwrap();
    for (path, content) in tree.files {
        scratch.put(&path, content);
    }
    for folder in tree.folders {
        fs::create_dir(scratch.mnt(&folder)).unwrap();
    }
    for (path, target) in tree.links {
        let link = scratch.mnt(&path);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(target, link).unwrap();
    }
    scratch
}

/// The table must hold on the disk, and in a preview that is then applied.
#[track_caller]
fn check(table: &str) {
    check_with(table, &[]);
    check_with(table, &["--preview", "--yes"]);
}

#[track_caller]
fn check_with(table: &str, flags: &[&str]) {
    let rows: Vec<(String, String)> = serde_json::from_str(&data(&format!("tables/{table}.json"))).unwrap();
    let steps = rows
        .iter()
        .map(|(expression, _)| format!("await show(async () => [{expression}]);\n"));
    let scratch = with_tree();
    scratch.write("table.js", data("preamble.js") + &steps.collect::<String>());
    let printed = scratch.run(&[&["run", ALLOW, "table.js"], flags].concat()).ok();
    assert!(printed.lines().count() >= rows.len(), "{printed}");
    let differences: Vec<_> = rows
        .iter()
        .zip(printed.lines())
        .filter(|((_, node), ours)| node != ours)
        .filter(|(_, ours)| flags.is_empty() || !ours.contains("a preview can set only the times of a regular file"))
        .map(|((expression, node), ours)| format!("{expression}\n  Node:    {node}\n  nocturn: {ours}"))
        .collect();
    assert!(differences.is_empty(), "{flags:?}\n{}", differences.join("\n"));
}

#[test]
fn files_are_read_as_in_node() {
    check("reading");
}

#[test]
fn files_are_written_and_copied_as_in_node() {
    check("writing");
}

#[test]
fn descriptors_and_handles_work_as_in_node() {
    check("descriptors");
}

#[test]
fn files_and_links_are_described_as_in_node() {
    check("metadata");
}

#[test]
fn folders_are_listed_made_moved_and_removed_as_in_node() {
    check("folders");
}

#[test]
fn patterns_find_files_as_in_node() {
    check("glob");
}

#[test]
fn trees_are_copied_as_in_node() {
    check("cp");
}
