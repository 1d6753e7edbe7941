//! All that a plugin can touch. This is what a user agrees to, and what is pinned at install.

use std::collections::BTreeSet;

use nocturn_gate::HostPattern;
use nocturn_net::SettableHeader;
use nocturn_tools::BASE_TOOLS;
use serde::{Deserialize, Serialize};

use super::{CredentialSpec, Manifest, Use};

/// A plugin's permissions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Permissions {
    /// Its cage, with `*` spelt out.
    pub uses: BTreeSet<String>,
    /// The only hosts that it may reach, or `None` for whichever the gate allows.
    pub hosts: Option<Vec<HostPattern>>,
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
            headers: manifest.headers.clone(),
            credentials: manifest.credentials.clone(),
        }
    }

    /// What this has that `other` lacks, each in words.
    pub fn beyond(&self, other: &Self) -> Vec<String> {
        let mut extra: Vec<_> = self
            .uses
            .difference(&other.uses)
            .map(|tool| format!("the tool {tool}"))
            .collect();
        match (&self.hosts, &other.hosts) {
            (_, None) => {}
            (None, Some(_)) => extra.push("any host".to_owned()),
            (Some(hosts), Some(ceiling)) => {
                let hosts = hosts
                    .iter()
                    .filter(|host| !ceiling.iter().any(|old| old.includes(host)));
                extra.extend(hosts.map(|host| format!("the host {host}")));
            }
        }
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

pub(super) fn every_base_tool() -> BTreeSet<String> {
    BASE_TOOLS.iter().map(|tool| tool.name.to_owned()).collect()
}

pub(super) fn spell_out(uses: &[Use], all: &BTreeSet<String>) -> BTreeSet<String> {
    let named = uses.iter().filter(|entry| **entry != Use::All).map(Use::to_string);
    named
        .chain(all.iter().filter(|_| uses.contains(&Use::All)).cloned())
        .collect()
}
