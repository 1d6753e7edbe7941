//! Logging in to a server with OAuth. rmcp speaks the protocol, and the vault keeps the tokens.

mod login;
mod requests;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

pub use login::{LoginOptions, PendingLogin};
use nocturn_net::Network;
use nocturn_secrets::{Credential, Recipient, Vault};
use nocturn_support::lock;
use nocturn_support::store::lock_beside;
use nocturn_support::text::{clip, shell_word};
use nocturn_tool::ToolError;
use requests::Requests;
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, CredentialStore, InMemoryCredentialStore, OAuthClientConfig, StoredCredentials,
    WWWAuthenticateParams,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::settings::Location;
use crate::{McpSettings, failed};

const VERSION: u32 = 1;

/// A token is renewed this long before it would run out.
const MARGIN: Duration = Duration::from_secs(30);

/// One server's login, which the user may not have made yet.
pub(crate) struct Login {
    server: String,
    url: Url,
    recipient: Recipient,
    /// Whoever renews a token holds the lock beside this, since a refresh token may work only once.
    lock: PathBuf,
    network: Arc<Network>,
    vault: Arc<Vault>,
    /// The `WWW-Authenticate` of the server's last refusal, unless it has taken a request since.
    challenge: Mutex<Option<String>>,
}

/// The secret `mcp:<server>/oauth.login`. Each token in it is also a secret of its own, so that it is scanned for.
#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// The server that it is for.
    url: Url,
    client_secret: Option<String>,
    /// The demand that the login answered, which may alone say where the server's metadata is.
    challenge: Option<String>,
    credentials: StoredCredentials,
}

impl Stored {
    fn field(&self, name: &str) -> Option<Value> {
        let mut tokens = serde_json::to_value(&self.credentials.token_response).ok()?;
        tokens.get_mut(name).map(Value::take)
    }

    fn token(&self, name: &str) -> Option<String> {
        self.field(name)?.as_str().map(str::to_owned)
    }

    fn is_running_out(&self) -> bool {
        let end = || {
            let lifetime = Duration::from_secs(self.field("expires_in")?.as_u64()?);
            let received =
                SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(self.credentials.token_received_at?))?;
            received.checked_add(lifetime - MARGIN.min(lifetime / 2))
        };
        end().is_some_and(|end| end <= SystemTime::now())
    }
}

impl Login {
    /// `None` if the server cannot have one.
    pub(crate) fn of(
        server: &str,
        settings: &McpSettings,
        folder: &Path,
        network: &Arc<Network>,
        vault: &Arc<Vault>,
    ) -> Option<Self> {
        let Location::Url { url, .. } = &settings.location else {
            return None;
        };
        (!settings.sends_authorization()).then(|| Self {
            server: server.to_owned(),
            url: url.clone(),
            recipient: settings.recipient(),
            lock: folder.join("oauth"),
            network: network.clone(),
            vault: vault.clone(),
            challenge: Mutex::default(),
        })
    }

    /// The access token, if the user has logged in. It is renewed if it is running out, or is the one that was `refused`.
    pub(crate) async fn token(&self, refused: Option<&str>) -> Result<Option<String>, ToolError> {
        let is_good = |stored: &Stored| !stored.is_running_out() && stored.token("access_token").as_deref() != refused;
        match self.read()? {
            Some(stored) if !is_good(&stored) => {}
            stored => return Ok(stored.and_then(|it| it.token("access_token"))),
        }
        let path = self.lock.clone();
        let _lock = tokio::task::spawn_blocking(move || lock_beside(&path))
            .await
            .map_err(failed)??;
        let Some(mut stored) = self.read()? else {
            return Ok(None);
        };
        if !is_good(&stored) {
            stored.credentials = self.renewed(&stored).await.map_err(|error| match error {
                AuthError::AuthorizationRequired | AuthError::TokenRefreshRejected(_) => failed(format!(
                    "no longer takes your login; run `nocturn mcp login {}`",
                    self.server
                )),
                other => failed(format!("could not renew your login: {}", explain(&other))),
            })?;
            self.write(&stored)?;
        }
        Ok(stored.token("access_token"))
    }

    pub(crate) fn set_challenge(&self, challenge: Option<String>) {
        *lock(&self.challenge) = challenge;
    }

    /// What to add to a refusal, if the server has asked for a login.
    pub(crate) fn advice(&self) -> Option<String> {
        let challenge = WWWAuthenticateParams::parse(lock(&self.challenge).as_ref()?, &self.url);
        let scope = challenge.scope.as_deref().filter(|_| challenge.is_insufficient_scope());
        let scope = scope.map(|scope| format!(" --scope {}", shell_word(&clip(scope, 500))));
        Some(format!(
            "; run `nocturn mcp login {}{}`, or give it credentials",
            self.server,
            scope.unwrap_or_default()
        ))
    }

    /// It finds the authorization server anew, and sends the refresh token only if that is still the one that issued it.
    async fn renewed(&self, stored: &Stored) -> Result<StoredCredentials, AuthError> {
        let (mut manager, store) = self.manager(stored.challenge.as_deref()).await?;
        store.save(stored.credentials.clone()).await?;
        if !manager.initialize_from_store().await? {
            return Err(AuthError::AuthorizationRequired);
        }
        if let Some(secret) = &stored.client_secret {
            let client = OAuthClientConfig::new(&stored.credentials.client_id, self.url.as_str());
            manager.configure_client(client.with_client_secret(secret))?;
        }
        manager.refresh_token().await?;
        store.load().await?.ok_or(AuthError::AuthorizationRequired)
    }

    /// One that has found the authorization server, with the store in which it leaves what it gets.
    async fn manager(
        &self,
        challenge: Option<&str>,
    ) -> Result<(AuthorizationManager, InMemoryCredentialStore), AuthError> {
        let requests = Arc::new(Requests(self.network.clone()));
        let mut manager = AuthorizationManager::new_with_oauth_http_client(self.url.clone(), requests).await?;
        manager.set_metadata(manager.resolve_metadata_from_challenge(challenge).await?.metadata);
        let store = InMemoryCredentialStore::new();
        manager.set_credential_store(store.clone());
        Ok((manager, store))
    }

    fn secret(&self, part: &str) -> String {
        format!("mcp:{}/oauth.{part}", self.server)
    }

    /// One that was made for another URL is not used.
    fn read(&self) -> Result<Option<Stored>, ToolError> {
        let credential = Credential {
            secret: self.secret("login"),
            recipient: self.recipient.clone(),
            prefix: String::new(),
            is_optional: true,
        };
        let text = self.vault.open()?.provide(&credential).ok().flatten();
        let stored = text.and_then(|text| serde_json::from_str::<Stored>(&text).ok());
        Ok(stored.filter(|it| it.version == VERSION && it.url == self.url && self.network.is_private_to(&self.url)))
    }

    fn write(&self, stored: &Stored) -> Result<(), ToolError> {
        let parts = [
            ("login", Some(serde_json::to_string(stored).map_err(failed)?)),
            ("access", stored.token("access_token")),
            ("refresh", stored.token("refresh_token")),
            ("client", stored.client_secret.clone()),
        ];
        let secrets = parts
            .into_iter()
            .filter_map(|(part, value)| Some((self.secret(part), value?)));
        self.vault
            .replace_all(&self.secret(""), secrets.collect(), &self.recipient)
    }
}

fn explain(error: &AuthError) -> String {
    let cause = nocturn_net::root_cause(error);
    let words = error.to_string();
    if words.contains(&cause) {
        words
    } else {
        format!("{words}: {cause}")
    }
}
