//! Posting to a model's server, and trying again when that may help.

use std::sync::Arc;
use std::time::Duration;

use backon::Retryable;
use bytes::Bytes;
use nocturn_support::units::{Size, Span};
use nocturn_tool::ToolError;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::{Client, Response};
use serde::Serialize;
use url::Url;

use crate::error::{ErrorKind, RequestError};
use crate::{Dialect, Progress, Show};

/// The pauses before each further attempt, unless the server names its own.
const PAUSES: [Duration; 3] = [
    Duration::from_millis(500),
    Duration::from_secs(1),
    Duration::from_secs(2),
];

/// The same after a 429 that names none. Providers count by the minute.
const THROTTLED_PAUSES: [u64; 5] = [2, 5, 10, 20, 30];

/// A server that asks for a longer pause is not waited for.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// A model on a CPU can read its prompt for minutes before its first word.
const READ_TIMEOUT: Span = Span(Duration::from_secs(600));

/// In a stream, each token comes wrapped in some 200 bytes.
pub(crate) const LARGEST_RESPONSE: Size = Size::mib(64);

/// One model on one server.
pub struct Endpoint {
    client: Client,
    url: Url,
    pub(crate) name: String,
    authorization: Option<HeaderValue>,
    pub(crate) dialect: Arc<Dialect>,
}

/// The URL of `path` at the provider whose URL is `base`.
pub(crate) fn url_below(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    url
}

impl Endpoint {
    /// The model `name` at `url`, which is the part before `/chat/completions`. `client` must follow no redirect.
    pub fn new(
        client: Client,
        url: Url,
        name: String,
        key: Option<&str>,
        dialect: Arc<Dialect>,
    ) -> Result<Self, ToolError> {
        let header = key
            .map(|key| HeaderValue::try_from(format!("Bearer {}", key.trim())))
            .transpose();
        let mut authorization = header.map_err(|_| ToolError::usage("the API key has a control character"))?;
        authorization.iter_mut().for_each(|header| header.set_sensitive(true));
        Ok(Self {
            client,
            url,
            name,
            authorization,
            dialect,
        })
    }

    /// Posts `body` to `path`, as often as it takes for `read` to make sense of a response.
    pub(crate) async fn post<T, Reading: Future<Output = Result<T, RequestError>>>(
        &self,
        path: &str,
        body: &(impl Serialize + Sync),
        show: Show<'_>,
        read: impl Fn(Body) -> Reading,
    ) -> Result<T, RequestError> {
        let url = url_below(&self.url, path);
        // Without the query, which may hold a key.
        let address = format!("{}{}", url.origin().ascii_serialization(), url.path());
        let mut excessive_pause = None;
        let mut throttled = THROTTLED_PAUSES.into_iter();
        let attempt = || async { read(self.send(&url, body).await?).await };
        let result = attempt
            .retry(PAUSES.into_iter())
            .adjust(|error, usual| {
                let pause = match error.kind {
                    ErrorKind::Transient(named) => usual.map(|usual| named.unwrap_or(usual))?,
                    ErrorKind::Throttled => Duration::from_secs(throttled.next()?),
                    _ => return None,
                };
                excessive_pause = (pause > LONGEST_PAUSE).then_some(Span(pause));
                excessive_pause.is_none().then_some(pause)
            })
            .notify(|error, pause| {
                show(Progress::Warning(&format!(
                    "{address} {}; trying again in {}",
                    error.what,
                    Span(pause)
                )));
            })
            .await;
        let advice = excessive_pause.map(|pause| format!("; it asks you to wait {pause}"));
        result.map_err(|RequestError { what, kind }| RequestError {
            what: format!("{address} {what}{}", advice.unwrap_or_default()),
            kind,
        })
    }

    async fn send(&self, url: &Url, body: &(impl Serialize + Sync)) -> Result<Body, RequestError> {
        let headers = self
            .authorization
            .iter()
            .map(|value| (AUTHORIZATION, value.clone()))
            .collect();
        let response = with_timeout(self.client.post(url.clone()).headers(headers).json(body).send()).await??;
        let status = response.status();
        let headers = response.headers().clone();
        let body = Body { response, length: 0 };
        if status.is_success() {
            return Ok(body);
        }
        Err(RequestError::from_response(
            status,
            &headers,
            &body.whole(Size::mib(1)).await.unwrap_or_default(),
        ))
    }
}

/// A response's body as it comes, bounded in size.
pub(crate) struct Body {
    response: Response,
    length: usize,
}

impl Body {
    pub(crate) fn is_json(&self) -> bool {
        self.response
            .headers()
            .get(CONTENT_TYPE)
            .is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"))
    }

    pub(crate) async fn next(&mut self) -> Result<Option<Bytes>, RequestError> {
        self.next_within(LARGEST_RESPONSE).await
    }

    pub(crate) async fn whole(mut self, limit: Size) -> Result<Vec<u8>, RequestError> {
        with_timeout(async {
            let mut all = Vec::new();
            while let Some(piece) = self.next_within(limit).await? {
                all.extend_from_slice(&piece);
            }
            Ok(all)
        })
        .await?
    }

    async fn next_within(&mut self, limit: Size) -> Result<Option<Bytes>, RequestError> {
        let piece = self.response.chunk().await?;
        self.length += piece.as_ref().map_or(0, Bytes::len);
        if Size::of(self.length) > limit {
            return Err(RequestError::permanent(format!("sent more than the limit of {limit}")));
        }
        Ok(piece)
    }
}

pub(crate) async fn with_timeout<T>(work: impl Future<Output = T>) -> Result<T, RequestError> {
    let waited = tokio::time::timeout(READ_TIMEOUT.0, work).await;
    waited.map_err(|_| RequestError::permanent(format!("was silent for {READ_TIMEOUT}")))
}
