//! A host and a port in the one spelling that the gate rules on, and which addresses are not on the internet.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

/// The longest name that DNS can carry.
const LONGEST_NAME: usize = 253;

/// A name in lower case and punycode without a trailing dot, or an address.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Host {
    /// A name, not yet resolved.
    Name(String),
    /// An address. An IPv4 address in IPv6 clothing is held as IPv4.
    Address(IpAddr),
}

impl Host {
    /// Whether it is this machine or its network by its spelling alone. No wildcard allows such a host.
    pub fn is_local(&self) -> bool {
        match self {
            Self::Name(name) => name == "localhost" || name.ends_with(".localhost"),
            Self::Address(address) => is_private(*address),
        }
    }

    /// Whether it is the name `domain` or a name below it.
    pub(crate) fn is_under(&self, domain: &str) -> bool {
        let Self::Name(name) = self else { return false };
        name.strip_suffix(domain)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }
}

impl From<IpAddr> for Host {
    fn from(address: IpAddr) -> Self {
        Self::Address(address.to_canonical())
    }
}

impl FromStr for Host {
    type Err = String;

    /// Reads a host as a URL does, so `2130706433` and `0x7f.1` are both 127.0.0.1.
    fn from_str(text: &str) -> Result<Self, String> {
        let invalid = || {
            format!(
                "`{}` is not a host name or address",
                nocturn_support::text::clip(text, 80)
            )
        };
        if text.len() > 4 * LONGEST_NAME {
            return Err(invalid());
        }
        if let Ok(address) = text.parse::<Ipv6Addr>() {
            return Ok(IpAddr::V6(address).into());
        }
        match url::Host::parse(text).map_err(|_| invalid())? {
            url::Host::Ipv4(address) => Ok(IpAddr::V4(address).into()),
            url::Host::Ipv6(address) => Ok(IpAddr::V6(address).into()),
            url::Host::Domain(name) => {
                let name = name.strip_suffix('.').unwrap_or(&name);
                // A URL would also take `*` and the like, which must never reach a remembered pattern.
                let is_label = |label: &str| {
                    !label.is_empty()
                        && label
                            .bytes()
                            .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
                };
                let valid = name.len() <= LONGEST_NAME && name.split('.').all(is_label);
                valid.then(|| Self::Name(name.to_owned())).ok_or_else(invalid)
            }
        }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Address(IpAddr::V4(address)) => address.fmt(f),
            Self::Address(IpAddr::V6(address)) => write!(f, "[{address}]"),
        }
    }
}

/// Where a network action goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Endpoint {
    /// The host.
    pub host: Host,
    /// The port, if it is not the scheme's default.
    pub port: Option<u16>,
    /// The scheme's default port. A lookup or a ping has none.
    pub default_port: Option<u16>,
}

impl Endpoint {
    /// Where a request for `url` goes.
    pub fn of(url: &url::Url) -> Result<Self, String> {
        let host = url.host_str().ok_or("the URL has no host")?.parse()?;
        let default_port = url.port_or_known_default().filter(|_| url.port().is_none());
        Ok(Self {
            host,
            port: url.port(),
            default_port,
        })
    }

    /// The same port at another address.
    pub fn at(&self, address: IpAddr) -> Self {
        Self {
            host: address.into(),
            ..*self
        }
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.host.fmt(f)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

/// Whether an address is anything but a host on the internet: loopback, private, link-local, shared or reserved.
pub fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => match address.octets() {
            // "This network" (which Linux routes to loopback), multicast and reserved.
            [0 | 224..=255, ..] => true,
            // Carrier-grade NAT, protocol assignments and benchmarking, where clouds and VPNs put their own services.
            [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18..=19, ..] => true,
            _ => address.is_loopback() || address.is_private() || address.is_link_local(),
        },
        IpAddr::V6(address) => {
            let carries_private =
                |high: u16, low: u16| is_private(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)).into());
            match address.segments() {
                // NAT64 and 6to4 lead to the IPv4 address inside them.
                [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => carries_private(high, low),
                // Teredo hides its destination.
                [0x2001, 0, ..] => true,
                // Only 2000::/3 is assigned to the internet.
                [first, ..] => !(0x2000..0x4000).contains(&first),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_url_gives_one_target() {
        for (url, target) in [
            ("https://Bücher.Example.:443/a", "xn--bcher-kva.example"),
            ("http://a.com:443", "a.com:443"),
            ("http://2130706433:81", "127.0.0.1:81"),
            ("http://0x7f.1./", "127.0.0.1"),
            ("http://[::ffff:127.0.0.1]", "127.0.0.1"),
            ("http://[0:0::1]:81", "[::1]:81"),
        ] {
            assert_eq!(Endpoint::of(&url.parse().unwrap()).unwrap().to_string(), target);
        }
    }

    #[test]
    fn a_name_that_could_pass_for_a_pattern_is_no_host() {
        assert!(
            ["*.a.com", "*", "a..com", "a.com..", ""]
                .iter()
                .all(|name| name.parse::<Host>().is_err())
        );
    }

    #[test]
    fn addresses_off_the_internet_are_private_however_they_are_wrapped() {
        let private = "0.0.0.0 10.1.2.3 100.100.100.200 127.9.9.9 169.254.169.254 172.31.0.1 192.168.0.1 224.0.0.1 \
            255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:7f00:1:: fd00::1 fe80::1 ff02::1";
        let public = "1.1.1.1 100.128.0.1 172.32.0.1 ::ffff:8.8.8.8 64:ff9b::808:808 2606:4700::1111";
        for (addresses, expected) in [(private, true), (public, false)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_private(address.parse().unwrap()), expected, "{address}");
            }
        }
    }
}
