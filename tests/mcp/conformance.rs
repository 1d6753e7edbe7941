//! The protocol's conformance suite, which speaks only HTTP.

use super::client::{NEW, OLD};
use crate::support::{Nocturn, Scratch, Served, assert_has, repository};

/// What the manual lists as not applying to `version`.
fn excused(version: &str) -> Vec<String> {
    let manual = std::fs::read_to_string(repository("docs/reference/mcp-server.md")).unwrap();
    let rows = manual
        .split_once("## Conformance")
        .unwrap()
        .1
        .lines()
        .map(|row| row.split(" | ").collect::<Vec<_>>());
    let rows = rows.filter(|cells| cells.get(1).is_some_and(|cell| ["both", version].contains(cell)));
    rows.flat_map(|cells| cells[0].split('`').skip(1).step_by(2))
        .map(str::to_owned)
        .collect()
}

#[test]
#[ignore = "needs Node.js 22 and `npm ci`"]
fn every_scenario_passes_but_those_that_the_manual_lists() {
    let scratch = Scratch::new();
    for (kind, name) in [("plugin", "test"), ("plugin", "json"), ("skill", "tidy")] {
        let folder = repository("tests/fixtures/conformance").join(name);
        scratch.run(&[kind, "install", "-y", folder.to_str().unwrap()]).ok();
    }
    let served = Served::start(&scratch, &["--elicitation"]);
    let suite = |flags: &[&str]| {
        let mut node = scratch.command("node");
        node.arg(repository("tests/mcp/conformance.mjs"))
            .args([&served.host, &served.mcp])
            .args(flags);
        Nocturn::new(node).run().ok()
    };
    for version in [OLD, NEW] {
        scratch.write("excused.yml", format!("server: {:?}", excused(version)));
        let report = suite(&[
            "--suite=all",
            "--spec-version",
            version,
            "--expected-failures=excused.yml",
        ]);
        assert_has(&report, "✓ tools-list");
    }
    for part in ["directory", "enumeration", "manifest"] {
        assert_has(
            &suite(&["--scenario", &format!("sep-2640-skills-{part}")]),
            " 0 failed, 0 warnings",
        );
    }
}
