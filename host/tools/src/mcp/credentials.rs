//! A server's secrets. Each goes only to the host or the command that it was stored for.

use std::collections::BTreeMap;

use nocturn_tool::ToolError;

use super::settings::Credential;
use super::{McpSettings, failed};
use crate::Secrets;

/// The variables or headers that a server is given.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Values {
    pub all: BTreeMap<String, String>,
    pub has_secret: bool,
}

impl Values {
    pub(super) fn of(server: &str, settings: &McpSettings, secrets: &Secrets) -> Result<Self, ToolError> {
        let (mut values, recipient) = (Self { all: settings.values.clone(), has_secret: false }, settings.recipient());
        for Credential { name, carrier, prefix, is_optional } in &settings.credentials {
            let name = format!("mcp:{server}/{name}");
            let unusable =
                |why: &str| failed(format!("needs a credential that {why}; run `nocturn secret set {name}`"));
            let secret = match secrets.all().iter().find(|secret| secret.name == name) {
                None if *is_optional => continue,
                None => return Err(unusable("is not set")),
                Some(secret) => secret,
            };
            match secret.recipient() {
                Some(bound) if bound == recipient => {}
                Some(bound) => return Err(unusable(&format!("was stored for {bound}, and not for {recipient}"))),
                None => return Err(unusable("was stored before nocturn.toml said where it goes")),
            }
            let value = format!("{prefix}{}", secret.value);
            settings.place.ensure_carries(carrier, &value).map_err(|_| unusable("has a control character"))?;
            values.all.insert(carrier.clone(), value);
            values.has_secret = true;
        }
        Ok(values)
    }
}
