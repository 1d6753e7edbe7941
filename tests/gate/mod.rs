//! The gate: rules, grants, questions, private files and the log.

mod approvals;
mod approver;
mod audit;
mod ceilings;
mod credentials;
mod explain;
mod grants;
mod leaks;
mod linked_rules;
mod policy;
mod private;
mod questions;
mod reads;
mod requests;
mod summary;

use crate::support::{Reply, Scratch, Server};

const FILES: &str = "--allow=file:*";

/// A root with a little of everything.
fn project() -> Scratch {
    let scratch = Scratch::new();
    for (path, text) in [
        (".env", "A=1"),
        ("keys/id", "key"),
        ("src/main.rs", "fn"),
        ("notes/pay.md", "salary"),
    ] {
        scratch.put(path, text);
    }
    scratch
}

fn server() -> Server {
    Server::http(|_| Reply::ok("fine"))
}

/// Evaluates each expression in one script that has `fs`, and checks its value or its error's code.
#[track_caller]
fn check(scratch: &Scratch, flags: &[&str], cases: &[(&str, &str)]) {
    let lines = cases.iter().map(|(code, _)| {
        format!("try {{ print(String((await ({code})) ?? 'ok')) }} catch (error) {{ print(error.code ?? error) }}\n")
    });
    let printed = scratch
        .js(&format!("import fs from 'fs';\n{}", String::from_iter(lines)), flags)
        .ok();
    assert_eq!(
        Vec::from_iter(cases.iter().map(|(code, _)| *code).zip(printed.lines())),
        cases
    );
}
