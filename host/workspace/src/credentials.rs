//! `[[credentials]]` in `nocturn.toml`: the secrets that the host attaches for callers that have no manifest.

use nocturn_gate::{Caller, HostPattern};
use nocturn_net::{Attachment, CredentialHeader};
use nocturn_secrets::{Credential, Recipient, SecretName};
use serde::Deserialize;

/// How the names of the secrets start that are a plugin's, a server's or a model's own.
const RESERVED: [&str; 4] = ["plugin:", "mcp:", "model:", "embeddings:"];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CredentialSettings {
    secret: String,
    host: HostPattern,
    header: CredentialHeader,
    #[serde(default)]
    prefix: String,
    #[serde(default)]
    optional: bool,
    #[serde(rename = "for", default = "only_direct")]
    callers: Vec<Caller>,
}

fn only_direct() -> Vec<Caller> {
    vec![Caller::Direct]
}

impl CredentialSettings {
    /// The key that is wrong in this one of `all`, and what is wrong with it.
    pub(crate) fn complaint(&self, all: &[Self]) -> Option<(&'static str, String)> {
        let name = &self.secret;
        if let Err(why) = name.parse::<SecretName>() {
            return Some(("secret", why));
        }
        let has_manifest = |caller: &Caller| matches!(caller, Caller::Plugin(_) | Caller::Local(_));
        let (key, why) = if RESERVED.iter().any(|start| name.starts_with(start)) {
            (
                "secret",
                "belongs to a plugin, an MCP server or a model; choose a name without a colon",
            )
        } else if self.host.is_wildcard() {
            ("host", "must be for one host, not a wildcard")
        } else if all.iter().any(|other| other.secret == *name && other.host != self.host) {
            (
                "host",
                "is for two hosts, and a secret goes to one; store it again under another name",
            )
        } else if self.prefix.contains(char::is_control) {
            ("prefix", "has a control character in its prefix")
        } else if self.callers.iter().any(has_manifest) {
            ("for", "cannot be for a plugin, which declares its own in its manifest")
        } else {
            return None;
        };
        Some((key, format!("the credential `{name}` {why}")))
    }

    /// What is attached, and for whom.
    pub(crate) fn into_attachment(self) -> (Attachment, Vec<Caller>) {
        let credential = Credential {
            secret: self.secret,
            recipient: Recipient::Host(self.host),
            prefix: self.prefix,
            is_optional: self.optional,
        };
        (
            Attachment {
                credential,
                header: self.header,
            },
            self.callers,
        )
    }
}
