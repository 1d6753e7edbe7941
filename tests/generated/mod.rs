//! Files that are made from the base tools' definitions. `UPDATE_GENERATED=1 cargo test generated` rewrites them.

mod docs;
mod go;
mod javascript;
mod model;
mod rust;

use std::fs;
use std::path::Path;

/// What each generated file says about itself, in its own kind of comment.
const NOTICE: &str = "Generated from host/tools by `UPDATE_GENERATED=1 cargo test generated`. DO NOT EDIT.";

/// Fails unless the file at `path`, from the top of the repository, holds `content`.
fn assert_current(path: &str, content: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&file, content).unwrap();
    }
    let is_current = fs::read_to_string(&file).is_ok_and(|found| found == content);
    assert!(
        is_current,
        "{path} does not match the base tools; run `UPDATE_GENERATED=1 cargo test generated`"
    );
}
