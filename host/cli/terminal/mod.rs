//! Everything that reaches a person's eyes. Results go to stdout and all else to stderr.
//!
//! Any text here may be a guest's, so it is escaped on its way out. The one exception is a result on a stdout that is
//! not a terminal, which is data for another program and stays exact.

mod approver;
mod change;
mod chat_display;
mod confirm;
mod console;
pub mod editor;
mod escaper;
mod fetching;
mod indexing;
mod output_queue;
mod stdin;
mod streams;
mod table;
mod tty;

use std::io::{self, IsTerminal, Write};

use anstyle::Style;
pub use approver::{PAUSE, TerminalApprover, choose};
pub use change::show_change;
pub use chat_display::ChatDisplay;
pub use confirm::{ask_hidden, confirm, confirm_removal};
pub use console::Console;
pub use fetching::show_fetching;
pub use indexing::show_indexing;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use nocturn_gate::Grant;
use nocturn_support::text::{clip, escape_block, is_unprintable};
use serde::Serialize;
use serde::de::IgnoredAny;
pub use stdin::StandardInput;
pub use streams::StandardStreams;
pub use table::Table;
pub use tty::Tty;

/// Colours. `anstream` removes them under `NO_COLOR`, and where there is no terminal.
pub mod style {
    use anstyle::{AnsiColor, Style};

    pub const PLAIN: Style = Style::new();
    pub const BOLD: Style = Style::new().bold();
    pub const DIM: Style = Style::new().dimmed();
    pub const GOOD: Style = AnsiColor::Green.on_default();
    pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
    pub const ERROR: Style = AnsiColor::Red.on_default().bold();
}

/// Writes a line to stderr. If that fails, there is nowhere left to say so.
pub fn say(text: &str) {
    let _ = writeln!(io::stderr(), "{}", escape_block(text));
}

/// Writes `label: text` to stderr.
pub fn labelled(style: Style, label: &str, text: &str) {
    let line = format!("{style}{}:{style:#} {}\n", escape_block(label), escape_block(text));
    let _ = anstream::stderr().write_all(line.as_bytes());
}

pub fn warn(text: &str) {
    labelled(style::WARNING, "warning", text);
}

/// Writes a call's result to stdout. With `json`, one that is not JSON becomes a JSON string.
pub fn result(bytes: &[u8], json: bool) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    let text = || String::from_utf8_lossy(bytes);
    if json && serde_json::from_slice::<IgnoredAny>(bytes).is_err() {
        writeln!(stdout, "{}", json_line(&text()))?;
    } else if stdout.is_terminal() {
        let end = if bytes.is_empty() || bytes.ends_with(b"\n") {
            ""
        } else {
            "\n"
        };
        write!(stdout, "{}{end}", escape_block(&text()))?;
    } else {
        stdout.write_all(bytes)?;
    }
    stdout.flush()
}

/// JSON on one line, in which nothing can act on a terminal.
pub fn json_line(value: &impl Serialize) -> String {
    let mut line = String::new();
    for c in serde_json::to_string(value).unwrap_or_default().chars() {
        if is_unprintable(c) {
            line.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            line.push(c);
        }
    }
    line
}

/// The start of a description, for a table.
pub fn summary(text: &str) -> String {
    clip(text.trim().lines().next().unwrap_or_default(), 100).into_owned()
}

/// "1 skill", or "2 skills".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A sentence to add about grants that went with a plugin or a skill, if any did.
pub fn dropped(grants: &[Grant]) -> String {
    let patterns: Vec<_> = grants.iter().map(|grant| grant.pattern.to_string()).collect();
    if grants.is_empty() {
        String::new()
    } else {
        format!(" Dropped its grants: {}", patterns.join(", "))
    }
}

/// A moment on the user's own clock.
pub fn local_time(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%F %T").to_string()
}
