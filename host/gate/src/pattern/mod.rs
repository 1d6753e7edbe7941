//! `KIND:PATTERN`, the language of rules and grants. Each kind of target has its own matcher.

mod cover;
mod glob;
mod host;
mod kind;
mod misreading;
mod needle;
mod net;
mod path;
#[cfg(test)]
mod tests;
mod url_path;

use std::fmt;
use std::str::FromStr;

pub(crate) use cover::Cover;
pub use host::HostPattern;
pub use kind::KindName;
pub use misreading::EntryKind;
pub(crate) use needle::Haystack;
pub use net::NetPattern;
use nocturn_support::text::clip;
pub use path::PathPattern;

use crate::{Access, Action, FileTarget, Host, Kind, RelativePath};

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
    /// These network actions.
    Net(NetPattern),
    /// Those of them that only read.
    NetRead(NetPattern),
    /// Reads of these paths, and of what is in them.
    Read(PathPattern),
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
    /// These `tool/target` pairs of the application's.
    App(PathPattern),
    /// Sending what may be private by these actions.
    Send(Box<Self>),
}

impl Pattern {
    /// The pattern for this action's target and nothing more. For the network, the target is the host.
    pub fn exact(action: &Action) -> Self {
        match action {
            Action::Net(net) => Self::net(net.access, HostPattern::exact(&net.endpoint).into()),
            Action::Send(send) => Self::send(Self::exact(&send.by)),
            _ => Self::of_paths(
                action.kind(),
                PathPattern::exact(action.path().unwrap_or(&RelativePath::default())),
            ),
        }
    }

    /// One step wider than this action, if there is a sensible step: its folder, or its parent domain.
    pub fn wider(action: &Action) -> Option<Self> {
        let paths = match action {
            Action::Net(net) => return Some(Self::net(net.access, HostPattern::parent_domain(&net.endpoint)?.into())),
            Action::Send(send) => return Self::wider(&send.by).map(Self::send),
            Action::File(file) if file.is_folder => PathPattern::inside(&file.path),
            // A pattern of reads for the entries of the root would cover what is in them too.
            Action::Read(file) if file.path.folders().next().is_none() => return None,
            _ => PathPattern::folder_of(action.path()?)?,
        };
        Some(Self::of_paths(action.kind(), paths))
    }

    /// For an HTTP request, less than its whole host: requests like it, to the folder that its path is in.
    pub fn around_path(action: &Action) -> Option<Self> {
        let Action::Net(net) = action else { return None };
        NetPattern::around(net).map(|requests| Self::net(net.access, requests))
    }

    /// The actions of `kind` on `paths`. The user, who has no path, is the target of any other kind.
    pub(crate) fn of_paths(kind: Kind, paths: PathPattern) -> Self {
        match kind {
            Kind::Read => Self::Read(paths),
            Kind::File => Self::File(paths),
            Kind::Memory => Self::Memory(paths),
            Kind::Mcp => Self::Mcp(paths),
            Kind::App => Self::App(paths),
            Kind::Remind => Self::Remind,
            Kind::Notify | Kind::Net | Kind::Send => Self::Notify,
        }
    }

    fn net(access: Access, requests: NetPattern) -> Self {
        match access {
            Access::Read => Self::NetRead(requests),
            Access::Write => Self::Net(requests),
        }
    }

    /// A GET can carry as much away as a POST.
    fn send(by: Self) -> Self {
        Self::Send(Box::new(match by {
            Self::NetRead(requests) => Self::Net(requests),
            other => other,
        }))
    }

    /// The kind of the actions that it covers.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Net(_) | Self::NetRead(_) => Kind::Net,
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

    /// Its paths, if its kind has any.
    pub(crate) fn paths(&self) -> Option<&PathPattern> {
        match self {
            Self::Read(paths) | Self::File(paths) | Self::Memory(paths) | Self::Mcp(paths) | Self::App(paths) => {
                Some(paths)
            }
            _ => None,
        }
    }

    pub(crate) fn covers(&self, action: &Action, reading: Reading) -> bool {
        match (self, action) {
            (Self::Net(requests), Action::Net(net)) => requests.covers(net, reading),
            (Self::NetRead(requests), Action::Net(net)) => net.access == Access::Read && requests.covers(net, reading),
            (Self::Read(paths), Action::Read(file)) => covers_read(paths, file, reading),
            (Self::File(paths), Action::File(file)) | (Self::Memory(paths), Action::Memory(file)) => {
                covers_change(paths, file, reading)
            }
            (Self::Mcp(paths), Action::Mcp(call)) | (Self::App(paths), Action::App(call)) => {
                paths.covers(&call.path, reading)
            }
            (Self::Notify, Action::Notify) | (Self::Remind, Action::Remind) => true,
            (Self::Send(by), Action::Send(send)) => {
                // Whoever denies `send:*` means MCP servers too.
                let is_any = matches!(&**by, Self::Net(it) if it.is_of_whole_hosts() && it.hosts().is_any());
                by.covers(&send.by, reading) || reading == Reading::Broad && is_any
            }
            _ => false,
        }
    }

    /// The part that is free of wildcards. Whatever it covers has this among its [`anchors`], so that grants can be
    /// looked up instead of tried one by one.
    pub(crate) fn anchor(&self) -> String {
        match self {
            Self::Net(requests) | Self::NetRead(requests) => requests.hosts().anchor(),
            Self::Send(by) => by.anchor(),
            _ => self.paths().map_or("", PathPattern::anchor).to_owned(),
        }
    }
}

/// Whether `paths` cover changing `file`.
pub(crate) fn covers_change(paths: &PathPattern, file: &FileTarget, reading: Reading) -> bool {
    names(file, reading).any(|path| paths.covers(path, reading) || file.is_folder && paths.covers_inside(path, reading))
}

/// Whether `paths` cover reading `file`. For an allow, a folder on the way to what they name counts too.
pub(crate) fn covers_read(paths: &PathPattern, file: &FileTarget, reading: Reading) -> bool {
    names(file, reading)
        .any(|path| paths.covers_or_holds(path, reading) || file.is_folder && paths.covers_inside(path, reading))
}

/// The names of `file` that count under `reading`.
pub(crate) fn names(file: &FileTarget, reading: Reading) -> impl Iterator<Item = &RelativePath> {
    let aliases = file.aliases.paths.iter().filter(move |_| reading == Reading::Broad);
    [&file.path].into_iter().chain(&file.aliases.given_names).chain(aliases)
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
        Action::Send(send) => anchors(&send.by),
        Action::Net(net) => match &net.endpoint.host {
            Host::Name(name) => chain(name.as_str(), |name| Some(name.split_once('.')?.1)),
            address => vec![address.to_string(), String::new()],
        },
        _ => chain(action.path().map_or("", |path| path.as_str()), |path| {
            Some(path.rsplit_once('/')?.0)
        }),
    }
}

/// The kind of `KIND:REST`, and the rest.
pub(crate) fn split_kind(text: &str) -> Result<(KindName, &str), String> {
    let (kind, rest) = text.split_once(':').ok_or_else(|| {
        let text = clip(text, 200);
        format!("`{text}` is not KIND:PATTERN; write it like file:out/** or net:example.com")
    })?;
    Ok((kind.parse()?, rest))
}

/// What follows `send:`, as the kind that it is sent by and the rest. A host needs no kind in front of it.
pub(crate) fn split_send(text: &str) -> (KindName, &str) {
    match split_kind(text) {
        // `app:8080` and `net:8080` are hosts.
        Ok((KindName::Whole(kind @ (Kind::Mcp | Kind::App | Kind::Net)), rest)) if rest.parse::<u16>().is_err() => {
            (KindName::Whole(kind), rest)
        }
        _ => (KindName::Whole(Kind::Net), text),
    }
}

impl Pattern {
    fn parse(kind: KindName, target: &str) -> Result<Self, String> {
        match kind {
            KindName::Whole(Kind::Net) => target.parse().map(Self::Net),
            KindName::NetRead => {
                let requests: NetPattern = target.parse()?;
                match requests.writing_method() {
                    Some(method) => Err(format!(
                        "`net-read` never covers {method}; did you mean `net:{requests}`?"
                    )),
                    None => Ok(Self::NetRead(requests)),
                }
            }
            KindName::Whole(Kind::Send) => {
                let (kind, target) = split_send(target);
                Self::parse(kind, target).map(Self::send)
            }
            KindName::Whole(Kind::Notify | Kind::Remind) if !matches!(target, "user" | "*") => {
                Err(format!("the only target of `{kind}` is `user`"))
            }
            KindName::Whole(kind) => target.parse().map(|paths| Self::of_paths(kind, paths)),
        }
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        split_kind(text).and_then(|(kind, target)| Self::parse(kind, target))
    }
}

impl fmt::Display for Pattern {
    /// Text that is safe to show, and that parses back to the same pattern.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.kind().as_str();
        match self {
            Self::Net(requests) => write!(f, "{kind}:{requests}"),
            Self::NetRead(requests) => write!(f, "{kind}-read:{requests}"),
            Self::Send(by) => match &**by {
                // Without its kind, a host named `mcp` would be read back as one.
                Self::Net(requests) if split_send(&requests.to_string()).1 == requests.to_string() => {
                    write!(f, "{kind}:{requests}")
                }
                other => write!(f, "{kind}:{other}"),
            },
            _ => match self.paths() {
                Some(paths) => write!(f, "{kind}:{paths}"),
                None => write!(f, "{kind}:user"),
            },
        }
    }
}

nocturn_support::serde_as_text!(Pattern, "KIND:PATTERN");
