//! The page's files, which are served as they are written.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: [(&str, &str, &str); 12] = [
    ("/", "text/html; charset=utf-8", include_str!("../page/index.html")),
    (
        "/style.css",
        "text/css; charset=utf-8",
        include_str!("../page/style.css"),
    ),
    ("/icon.svg", "image/svg+xml", include_str!("../page/icon.svg")),
    ("/main.js", SCRIPT, include_str!("../page/main.js")),
    ("/api.js", SCRIPT, include_str!("../page/api.js")),
    ("/dom.js", SCRIPT, include_str!("../page/dom.js")),
    ("/grants.js", SCRIPT, include_str!("../page/grants.js")),
    ("/log.js", SCRIPT, include_str!("../page/log.js")),
    ("/diff.js", SCRIPT, include_str!("../page/diff.js")),
    ("/notices.js", SCRIPT, include_str!("../page/notices.js")),
    ("/presses.js", SCRIPT, include_str!("../page/presses.js")),
    ("/questions.js", SCRIPT, include_str!("../page/questions.js")),
];

pub(crate) fn routes() -> Router {
    let add = |routes: Router, (path, kind, text)| routes.route(path, get(([(CONTENT_TYPE, kind)], text)));
    FILES.into_iter().fold(Router::new(), add)
}
