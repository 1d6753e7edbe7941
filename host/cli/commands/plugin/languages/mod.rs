//! What differs between languages: the files of a new plugin, and how its sources become its code.
//!
//! A build runs the author's own toolchain on the author's own sources, outside the sandbox.

mod go;
mod js;
mod python;
mod rust;
pub mod survey;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::Stdio;

use nocturn_packages::plugin::Package;
use nocturn_support::process::Command;

use crate::exit::Stop;

/// What stands for the plugin's name in a template. It is a valid name, so the templates build as they are.
const PLACEHOLDER: &str = "my-plugin";

/// What stands for the name of its crate or module.
const PACKAGE_PLACEHOLDER: &str = "plugin-my-plugin";

/// Each file of a new plugin: its path and its text.
type Template = &'static [(&'static str, &'static str)];

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Language {
    Rust,
    #[value(alias = "javascript")]
    Js,
    Go,
    #[value(alias = "py")]
    Python,
}

impl Language {
    /// The language whose toolchain builds the plugin in `folder`, if it has a build step.
    pub fn of(folder: &Path) -> Option<Self> {
        let marks = [
            ("Cargo.toml", Self::Rust),
            ("go.mod", Self::Go),
            ("package.json", Self::Js),
        ];
        marks
            .into_iter()
            .find(|(file, _)| folder.join(file).exists())
            .map(|(_, language)| language)
    }

    pub fn template(self) -> Template {
        match self {
            Self::Rust => rust::TEMPLATE,
            Self::Js => js::TEMPLATE,
            Self::Go => go::TEMPLATE,
            Self::Python => python::TEMPLATE,
        }
    }

    /// Writes `plugin.wasm` or `plugin.js` into `folder`.
    pub async fn build(self, folder: &Path) -> Result<(), Stop> {
        match self {
            Self::Rust => rust::build(folder).await,
            Self::Js => js::build(folder).await,
            Self::Go => go::build(folder).await,
            Self::Python => Ok(()),
        }
    }
}

/// A template's text, for the plugin `name`.
pub fn fill(text: &str, name: &str) -> String {
    // rustc warns of a crate whose name has a capital, or two separators in a row.
    let words = ["plugin"]
        .into_iter()
        .chain(name.split(['-', '_']).filter(|word| !word.is_empty()));
    let package = words.collect::<Vec<_>>().join("-").to_lowercase();
    text.split(PACKAGE_PLACEHOLDER)
        .map(|part| part.replace(PLACEHOLDER, name))
        .collect::<Vec<_>>()
        .join(&package)
}

/// Whether a source in `folder` or its `src/` has changed since `package` was built.
pub fn is_stale(folder: &Path, package: &Package) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let is_source = |path: &Path| {
        path.extension()
            .is_some_and(|end| ["rs", "go", "ts", "js"].iter().any(|it| end == *it))
    };
    let files = [
        walkdir::WalkDir::new(folder).max_depth(1),
        walkdir::WalkDir::new(folder.join("src")),
    ];
    let mut sources = files
        .into_iter()
        .flatten()
        .flatten()
        .filter(|file| is_source(file.path()));
    Language::of(folder).is_some() && sources.any(|file| modified(file.path()) > modified(package.code_path()))
}

/// Runs one of a toolchain's programs in `folder`, and returns its stdout. Its stderr is the user's.
///
/// `remedy` says how to install the program.
async fn toolchain(command: &mut Command, folder: &Path, remedy: &str) -> Result<Vec<u8>, Stop> {
    let program = command.as_std().get_program().display().to_string();
    let unstarted = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => Stop::failed(format!(
            "this plugin is built with {program}, which is not installed; {remedy}"
        )),
        _ => Stop::failed(format!("cannot start {program}: {error}")),
    };

    let child = command
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn();
    let output = child.map_err(unstarted)?.wait_with_output().await?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(Stop::failed(format!("{program} failed ({})", output.status)))
    }
}
