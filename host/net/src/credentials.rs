//! Attaching a caller's secrets to its requests. It is decided afresh for each hop, so a redirect carries none away.

use std::net::IpAddr;

use nocturn_gate::Endpoint;
use nocturn_secrets::{Credential, Recipient, Secrets, Withheld};
use nocturn_tool::{Code, ToolError};
use reqwest::header::{HeaderMap, HeaderValue};

use crate::CredentialHeader;

/// A credential, and the header that carries it in a caller's requests.
#[derive(Clone, Debug)]
pub struct Attachment {
    /// Which secret, and for which host.
    pub credential: Credential,
    /// The header.
    pub header: CredentialHeader,
}

/// Whether nobody but its host can read a request: it is encrypted, or it never leaves this machine.
pub(crate) fn is_private_channel(scheme: &str, addresses: &[IpAddr], has_proxy: bool) -> bool {
    scheme == "https" || !has_proxy && addresses.iter().all(IpAddr::is_loopback)
}

/// The credential headers of a request to `endpoint`.
pub(crate) fn headers(
    attachments: &[Attachment],
    secrets: &Secrets,
    endpoint: &Endpoint,
) -> Result<HeaderMap, ToolError> {
    let mut headers = HeaderMap::new();
    for Attachment { credential, header } in attachments {
        if !matches!(&credential.recipient, Recipient::Host(host) if host.contains(endpoint)) {
            continue;
        }
        let unusable = |why| {
            Code::Failed.because(format!(
                "the credential for {endpoint} {why}; run `nocturn secret set {}`",
                credential.secret
            ))
        };
        let value = match secrets.provide(credential) {
            Ok(Some(value)) => value,
            _ if credential.is_optional => continue,
            Err(Withheld::StoredFor(_)) => return Err(unusable("was not stored for that host")),
            _ => return Err(unusable("is not set")),
        };
        let mut value = HeaderValue::try_from(value).map_err(|_| unusable("has a control character"))?;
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
