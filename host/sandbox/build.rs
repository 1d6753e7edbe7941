//! Hashes the QuickJS guest, whose digest names its compiled code in the cache. At run time that would slow every start.

use sha2::{Digest, Sha256};

fn main() {
    println!("cargo::rerun-if-changed=quickjs/quickjs.wasm");
    println!(
        "cargo::rustc-env=QUICKJS_DIGEST={:x}",
        Sha256::digest(include_bytes!("quickjs/quickjs.wasm"))
    );
}
