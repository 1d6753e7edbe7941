//! Whether the committed interpreters are current. `js-guest/build.sh --check` compares QuickJS's bytes too.

use std::fs;

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::support::repository;

/// Compares `list` with the files at the top of `guest`, those under its `folders`, and `others`.
fn assert_current(guest: &str, folders: &[&str], others: &[&str], list: &str) {
    let root = repository(guest);
    let nested = folders.iter().flat_map(|folder| WalkDir::new(root.join(folder)));
    let files = nested
        .chain(WalkDir::new(&root).max_depth(1))
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    let mut names: Vec<_> = files
        .map(|file| file.path().strip_prefix(&root).unwrap().display().to_string())
        .filter(|name| !["README.md", "tsconfig.json"].contains(&name.as_str()) && !name.ends_with(".pyc"))
        .chain(others.iter().map(ToString::to_string))
        .collect();
    names.sort();
    let line = |name: &String| format!("{:x}  {name}", Sha256::digest(fs::read(root.join(name)).unwrap()));
    let current: Vec<_> = names.iter().map(line).collect();
    let recorded = fs::read_to_string(repository(list)).unwrap();
    let changed: Vec<_> = current.iter().filter(|line| !recorded.contains(*line)).collect();
    assert!(
        recorded.lines().eq(&current),
        "the guest is stale, so run {guest}/build.sh; new or changed: {changed:#?}"
    );
}

#[test]
fn the_committed_quickjs_guest_was_built_from_the_current_sources() {
    let list = "host/sandbox/quickjs/sources.sha256";
    assert_current("js-guest", &["cldr", "src", "prelude"], &[], list);
}

#[test]
fn the_committed_python_guest_was_built_from_the_current_sources() {
    let list = "host/python/guest/sources.sha256";
    assert_current("py-guest", &["src", "prelude"], &["../host/python/packages.txt"], list);
}

#[test]
fn the_python_guest_has_its_digest_and_fits_in_a_published_crate() {
    let guest = fs::read(repository("host/python/guest/python.wasm.zst")).unwrap();
    let digest = fs::read_to_string(repository("host/python/guest/python.sha256")).unwrap();
    assert_eq!(format!("{:x}", Sha256::digest(&guest)), digest);
    assert!(guest.len() < 9_900_000);
}
