//! Downloads a file that the user named, such as an archive to install. No guest may choose its URL.

use std::io::Write;
use std::time::Duration;

use nocturn_support::units::Size;
use nocturn_tool::ToolError;
use reqwest::header::LOCATION;
use url::{Host, Url};

use crate::{Network, root_cause};

const MOST_REDIRECTS: usize = 10;

/// How long a server may send nothing.
const PATIENCE: Duration = Duration::from_secs(60);

/// Whether `url` names this machine by its spelling alone.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

/// Whether a download may go on from `from` to `to`. Another host cannot send it to this machine, or to plain HTTP.
fn may_follow(from: &Url, to: &Url) -> bool {
    if is_loopback(to) {
        is_loopback(from) && ["http", "https"].contains(&to.scheme())
    } else {
        to.scheme() == "https"
    }
}

impl Network {
    /// Writes the body at `url` to `file` as it was sent, and tells `received` how many bytes of how many have come.
    pub async fn download(
        &self,
        url: &Url,
        limit: Size,
        file: &mut impl Write,
        received: &dyn Fn(u64, Option<u64>),
    ) -> Result<(), ToolError> {
        let too_large = || ToolError::limit(format!("it is larger than the limit of {limit}"));
        let mut response = self.follow(url.clone()).await?;
        let total = response.content_length();
        if total.is_some_and(|total| total > limit.0) {
            return Err(too_large());
        }
        let mut done = 0;
        while let Some(chunk) = patiently(response.chunk()).await? {
            done += chunk.len() as u64;
            if done > limit.0 {
                return Err(too_large());
            }
            file.write_all(&chunk)
                .map_err(|error| ToolError::failed(format!("cannot store it: {error}")))?;
            received(done, total);
        }
        Ok(())
    }

    async fn follow(&self, mut url: Url) -> Result<reqwest::Response, ToolError> {
        for _ in 0..=MOST_REDIRECTS {
            let client = self.client_for_download(&url).map_err(ToolError::failed)?;
            let response = patiently(client.get(url.clone()).send()).await?;
            let status = response.status();
            if status.is_success() {
                return Ok(response);
            }
            let location = response.headers().get(LOCATION).filter(|_| status.is_redirection());
            let next = location.and_then(|location| url.join(location.to_str().ok()?).ok());
            let next = next.ok_or_else(|| ToolError::failed(format!("the server answered {status}")))?;
            if !may_follow(&url, &next) {
                return Err(ToolError::failed(
                    "the server redirects to a URL that is not HTTPS, or that is on this machine",
                ));
            }
            url = next;
        }
        Err(ToolError::limit(format!(
            "the server redirects more than {MOST_REDIRECTS} times"
        )))
    }
}

async fn patiently<T>(step: impl Future<Output = reqwest::Result<T>>) -> Result<T, ToolError> {
    match tokio::time::timeout(PATIENCE, step).await {
        Ok(result) => result.map_err(|error| ToolError::failed(root_cause(&error))),
        Err(_) => Err(ToolError::failed(format!(
            "the server has sent nothing for {} s",
            PATIENCE.as_secs()
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_stays_on_https_and_reaches_this_machine_only_from_it() {
        for (from, to, expected) in [
            ("https://a.example", "https://b.example", true),
            ("http://localhost:1", "http://127.0.0.1:2", true),
            ("http://localhost:1", "https://b.example", true),
            ("https://a.example", "http://a.example", false),
            ("https://a.example", "https://127.0.0.1", false),
            ("http://localhost:1", "http://b.example", false),
            ("http://localhost:1", "ftp://localhost", false),
        ] {
            assert_eq!(
                may_follow(&from.parse().unwrap(), &to.parse().unwrap()),
                expected,
                "{to}"
            );
        }
    }
}
