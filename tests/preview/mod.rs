//! `--preview` and `nocturn undo`.

mod crashes;
mod effects;
mod equivalence;
mod meanwhile;
mod served;
mod showing;

use crate::support::{Outcome, Scratch, Terminal, Tree, set_mode, tree};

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
