//! From a host that a guest named to addresses that it may reach.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use futures_util::FutureExt;
use nocturn_gate::{Access, Endpoint, Host, NetTarget, Permit, is_private};
use nocturn_tool::{Code, ToolError};

use crate::{Network, Requester};

/// A permitted host, and the only addresses that a connection to it may use.
pub(crate) struct Route {
    permit: Permit<NetTarget>,
    addresses: Vec<IpAddr>,
}

impl Route {
    pub(crate) fn endpoint(&self) -> &Endpoint {
        &self.permit.endpoint
    }

    pub(crate) fn addresses(&self) -> &[IpAddr] {
        &self.addresses
    }

    /// Rules on the name, then looks it up, then rules on where it leads.
    pub(crate) async fn to(target: NetTarget, requester: &Requester<'_>) -> Result<Self, ToolError> {
        let mut permit = requester.call.check(target.clone()).await?;
        // After the ruling, so that one answer also settles the requests that have to wait here.
        if let Some(slot) = requester.slot.filter(|slot| slot.open().now_or_never().is_none()) {
            let was_covered = requester.call.is_covered(&target);
            slot.open().await;
            // Its grant has been revoked meanwhile, or has expired.
            if was_covered && !requester.call.is_covered(&target) {
                permit = requester.call.check(target).await?;
            }
        }
        let name = match &permit.endpoint.host {
            Host::Address(address) => {
                return Ok(Self {
                    addresses: vec![*address],
                    permit,
                });
            }
            Host::Name(name) => name,
        };
        let found = match look_up(&permit, requester.network).await {
            // Behind a proxy, this machine may know no outside names at all.
            Err(_) if requester.network.has_proxy() => Vec::new(),
            found => found?,
        };
        found
            .iter()
            .try_for_each(|address| requester.call.check_not_denied(&permit.at(*address)))?;
        let addresses = match choose(name, found, |address| {
            requester.call.is_address_covered(&permit, *address)
        }) {
            Choice::Free(addresses) => addresses,
            Choice::Ruled(address) => {
                requester.call.check_address(&permit, address).await?;
                vec![address]
            }
        };
        Ok(Self { permit, addresses })
    }
}

/// The target of a lookup or a ping, which has no port.
pub fn bare_host(text: &str) -> Result<NetTarget, ToolError> {
    let host = text
        .trim()
        .parse()
        .map_err(|reason: String| Code::InvalidArgs.because(reason))?;
    let endpoint = Endpoint {
        host,
        port: None,
        default_port: None,
    };
    Ok(NetTarget::host(endpoint, Access::Read))
}

impl Requester<'_> {
    /// The [`bare_host`], unless it holds a secret. Parsing folds look-alike letters, so the name may spell one that `text` did not.
    pub fn scanned_host(&self, text: &str) -> Result<NetTarget, ToolError> {
        let target = bare_host(text)?;
        self.vault
            .open()?
            .ensure_absent("the host's name", target.endpoint.to_string().as_bytes())?;
        Ok(target)
    }
}

async fn look_up(permit: &Permit<NetTarget>, network: &Network) -> Result<Vec<IpAddr>, ToolError> {
    if permit.endpoint.host.is_local() {
        // RFC 6761 reserves these names for loopback, whatever a resolver would say.
        return Ok(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]);
    }
    network.addresses(permit).await
}

#[derive(Debug, PartialEq, Eq)]
enum Choice {
    /// The ruling on the name covers these.
    Free(Vec<IpAddr>),
    /// This one needs a ruling of its own.
    Ruled(IpAddr),
}

/// Picks among a name's addresses so that nobody is asked about more than one.
fn choose(name: &str, mut found: Vec<IpAddr>, is_covered: impl Fn(&IpAddr) -> bool) -> Choice {
    let public: Vec<_> = found.iter().copied().filter(|address| !is_private(*address)).collect();
    if name == "localhost" {
        return Choice::Free(found);
    }
    found.sort_by_cached_key(|address| (!is_covered(address), address.is_ipv6()));
    match found.first() {
        Some(address) if public.is_empty() => Choice::Ruled(*address),
        _ => Choice::Free(public),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(text: &str) -> Vec<IpAddr> {
        text.split(' ').map(|address| address.parse().unwrap()).collect()
    }

    #[test]
    fn a_private_address_beside_a_public_one_is_never_used() {
        assert_eq!(
            choose("a.com", addresses("10.0.0.1 1.1.1.1"), |_| true),
            Choice::Free(addresses("1.1.1.1"))
        );
    }

    #[test]
    fn of_private_addresses_one_is_ruled_on_and_a_covered_one_comes_first() {
        let found = addresses("fd00::1 10.0.0.1 10.0.0.2");
        assert_eq!(choose("a.com", found.clone(), |_| false), Choice::Ruled(found[1]));
        assert_eq!(
            choose("a.com", found.clone(), |address| *address == found[2]),
            Choice::Ruled(found[2])
        );
    }
}
