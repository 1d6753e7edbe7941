//! `[model]` and `[embeddings]`: where each is, and which key goes with it.
//!
//! A key from the vault goes only to the host that it was stored for. One from the environment is scanned for like a
//! stored secret, so either way it is kept out of what a model is sent, of transcripts and of the log.

use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use nocturn_gate::{HostPattern, NetTarget};
use nocturn_knowledge::{Embedder, Indexing};
use nocturn_net::Network;
use nocturn_secrets::{Credential, Recipient, Secret, Vault};
use nocturn_tool::ToolError;
use serde::Deserialize;
use url::Url;

use crate::embeddings;
use crate::endpoint::url_below;
use crate::{Dialect, Endpoint, Model, Progress, Prompt, Reply, Show};

/// `[embeddings]`, and the part of `[model]` that it shares.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProviderSettings {
    /// Where it is.
    pub url: ProviderUrl,
    /// The model.
    pub name: String,
    /// The variable that has its key, instead of the vault.
    pub key_env: Option<String>,
}

impl ProviderSettings {
    /// The key that the environment has, under a name that no stored secret can have.
    pub fn key_from_environment(&self) -> Option<Secret> {
        let variable = self.key_env.as_ref()?;
        let value = std::env::var(variable).ok().filter(|value| !value.trim().is_empty())?;
        Some(Secret::new(
            format!("${variable}"),
            value,
            Some(Recipient::Host(self.url.1.clone())),
        ))
    }
}

/// It is checked as it is parsed, so that an error points at its line.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct ProviderUrl(Url, HostPattern);

impl ProviderUrl {
    /// Whether it has the port that Ollama listens on unless it is told otherwise.
    pub fn is_ollamas(&self) -> bool {
        self.0.port() == Some(11434)
    }
}

impl TryFrom<String> for ProviderUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let url = text
            .parse()
            .ok()
            .filter(|url: &Url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("write it as an http or https URL, such as http://localhost:11434/v1")?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err("a URL with a user or password is refused; store a key with `nocturn secret set`".to_owned());
        }
        let endpoint = nocturn_gate::Endpoint::of(&url)?;
        Ok(Self(url, endpoint.to_string().parse()?))
    }
}

/// One of the two, ready to be asked. Nothing is opened until it is.
pub struct Provider {
    /// Its table in `nocturn.toml`.
    pub table: &'static str,
    /// What that table says.
    pub settings: ProviderSettings,
    /// How it differs from other providers.
    pub dialect: Arc<Dialect>,
    /// The way to it.
    pub network: Arc<Network>,
    /// Where its key is.
    pub secrets: Arc<Vault>,
    /// Who is warned while it embeds.
    pub report: fn(Indexing<'_>),
}

impl Provider {
    /// Its key as the vault would have it.
    pub fn credential(&self) -> Credential {
        Credential {
            secret: format!("{}:key", self.table),
            recipient: Recipient::Host(self.settings.url.1.clone()),
            prefix: String::new(),
            is_optional: true,
        }
    }

    /// Fails as the first request would for want of a key.
    pub fn endpoint(&self) -> Result<Endpoint, ToolError> {
        let ProviderSettings {
            url: ProviderUrl(url, host),
            name,
            ..
        } = &self.settings;
        let key = self.key()?;
        if key.is_some() && !self.network.is_private_to(url) {
            return Err(self.unusable(format!("its key would go to {host} in the clear; use an https URL")));
        }
        let client = self
            .network
            .client_for_settings(url)
            .map_err(|error| self.unusable(error))?;
        Endpoint::new(client, url.clone(), name.clone(), key.as_deref(), self.dialect.clone())
    }

    fn key(&self) -> Result<Option<String>, ToolError> {
        let stored = self.credential();
        let Some(variable) = &self.settings.key_env else {
            let secrets = self.secrets.open().map_err(|error| self.unusable(error))?;
            let Credential { secret, recipient, .. } = &stored;
            return secrets.provide(&stored).map_err(|_| {
                self.unusable(format!(
                    "its key was not stored for {recipient}; run `nocturn secret set {secret}`, or remove it"
                ))
            });
        };
        let borrowed = Credential {
            secret: format!("${variable}"),
            is_optional: false,
            ..stored
        };
        self.secrets.provide_borrowed(&borrowed).map_err(|_| {
            // What does not look like a variable's name may be the key itself, in the wrong place.
            let is_name = variable.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'));
            self.unusable(format!(
                "{}, which `key_env` names, is not set",
                if is_name { variable } else { "the variable" }
            ))
        })
    }

    fn unusable(&self, why: impl fmt::Display) -> ToolError {
        ToolError::usage(format!("cannot use [{}]: {why}", self.table))
    }

    /// A server may quote the key. One that comes in several pieces is missed here, though not in the whole reply.
    fn censored(&self, mut text: String) -> String {
        self.secrets.censor(&mut text);
        text
    }
}

#[async_trait]
impl Model for Provider {
    async fn reply(&self, prompt: Prompt<'_>, show: Show<'_>) -> Result<Reply, ToolError> {
        let show = |progress: Progress<'_>| match progress {
            Progress::Warning(text) => show(Progress::Warning(&self.censored(text.to_owned()))),
            Progress::Text(text) => show(Progress::Text(&self.censored(text.to_owned()))),
            Progress::Reasoning(text) => show(Progress::Reasoning(&self.censored(text.to_owned()))),
        };
        let reply = self.endpoint()?.reply(prompt, &show).await;
        reply.map_err(|error| ToolError {
            message: self.censored(error.message),
            ..error
        })
    }
}

#[async_trait]
impl Embedder for Provider {
    fn name(&self) -> &str {
        &self.settings.name
    }

    fn destination(&self) -> Result<NetTarget, ToolError> {
        let url = url_below(&self.settings.url.0, embeddings::PATH);
        NetTarget::post_to(&url).map_err(|why| self.unusable(why))
    }

    async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ToolError> {
        let show = |progress: Progress<'_>| {
            if let Progress::Warning(text) = progress {
                (self.report)(Indexing::Warning(&self.censored(text.to_owned())));
            }
        };
        self.endpoint()?.embed(texts, &show).await
    }
}
