//! Puts the listener, the guards and the routes together.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use axum::middleware::{from_fn_with_state, map_response};
use nocturn_approvals::{AttachError, ensure_owner};
use nocturn_mcp_server::Server;
use nocturn_support::store::StoreError;
use nocturn_workspace::Workspace;

use crate::connection_limit::{self, ConnectionLimit};
use crate::listener::Listener;
use crate::origin::Names;
use crate::{Holder, Origin, Role, Tokens, Transport, api, guard, mcp, page};

/// How to be reached.
#[derive(Debug)]
pub struct Settings {
    /// Where to listen.
    pub address: SocketAddr,
    /// What keeps the tokens from being overheard.
    pub transport: Transport,
    /// The names that it goes by, besides `localhost` and its addresses.
    pub origins: Vec<Origin>,
}

/// Why the server did not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// The tokens would cross a network in the clear.
    #[error(
        "{0} is not a loopback address, so the tokens could be overheard; pass --tls-cert and --tls-key, or \
         --plain-http if a VPN or a proxy protects the way"
    )]
    Unprotected(SocketAddr),
    /// The certificate or its key is unusable.
    #[error("cannot use {} for TLS: {}", .0.display(), .1)]
    Tls(PathBuf, String),
    /// The address is taken, or is not this machine's.
    #[error("cannot listen on {0}: {1}; choose another address with --listen")]
    Listen(SocketAddr, io::Error),
    /// The workspace is another user's.
    #[error(transparent)]
    Owner(#[from] AttachError),
    /// The tokens are unusable.
    #[error(transparent)]
    Tokens(#[from] StoreError),
}

/// A server that is listening, and answers once it is run.
pub struct Site {
    workspace: Arc<Workspace>,
    tokens: Arc<Tokens>,
    listener: Listener,
    names: Names,
}

impl Site {
    /// Starts to listen, and makes the tokens if this is the first time.
    pub async fn bind(workspace: &Arc<Workspace>, settings: Settings) -> Result<Self, StartError> {
        ensure_owner(workspace.folder())?;
        let listener = Listener::bind(settings.address, &settings.transport).await?;
        let tokens = Arc::new(Tokens::of(workspace));
        for role in Role::ALL {
            tokens.get(&Holder::Any(role))?;
        }
        let names = Names::new(listener.scheme(), listener.address(), settings.origins);
        Ok(Self {
            workspace: workspace.clone(),
            tokens,
            listener,
            names,
        })
    }

    /// Where to point a browser or a client.
    pub fn url(&self) -> String {
        self.names.preferred()
    }

    /// Where it listens, with the port that it got.
    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    /// Answers requests until this is dropped, and hands those of MCP clients to `server`.
    pub async fn run(self, server: Server) {
        let holder_of = |role| from_fn_with_state((self.tokens.clone(), role), guard::token);
        let mcp = mcp::routes(server, &self.tokens)
            .route_layer(from_fn_with_state(ConnectionLimit::new(), connection_limit::take));
        let routes = page::routes()
            .nest(
                "/api",
                api::routes(&self.workspace, &self.tokens).route_layer(holder_of(Role::Approver)),
            )
            .merge(mcp.route_layer(holder_of(Role::Mcp)))
            .layer(from_fn_with_state(Arc::new(self.names), guard::names))
            .layer(map_response(guard::browser_rules));
        self.listener.serve(routes).await;
    }
}
