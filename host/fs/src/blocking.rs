//! Doing work on files without holding up the runtime.

use nocturn_tool::{Code, ToolError};
use tokio::runtime::{Handle, RuntimeFlavor};

/// How long some work can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    /// A few system calls that move little data and flush nothing.
    Brief,
    /// Anything else.
    Long,
}

impl Work {
    /// That of reading or writing so many bytes.
    pub fn on(bytes: u64) -> Self {
        if bytes <= 64 << 10 { Self::Brief } else { Self::Long }
    }
}

/// Does `work`, which is given a way to ask whether its result is still wanted. Long work should ask.
///
/// Going to another thread costs several times what brief work does, so a runtime with one thread does that in place.
/// One with several serves many callers, of whom none may wait for another's slow disk.
pub async fn blocking<T: Send + 'static>(
    length: Work,
    work: impl FnOnce(&dyn Fn() -> bool) -> Result<T, ToolError> + Send + 'static,
) -> Result<T, ToolError> {
    if length == Work::Brief && Handle::current().runtime_flavor() == RuntimeFlavor::CurrentThread {
        return work(&|| true);
    }
    let (sender, receiver) = tokio::sync::oneshot::channel();
    tokio::task::spawn_blocking(move || {
        let result = work(&|| !sender.is_closed());
        sender.send(result).ok();
    });
    receiver
        .await
        .unwrap_or_else(|_| Err(Code::Failed.because("the host is shutting down")))
}
