//! What an interface is told while a session runs.

use std::io;

use nocturn_sandbox::Level;

/// Which of a program's two streams something was printed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// `console.log` and the like.
    Stdout,
    /// `console.error` and the like.
    Stderr,
}

/// Whoever shows a session to a person. All the text that it gets may be a guest's, and none of it is escaped.
pub trait Observer: Send + Sync {
    /// A script printed something, which need not be text or end with a whole character. An error ends the script.
    fn print(&self, _: Channel, _bytes: &[u8]) -> io::Result<()> {
        Ok(())
    }

    /// A plugin logged a line, with no level if it only printed it.
    fn log(&self, _plugin: &str, _: Option<Level>, _line: &str) {}

    /// Something is amiss that does not stop the run.
    fn warn(&self, _text: &str) {}

    /// A module is not in the cache, so there will be a wait.
    fn compiling(&self, _name: &str) {}

    /// The same, for a module that cannot be cached, so that every start will wait.
    fn compiling_uncached(&self, name: &str) {
        self.compiling(name);
    }
}
