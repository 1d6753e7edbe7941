//! The exports that `build.sh` runs under Wizer and then removes: one fixes a seed, one compiles the prelude to
//! bytecode, and the last evaluates that bytecode. The memory that it leaves is what every instance starts with.
//!
//! They work on a copy of the prelude that `build.sh` maps for them. The finished module cannot open a file.

mod compile;
mod files;
mod initialize;

const ENTRY: &str = "index.js";

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Rust draws one seed for all of a thread's hash maps, and rquickjs has one such map. The seed is public once it is in
/// the snapshot, so it is drawn here, from `no-entropy.wat`, which makes the build reproducible.
#[unsafe(no_mangle)]
extern "C" fn seed_hash_maps() {
    std::hint::black_box(std::hash::RandomState::new());
}

#[unsafe(no_mangle)]
extern "C" fn compile_prelude() {
    abort_on_error(compile::run());
}

#[unsafe(no_mangle)]
extern "C" fn initialize() {
    abort_on_error(initialize::run());
    wipe_stack();
}

fn abort_on_error(outcome: Result<()>) {
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        std::process::abort();
    }
}

/// Wizer keeps every byte that is not zero, dead stack frames included.
#[inline(never)]
fn wipe_stack() {
    std::hint::black_box(&mut [0_u8; 256 << 10]);
}

/// Names the prelude's file in an error from the engine.
fn in_file<T>(ctx: &rquickjs::Ctx<'_>, path: &str, outcome: rquickjs::Result<T>) -> Result<T> {
    outcome.map_err(|error| format!("prelude/{path}: {}", rquickjs::CaughtError::from_error(ctx, error)).into())
}
