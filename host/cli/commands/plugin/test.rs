//! `nocturn plugin test`

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use nocturn_packages::plugin::{Case, Package};
use nocturn_runtime::{Channel, Observer};
use nocturn_sandbox::Level;
use nocturn_support::lock;
use nocturn_support::text::{escape_block, escape_line};
use nocturn_workspace::Workspace;
use serde::Serialize;

use super::languages::is_stale;
use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Console, style};

#[derive(Serialize)]
struct Outcome {
    name: String,
    passed: bool,
    complaints: Vec<String>,
    /// What the plugin logged.
    log: String,
}

pub async fn run(folder: &Path, only: Option<&str>, global: &Global) -> Result<(), Stop> {
    let package = Package::read(folder)?;
    // Building runs the author's build scripts outside the sandbox, so a test never does it unasked.
    if is_stale(folder, &package) {
        terminal::warn("its sources are newer than what was built from them; run `nocturn plugin build`");
    }
    let mut outcomes = Vec::new();
    for path in Case::find(folder) {
        let name = path.file_stem().unwrap_or_default().display().to_string();
        if only.is_some_and(|text| !name.contains(text)) {
            continue;
        }
        let log = Arc::new(Log::default());
        let open = |scratch: &Path| Workspace::open_for_case(scratch, global.options());
        let ran = Case::check(&path, folder, &package, &open, log.clone()).await;
        let complaints = ran.unwrap_or_else(|error| vec![error.message]);
        let outcome = Outcome {
            name,
            passed: complaints.is_empty(),
            complaints,
            log: lock(&log.0).clone(),
        };
        if !global.json {
            outcome.print()?;
        }
        outcomes.push(outcome);
    }
    if outcomes.is_empty() {
        let named = only
            .map(|text| format!(" with `{text}` in its name"))
            .unwrap_or_default();
        return Err(Stop::usage(format!(
            "there is no case{named} in {}",
            folder.join("tests").display()
        )));
    }
    if global.json {
        writeln!(io::stdout(), "{}", terminal::json_line(&outcomes))?;
    }
    let failed = outcomes.iter().filter(|outcome| !outcome.passed).count();
    terminal::say(&format!("{} passed, {failed} failed.", outcomes.len() - failed));
    if failed == 0 { Ok(()) } else { Err(Stop::Status(1)) }
}

impl Outcome {
    fn print(&self) -> io::Result<()> {
        let (style, word) = if self.passed {
            (style::GOOD, "ok  ")
        } else {
            (style::ERROR, "FAIL")
        };
        let mut text = format!("{style}{word}{style:#} {}\n", escape_line(&self.name));
        let log = (!self.passed && !self.log.is_empty()).then(|| format!("it logged:\n{}", self.log));
        for line in self
            .complaints
            .iter()
            .chain(&log)
            .flat_map(|complaint| complaint.lines())
        {
            text += &format!("     {}\n", escape_block(line));
        }
        anstream::stdout().write_all(text.as_bytes())
    }
}

/// Keeps a case's log, to be shown only if it fails.
#[derive(Default)]
struct Log(Mutex<String>);

impl Observer for Log {
    fn print(&self, _: Channel, bytes: &[u8]) -> io::Result<()> {
        lock(&self.0).push_str(&String::from_utf8_lossy(bytes));
        Ok(())
    }

    fn log(&self, _: &str, _: Option<Level>, line: &str) {
        lock(&self.0).extend([line, "\n"]);
    }

    fn compiling(&self, name: &str) {
        Console::new().compiling(name);
    }

    fn compiling_uncached(&self, name: &str) {
        Console::new().compiling_uncached(name);
    }
}
