//! HTTP clients that can connect only to addresses which the gate has seen, and take nothing from the environment.

#![expect(clippy::disallowed_methods, reason = "it makes every HTTP client")]

use std::collections::VecDeque;
use std::error::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use hickory_resolver::TokioResolver;
use nocturn_support::document::{decode, read_bounded};
use nocturn_support::lock;
use nocturn_support::units::Size;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{Client, ClientBuilder, Proxy};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use serde::Deserialize;
use url::Url;

use crate::NameServer;
use crate::credentials::is_private_channel;
use crate::route::Route;

/// How many clients keep their connections open.
const MOST_CLIENTS: usize = 16;

const LARGEST_CA_FILE: Size = Size::mib(16);

/// Where `localhost` is, whatever a resolver would say.
const LOOPBACK: [IpAddr; 2] = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];

type AnyError = Box<dyn Error + Send + Sync>;

/// `[net]` in `nocturn.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NetSettings {
    /// An HTTP proxy for every request.
    pub proxy: Option<Url>,
    /// A PEM file of certificate authorities to trust besides the system's.
    pub ca: Option<PathBuf>,
    /// The name server for every lookup, instead of the system's.
    pub nameserver: Option<NameServer>,
    /// The further request headers that the user's own scripts may set.
    #[serde(default)]
    pub headers: Vec<crate::CredentialHeader>,
}

/// One workspace's way to the network. It costs nothing until the first request.
#[derive(Debug)]
pub struct Network {
    pub(crate) settings: NetSettings,
    pub(crate) resolver: OnceLock<Result<TokioResolver, String>>,
    tls: OnceLock<Result<ClientConfig, String>>,
    /// Most recently made first.
    clients: Mutex<VecDeque<(Pinned, bool, Client)>>,
}

impl Network {
    /// A network with these settings.
    pub fn new(settings: NetSettings) -> Self {
        Self {
            settings,
            resolver: OnceLock::new(),
            tls: OnceLock::new(),
            clients: Mutex::default(),
        }
    }

    pub(crate) fn has_proxy(&self) -> bool {
        self.settings.proxy.is_some()
    }

    /// A client for `url`, which must be at the endpoint that `route` is permitted for.
    pub(crate) fn client(&self, route: &Route, url: &Url) -> Result<Client, AnyError> {
        if nocturn_gate::Endpoint::of(url)? != *route.endpoint() {
            return Err("the URL is not the one that was permitted".into());
        }
        let pinned = Pinned(route.addresses().to_vec());
        let secure = self.needs_tls(url);
        let mut clients = lock(&self.clients);
        if let Some((.., client)) = clients.iter().find(|known| (&known.0, known.1) == (&pinned, secure)) {
            return Ok(client.clone());
        }
        // reqwest knows a coding by one spelling, and reads only the first member of gzip.
        let builder = self.builder(secure)?.no_gzip().no_deflate();
        let client = if self.has_proxy() {
            builder
        } else {
            builder.dns_resolver(pinned.clone())
        }
        .build()?;
        clients.push_front((pinned, secure, client.clone()));
        clients.truncate(MOST_CLIENTS);
        Ok(client)
    }

    /// A client for a URL that the user wrote in `nocturn.toml`, and so needs no permit. No guest may choose `url`.
    pub fn client_for_settings(&self, url: &Url) -> Result<Client, AnyError> {
        Ok(self.builder_for_user(url)?.build()?)
    }

    /// The same for a file whose digest is known, which must stay compressed even if the server calls that a coding.
    pub(crate) fn client_for_download(&self, url: &Url) -> Result<Client, AnyError> {
        Ok(self.builder_for_user(url)?.no_gzip().no_deflate().build()?)
    }

    fn builder_for_user(&self, url: &Url) -> Result<ClientBuilder, AnyError> {
        let loopback = LOOPBACK.map(|address| SocketAddr::new(address, 0));
        Ok(self
            .builder(self.needs_tls(url))?
            .resolve_to_addrs("localhost", &loopback))
    }

    /// Whether only the host of such a URL can read what [`Self::client_for_settings`] sends it.
    pub fn is_private_to(&self, url: &Url) -> bool {
        let addresses = match url.host() {
            Some(url::Host::Ipv4(address)) => vec![address.into()],
            Some(url::Host::Ipv6(address)) => vec![address.into()],
            Some(url::Host::Domain("localhost")) => LOOPBACK.to_vec(),
            _ => return url.scheme() == "https",
        };
        is_private_channel(url.scheme(), &addresses, self.has_proxy())
    }

    fn needs_tls(&self, url: &Url) -> bool {
        self.settings
            .proxy
            .iter()
            .chain([url])
            .any(|url| url.scheme() == "https")
    }

    fn builder(&self, secure: bool) -> Result<ClientBuilder, AnyError> {
        // Reading the system's certificates takes milliseconds, which plain HTTP need not pay.
        let tls = if secure {
            self.tls
                .get_or_init(|| self.trusting_tls().map_err(|error| error.to_string()))
                .clone()?
        } else {
            tls_builder()?
                .with_root_certificates(RootCertStore::empty())
                .with_no_client_auth()
        };
        let builder = Client::builder()
            .tls_backend_preconfigured(tls)
            .redirect(reqwest::redirect::Policy::none())
            .user_agent(concat!("nocturn/", env!("CARGO_PKG_VERSION")))
            .pool_max_idle_per_host(4)
            .no_proxy();
        Ok(match &self.settings.proxy {
            Some(proxy) => builder.proxy(Proxy::all(proxy.clone())?),
            None => builder,
        })
    }

    fn trusting_tls(&self) -> Result<ClientConfig, AnyError> {
        let mut extra = Vec::new();
        if let Some(path) = &self.settings.ca {
            let read = read_bounded(path, LARGEST_CA_FILE).and_then(decode);
            let unreadable = |error: &dyn Error| format!("cannot read the CA file {}: {error}", path.display());
            let pem = read.map_err(|error| unreadable(&error))?;
            extra = CertificateDer::pem_slice_iter(pem.as_bytes())
                .collect::<Result<_, _>>()
                .map_err(|error| unreadable(&error))?;
            if extra.is_empty() {
                return Err(format!("the CA file {} holds no PEM certificate", path.display()).into());
            }
        }
        let builder = tls_builder()?;
        let verifier =
            rustls_platform_verifier::Verifier::new_with_extra_roots(extra, builder.crypto_provider().clone())?;
        Ok(builder
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth())
    }
}

/// The innermost cause of a failed request, which is the one that says something.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| (*error).source())
        .last()
        .unwrap_or(error)
        .to_string()
}

#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but builds in seconds where aws-lc takes minutes"
)]
fn tls_builder() -> Result<rustls::ConfigBuilder<ClientConfig, rustls::WantsVerifier>, rustls::Error> {
    ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
        .with_safe_default_protocol_versions()
}

/// Answers every lookup with the addresses that were checked, so a name cannot change its answer in between.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Pinned(Vec<IpAddr>);

impl Resolve for Pinned {
    fn resolve(&self, _: Name) -> Resolving {
        let addresses: Addrs = Box::new(self.0.clone().into_iter().map(|address| SocketAddr::new(address, 0)));
        Box::pin(std::future::ready(Ok(addresses)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_configured_url_is_private_over_https_or_to_loopback_by_its_spelling() {
        let is_private = |url: &str| Network::new(NetSettings::default()).is_private_to(&url.parse().unwrap());
        assert!(
            [
                "https://a.example",
                "http://localhost:1",
                "http://127.0.0.1",
                "http://[::1]"
            ]
            .map(is_private)
                == [true; 4]
        );
        assert!(["http://a.example", "http://localhost.a.example", "http://10.0.0.1"].map(is_private) == [false; 3]);
    }
}
