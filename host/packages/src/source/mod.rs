//! Plugins and skills that come from a git repository or an archive, and the lock file that pins them.
//!
//! A source is fetched into a temporary folder, and is then installed as any folder is. Nothing of it is run on the way.

mod address;
mod archive;
mod fetched;
mod git;
mod lock;
mod pinned;
mod proposal;
mod snapshot;
mod spec;
mod unpacker;

pub use address::Address;
#[doc(hidden)]
pub use archive::unpack_whole;
pub use fetched::{Fetched, Fetcher, Progress};
pub(crate) use lock::LockEdit;
pub use lock::{Entry, Kind, Lock, Origin};
pub use pinned::{Commit, Sha256};
pub use proposal::{Candidate, Proposal, Update};
pub use snapshot::FileChanges;
pub use spec::{Reference, Source, Subfolder};
