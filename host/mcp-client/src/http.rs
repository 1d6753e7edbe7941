//! A server at a URL. rmcp keeps the session, and this makes its requests, so that the monitor sees every answer first.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt};
use nocturn_net::{Network, root_cause};
use nocturn_support::lock;
use nocturn_support::text::escape_line;
use nocturn_tool::ToolError;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::{Client, Response, StatusCode};
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransport, StreamableHttpClientTransportConfig, StreamableHttpError,
    StreamableHttpPostResponse as Posted,
};
use sse_stream::{Sse, SseStream};
use url::Url;

use crate::credentials::Values;
use crate::failed;
use crate::limits::{self, LONGEST_MESSAGE, Monitor};
use crate::oauth::Login;

const SESSION: &str = "mcp-session-id";

/// How often a broken stream is asked for again.
const MOST_RESUMPTIONS: usize = 2;
const MOST_REDIRECTS: usize = 3;

pub(crate) type HttpError = StreamableHttpError<reqwest::Error>;
type Headers = HashMap<HeaderName, HeaderValue>;
type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;

#[derive(Clone)]
pub(crate) struct Http {
    client: Client,
    /// Where it was last redirected to, which is always within the origin of the configured URL.
    url: Arc<Mutex<Url>>,
    headers: Headers,
    login: Option<Arc<Login>>,
    monitor: Arc<Monitor>,
}

impl Http {
    pub(crate) fn new(
        url: &Url,
        values: &Values,
        network: &Network,
        login: Option<Arc<Login>>,
        monitor: Arc<Monitor>,
    ) -> Result<Self, ToolError> {
        if values.has_secret && !network.is_private_to(url) {
            return Err(failed(
                "has a credential, which goes only over HTTPS or straight to loopback; use https://",
            ));
        }
        let header = |(name, value): (&String, &String)| {
            let mut value = HeaderValue::from_str(value).ok()?;
            value.set_sensitive(true);
            Some((name.parse().ok()?, value))
        };
        let headers = values.all.iter().map(header).collect::<Option<_>>();
        let headers = headers.ok_or_else(|| failed("has a header that cannot be sent"))?;
        let client = network
            .client_for_settings(url)
            .map_err(|error| failed(format!("cannot be reached: {error}")))?;
        Ok(Self {
            client,
            url: Arc::new(Mutex::new(url.clone())),
            headers,
            login,
            monitor,
        })
    }

    pub(crate) fn transport(&self) -> StreamableHttpClientTransport<Self> {
        let mut backoff = ExponentialBackoff::default();
        backoff.max_times = Some(MOST_RESUMPTIONS);
        let mut config = StreamableHttpClientTransportConfig::with_uri(self.url().as_str());
        config.custom_headers = self.headers.clone();
        config.retry_config = Arc::new(backoff);
        StreamableHttpClientTransport::with_client(self.clone(), config)
    }

    fn url(&self) -> Url {
        lock(&self.url).clone()
    }

    /// The token of the user's login, if there is one, and a new one if the server has `refused` that.
    async fn token(&self, refused: Option<&str>) -> Result<Option<String>, HttpError> {
        let Some(login) = &self.login else { return Ok(None) };
        login
            .token(refused)
            .await
            .map_err(|error| HttpError::Io(io::Error::other(error)))
    }

    /// Posts `message`, again after each redirect within the origin, and once more with a renewed token.
    async fn post(&self, message: &ClientJsonRpcMessage, headers: HeaderMap) -> Result<Response, HttpError> {
        let mut token = self.token(None).await?;
        let (mut redirects, mut is_renewed) = (0, false);
        loop {
            let url = self.url();
            let mut request = self.client.post(url.clone()).headers(headers.clone()).json(message);
            if let Some(token) = &token {
                request = request.bearer_auth(token);
            }
            let response = request.send().await?;
            let location = response
                .headers()
                .get(LOCATION)
                .and_then(|it| url.join(it.to_str().ok()?).ok());
            match (response.status().as_u16(), location) {
                (301 | 302 | 307 | 308, Some(to)) if to.origin() == url.origin() && redirects < MOST_REDIRECTS => {
                    redirects += 1;
                    *lock(&self.url) = to;
                }
                (401, _) if token.is_some() && !is_renewed => {
                    is_renewed = true;
                    token = self.token(token.as_deref()).await?;
                }
                _ => return Ok(response),
            }
        }
    }

    async fn body(&self, mut response: Response) -> Result<String, HttpError> {
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            if body.len() + chunk.len() > LONGEST_MESSAGE {
                self.monitor.end(limits::too_long());
                return Err(HttpError::TransportChannelClosed);
            }
            body.extend(chunk);
        }
        let body = String::from_utf8_lossy(&body).into_owned();
        if self.monitor.admits(&body) {
            Ok(body)
        } else {
            Err(HttpError::TransportChannelClosed)
        }
    }

    fn events(&self, response: Response) -> Events {
        let monitor = self.monitor.clone();
        let unfinished = Arc::new(AtomicUsize::new(0));
        let counted = unfinished.clone();
        let bytes = response.bytes_stream().map(move |chunk| {
            let chunk = chunk.map_err(|error| io::Error::other(error.without_url()))?;
            if counted.fetch_add(chunk.len(), Ordering::Relaxed) + chunk.len() > LONGEST_MESSAGE {
                monitor.end(limits::too_long());
                return Err(io::Error::from(io::ErrorKind::FileTooLarge));
            }
            Ok(chunk)
        });
        self.monitored(SseStream::from_bytes_stream(bytes).inspect(move |_| unfinished.store(0, Ordering::Relaxed)))
    }

    fn monitored(&self, events: impl Stream<Item = Result<Sse, sse_stream::Error>> + Send + 'static) -> Events {
        let monitor = self.monitor.clone();
        let is_admitted = move |event: &Result<Sse, _>| {
            let data = event.as_ref().ok().and_then(|event| event.data.as_deref());
            let is_admitted = data.is_none_or(|data| monitor.admits(data));
            async move {
                tokio::task::coop::consume_budget().await;
                is_admitted
            }
        };
        let mend = |mut event: Sse| {
            event.data = event.data.map(|data| crate::mended(&data).into_owned());
            event
        };
        events.take_while(is_admitted).map(move |event| event.map(mend)).boxed()
    }
}

impl StreamableHttpClient for Http {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        _: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Result<Posted, HttpError> {
        let mut headers = HeaderMap::from_iter(headers);
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        if let Some(session) = session.as_deref().and_then(|it| it.parse().ok()) {
            headers.insert(SESSION, session);
        }
        let response = self.post(&message, headers).await?;
        let header = |name: &str| response.headers().get(name)?.to_str().ok().map(str::to_owned);
        let status = response.status();
        let new_session = header(SESSION);
        let is_stream =
            header(CONTENT_TYPE.as_str()).is_some_and(|it| it.to_lowercase().starts_with("text/event-stream"));
        let refusal = |advice: &str| HttpError::Io(io::Error::other(failed(format!("answered {status}{advice}"))));
        // A refused handshake is tried again in the older generation, whose 400 must not hide the demand for a login.
        let advice = self.login.as_ref().and_then(|login| {
            match status {
                StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => login.set_challenge(header("www-authenticate")),
                _ if status.is_success() => login.set_challenge(None),
                _ => {}
            }
            login.advice()
        });
        let id = match (status, message) {
            (StatusCode::NOT_FOUND, _) if session.is_some() => return Err(HttpError::SessionExpired),
            (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, _) => {
                return Err(refusal(advice.as_deref().unwrap_or("; check its credentials")));
            }
            (StatusCode::BAD_REQUEST, _) if advice.is_some() => return Err(refusal(&advice.unwrap_or_default())),
            _ if status.is_redirection() => {
                return Err(refusal(
                    ", and a redirect is followed only within its origin; correct its `url`",
                ));
            }
            (_, ClientJsonRpcMessage::Request(request)) => request.id,
            _ => {
                return if status.is_success() {
                    Ok(Posted::Accepted)
                } else {
                    Err(refusal(""))
                };
            }
        };
        if status.is_success() && is_stream {
            return Ok(Posted::Sse(self.events(response), new_session));
        }
        let body = self.body(response).await?;
        if status == StatusCode::BAD_REQUEST && session.is_some() && speaks_of_session(&body) {
            return Err(HttpError::SessionExpired);
        }
        match limits::parse(&body) {
            // Whatever refuses a request before reading it cannot repeat its id.
            Some(ServerJsonRpcMessage::Error(refused)) => Ok(Posted::Json(
                ServerJsonRpcMessage::error(refused.error, Some(id)),
                new_session,
            )),
            Some(answer @ ServerJsonRpcMessage::Response(_)) if status.is_success() => {
                Ok(Posted::Json(answer, new_session))
            }
            _ => Err(refusal(
                " with no MCP message; its `url` must be a streamable HTTP endpoint",
            )),
        }
    }

    async fn delete_session(
        &self,
        _: Arc<str>,
        session: Arc<str>,
        _: Option<String>,
        headers: Headers,
    ) -> Result<(), HttpError> {
        let token = self.token(None).await?;
        self.client
            .delete_session(self.url().as_str().into(), session, token, headers)
            .await
    }

    async fn get_stream(
        &self,
        _: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _: Option<String>,
        headers: Headers,
    ) -> Result<Events, HttpError> {
        // Only an answer that broke off is worth a stream: nothing here listens for a server's news.
        let last_event = last_event.ok_or(HttpError::ServerDoesNotSupportSse)?;
        let events = self.client.get_stream_with_max_sse_event_size(
            self.url().as_str().into(),
            session,
            Some(last_event),
            self.token(None).await?,
            headers,
            LONGEST_MESSAGE,
        );
        Ok(self.monitored(events.await?))
    }
}

/// The protocol has 404 for a session that a server has forgotten, but servers made from the SDKs' examples answer 400.
fn speaks_of_session(refusal: &str) -> bool {
    let refusal = refusal.to_lowercase();
    ["session", "not initialized"]
        .iter()
        .any(|words| refusal.contains(words))
}

/// Says what went wrong without the URL, which may hold a key.
pub(crate) fn explain(error: HttpError) -> ToolError {
    match error {
        HttpError::Io(error) => error
            .downcast()
            .unwrap_or_else(|error| failed(format!("did not answer: {error}"))),
        HttpError::Client(error) => failed(format!(
            "cannot be reached: {}",
            escape_line(&root_cause(&error.without_url()))
        )),
        other => failed(format!("did not answer: {other}")),
    }
}
