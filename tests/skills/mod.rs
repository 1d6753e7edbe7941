//! Skills: installing them as they are found in the wild, checking them, and running their scripts.

mod bounds;
mod check;
mod install;
mod links;
mod not_for_models;
mod of_plugins;
mod run;
mod shipped;

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Outcome, Scratch, Value};

/// A `SKILL.md` that follows the specification, but for what `fields` add to its front matter.
fn text(name: &str, fields: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}\n{fields}\n---\nDo {name}.\n")
}

/// Writes a skill in `folder`, and named after it.
fn write(scratch: &Scratch, folder: &str, fields: &str) {
    scratch.write(
        &format!("{folder}/SKILL.md"),
        text(folder.rsplit('/').next().unwrap(), fields),
    );
}

fn link(scratch: &Scratch, path: &str, target: &str) {
    fs::create_dir_all(scratch.path(path).parent().unwrap()).unwrap();
    symlink(target, scratch.path(path)).unwrap();
}

fn install(scratch: &Scratch, folder: &str) -> Outcome {
    scratch.run(&["skill", "install", "-y", folder])
}

fn installed(scratch: &Scratch) -> Vec<String> {
    let list = scratch.run(&["skill", "list", "--json"]).json();
    list.as_array()
        .unwrap()
        .iter()
        .map(|skill| skill["name"].as_str().unwrap().to_owned())
        .collect()
}

fn show(scratch: &Scratch, name: &str) -> Value {
    scratch.run(&["skill", "show", name, "--json"]).json()
}

fn run(scratch: &Scratch, name: &str, script: &str, rest: &[&str]) -> Outcome {
    scratch.run(&[&["skill", "run", name, script], rest].concat())
}

/// A script that writes the file `a`, which takes a grant.
const WRITER: &str = "await nocturn.fs.writeFile('a', 'x')";

fn grant(scratch: &Scratch, skill: &str) {
    scratch
        .run(&["grants", "add", "file:a", "--for", &format!("skill:{skill}")])
        .ok();
}
