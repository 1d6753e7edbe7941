//! A server's secrets. Each goes only to the host or the command that it was stored for.

use std::collections::BTreeMap;

use nocturn_secrets::{Secrets, Withheld};
use nocturn_tool::ToolError;

use crate::{McpSettings, failed};

/// The variables or headers that a server is given.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Values {
    pub all: BTreeMap<String, String>,
    pub has_secret: bool,
}

impl Values {
    pub(crate) fn of(server: &str, settings: &McpSettings, secrets: &Secrets) -> Result<Self, ToolError> {
        let mut values = Self {
            all: settings.values.clone(),
            has_secret: false,
        };
        for (carrier, credential) in settings.credentials(server) {
            let unusable = |why: &str| {
                failed(format!(
                    "needs a credential that {why}; run `nocturn secret set {}`",
                    credential.secret
                ))
            };
            let provided = secrets.provide(&credential).map_err(|withheld| match withheld {
                Withheld::NotSet => unusable("is not set"),
                Withheld::StoredFor(Some(other)) => {
                    unusable(&format!("was stored for {other}, and not for {}", credential.recipient))
                }
                Withheld::StoredFor(None) => unusable("was stored before nocturn.toml said where it goes"),
            });
            let Some(value) = provided? else { continue };
            settings
                .location
                .ensure_carries(carrier, &value)
                .map_err(|_| unusable("has a control character"))?;
            values.all.insert(carrier.to_owned(), value);
            values.has_secret = true;
        }
        Ok(values)
    }
}
