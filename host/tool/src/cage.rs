//! Which tools a cage lets in. Some come with others, so that a cage keeps its meaning as tools are added.

use std::collections::BTreeSet;
use std::sync::Arc;

/// The names of the tools that a caller may have.
pub type Cage = Arc<BTreeSet<String>>;

const READ: &str = "file_read";
const WRITE: &str = "file_write";
const COPY: &str = "file_copy";
const MKDIR: &str = "file_mkdir";

/// Whether `cage` lets in the tool with this name.
pub fn admits(cage: &BTreeSet<String>, name: &str) -> bool {
    match name {
        COPY => cage.contains(READ) && cage.contains(WRITE),
        MKDIR => cage.contains(MKDIR) || cage.contains(WRITE),
        "code_types" => cage.contains(name) || cage.contains("code_run"),
        _ => cage.contains(name),
    }
}

/// Every name that `cage` lets in.
pub fn admitted(cage: &BTreeSet<String>) -> BTreeSet<String> {
    let names = cage.iter().map(String::as_str).chain([COPY, MKDIR]);
    names.filter(|name| admits(cage, name)).map(str::to_owned).collect()
}

/// The fewest names that let in all of `tools`.
pub fn smallest_cage<'a>(tools: impl IntoIterator<Item = &'a str>) -> BTreeSet<String> {
    let mut cage: BTreeSet<_> = tools.into_iter().map(str::to_owned).collect();
    if cage.remove(COPY) {
        cage.extend([READ, WRITE].map(str::to_owned));
    }
    if cage.contains(WRITE) {
        cage.remove(MKDIR);
    }
    cage
}

/// What to add to the error for a tool that a cage does not let in.
pub(crate) fn hint(name: &str) -> &'static str {
    match name {
        COPY => "; it comes with both file_read and file_write",
        MKDIR => "; it comes with file_write",
        _ => "",
    }
}
