//! The user's part of a login: a page in their browser, which sends it back to a port on this machine.

use std::sync::Arc;
use std::time::Duration;

use nocturn_net::Callback;
use nocturn_support::lock;
use nocturn_support::text::{clip, escape_block};
use nocturn_tool::ToolError;
use rmcp::transport::auth::{
    AuthError, AuthorizationRequest, AuthorizationSession, CredentialStore, InMemoryCredentialStore,
};
use url::Url;

use super::{Login, Stored, VERSION, explain};
use crate::failed;

const PATIENCE: Duration = Duration::from_secs(10 * 60);

/// What the user can say about a login.
#[derive(Debug, Default)]
pub struct LoginOptions {
    /// Scopes to ask for besides those of the last login. Without any, the server's choice is taken.
    pub scopes: Vec<String>,
    /// For a server with which nocturn cannot register itself.
    pub client_id: Option<String>,
    /// That client's secret.
    pub client_secret: Option<String>,
    /// Where the browser comes back to, or 0 for any free port.
    pub port: u16,
}

/// A login that waits for the user.
pub struct PendingLogin {
    login: Arc<Login>,
    session: AuthorizationSession,
    store: InMemoryCredentialStore,
    client_secret: Option<String>,
    challenge: Option<String>,
    callback: Callback,
    page: Url,
}

impl PendingLogin {
    pub(crate) async fn begin(login: Arc<Login>, options: LoginOptions) -> Result<Self, ToolError> {
        let LoginOptions {
            mut scopes,
            client_id,
            mut client_secret,
            port,
        } = options;
        let callback = Callback::listen(port).await;
        let callback = callback.map_err(|error| failed(format!("cannot send you back to port {port}: {error}")))?;
        let cannot = |error: AuthError| failed(format!("cannot be logged in to: {}", explain(&error)));
        let last = login.read()?;
        let challenge = lock(&login.challenge).clone();
        let challenge = challenge.or_else(|| last.as_ref()?.challenge.clone());
        let (mut manager, store) = login.manager(challenge.as_deref()).await.map_err(cannot)?;
        if scopes.is_empty() {
            scopes = manager.select_initial_scopes(&[]).await;
        } else {
            scopes.extend(last.into_iter().flat_map(|last| last.credentials.granted_scopes));
            scopes.sort();
            scopes.dedup();
        }
        let client_id = if let Some(given) = client_id {
            given
        } else {
            let scopes = Vec::from_iter(scopes.iter().map(String::as_str));
            let registered = manager
                .register_client("nocturn", callback.url(), &scopes)
                .await
                .map_err(|error| {
                    failed(format!(
                        "did not register nocturn ({}); register it yourself, and pass --client-id",
                        explain(&error)
                    ))
                })?;
            client_secret = registered.client_secret;
            registered.client_id
        };
        let mut request = AuthorizationRequest::new(callback.url())
            .with_scopes(scopes)
            .with_preregistered_client(client_id);
        if let Some(secret) = &client_secret {
            request = request.with_client_secret(secret);
        }
        let session = AuthorizationSession::new(manager, request)
            .await
            .map_err(|(_, error)| cannot(error))?;
        // Whatever opens it would open any other kind of URL too.
        let page = Url::parse(session.get_authorization_url()).ok();
        let page = page.filter(|page| ["http", "https"].contains(&page.scheme()) && login.network.is_private_to(page));
        Ok(Self {
            page: page.ok_or_else(|| failed("has a login page that is not an HTTPS URL"))?,
            login,
            session,
            store,
            client_secret,
            challenge,
            callback,
        })
    }

    /// What the user has to open.
    pub fn page(&self) -> &Url {
        &self.page
    }

    /// Waits for the browser to come back, and stores the tokens.
    pub async fn finish(self) -> Result<(), ToolError> {
        let refused = |why: String| failed(format!("the login failed: {}", escape_block(&clip(&why, 1000))));
        let value = |url: &Url, key: &str| {
            url.query_pairs()
                .find(|(own, _)| own == key)
                .map(|(_, it)| it.into_owned())
        };
        let state = value(&self.page, "state");
        let back = tokio::time::timeout(PATIENCE, self.callback.wait(|url| value(url, "state") == state)).await;
        let back = back.map_err(|_| refused("the browser did not come back within 10 minutes".to_owned()))?;
        let back = back.map_err(|error| refused(error.to_string()))?;
        if let Some(error) = value(&back, "error") {
            return Err(refused(value(&back, "error_description").unwrap_or(error)));
        }
        let exchanged = self.session.handle_callback_url(back.as_str()).await;
        exchanged.map_err(|error| refused(explain(&error)))?;
        let credentials = self.store.load().await.ok().flatten();
        self.login.write(&Stored {
            version: VERSION,
            url: self.login.url.clone(),
            client_secret: self.client_secret,
            challenge: self.challenge,
            credentials: credentials.ok_or_else(|| refused("the server gave no token".to_owned()))?,
        })
    }
}
