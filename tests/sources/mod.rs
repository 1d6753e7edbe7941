//! Installing from git and from archives, and the lock that pins both. Git is real, and so are the servers.

mod archives;
mod git;
mod sync;
mod update;

use std::fs;

use crate::support::{Outcome, Scratch, Tree, Value, tree};

/// Runs git in `folder`, and returns what it printed.
#[track_caller]
fn git(scratch: &Scratch, folder: &str, args: &[&str]) -> String {
    let mut command = scratch.command("git");
    command.args(["-C", folder, "-c", "user.name=t", "-c", "user.email=t@example.com"]);
    let output = command.args(args).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Commits all that is in `folder`, and returns the commit.
pub fn commit(scratch: &Scratch, folder: &str) -> String {
    git(scratch, folder, &["init", "--quiet", "--initial-branch=main"]);
    git(scratch, folder, &["add", "--all"]);
    git(
        scratch,
        folder,
        &["commit", "--quiet", "--allow-empty", "--message=Change"],
    );
    git(scratch, folder, &["rev-parse", "HEAD"])
}

pub fn url(scratch: &Scratch, folder: &str) -> String {
    format!("file://{}", scratch.path(folder).display())
}

/// Commits a version of the plugin `greet`, whose tool returns `word`.
fn publish(scratch: &Scratch, word: &str, fields: &str) -> String {
    scratch.plugin("greet", fields, &format!("() => '{word}'"));
    commit(scratch, "greet")
}

fn greeting(scratch: &Scratch) -> String {
    scratch.run(&["call", "greet_run"]).ok()
}

fn skill(name: &str, fields: &str, instructions: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}\n{fields}\n---\n{instructions}\n")
}

fn install(scratch: &Scratch, kind: &str, source: &str, flags: &[&str]) -> Outcome {
    scratch.run(&[&[kind, "install", "-y", source], flags].concat())
}

fn show(scratch: &Scratch, kind: &str, name: &str) -> Value {
    scratch.run(&[kind, "show", name, "--json"]).json()
}

/// The entries of the workspace's lock.
fn locked(scratch: &Scratch) -> Vec<Value> {
    let lock: Value = scratch.read("workspace/nocturn.lock").parse().unwrap();
    lock["installs"].as_array().unwrap().clone()
}

/// Runs the binary, and checks that it leaves the workspace as it was, and no temporary file.
#[track_caller]
fn changes_nothing(scratch: &Scratch, args: &[&str]) -> Outcome {
    fs::create_dir_all(scratch.path("tmp")).unwrap();
    let before = tree(&scratch.path("workspace"));
    let outcome = scratch.nocturn(args).env("TMPDIR", scratch.path("tmp")).run();
    assert_eq!(tree(&scratch.path("workspace")), before, "{outcome}");
    assert_eq!(tree(&scratch.path("tmp")), Tree::new(), "{outcome}");
    outcome
}
