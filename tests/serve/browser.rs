//! Runs `page.test.mjs`, which drives the page in Chromium.

use std::process::Command;

use crate::support::{BINARY, Nocturn, repository};

#[test]
#[ignore = "needs Node.js and Chromium"]
fn the_page_works_in_chromium() {
    let mut node = Command::new("node");
    node.arg("--test")
        .arg(repository("tests/serve/page.test.mjs"))
        .env("NOCTURN", BINARY);
    Nocturn::new(node).run().ok();
}
