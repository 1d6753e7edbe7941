//! `nocturn plugin new`

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use nocturn_tool::Name;

use super::languages::{Language, fill};
use crate::exit::Stop;
use crate::terminal;

/// Leaves room for the longest of the templates' tool names.
const LONGEST_NAME: usize = 48;

pub fn run(name: &Name, language: Language) -> Result<(), Stop> {
    name.ensure_free("a plugin").map_err(Stop::usage)?;
    if name.len() > LONGEST_NAME || name.starts_with('-') {
        return Err(Stop::usage(format!(
            "choose a name of at most {LONGEST_NAME} characters that does not start with -"
        )));
    }
    let folder = Path::new(&**name);
    fs::create_dir(folder).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Stop::usage(format!("{name} already exists here; choose another name")),
        _ => Stop::failed(format!("cannot make the folder {name}: {error}")),
    })?;
    let write = |(file, text): &(&str, &str)| -> io::Result<()> {
        let path = folder.join(file);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, fill(text, name))
    };
    if let Err(error) = language.template().iter().try_for_each(write) {
        let _ = fs::remove_dir_all(folder);
        return Err(Stop::failed(format!("cannot write into {name}: {error}")));
    }
    let steps = ["build", "test", "install"]
        .map(|step| format!("  nocturn plugin {step} {name}\n"))
        .concat();
    terminal::say(&format!(
        "Made {name}/. Next:\n{steps}  nocturn call {name}_greet --arg name=world"
    ));
    Ok(())
}
