//! Patterns for hosts and ports: `a.com`, `a.com:8080`, `a.com:*`, `*.a.com` and `*`.

use std::fmt;
use std::str::FromStr;

use super::Reading;
use crate::{Endpoint, Host};

/// A set of endpoints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostPattern {
    hosts: Hosts,
    ports: Ports,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Hosts {
    Any,
    /// This name and the names below it.
    Domain(String),
    One(Host),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ports {
    Any,
    Default,
    One(u16),
}

impl HostPattern {
    pub(crate) fn exact(endpoint: &Endpoint) -> Self {
        Self {
            hosts: Hosts::One(endpoint.host.clone()),
            ports: endpoint.port.map_or(Ports::Default, Ports::One),
        }
    }

    pub(super) fn parent_domain(endpoint: &Endpoint) -> Option<Self> {
        let Host::Name(name) = &endpoint.host else { return None };
        let (_, parent) = name.split_once('.')?;
        // Below a public suffix such as `co.uk` or `github.io`, the neighbours are strangers.
        let has_one_owner = psl::domain_str(name).is_some_and(|owned| owned.len() <= parent.len());
        (has_one_owner && !endpoint.host.is_local()).then(|| Self {
            hosts: Hosts::Domain(parent.to_owned()),
            ..Self::exact(endpoint)
        })
    }

    pub(super) fn is_any(&self) -> bool {
        (&self.hosts, self.ports) == (&Hosts::Any, Ports::Any)
    }

    /// Whether it is an IP address with no port.
    pub(super) fn is_bare_address(&self) -> bool {
        self.ports == Ports::Default && matches!(&self.hosts, Hosts::One(host) if !matches!(host, Host::Name(_)))
    }

    /// Whether it covers more than one host.
    pub fn is_wildcard(&self) -> bool {
        !matches!(self.hosts, Hosts::One(_))
    }

    /// Whether it covers `endpoint`, read as written.
    pub fn contains(&self, endpoint: &Endpoint) -> bool {
        self.covers(endpoint, Reading::Plain)
    }

    /// Whether it covers everything that `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        let hosts = match (&self.hosts, &other.hosts) {
            (Hosts::Any, _) => true,
            (Hosts::Domain(domain), Hosts::Domain(inner)) => Host::Name(inner.clone()).is_under(domain),
            (Hosts::Domain(domain), Hosts::One(host)) => host.is_under(domain),
            (own, other) => own == other,
        };
        hosts && (self.ports == Ports::Any || self.ports == other.ports)
    }

    pub(super) fn covers(&self, endpoint: &Endpoint, reading: Reading) -> bool {
        let host = match &self.hosts {
            Hosts::One(host) => *host == endpoint.host,
            _ if reading == Reading::Narrow && endpoint.host.is_local() => false,
            Hosts::Domain(domain) => endpoint.host.is_under(domain),
            Hosts::Any => true,
        };
        host && match self.ports {
            Ports::Any => true,
            Ports::Default => endpoint.port.is_none() || reading == Reading::Broad,
            Ports::One(port) => endpoint.port.or(endpoint.default_port) == Some(port),
        }
    }

    pub(super) fn anchor(&self) -> String {
        match &self.hosts {
            Hosts::Any => String::new(),
            Hosts::Domain(domain) => domain.clone(),
            Hosts::One(host) => host.to_string(),
        }
    }
}

impl FromStr for HostPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let invalid = || {
            let text = nocturn_support::text::clip(text, 200);
            format!("`{text}` is not a host pattern; write it like a.com, a.com:8080, a.com:*, *.a.com or *")
        };
        let text = text.trim();
        // The colons of an IPv6 address, with brackets or without, do not start a port.
        let split = text
            .rsplit_once(':')
            .filter(|(host, _)| host.ends_with(']') || !host.contains(':'));
        let (host, ports) = match split {
            Some((host, "*")) => (host, Ports::Any),
            Some((host, port)) => (host, Ports::One(port.parse().map_err(|_| invalid())?)),
            None if text == "*" => (text, Ports::Any),
            None => (text, Ports::Default),
        };
        let hosts = match host.strip_prefix("*.").map(str::parse) {
            None if host == "*" => Hosts::Any,
            None => Hosts::One(host.parse().map_err(|_| invalid())?),
            Some(Ok(Host::Name(domain))) => Hosts::Domain(domain),
            Some(_) => return Err(invalid()),
        };
        Ok(Self { hosts, ports })
    }
}

impl fmt::Display for HostPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hosts {
            Hosts::Any => f.write_str("*"),
            Hosts::Domain(domain) => write!(f, "*.{domain}"),
            Hosts::One(host) => host.fmt(f),
        }?;
        match self.ports {
            Ports::One(port) => write!(f, ":{port}"),
            Ports::Any if self.hosts != Hosts::Any => f.write_str(":*"),
            Ports::Any | Ports::Default => Ok(()),
        }
    }
}

nocturn_support::serde_as_text!(HostPattern, "a host pattern");
