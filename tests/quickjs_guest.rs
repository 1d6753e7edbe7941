//! Whether the committed QuickJS guest is current. `js-guest/build.sh --check` compares its bytes too.

use std::fs;

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::support::repository;

/// This lists what `list_sources` in `js-guest/build.sh` does.
#[test]
fn the_committed_quickjs_guest_was_built_from_the_current_sources() {
    let guest = repository("js-guest");
    let nested = ["cldr", "src", "prelude"]
        .into_iter()
        .flat_map(|folder| WalkDir::new(guest.join(folder)));
    let top = WalkDir::new(&guest).max_depth(1).into_iter().filter(|entry| {
        let path = entry.as_ref().unwrap().path();
        !path.ends_with("tsconfig.json") && path.extension().is_none_or(|end| end != "md")
    });
    let files = nested
        .chain(top)
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    let mut names: Vec<_> = files
        .map(|file| file.path().strip_prefix(&guest).unwrap().display().to_string())
        .collect();
    names.sort();
    let line = |name: &String| format!("{:x}  {name}", Sha256::digest(fs::read(guest.join(name)).unwrap()));
    let current: Vec<_> = names.iter().map(line).collect();
    let recorded = fs::read_to_string(repository("host/sandbox/quickjs/sources.sha256")).unwrap();
    let changed: Vec<_> = current.iter().filter(|line| !recorded.contains(*line)).collect();
    assert!(
        recorded.lines().eq(&current),
        "the guest is stale, so run js-guest/build.sh; new or changed: {changed:#?}"
    );
}
