//! The skills under `skills/`.

use super::{install, run, show};
use crate::support::{Outcome, Reply, Scratch, Server, assert_has, json, repository};

fn with_shipped() -> Scratch {
    let scratch = Scratch::new();
    install(&scratch, repository("skills").to_str().unwrap()).fails(0, "2 installed, 0 replaced, 0 skipped");
    scratch
}

/// Runs `extract.js` on a server that gives this answer.
fn extract(status: u16, media_type: &'static str, body: impl Into<Vec<u8>>) -> Outcome {
    let body = body.into();
    let server = Server::http(move |_| Reply::new(status, body.clone()).header("Content-Type", media_type));
    let allow = format!("--allow=net-read:{}", server.host());
    run(
        &with_shipped(),
        "summarize-url",
        "scripts/extract.js",
        &[&allow, "--", &server.url("/")],
    )
}

#[test]
fn they_follow_the_specification() {
    Scratch::new()
        .run(&["skill", "check", repository("skills").to_str().unwrap()])
        .fails(0, "2 skills: 0 problems");
}

#[test]
fn extract_prints_the_title_and_the_main_text() {
    let page = r#"<!doctype html><TITLE>Tea &amp; caf&eacute;</TITLE><style>p { }</style><p>Banner</p>
        <main><nav><a>Home</a></nav><h2>Brewing</h2><!-- <p>old</p> --><script>if (a < b) "<p>no"</script>
        <p title="a > b">Use <b>80&#176;C</b>,
        if 1 < 2 &#x2014; &unknown;<svg/><ul><li>Green<li>White</ul></main><footer>Legal</footer>"#;
    let output = extract(200, "text/html; charset=utf-8", page).ok();
    assert!(
        output.starts_with("Title: Tea & café\nURL: http://127.0.0.1:"),
        "{output}"
    );
    assert_eq!(
        output.split_once("\n\n").unwrap().1,
        "## Brewing\nUse 80°C, if 1 < 2 — &unknown;\n- Green\n- White\n"
    );
}

#[test]
fn extract_says_what_it_cut_or_could_not_read() {
    assert_has(
        &extract(200, "text/plain", "<b>".repeat(30_000)).ok(),
        "<b>\n\n[Cut after 60000 of 90000",
    );
    assert_has(&extract(200, "text/html", *b"<p>caf\xe9 noir").ok(), "not all UTF-8");
    extract(404, "text/html", "Gone").fails(1, "HTTP status 404");
    extract(200, "application/pdf", "%PDF").fails(1, "is application/pdf");
    extract(200, "text/html", "<script>never closed").fails(1, "has no text");
}

#[test]
fn extract_can_only_read_and_needs_a_url_and_permission() {
    let scratch = with_shipped();
    let server = Server::http(|_| Reply::ok("text"));
    assert_eq!(show(&scratch, "summarize-url")["uses"], json!(["http_read"]));
    run(&scratch, "summarize-url", "scripts/extract.js", &[]).fails(1, "give one URL");
    run(
        &scratch,
        "summarize-url",
        "scripts/extract.js",
        &["--", &server.url("/")],
    )
    .fails(3, "--allow net-read:");
}

#[test]
fn the_plugin_that_the_guide_teaches_builds_and_passes_its_cases() {
    let scratch = with_shipped();
    let guide = scratch
        .call("skill_load", json!({ "name": "write-nocturn-plugin" }), &[])
        .ok();
    assert_has(&guide, "- references/compiled.md");
    for listing in guide.split("\n`weather/").skip(1) {
        let (path, rest) = listing.split_once("`:\n\n```").unwrap();
        let code = rest.split_once('\n').unwrap().1.split_once("```").unwrap().0;
        scratch.write(&format!("weather/{path}"), code);
    }
    scratch.run(&["plugin", "build", "weather"]).ok();
    let tested = scratch.run(&["plugin", "test", "weather"]);
    tested.ok();
    assert_has(&tested.to_string(), "2 passed");
}
