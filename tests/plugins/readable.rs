//! The `readable` plugin. Its own cases cover the conversion.

use std::sync::LazyLock;

use super::cargo::built;
use crate::support::{Outcome, Reply, Scratch, Server, json};

static READABLE: LazyLock<String> = LazyLock::new(|| built("plugins/readable"));

fn read(page: String) -> Outcome {
    let server = Server::http(move |_| Reply::ok(page.clone()).header("Content-Type", "text/html"));
    let flags = ["--plugin", &READABLE, &server.allow()];
    Scratch::new().call("page", json!({ "url": server.url("/") }), &flags)
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn it_passes_its_own_cases() {
    Scratch::new().run(&["plugin", "test", &READABLE]).ok();
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn once_installed_it_reads_a_page_that_the_gate_allows() {
    let server = Server::http(|request| match request.path.as_str() {
        "/old" => Reply::redirect(301, "/new/"),
        _ => Reply::ok(*b"<title>Menu</title><nav>Home</nav><p><a href=tea>Th\xe9</a>")
            .header("Content-Type", "text/html; charset=latin1"),
    });
    let scratch = Scratch::new();
    let args = json!({ "url": server.url("/old") });
    scratch.run(&["plugin", "install", "-y", &READABLE]).ok();
    scratch
        .call("readable_page", args.clone(), &[])
        .fails(3, &server.host());
    assert!(server.requests().is_empty());
    let page = scratch.call("readable_page", args, &[&server.allow()]).ok();
    assert_eq!(page.trim_end(), format!("# Menu\n\n[Thé]({})", server.url("/new/tea")));
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn a_page_past_a_limit_is_refused_by_name() {
    assert_eq!(read("<span>".repeat(250) + "deep").ok().trim_end(), "deep");
    read("<div>".repeat(100_000)).fails(4, "more than 256 deep");
    read("<template>".to_owned() + &"<div>".repeat(100_000)).fails(4, "more than 256 deep");
    read("<br>".repeat(1_000_000)).fails(4, "more than 50000 elements");
    read("x".repeat(5 << 20)).fails(4, "larger than 4 MiB");
}
