//! What the gate rules on.

use std::fmt;
use std::sync::Arc;

use nocturn_support::text::escape_line;
use serde::{Deserialize, Serialize};

use crate::{Access, Aliases, NetTarget, RelativePath};

/// A family of effects that share one kind of target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Reaching a host.
    Net,
    /// Reading, listing or looking at a path under the root.
    Read,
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
    /// Calling a tool of the application that embeds nocturn.
    App,
    /// Sending anything, once a private file has been read.
    Send,
}

impl Kind {
    /// The kind's name in patterns and in the log.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Net => "net",
            Self::Read => "read",
            Self::File => "file",
            Self::Memory => "memory",
            Self::Notify => "notify",
            Self::Remind => "remind",
            Self::Mcp => "mcp",
            Self::App => "app",
            Self::Send => "send",
        }
    }

    /// Whether its targets are under a root, so that a grant holds under one root only.
    pub const fn is_under_root(self) -> bool {
        matches!(self, Self::Read | Self::File)
    }
}

/// A path that a tool wants to read or to change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileTarget {
    /// The name of the folder that `path` starts from. A grant holds under one root only.
    pub root: Arc<str>,
    /// The real path, after symlinks.
    pub path: RelativePath,
    /// Its other names.
    pub aliases: Aliases,
    /// Whether it is a folder that would be listed, made or removed, which is ruled on as a file in it would be.
    pub is_folder: bool,
    /// What would happen to it. This is for a human: no rule reads it.
    pub change: Change,
}

/// What a change does to its path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Change {
    /// It is made or written.
    #[default]
    Write,
    /// It is removed.
    Remove,
    /// It is at one end of the move from the first of these to the second.
    Move(Arc<[String; 2]>),
}

/// A tool of an MCP server or of the application, which a caller wants to call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallTarget {
    /// `server/tool`, or an application's `tool/target`.
    pub path: RelativePath,
    /// What it would be sent, a line for each argument. This is for a human: no rule reads it, and it is not logged.
    pub arguments: Vec<String>,
}

/// Where a marked run wants to send something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SendTarget {
    /// What would carry it there.
    pub by: Box<Action>,
    /// The private files that it may be made of.
    pub files: Vec<String>,
}

/// A kind and a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Reaching a host.
    Net(NetTarget),
    /// Reading a path.
    Read(FileTarget),
    /// Changing a file.
    File(FileTarget),
    /// Changing a memory note.
    Memory(FileTarget),
    /// Notifying the user.
    Notify,
    /// Reminding the user.
    Remind,
    /// Calling `server/tool`.
    Mcp(CallTarget),
    /// Calling an application's tool.
    App(CallTarget),
    /// Sending what may be private.
    Send(SendTarget),
}

impl Action {
    /// Its kind.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Net(_) => Kind::Net,
            Self::Read(_) => Kind::Read,
            Self::File(_) => Kind::File,
            Self::Memory(_) => Kind::Memory,
            Self::Notify => Kind::Notify,
            Self::Remind => Kind::Remind,
            Self::Mcp(_) => Kind::Mcp,
            Self::App(_) => Kind::App,
            Self::Send(_) => Kind::Send,
        }
    }

    /// Its target as text, not escaped.
    pub fn target(&self) -> String {
        match self {
            Self::Net(net) => net.endpoint.to_string(),
            Self::Send(SendTarget { by, .. }) if by.kind() == Kind::Net => by.target(),
            Self::Send(SendTarget { by, .. }) => format!("{}:{}", by.kind().as_str(), by.target()),
            _ => self.path().map_or("user".to_owned(), RelativePath::to_string),
        }
    }

    /// The root that a path is under.
    pub fn root(&self) -> Option<&str> {
        let file = self.file().filter(|_| self.kind().is_under_root())?;
        Some(file.aliases.added_root.as_deref().unwrap_or(&file.root))
    }

    /// The host that it reaches, or sends to.
    pub fn net(&self) -> Option<&NetTarget> {
        match self {
            Self::Net(net) => Some(net),
            Self::Send(send) => send.by.net(),
            _ => None,
        }
    }

    /// Whether it takes what its caller gives it out of the sandbox, and not to the user.
    pub(crate) fn sends(&self) -> bool {
        matches!(self, Self::Net(_) | Self::Mcp(_) | Self::App(_))
    }

    /// Whether it can change anything outside this process.
    pub(crate) fn only_reads(&self) -> bool {
        matches!(
            self,
            Self::Read(_)
                | Self::Net(NetTarget {
                    access: Access::Read,
                    ..
                })
        )
    }

    /// The file or the note that it reads or changes.
    pub(crate) fn file(&self) -> Option<&FileTarget> {
        if let Self::Read(file) | Self::File(file) | Self::Memory(file) = self {
            Some(file)
        } else {
            None
        }
    }

    /// The folder that it lists, makes or removes.
    pub(crate) fn folder(&self) -> Option<&RelativePath> {
        self.file().filter(|file| file.is_folder).map(|file| &file.path)
    }

    pub(crate) fn path(&self) -> Option<&RelativePath> {
        match self {
            Self::Mcp(call) | Self::App(call) => Some(&call.path),
            _ => self.file().map(|file| &file.path),
        }
    }
}

impl fmt::Display for Action {
    /// A verb and its object, safe to show and to log: "change out/a.txt".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.verb(), escape_line(&self.brief_object()))
    }
}

/// What a tool hands to the gate, and gets back inside a [`Permit`](crate::Permit).
pub trait Target {
    /// The action that reaching it amounts to.
    fn action(&self) -> Action;

    /// Whether it is somewhere that nothing is ruled on, such as a run's own scratch space.
    fn is_exempt(&self) -> bool {
        false
    }
}

/// A tool of an MCP server.
#[derive(Debug)]
pub struct McpTarget(pub CallTarget);

impl Target for McpTarget {
    fn action(&self) -> Action {
        Action::Mcp(self.0.clone())
    }
}

/// A tool of the application that embeds nocturn.
#[derive(Debug)]
pub struct AppTarget(pub CallTarget);

impl Target for AppTarget {
    fn action(&self) -> Action {
        Action::App(self.0.clone())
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
