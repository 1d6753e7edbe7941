//! Shows one turn of a chat as it happens: the model's words on stdout, and its reasoning and calls on stderr.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

use anstyle::Style;
use nocturn_assistant::ChatObserver;
use nocturn_model::Progress;
use nocturn_runtime::{Call, Channel, Observer};
use nocturn_sandbox::Level;
use nocturn_support::lock;
use nocturn_support::text::{clip, escape_block, escape_line};
use nocturn_tool::ToolError;
use tokio::sync::Notify;

use super::style::{BOLD, DIM, ERROR, PLAIN};
use super::{Console, count, output_queue, warn};

/// How many of the calls under one of the model's are shown. A script can make thousands.
const MOST_NESTED: usize = 20;

/// In characters.
const LONGEST_LINE: usize = 200;

pub struct ChatDisplay {
    console: std::sync::Arc<Console>,
    shows_words: bool,
    state: Mutex<State>,
    broken: Notify,
}

#[derive(Default)]
struct State {
    /// The stream that is being written to, and whether it is at the start of a line.
    open: Option<(Channel, bool)>,
    /// The calls that are shown and have not ended, each with its depth.
    depths: HashMap<u64, usize>,
    /// How many calls there have been under the model's current one.
    nested: usize,
    failure: Option<io::Error>,
}

impl ChatDisplay {
    pub fn new(shows_words: bool) -> Self {
        Self {
            console: Console::new(),
            shows_words,
            state: Mutex::default(),
            broken: Notify::new(),
        }
    }

    pub fn show(&self, progress: Progress<'_>) {
        let mut state = lock(&self.state);
        match progress {
            Progress::Text(piece) if self.shows_words => state.stream(Channel::Stdout, piece),
            Progress::Reasoning(piece) if self.shows_words => state.stream(Channel::Stderr, piece),
            Progress::Text(_) | Progress::Reasoning(_) => {}
            Progress::Warning(text) => {
                state.end_line();
                warn(text);
            }
        }
        if state.failure.is_some() {
            self.broken.notify_one();
        }
    }

    /// Returns once stdout has refused some words. [`Self::finish`] then says why.
    pub async fn until_broken(&self) {
        self.broken.notified().await;
    }

    /// Ends the last line, and says whether all the words got out.
    pub fn finish(&self) -> io::Result<()> {
        let mut state = lock(&self.state);
        state.end_line();
        state.failure.take().map_or(Ok(()), Err)
    }
}

impl State {
    fn stream(&mut self, to: Channel, piece: &str) {
        if self.open.is_some_and(|(open, _)| open != to) {
            self.end_line();
        }
        // Many models start with blank lines, where their reasoning was.
        let piece = if self.open.is_none() {
            piece.trim_start_matches('\n')
        } else {
            piece
        };
        if !piece.is_empty() {
            self.open = Some((to, piece.ends_with('\n')));
            self.write(to, piece);
        }
    }

    fn end_line(&mut self) {
        if let Some((to, false)) = self.open.take() {
            self.write(to, "\n");
        }
    }

    fn write(&mut self, to: Channel, text: &str) {
        let written = match to {
            Channel::Stderr => return drop(write!(anstream::stderr(), "{DIM}{}{DIM:#}", escape_block(text))),
            Channel::Stdout if io::stdout().is_terminal() => output_queue::write(to, escape_block(text).as_bytes()),
            Channel::Stdout => output_queue::write(to, text.as_bytes()),
        };
        self.failure = self.failure.take().or(written.err());
    }

    /// Writes `head`, and as much of `text` as suits one line.
    fn line(&mut self, depth: usize, (style, head): (Style, &str), text: &str) {
        self.end_line();
        let text = clip(text.trim(), 4 * LONGEST_LINE)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let indent = "  ".repeat(depth);
        let text = clip(&text, LONGEST_LINE);
        let line = format!(
            "{indent}{style}{}{style:#} {DIM}{}{DIM:#}\n",
            escape_line(head),
            escape_line(&text)
        );
        let _ = anstream::stderr().write_all(line.as_bytes());
    }
}

impl Observer for ChatDisplay {
    /// What a model's script prints is its result, so nothing comes here.
    fn print(&self, _: Channel, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn log(&self, plugin: &str, level: Option<Level>, line: &str) {
        self.console.log(plugin, level, line);
    }

    fn warn(&self, text: &str) {
        self.console.warn(text);
    }

    fn compiling(&self, name: &str) {
        self.console.compiling(name);
    }

    fn compiling_uncached(&self, name: &str) {
        self.console.compiling_uncached(name);
    }
}

impl ChatObserver for ChatDisplay {
    fn call_began(&self, number: u64, &Call { parent, tool, .. }: &Call<'_>, args: &str) {
        let mut state = lock(&self.state);
        state.nested = if parent.is_some() { state.nested + 1 } else { 0 };
        if state.nested <= MOST_NESTED {
            let depth = parent
                .and_then(|parent| state.depths.get(&parent))
                .map_or(0, |depth| depth + 1);
            state.depths.insert(number, depth);
            state.line(
                depth,
                (if depth == 0 { BOLD } else { PLAIN }, &format!("→ {}", clip(tool, 64))),
                args,
            );
        }
    }

    fn call_reported(&self, nocturn_mcp_client::Progress { done, total, message }: &nocturn_mcp_client::Progress) {
        let mut state = lock(&self.state);
        if state.nested < MOST_NESTED {
            state.nested += 1;
            let total = total.map(|total| format!("/{total}")).unwrap_or_default();
            state.line(
                1,
                (DIM, "…"),
                &format!("{done}{total} {}", message.as_deref().unwrap_or_default()),
            );
        }
    }

    fn call_ended(&self, number: u64, result: &Result<String, ToolError>) {
        let mut state = lock(&self.state);
        let Some(depth) = state.depths.remove(&number) else {
            return;
        };
        if depth == 0 && state.nested > MOST_NESTED {
            let more = format!(
                "and {}, which `nocturn log` has",
                count(state.nested - MOST_NESTED, "more call")
            );
            state.line(1, (DIM, "…"), &more);
        }
        match result {
            Ok(text) if depth == 0 && !text.is_empty() => state.line(1, (DIM, "←"), text),
            Ok(_) => {}
            Err(error) => state.line(
                depth + 1,
                (ERROR, &format!("✗ {}:", error.code.as_str())),
                &error.message,
            ),
        }
    }
}
