//! All that a plugin can touch. This is what a user agrees to, and what is pinned at install.

use std::collections::BTreeSet;
use std::fmt::Display;

use nocturn_gate::{Ceilings, Kind, NetPattern, PathPattern};
use nocturn_net::SettableHeader;
use nocturn_tools::{BASE_TOOLS, base_tool};
use serde::{Deserialize, Serialize};

use super::{CredentialSpec, Manifest, Use};

/// A plugin's permissions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Permissions {
    /// Its cage, with `*` spelt out.
    pub uses: BTreeSet<String>,
    /// The only hosts that it may reach, or `None` for whichever the gate allows.
    pub hosts: Option<Vec<NetPattern>>,
    /// The same for the paths that it reads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reads: Option<Vec<PathPattern>>,
    /// The same for those that it changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub writes: Option<Vec<PathPattern>>,
    /// The request headers that it may set.
    pub headers: Vec<SettableHeader>,
    /// The secrets that go with its requests.
    pub credentials: Vec<CredentialSpec>,
}

impl Permissions {
    /// What `manifest` asks for, where `*` is every base tool that exists now.
    pub fn of(manifest: &Manifest) -> Self {
        Self::within(manifest, &every_base_tool())
    }

    /// What `manifest` asks for, where `*` is `all`.
    pub(super) fn within(manifest: &Manifest, all: &BTreeSet<String>) -> Self {
        Self {
            uses: spell_out(&manifest.uses, all),
            hosts: manifest.hosts.clone(),
            reads: manifest.reads.clone(),
            writes: manifest.writes.clone(),
            headers: manifest.headers.clone(),
            credentials: manifest.credentials.clone(),
        }
    }

    /// What the gate holds it to.
    pub fn ceilings(&self) -> Ceilings {
        Ceilings {
            hosts: self.hosts.clone(),
            reads: self.reads.clone(),
            writes: self.writes.clone(),
        }
    }

    /// Whether it has a tool that puts actions of `kind` to the gate.
    pub fn has_tool_for(&self, kind: Kind) -> bool {
        let of_kind = |tool: &str| base_tool(tool).is_some_and(|tool| tool.gate == Some(kind));
        // A move is ruled on as a read of its source too.
        let reads_too = |tool: &str| kind == Kind::Read && tool == "file_move";
        self.uses.iter().any(|tool| of_kind(tool) || reads_too(tool))
    }

    /// What this has that `other` lacks, each in words.
    pub fn beyond(&self, other: &Self) -> Vec<String> {
        let mut extra: Vec<_> = self
            .uses
            .difference(&other.uses)
            .map(|tool| format!("the tool {tool}"))
            .collect();
        extra.extend(above(
            [&self.hosts, &other.hosts],
            NetPattern::includes,
            ["any host", "the host"],
        ));
        extra.extend(above(
            [&self.reads, &other.reads],
            PathPattern::includes_reads,
            ["reading any file", "reading"],
        ));
        extra.extend(above(
            [&self.writes, &other.writes],
            PathPattern::includes,
            ["changing any file", "changing"],
        ));
        let headers = self.headers.iter().filter(|header| !other.headers.contains(header));
        extra.extend(headers.map(|header| format!("the header {header}")));
        let credentials = self
            .credentials
            .iter()
            .filter(|credential| !other.credentials.contains(credential));
        extra.extend(credentials.map(|it| format!("the credential {} for {}, in {}", it.name, it.host, it.header)));
        extra
    }
}

/// What the ceiling `own` lets through and `other` does not: `anything`, or each pattern after `each`.
fn above<T: Display>(
    [own, other]: [&Option<Vec<T>>; 2],
    includes: fn(&T, &T) -> bool,
    [anything, each]: [&str; 2],
) -> Vec<String> {
    match (own, other) {
        (_, None) => Vec::new(),
        (None, Some(_)) => vec![anything.to_owned()],
        (Some(own), Some(other)) => {
            let extra = own
                .iter()
                .filter(|pattern| !other.iter().any(|old| includes(old, pattern)));
            extra.map(|pattern| format!("{each} {pattern}")).collect()
        }
    }
}

pub(super) fn every_base_tool() -> BTreeSet<String> {
    BASE_TOOLS.iter().map(|tool| tool.name.to_owned()).collect()
}

pub(super) fn spell_out(uses: &[Use], all: &BTreeSet<String>) -> BTreeSet<String> {
    let named = uses.iter().filter(|entry| **entry != Use::All).map(Use::to_string);
    named
        .chain(all.iter().filter(|_| uses.contains(&Use::All)).cloned())
        .collect()
}
