//! Files, by every route: the tools, open files, and the folders beside the root.

mod added;
mod copies;
mod details;
mod folders;
mod limits;
#[cfg(target_os = "linux")]
mod model;
mod places;
mod replacement;
mod requests;
mod tools;

use crate::support::{Outcome, Scratch, Value};

const ALLOW: &str = "--allow=file:*";

/// `code(() => …)` prints what a function returns, or the code of its error.
const HELPERS: &str = "const fs = require('fs');
    const code = (step) => { try { print(step() ?? 'ok') } catch (error) { print(error.code) } };";

/// Calls a tool with every path permitted, and with errors as JSON.
fn call(scratch: &Scratch, tool: &str, args: Value) -> Outcome {
    scratch.call(tool, args, &[ALLOW, "--json"])
}

fn script(code: &str) -> String {
    format!("{HELPERS}{code}")
}

fn run(scratch: &Scratch, code: &str, flags: &[&str]) -> Outcome {
    scratch.js(&script(code), flags)
}
