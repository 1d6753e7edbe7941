//! Which names this server goes by.
//!
//! Any site can have a browser send requests here. `Origin` gives away one that does so openly, and `Host` gives away one
//! that has pointed its own name at this machine, so as to count as the same origin.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use url::{Host, Url};

/// A scheme, a host and a port, such as `https://box.example.com`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin(Url);

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_bare = |url: &Url| url.as_str().strip_suffix('/') == Some(&url.origin().ascii_serialization());
        let url = Url::parse(text)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https") && is_bare(url));
        url.map(Self)
            .ok_or("write it like https://box.example.com or http://box.local:7117, with no path")
    }
}

pub(crate) struct Names {
    scheme: &'static str,
    address: SocketAddr,
    named: Vec<Origin>,
}

impl Names {
    pub(crate) fn new(scheme: &'static str, address: SocketAddr, named: Vec<Origin>) -> Self {
        Self { scheme, address, named }
    }

    /// The origin to tell the user.
    pub(crate) fn preferred(&self) -> String {
        match self.named.first() {
            Some(origin) => origin.0.origin().ascii_serialization(),
            None if self.address.ip().is_unspecified() => {
                format!("{}://localhost:{}", self.scheme, self.address.port())
            }
            None => format!("{}://{}", self.scheme, self.address),
        }
    }

    /// The origin that a request with this `Host` was sent to, if that is this server.
    ///
    /// The port is not checked, since a tunnel changes it. An address, unlike a name, cannot be pointed elsewhere.
    pub(crate) fn addressed(&self, host: &str) -> Option<Origin> {
        let origin: Origin = format!("{}://{host}", self.scheme).parse().ok()?;
        let is_local = |address: IpAddr| address.to_canonical().is_loopback();
        let could_be_mine = |address| is_local(address) || !is_local(self.address.ip());
        let is_mine = match origin.0.host()? {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(address) => could_be_mine(address.into()),
            Host::Ipv6(address) => could_be_mine(address.into()),
        };
        (is_mine || self.named.iter().any(|named| named.0.host() == origin.0.host())).then_some(origin)
    }

    /// Whether a request that was sent to `addressed` comes from this server's own page.
    pub(crate) fn is_own_page(&self, origin: &str, addressed: &Origin) -> bool {
        origin
            .parse()
            .is_ok_and(|origin: Origin| origin == *addressed || self.named.contains(&origin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(address: &str) -> Names {
        Names::new(
            "http",
            address.parse().unwrap(),
            vec!["https://Box.Example/".parse().unwrap()],
        )
    }

    #[test]
    fn a_host_is_localhost_an_address_that_could_be_this_servers_or_a_name_that_the_user_gave() {
        for (host, on_loopback, on_all) in [
            ("LocalHost:9", true, true),
            ("127.0.0.1:7117", true, true),
            ("[::1]", true, true),
            ("box.example", true, true),
            ("192.168.1.2:7117", false, true),
            ("other.example", false, false),
            ("localhost.other.example", false, false),
            ("127.0.0.1.other.example", false, false),
            ("other.example@localhost", false, false),
            ("localhost/other", false, false),
            ("", false, false),
        ] {
            let found = ["127.0.0.1:7117", "0.0.0.0:7117"].map(|address| names(address).addressed(host).is_some());
            assert_eq!(found, [on_loopback, on_all], "{host}");
        }
    }

    #[test]
    fn an_origin_is_the_one_addressed_or_one_that_the_user_gave() {
        let names = names("127.0.0.1:7117");
        let addressed = names.addressed("localhost:7117").unwrap();
        for (origin, is_own) in [
            ("http://localhost:7117", true),
            ("https://box.example", true),
            ("http://localhost:3000", false),
            ("https://localhost:7117", false),
            ("http://box.example", false),
            ("https://box.example:8443", false),
            ("null", false),
        ] {
            assert_eq!(names.is_own_page(origin, &addressed), is_own, "{origin}");
        }
    }
}
