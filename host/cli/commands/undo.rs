//! `nocturn undo`

use std::io::{self, Write};

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Console};

pub const EXAMPLES: &str = "\
Examples:
  nocturn run --preview --mnt notes tidy.js
  nocturn undo    # needs no --mnt";

pub async fn run(global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    if let Some(Ok(_)) = workspace.recovery() {
        // That is the change which the user had in mind, and not the one before it.
        terminal::say("Nothing more was undone.");
        return Ok(());
    }
    let done = nocturn_runtime::undo(&Console::new().session(&workspace)).await?;
    if global.json {
        writeln!(io::stdout(), "{}", terminal::json_line(&done))?;
    } else {
        terminal::show_change(&done.list, &format!("Undone. The steps back: {}.", done.summary));
    }
    Ok(())
}
