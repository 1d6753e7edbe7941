//! `--preview` and `nocturn undo`.

mod crashes;
mod effects;
mod equivalence;
mod meanwhile;
mod served;
mod showing;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::support::{Outcome, Scratch, Terminal};

const APPLY: [&str; 4] = ["--preview", "-y", "--allow=file:*", "--allow=memory:*"];

/// Short names for a script's calls. `attempt` prints a call's result, or its error.
const HELPERS: &str = "const write = (path, content, more) => nocturn.call('file_write', { path, content, ...more });
    const read = (path) => nocturn.call('file_read', { path }), remove = (path) => nocturn.call('file_remove', { path });
    const move = (from, to) => nocturn.call('file_move', { from, to });
    const attempt = (call) => { try { print(call()) } catch (error) { print(`${error.code}: ${error.message}`) } };";

fn run(scratch: &Scratch, code: &str, flags: &[&str]) -> Outcome {
    scratch.js(&format!("{HELPERS}{code}"), flags)
}

/// Previews `code` at a terminal.
fn at_terminal(scratch: &Scratch, code: &str, flags: &[&str]) -> Terminal {
    let code = format!("{HELPERS}{code}");
    scratch
        .nocturn(&[&["run", "--preview", "-e", &code], flags].concat())
        .env("NO_COLOR", "1")
        .in_terminal()
}

/// Each path below a folder, with its type and mode, and its content or its target.
type Tree = BTreeMap<PathBuf, String>;

fn tree(folder: &Path) -> Tree {
    let describe = |entry: walkdir::DirEntry| {
        let path = entry.path();
        let mode = entry.metadata().unwrap().permissions().mode();
        let content = match entry.file_type() {
            kind if kind.is_symlink() => fs::read_link(path).unwrap().display().to_string(),
            kind if kind.is_file() => fs::read(path).unwrap().escape_ascii().to_string(),
            _ => String::new(),
        };
        (
            path.strip_prefix(folder).unwrap().to_owned(),
            format!("{mode:o} {content}"),
        )
    };
    WalkDir::new(folder)
        .min_depth(1)
        .into_iter()
        .map(Result::unwrap)
        .map(describe)
        .collect()
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}
