//! `nocturn plugin build`

use std::path::Path;

use nocturn_packages::plugin::{self, Language as Code, Package};

use super::describe::Description;
use super::languages::Language;
use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Console};

pub async fn run(folder: &Path, global: &Global) -> Result<(), Stop> {
    // A mistake in the manifest is better found before a long build than after it.
    Package::read_manifest(folder)?;
    // Opened first, since its settings name the variables that a build must not see.
    let workspace = global.open()?;
    if let Some(language) = Language::of(folder) {
        language.build(folder).await?;
    }
    let package = Package::read(folder)?;
    let session = Console::new().session(&workspace);
    let unused = plugin::check(&session, &package).await?;
    if !unused.is_empty() {
        return Err(Stop::usage(format!(
            "`uses` lists {}, which the module never imports; take it out",
            unused.join(", ")
        )));
    }
    if package.language() != Code::Wasm && !plugin::check_source(&session, &package).await? {
        terminal::warn("its tools were not checked against the manifest, because it calls a tool as it is evaluated");
    }
    if global.json {
        return Ok(Description::of_package(&package, None).print(true)?);
    }
    terminal::say(&format!(
        "{} is ready ({}), and matches its manifest.",
        package.manifest.name,
        package.size()
    ));
    Ok(())
}
