//! What the gate rules on.

use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Aliases, Endpoint, RelativePath};

/// A family of effects that share one kind of target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Reaching a host.
    Net,
    /// Changing a file under the root.
    File,
    /// Changing a memory note.
    Memory,
    /// Showing the user a notification.
    Notify,
    /// Setting a reminder.
    Remind,
    /// Calling another MCP server's tool.
    Mcp,
}

impl Kind {
    /// The kind's name in patterns and in the log.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Net => "net",
            Self::File => "file",
            Self::Memory => "memory",
            Self::Notify => "notify",
            Self::Remind => "remind",
            Self::Mcp => "mcp",
        }
    }
}

/// Whether a network action may change anything at the other end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// A GET, a HEAD, a lookup or a ping.
    Read,
    /// Any other request.
    Write,
}

/// A host that a tool wants to reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetTarget {
    /// The host and port.
    pub endpoint: Endpoint,
    /// What it wants to do there.
    pub access: Access,
}

impl NetTarget {
    /// The same port and access, at `address`.
    pub fn at(&self, address: IpAddr) -> Self {
        Self {
            endpoint: self.endpoint.at(address),
            access: self.access,
        }
    }
}

/// A file that a tool wants to change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileTarget {
    /// The name of the folder that `path` starts from. A grant holds under one root only.
    pub root: Arc<str>,
    /// The path that really changes, after symlinks.
    pub path: RelativePath,
    /// Its other names.
    pub aliases: Aliases,
    /// Whether it is an empty folder that would be made or removed, which is ruled on as a file in it would be.
    pub is_folder: bool,
}

/// A tool of an MCP server that a caller wants to call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct McpTarget {
    /// `server/tool`
    pub path: RelativePath,
    /// What it would be sent, a line for each argument. This is for a human: no rule reads it, and it is not logged.
    pub arguments: Vec<String>,
}

/// A kind and a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Reaching a host.
    Net(NetTarget),
    /// Changing a file.
    File(FileTarget),
    /// Changing a memory note.
    Memory(FileTarget),
    /// Notifying the user.
    Notify,
    /// Reminding the user.
    Remind,
    /// Calling `server/tool`.
    Mcp(McpTarget),
}

impl Action {
    /// Its kind.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Net(_) => Kind::Net,
            Self::File(_) => Kind::File,
            Self::Memory(_) => Kind::Memory,
            Self::Notify => Kind::Notify,
            Self::Remind => Kind::Remind,
            Self::Mcp(_) => Kind::Mcp,
        }
    }

    /// What it does to its target.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Net(NetTarget {
                access: Access::Read, ..
            }) => "read from",
            Self::Net(NetTarget {
                access: Access::Write, ..
            }) => "send to",
            Self::File(FileTarget { is_folder: true, .. }) => "change the folder",
            Self::File(_) => "change",
            Self::Memory(_) => "change the memory note",
            Self::Notify => "notify the",
            Self::Remind => "remind the",
            Self::Mcp(_) => "call",
        }
    }

    /// Its target as text, not escaped.
    pub fn target(&self) -> String {
        match self {
            Self::Net(net) => net.endpoint.to_string(),
            _ => self.path().map_or("user", RelativePath::as_str).to_owned(),
        }
    }

    /// The root that a file is under.
    pub fn root(&self) -> Option<&str> {
        match self {
            Self::File(file) => Some(file.aliases.added_root.as_deref().unwrap_or(&file.root)),
            _ => None,
        }
    }

    /// For an MCP server's tool, whose name alone says little, its arguments. They are not escaped.
    pub fn arguments(&self) -> &[String] {
        match self {
            Self::Mcp(call) => &call.arguments,
            _ => &[],
        }
    }

    /// The file or the note that it changes.
    pub(crate) fn file(&self) -> Option<&FileTarget> {
        if let Self::File(file) | Self::Memory(file) = self {
            Some(file)
        } else {
            None
        }
    }

    /// The folder that it makes or removes.
    pub(crate) fn folder(&self) -> Option<&RelativePath> {
        self.file().filter(|file| file.is_folder).map(|file| &file.path)
    }

    pub(crate) fn path(&self) -> Option<&RelativePath> {
        match self {
            Self::File(FileTarget { path, .. })
            | Self::Memory(FileTarget { path, .. })
            | Self::Mcp(McpTarget { path, .. }) => Some(path),
            Self::Net(_) | Self::Notify | Self::Remind => None,
        }
    }
}

impl fmt::Display for Action {
    /// A verb and its object, safe to show: "change out/a.txt".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}",
            self.verb(),
            nocturn_support::text::escape_line(&self.target())
        )
    }
}

/// What a tool hands to the gate, and gets back inside a [`Permit`](crate::Permit).
pub trait Target {
    /// The action that reaching it amounts to.
    fn action(&self) -> Action;

    /// Whether it is in a run's own scratch space, where nothing is ruled on.
    fn is_scratch(&self) -> bool {
        false
    }
}

impl Target for NetTarget {
    fn action(&self) -> Action {
        Action::Net(self.clone())
    }
}

impl Target for McpTarget {
    fn action(&self) -> Action {
        Action::Mcp(self.clone())
    }
}

/// The user, for a tool that wants to tell them something now.
#[derive(Debug)]
pub struct Notifying;

impl Target for Notifying {
    fn action(&self) -> Action {
        Action::Notify
    }
}

/// The user, for a tool that wants to tell them something later.
#[derive(Debug)]
pub struct Reminding;

impl Target for Reminding {
    fn action(&self) -> Action {
        Action::Remind
    }
}
