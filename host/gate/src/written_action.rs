//! `KIND:TARGET`: one action, as a user writes it in order to ask what the gate would say.

use std::str::FromStr;

use nocturn_support::text::clip;

use crate::pattern::{KindName, split_kind, split_send};
use crate::{Access, Action, CallTarget, HttpRequest, Kind, Method, NetTarget, RelativePath, SendTarget};

/// An action that is complete, or one whose path has yet to be resolved.
#[derive(Clone, Debug)]
pub enum WrittenAction {
    /// A read of this path.
    Read(String),
    /// A change to this file.
    File(String),
    /// A change to this memory note.
    Memory(String),
    /// Any other.
    Other(Action),
}

impl FromStr for WrittenAction {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, target) = split_kind(text)?;
        Ok(match kind {
            KindName::Whole(Kind::Read) => Self::Read(target.to_owned()),
            KindName::Whole(Kind::File) => Self::File(target.to_owned()),
            KindName::Whole(Kind::Memory) => Self::Memory(target.to_owned()),
            _ => Self::Other(action(kind, target)?),
        })
    }
}

fn action(kind: KindName, target: &str) -> Result<Action, String> {
    let call = || {
        let path = target.parse::<RelativePath>();
        path.map(|path| CallTarget {
            path,
            arguments: Vec::new(),
        })
    };
    match kind {
        KindName::Whole(Kind::Notify) => Ok(Action::Notify),
        KindName::Whole(Kind::Remind) => Ok(Action::Remind),
        KindName::Whole(Kind::Mcp) => call().map(Action::Mcp),
        KindName::Whole(Kind::App) => call().map(Action::App),
        KindName::Whole(Kind::Send) => {
            let (kind, target) = split_send(target);
            let by = Box::new(action(kind, target)?);
            Ok(Action::Send(SendTarget { by, files: Vec::new() }))
        }
        _ => net(target.trim(), kind == KindName::NetRead).map(Action::Net),
    }
}

/// `[METHOD ]HOST[/PATH]`, or a URL. Without a method it is a GET, but for a bare host under `net`, which is any request.
fn net(text: &str, only_reads: bool) -> Result<NetTarget, String> {
    let named = text.split_once(' ').filter(|(first, _)| !first.contains('/'));
    let method = named.map(|(name, _)| name.parse::<Method>()).transpose()?;
    let rest = named.map_or(text, |(_, rest)| rest.trim());
    let url = if rest.contains("://") {
        rest.to_owned()
    } else {
        format!("https://{rest}")
    };
    let url = url
        .parse()
        .map_err(|error| format!("`{}` is not a host or a URL: {error}", clip(rest, 200)))?;
    let target = NetTarget::of(HttpRequest {
        method: method.unwrap_or(Method::Get),
        url,
        body: None,
    })?;
    Ok(match method {
        None if !rest.contains('/') && !only_reads => NetTarget::host(target.endpoint, Access::Write),
        _ => target,
    })
}
