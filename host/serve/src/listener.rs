//! Connections, plain or under TLS. What a peer can hold before it has shown a token is bounded in number and in time.

#![expect(clippy::disallowed_types, reason = "it owns the listening socket")]

use std::fmt::Display;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use nocturn_support::document::{decode, read_bounded};
use nocturn_support::units::Size;
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

use crate::StartError;
use crate::connection_limit::ConnectionSlot;
use crate::connections::{Connections, TokenShown};

/// How long a peer has for its handshake, and for the head of each request.
const TIMEOUT: Duration = Duration::from_secs(30);

/// How long to wait when there is no descriptor left to accept with.
const BACK_OFF: Duration = Duration::from_millis(100);

/// What keeps the tokens from being overheard.
#[derive(Debug)]
pub enum Transport {
    /// They never leave this machine. Any other address is refused.
    Loopback,
    /// Something else does, says the user.
    Plain,
    /// TLS.
    Tls {
        /// The chain of certificates, as PEM.
        certificate: PathBuf,
        /// The private key, as PEM.
        key: PathBuf,
    },
}

impl Transport {
    fn acceptor(&self, address: SocketAddr) -> Result<Option<TlsAcceptor>, StartError> {
        match self {
            Self::Loopback if !address.ip().to_canonical().is_loopback() => Err(StartError::Unprotected(address)),
            Self::Loopback | Self::Plain => Ok(None),
            Self::Tls { certificate, key } => Ok(Some(Arc::new(tls(certificate, key)?).into())),
        }
    }
}

pub(crate) struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
}

impl Listener {
    pub(crate) async fn bind(address: SocketAddr, transport: &Transport) -> Result<Self, StartError> {
        let tls = transport.acceptor(address)?;
        let failed = |error| StartError::Listen(address, error);
        let socket = TcpListener::bind(address).await.map_err(failed)?;
        Ok(Self {
            address: socket.local_addr().map_err(failed)?,
            socket,
            tls,
        })
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    pub(crate) fn scheme(&self) -> &'static str {
        if self.tls.is_some() { "https" } else { "http" }
    }

    /// Dropping this closes every connection.
    pub(crate) async fn serve(self, routes: Router) {
        let mut connections = Connections::default();
        loop {
            match self.socket.accept().await {
                Ok((stream, peer)) => {
                    let serve = |shown| handshake(stream, self.tls.clone(), routes.clone(), shown);
                    connections.add(peer.ip(), serve).await;
                }
                Err(_) => tokio::time::sleep(BACK_OFF).await,
            }
        }
    }
}

/// A connection that fails concerns only its peer, so nothing is said of it.
async fn handshake(stream: TcpStream, tls: Option<TlsAcceptor>, routes: Router, shown: TokenShown) -> Option<()> {
    // An event stream is small writes, each of which would otherwise wait for the last one's acknowledgement.
    stream.set_nodelay(true).ok()?;
    match tls {
        None => converse(stream, routes, shown).await,
        Some(tls) => {
            converse(
                tokio::time::timeout(TIMEOUT, tls.accept(stream)).await.ok()?.ok()?,
                routes,
                shown,
            )
            .await
        }
    }
}

async fn converse(stream: impl AsyncRead + AsyncWrite + Unpin, routes: Router, shown: TokenShown) -> Option<()> {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TIMEOUT);
    let routes = TowerToHyperService::new(routes);
    let slot = ConnectionSlot::default();
    let seated = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(slot.clone());
        request.extensions_mut().insert(shown.clone());
        routes.call(request)
    });
    http.serve_connection(TokioIo::new(stream), seated).await.ok()
}

fn tls(certificate: &Path, key: &Path) -> Result<ServerConfig, StartError> {
    let unusable = |path: &Path, reason: &dyn Display| StartError::Tls(path.to_owned(), reason.to_string());
    let read = |path| {
        read_bounded(path, Size::mib(1))
            .and_then(decode)
            .map_err(|error| unusable(path, &error))
    };
    let chain = CertificateDer::pem_slice_iter(read(certificate)?.as_bytes()).collect::<Result<Vec<_>, _>>();
    let chain = chain.ok().filter(|chain| !chain.is_empty());
    let chain = chain.ok_or_else(|| unusable(certificate, &"it holds no certificate in PEM"))?;
    // The parser's own message could quote a line of the key.
    let secret = PrivateKeyDer::from_pem_slice(read(key)?.as_bytes())
        .map_err(|_| unusable(key, &"it holds no unencrypted private key in PEM"))?;
    #[expect(deprecated, reason = "the HTTP client uses ring too")]
    let builder = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    builder
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, secret))
        .map_err(|error| unusable(key, &format!("it does not go with {} ({error})", certificate.display())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_off_loopback_needs_the_users_word() {
        for (address, is_loopback) in [
            ("127.0.0.1:1", true),
            ("127.8.8.8:1", true),
            ("[::1]:1", true),
            ("[::ffff:127.0.0.1]:1", true),
            ("0.0.0.0:1", false),
            ("[::]:1", false),
            ("192.168.1.2:1", false),
        ] {
            let address = address.parse().unwrap();
            assert_eq!(Transport::Loopback.acceptor(address).is_ok(), is_loopback, "{address}");
            assert!(Transport::Plain.acceptor(address).is_ok());
        }
    }
}
