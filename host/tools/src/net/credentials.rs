//! Attaching a caller's secrets to its requests. It is decided afresh for each hop, so a redirect carries none away.

use std::net::IpAddr;

use nocturn_gate::{Endpoint, HostPattern};
use nocturn_tool::{Code, ToolError};
use reqwest::header::{HeaderMap, HeaderValue};

use super::CredentialHeader;
use crate::Secrets;

/// Where one of the vault's secrets goes in a caller's requests.
#[derive(Debug)]
pub struct Attachment {
    /// The secret's name.
    pub secret: String,
    /// The host that gets it.
    pub host: HostPattern,
    /// The header that carries it.
    pub header: CredentialHeader,
    /// What goes in front of it.
    pub prefix: String,
    /// Whether a request goes ahead without it when it is not set.
    pub is_optional: bool,
}

/// Whether nobody but its host can read a request: it is encrypted, or it never leaves this machine.
pub(super) fn is_private_channel(scheme: &str, addresses: &[IpAddr], has_proxy: bool) -> bool {
    scheme == "https" || !has_proxy && addresses.iter().all(IpAddr::is_loopback)
}

/// The credential headers of a request to `endpoint`.
pub(super) fn headers(
    attachments: &[Attachment],
    secrets: &Secrets,
    endpoint: &Endpoint,
) -> Result<HeaderMap, ToolError> {
    let mut headers = HeaderMap::new();
    for Attachment { secret: name, host, header, prefix, is_optional } in
        attachments.iter().filter(|it| it.host.contains(endpoint))
    {
        let unusable =
            |why| Code::Failed.because(format!("the credential for {endpoint} {why}; run `nocturn secret set {name}`"));
        let Some(secret) = secrets.all().iter().find(|it| it.name == *name && it.host.as_ref() == Some(host)) else {
            if *is_optional {
                continue;
            }
            return Err(unusable("is not set"));
        };
        let mut value = HeaderValue::try_from(format!("{prefix}{}", secret.value))
            .map_err(|_| unusable("has a control character"))?;
        value.set_sensitive(true);
        headers.insert(header.0.clone(), value);
    }
    Ok(headers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_private_only_straight_to_loopback() {
        let [loopback, lan] = ["127.0.0.1", "10.0.0.1"].map(|address| address.parse().unwrap());
        assert!(is_private_channel("https", &[lan], true) && is_private_channel("http", &[loopback], false));
        assert!(!is_private_channel("http", &[loopback, lan], false) && !is_private_channel("http", &[loopback], true));
    }
}
