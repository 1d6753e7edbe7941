//! The harness. A test makes a [`Scratch`], runs the binary in it, and checks the [`Outcome`]:
//!
//! ```ignore
//! let scratch = Scratch::new();
//! scratch.put("a.txt", "hello");
//! assert_eq!(scratch.js("print(await nocturn.fs.readFile('a.txt'))", &[]).ok(), "hello\n");
//! scratch.call("file_remove", json!({ "path": "a.txt" }), &[]).fails(3, "--allow file:a.txt");
//! ```

mod command;
mod embedded;
mod scratch;
mod served;
mod server;
mod terminal;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

pub use command::{Nocturn, Outcome};
pub use embedded::embedded;
#[cfg(target_os = "linux")]
pub use embedded::embedded_under;
pub use scratch::Scratch;
pub use serde_json::{Value, json};
pub use served::{Response, Served};
pub use server::{Reply, Request, Server};
pub use terminal::Terminal;
pub use tree::{Tree, set_mode, tree};

/// The binary under test. `scripts/faults` names a release build.
pub const BINARY: &str = match option_env!("NOCTURN_TEST_BINARY") {
    Some(path) => path,
    None => env!("CARGO_BIN_EXE_nocturn"),
};

/// Long enough for a loaded machine: it only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// The same for a whole process, which may be building a plugin or running a long form of a fault test.
const LONGEST_RUN: Duration = Duration::from_secs(3600);

/// A file of this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Waits until `probe` finds something.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// What `work` gives, unless it takes longer than `limit`. Its thread is then left behind.
#[track_caller]
pub fn within<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (send, result) = channel();
    std::thread::spawn(move || drop(send.send(work())));
    let result = result.recv_timeout(limit);
    assert!(
        !matches!(result, Err(RecvTimeoutError::Disconnected)),
        "its thread panicked"
    );
    result.ok()
}

/// Fails, showing all of `text`, unless `part` is in it.
#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
