//! End-to-end tests: the real binary, real modules and loopback servers. One module for each topic.

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "tests set up real files, servers and processes"
)]
#![allow(
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used,
    reason = "a test fails so"
)]

mod support;

mod built_guests;
mod cache;
mod cage;
mod chat;
mod cli;
mod entry_points;
mod examples;
#[cfg(target_os = "linux")]
mod faults;
mod files;
mod gate;
mod generated;
mod global_options;
mod guests;
mod http;
mod javascript;
mod knowledge;
mod layers;
mod library;
mod lookups;
mod manifests;
mod manual;
mod mcp;
mod mcp_servers;
mod memory;
mod notices;
mod packaging;
mod plugins;
mod preview;
mod python;
mod recordings;
mod releases;
mod responses;
mod scripts;
mod secrets;
mod serve;
mod skills;
mod sources;
#[cfg(target_os = "linux")]
mod unreadable;
mod utf16;
#[cfg(target_os = "linux")]
mod walls;
mod wasi;
mod workers;
mod workspace;
