//! The requests of OAuth, over the workspace's network settings.

use std::sync::Arc;

use nocturn_net::Network;
use rmcp::transport::auth::{OAuthHttpClient, OAuthHttpClientFuture, OAuthHttpRequest};

const LARGEST_BODY: usize = 1 << 20;

/// rmcp refuses a discovered URL that names a private address, and follows the redirects of discovery itself.
pub(super) struct Requests(pub Arc<Network>);

impl OAuthHttpClient for Requests {
    fn execute(&self, OAuthHttpRequest { request, timeout, .. }: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        Box::pin(async move {
            let mut request = reqwest::Request::try_from(request)?;
            if !self.0.is_private_to(request.url()) {
                return Err("a login goes only over HTTPS or straight to loopback".into());
            }
            *request.timeout_mut() = timeout;
            let mut response = self.0.client_for_settings(request.url())?.execute(request).await?;
            let mut whole = http::Response::new(Vec::new());
            *whole.status_mut() = response.status();
            *whole.headers_mut() = response.headers().clone();
            while let Some(piece) = response.chunk().await? {
                whole.body_mut().extend(piece);
                if whole.body().len() > LARGEST_BODY {
                    return Err("the answer is too large".into());
                }
            }
            Ok(whole)
        })
    }
}
