//! A plugin's printing, which is its log.

use std::sync::Mutex;

use nocturn_sandbox::{Level, Stream};
use nocturn_support::lock;

use crate::Context;

/// Hands a plugin's printing to the observer line by line, so that each line can be shown as the plugin's.
pub(super) struct PluginLog<'a> {
    plugin: &'a str,
    context: &'a Context,
    /// Whether its log functions carry pieces of a stream, as QuickJS's do, and not whole messages.
    logs_streams: bool,

    unfinished: Mutex<Vec<u8>>,
}

impl<'a> PluginLog<'a> {
    pub(super) fn new(plugin: &'a str, context: &'a Context, logs_streams: bool) -> Self {
        Self {
            plugin,
            context,
            logs_streams,
            unfinished: Mutex::default(),
        }
    }

    fn emit(&self, level: Option<Level>, text: &[u8]) {
        let mut text = String::from_utf8_lossy(text).into_owned();
        let session = &self.context.session;
        session.runtime.world.secrets.censor(&mut text);
        for line in text.lines() {
            session.observer.log(self.plugin, level, line);
        }
        if self.context.is_from_guest && !text.is_empty() {
            session
                .interceptors
                .iter()
                .for_each(|it| it.nested_log(self.plugin, level, &text));
        }
    }

    pub(super) fn print(&self, stream: Stream, bytes: &[u8]) {
        match stream {
            Stream::Log(level) if !self.logs_streams => self.emit(Some(level), bytes),
            _ => {
                let (lines, rest) =
                    bytes.split_at(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1));
                let mut unfinished = lock(&self.unfinished);
                if !lines.is_empty() {
                    unfinished.extend(lines);
                    self.emit(None, &std::mem::take(&mut *unfinished));
                }
                unfinished.extend(rest);
            }
        }
    }
}

impl Drop for PluginLog<'_> {
    fn drop(&mut self) {
        self.emit(None, &lock(&self.unfinished));
    }
}
