//! `nocturn.toml`. A key that nothing reads is an error, because a misspelt rule would be no rule at all.

use std::collections::BTreeMap;
use std::path::Path;

use nocturn_assistant::ModelSettings;
use nocturn_gate::Policy;
use nocturn_mcp_client::ServersSettings;
use nocturn_model::ProviderSettings;
use nocturn_net::NetSettings;
use nocturn_notices::NotifySettings;
use nocturn_runtime::LimitSettings;
use nocturn_support::document::Document;
use nocturn_support::layout;
use nocturn_tool::ToolError;
use serde::Deserialize;

use crate::credentials::CredentialSettings;
use crate::mount::DirSettings;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub credentials: Vec<CredentialSettings>,
    pub dirs: BTreeMap<String, DirSettings>,
    pub gate: Policy,
    pub javascript: JavaScriptSettings,
    pub limits: LimitSettings,
    pub mcp: ServersSettings,
    pub model: Option<ModelSettings>,
    pub embeddings: Option<ProviderSettings>,
    pub net: NetSettings,
    pub notify: NotifySettings,
}

/// `[javascript]`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct JavaScriptSettings {
    pub node: bool,
}

impl Config {
    /// The configuration of the workspace in `folder`, which need not have any.
    pub(crate) fn read(folder: &Path) -> Result<Self, ToolError> {
        let path = folder.join(layout::CONFIG);
        // A dangling symlink is a file that should have been there, and its deny rules with it.
        if path
            .symlink_metadata()
            .is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
        {
            return Ok(Self::default());
        }
        let file = Document::read(&path).map_err(ToolError::usage)?;
        let mut config: Self = file.parse().map_err(ToolError::usage)?;
        for (index, credential) in config.credentials.iter().enumerate() {
            if let Some((key, why)) = credential.complaint(&config.credentials) {
                return Err(ToolError::usage(
                    file.error_at(&format!("/credentials/{index}/{key}"), &why),
                ));
            }
        }
        config.net.ca = config.net.ca.map(|ca| folder.join(ca));
        config
            .dirs
            .values_mut()
            .for_each(|dir| dir.path = folder.join(&dir.path));
        Ok(config)
    }
}
