//! The gate: may this caller reach this target? Policy answers first, then grants, then a human.
//!
//! A tool names its target to a [`Call`] and gets back a [`Permit`], which nothing else can make. The gate knows
//! nothing of what tools do, or of guests.

mod action;
mod approver;
mod audit;
mod caller;
mod endpoint;
mod feedback;
mod folders;
mod gate;
mod grants;
mod install_id;
mod links;
mod path;
mod pattern;
mod permit;
mod policy;

pub use action::{Access, Action, FileTarget, Kind, McpTarget, NetTarget, Notifying, Reminding, Target};
pub use approver::{Answer, Approver, Nobody, Question, Recall, Review, Scope};
pub use audit::{AuditLog, Entry, Verdict};
pub use caller::Caller;
pub use endpoint::{Endpoint, Host, is_private};
pub use feedback::{Conclusion, Feedback};
pub use folders::{AddedFolder, Folders};
pub use gate::{Batch, Call, Deferred, Denial, Gate, LogFull, Principal, Run};
pub use grants::{Grant, Grants, Revoked};
pub use install_id::InstallId;
pub use links::{Aliases, Links, PathRule};
pub use path::RelativePath;
pub use pattern::{EntryKind, HostPattern, PathPattern, Pattern};
pub use permit::{
    Checked, FolderTarget, MakeFolder, MoveTarget, Permit, Read, ReadTarget, RootId, Subtree, TreeTarget, Write,
    WriteTarget,
};
pub use policy::Policy;

#[cfg(doctest)]
#[doc = include_str!("forgeries.md")]
struct Forgeries;
