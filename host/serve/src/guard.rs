//! What a request passes before it reaches a route, and what every response tells a browser.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;

use crate::connections::TokenShown;
use crate::origin::Names;
use crate::problem::Problem;
use crate::{Role, Tokens};

/// The page runs only its own files, cannot turn text into markup even by mistake, and cannot be framed to steal a click.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

const BROWSER_RULES: [(&str, &str); 6] = [
    ("content-security-policy", CONTENT_SECURITY_POLICY),
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

pub(crate) async fn browser_rules(mut response: Response) -> Response {
    for (name, value) in BROWSER_RULES {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Refuses a request that was meant for another server, or that another site's page made.
pub(crate) async fn names(State(names): State<Arc<Names>>, request: Request, next: Next) -> Result<Response, Problem> {
    let refused = |what| {
        Problem::new(
            StatusCode::FORBIDDEN,
            format!("{what}; if it is yours, name it with --origin"),
        )
    };
    let headers = request.headers();
    let host = headers
        .get(header::HOST)
        .and_then(|host| names.addressed(host.to_str().ok()?));
    let addressed = host.ok_or_else(|| refused("this server does not go by that host name"))?;
    let is_own = |origin: &HeaderValue| {
        origin
            .to_str()
            .is_ok_and(|origin| names.is_own_page(origin, &addressed))
    };
    if !headers.get_all(header::ORIGIN).iter().all(is_own) {
        return Err(refused("this server takes no requests from that origin"));
    }
    Ok(next.run(request).await)
}

/// Refuses a request that does not carry the token of `needed`. Neither token opens what the other does.
pub(crate) async fn token(
    State((tokens, needed)): State<(Arc<Tokens>, Role)>,
    Extension(shown): Extension<TokenShown>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    // The reason has the workspace's path in it, which is not for a peer that has shown nothing.
    let unusable = |_| Problem::failed("the tokens are unusable; `nocturn serve token mcp` says why");
    let (status, what) = match tokens.holder(bearer(request.headers())).map_err(unusable)? {
        Some(holder) if holder.role() == needed => {
            shown.set();
            request.extensions_mut().insert(holder);
            return Ok(next.run(request).await);
        }
        Some(holder) => (StatusCode::FORBIDDEN, format!("that is the {} token", holder.role())),
        None => (
            StatusCode::UNAUTHORIZED,
            "the token is missing or wrong, or has been renewed".to_owned(),
        ),
    };
    Err(Problem::new(
        status,
        format!("{what}; use the one that `nocturn serve token {needed}` prints"),
    ))
}

/// The token in `Authorization`, or nothing. It is taken from nowhere else: a URL ends up in logs, and a browser sends a
/// cookie to every port.
pub(crate) fn bearer(headers: &HeaderMap) -> &str {
    let parts = headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '));
    parts
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map_or("", |(_, token)| token.trim())
}
