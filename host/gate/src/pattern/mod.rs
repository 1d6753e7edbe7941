//! `KIND:PATTERN`, the language of rules and grants. Each kind of target has its own matcher.

mod glob;
mod host;
mod misreading;
mod path;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

pub use host::HostPattern;
pub use misreading::EntryKind;
use nocturn_support::text::suggestion;
pub use path::PathPattern;

use crate::{Access, Action, Host, Kind};

const KINDS: [&str; 7] = ["net", "net-read", "file", "memory", "notify", "remind", "mcp"];

/// How generously a pattern is read, which depends on what a match leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    /// For an allow or a grant: a wildcard host does not cover this machine or its network.
    Narrow,
    /// As written.
    Plain,
    /// For a deny or an ask: no port means every port, letter case is ignored, and any name of a path counts.
    Broad,
}

/// A set of actions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Any network action at these hosts.
    Net(HostPattern),
    /// Network actions that only read.
    NetRead(HostPattern),
    /// Changes to these files.
    File(PathPattern),
    /// Changes to these memory notes.
    Memory(PathPattern),
    /// Notifications.
    Notify,
    /// Reminders.
    Remind,
    /// These `server/tool` pairs.
    Mcp(PathPattern),
}

impl Pattern {
    /// The pattern for this action and nothing more.
    pub fn exact(action: &Action) -> Self {
        match action {
            Action::Net(net) => Self::net(net.access, HostPattern::exact(&net.endpoint)),
            Action::File(file) => Self::File(PathPattern::exact(&file.path)),
            Action::Memory(note) => Self::Memory(PathPattern::exact(&note.path)),
            Action::Notify => Self::Notify,
            Action::Remind => Self::Remind,
            Action::Mcp(call) => Self::Mcp(PathPattern::exact(&call.path)),
        }
    }

    /// One step wider than this action, if there is a sensible step: its folder, or its parent domain.
    pub fn wider(action: &Action) -> Option<Self> {
        match action {
            Action::Net(net) => Some(Self::net(net.access, HostPattern::parent_domain(&net.endpoint)?)),
            Action::File(file) if file.is_folder => Some(Self::File(PathPattern::inside(&file.path))),
            Action::File(file) => PathPattern::folder_of(&file.path).map(Self::File),
            Action::Memory(note) => PathPattern::folder_of(&note.path).map(Self::Memory),
            Action::Mcp(call) => PathPattern::folder_of(&call.path).map(Self::Mcp),
            Action::Notify | Action::Remind => None,
        }
    }

    fn net(access: Access, hosts: HostPattern) -> Self {
        match access {
            Access::Read => Self::NetRead(hosts),
            Access::Write => Self::Net(hosts),
        }
    }

    /// The kind of the actions that it covers.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Net(_) | Self::NetRead(_) => Kind::Net,
            Self::File(_) => Kind::File,
            Self::Memory(_) => Kind::Memory,
            Self::Notify => Kind::Notify,
            Self::Remind => Kind::Remind,
            Self::Mcp(_) => Kind::Mcp,
        }
    }

    pub(crate) fn covers(&self, action: &Action, reading: Reading) -> bool {
        match (self, action) {
            (Self::Net(hosts), Action::Net(net)) => hosts.covers(&net.endpoint, reading),
            (Self::NetRead(hosts), Action::Net(net)) => {
                net.access == Access::Read && hosts.covers(&net.endpoint, reading)
            }
            (Self::File(paths), Action::File(file)) | (Self::Memory(paths), Action::Memory(file)) => {
                let aliases = file.aliases.paths.iter().filter(|_| reading == Reading::Broad);
                let mut names = [&file.path].into_iter().chain(&file.aliases.given_names).chain(aliases);
                names.any(|path| paths.covers(path, reading) || file.is_folder && paths.covers_inside(path, reading))
            }
            (Self::Mcp(paths), Action::Mcp(call)) => paths.covers(&call.path, reading),
            (Self::Notify, Action::Notify) | (Self::Remind, Action::Remind) => true,
            _ => false,
        }
    }

    /// The part that is free of wildcards. Whatever it covers has this among its [`anchors`], so that grants can be
    /// looked up instead of tried one by one.
    pub(crate) fn anchor(&self) -> String {
        match self {
            Self::Net(hosts) | Self::NetRead(hosts) => hosts.anchor(),
            Self::File(paths) | Self::Memory(paths) | Self::Mcp(paths) => paths.anchor().to_owned(),
            Self::Notify | Self::Remind => String::new(),
        }
    }
}

/// The target, then each folder or domain above it, then the empty string.
pub(crate) fn anchors(action: &Action) -> Vec<String> {
    let chain = |first: &str, up: fn(&str) -> Option<&str>| -> Vec<String> {
        std::iter::successors(Some(first), |text| up(text))
            .chain([""])
            .map(str::to_owned)
            .collect()
    };
    match action {
        Action::Net(net) => match &net.endpoint.host {
            Host::Name(name) => chain(name.as_str(), |name| Some(name.split_once('.')?.1)),
            address => vec![address.to_string(), String::new()],
        },
        _ => chain(action.path().map_or("", |path| path.as_str()), |path| {
            Some(path.rsplit_once('/')?.0)
        }),
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((kind, target)) = text.split_once(':') else {
            return Err(format!(
                "`{text}` is not KIND:PATTERN; write it like file:out/** or net:example.com"
            ));
        };
        let for_user = |pattern| match target {
            "user" | "*" => Ok(pattern),
            _ => Err(format!("the only target of `{kind}` is `user`")),
        };
        match kind.trim().to_lowercase().as_str() {
            "net" => target.parse().map(Self::Net),
            "net-read" => target.parse().map(Self::NetRead),
            "file" => target.parse().map(Self::File),
            "memory" => target.parse().map(Self::Memory),
            "notify" => for_user(Self::Notify),
            "remind" => for_user(Self::Remind),
            "mcp" => target.parse().map(Self::Mcp),
            _ => Err(format!(
                "`{kind}` is not one of the kinds {}{}",
                KINDS.join(", "),
                suggestion(kind, KINDS)
            )),
        }
    }
}

impl fmt::Display for Pattern {
    /// Text that is safe to show, and that parses back to the same pattern.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.kind().as_str();
        match self {
            Self::Net(hosts) => write!(f, "{kind}:{hosts}"),
            Self::NetRead(hosts) => write!(f, "{kind}-read:{hosts}"),
            Self::File(paths) | Self::Memory(paths) | Self::Mcp(paths) => write!(f, "{kind}:{paths}"),
            Self::Notify | Self::Remind => write!(f, "{kind}:user"),
        }
    }
}

nocturn_support::serde_as_text!(Pattern, "KIND:PATTERN");
