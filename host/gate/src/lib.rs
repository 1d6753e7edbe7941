//! The gate: may this caller reach this target? Policy answers first, then grants, then a human.
//!
//! A tool names its target to a [`Call`] and gets back a [`Permit`], which nothing else can make. The gate knows
//! nothing of what tools do, or of guests.

mod action;
mod approver;
mod arguments;
mod audit;
mod caller;
mod ceilings;
mod defaults;
mod endpoint;
mod feedback;
mod folders;
mod gate;
mod grants;
mod install_id;
mod links;
mod mark;
mod net_target;
mod path;
mod pattern;
mod permit;
mod policy;
mod wording;
mod written_action;

pub use action::{
    Action, AppTarget, CallTarget, Change, FileTarget, Kind, McpTarget, Notifying, Reminding, SendTarget, Target,
};
pub use approver::{Answer, Approver, Nobody, Question, Recall, Review, Scope};
pub use arguments::argument_lines;
pub use audit::{AuditLog, Entry, Subject, Verdict};
pub use caller::Caller;
pub use ceilings::Ceilings;
pub use defaults::{Decision, DefaultRule};
pub use endpoint::{Endpoint, Host, is_private};
pub use feedback::{Conclusion, Feedback};
pub use folders::{AddedFolder, Folders};
pub use gate::{Batch, Call, Deferred, Denial, Ending, Explanation, Gate, LogFull, Principal, Run, Sending, View};
pub use grants::{Grant, Grants, Revoked};
pub use install_id::InstallId;
pub use links::{Aliases, Links, PathRule};
pub use mark::Mark;
pub use net_target::{Access, HttpRequest, Method, NetTarget};
pub use path::RelativePath;
pub use pattern::{EntryKind, HostPattern, NetPattern, PathPattern, Pattern};
pub use permit::{
    Checked, FolderTarget, MakeFolder, MoveTarget, Permit, Read, ReadTarget, RootId, Subtree, TreeTarget, Write,
    WriteTarget,
};
pub use policy::{Flags, Policy};
pub use written_action::WrittenAction;

#[cfg(doctest)]
#[doc = include_str!("forgeries.md")]
struct Forgeries;
