//! One program for every target, because each would link wasmtime. `FUZZ_TARGET` names the one to run.

#![no_main]
#![expect(
    clippy::disallowed_methods,
    reason = "libFuzzer's macro and some targets write files"
)]

mod targets;

use std::sync::LazyLock;

use targets::{TARGETS, Target};

static CHOSEN: LazyLock<Target> = LazyLock::new(|| {
    let chosen = std::env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS
        .iter()
        .find(|(name, _)| *name == chosen)
        .expect("FUZZ_TARGET names no target")
        .1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    CHOSEN(input);
});
