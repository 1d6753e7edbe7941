//! `nocturn init`

use std::io::ErrorKind;

use nocturn_support::layout;
use nocturn_support::store::{self, StoreError};

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  nocturn init
  nocturn init -w ~/work    # for the workspace in that folder";

const SETTINGS: &str = include_str!("init.toml");

pub fn run(global: &Global) -> Result<(), Stop> {
    let named = global.folder()?;
    let path = layout::create(&named)
        .map_err(StoreError::io("make", &named))?
        .join(layout::CONFIG);
    match store::create(&path, SETTINGS.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            return Err(Stop::failed(format!(
                "{} exists, and was left as it is",
                path.display()
            )));
        }
        written => written.map_err(StoreError::io("write", &path))?,
    }
    terminal::say(&format!(
        "Wrote {}. It hides .env files and keys, and turns on Node mode; edit it to add your own rules.",
        path.display()
    ));
    Ok(())
}
