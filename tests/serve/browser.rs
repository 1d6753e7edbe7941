//! Runs the tests that drive the page in Chromium.

use std::process::Command;

use crate::support::{BINARY, Nocturn, repository};

fn run(file: &str) {
    let mut node = Command::new("node");
    node.arg("--test").arg(repository(file)).env("NOCTURN", BINARY);
    Nocturn::new(node).run().ok();
}

#[test]
#[ignore = "needs Node.js and Chromium"]
fn the_page_works_in_chromium() {
    run("tests/serve/page.test.mjs");
}

#[test]
#[ignore = "needs Node.js, Chromium and OpenSSL"]
fn the_page_works_over_https_behind_a_proxy_and_after_being_frozen() {
    run("tests/serve/connection.test.mjs");
}
