//! `nocturn.toml`. A key that nothing reads is an error, because a misspelt rule would be no rule at all.

use std::path::Path;

use nocturn_gate::Policy;
use nocturn_mcp_client::ServersSettings;
use nocturn_net::NetSettings;
use nocturn_notices::NotifySettings;
use nocturn_support::document::Document;
use nocturn_support::units::{Size, Span};
use nocturn_tool::ToolError;
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub gate: Policy,
    pub limits: LimitSettings,
    pub mcp: ServersSettings,
    pub model: Option<crate::models::ModelSettings>,
    pub embeddings: Option<crate::models::Settings>,
    pub net: NetSettings,
    pub notify: NotifySettings,
}

/// `[limits]`, here and in a manifest.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitSettings {
    /// The wall-clock time for one call.
    pub timeout: Option<Span>,
    /// A guest's memory.
    pub memory: Option<Size>,
}

impl Config {
    /// The configuration of the workspace in `folder`, which need not have any.
    pub(crate) fn read(folder: &Path) -> Result<Self, ToolError> {
        let path = folder.join("nocturn.toml");
        // A dangling symlink is a file that should have been there, and its deny rules with it.
        if path.symlink_metadata().is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound) {
            return Ok(Self::default());
        }
        let mut config: Self = Document::read(&path).and_then(|file| file.parse()).map_err(ToolError::usage)?;
        config.net.ca = config.net.ca.map(|ca| folder.join(ca));
        Ok(config)
    }
}
