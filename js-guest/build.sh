#!/usr/bin/env bash
# Rebuilds the QuickJS guest that the host embeds, and records which sources and tools it was built from.
#
#   build.sh           write host/sandbox/quickjs/{quickjs.wasm,library.bin,sources.sha256,tools.txt}
#   build.sh --check   the same, and fail if that changes the module
#   build.sh --lint    check formatting and run Clippy instead
#
# WASI_CC, WASI_AR and WASI_INCLUDE name the C compiler, the archiver and the headers of a WASI sysroot.
# The defaults are where Debian puts them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

readonly target=wasm32-wasip1
readonly destination=../host/sandbox/quickjs
# Not in package.json: some of its per-platform packages are unavailable, and `npm ci` insists on them all.
readonly wizer=(npx --yes @bytecodealliance/wizer@11.0.3)
readonly target_dir=${CARGO_TARGET_DIR:-target}
readonly cc=${WASI_CC:-clang-19} ar=${WASI_AR:-llvm-ar-19} include=${WASI_INCLUDE:-/usr/include/wasm32-wasi}
# The stack in linear memory. It bounds recursion in scripts, and counts against their memory limit.
readonly stack_bytes=$((5 * 1024 * 1024))

missing() {
  echo "error: $1 is missing; to install it, run: $2" >&2
  exit 1
}

configure_compilers() {
  command -v cargo >/dev/null || missing cargo "rustup default stable"
  [[ -d $(rustc --print target-libdir --target $target) ]] ||
    missing "Rust's $target target" "rustup target add $target"
  command -v "$cc" >/dev/null || missing "$cc (WASI_CC)" "apt-get install clang-19"
  command -v "$ar" >/dev/null || missing "$ar (WASI_AR)" "apt-get install llvm-19"
  [[ -f $include/stdlib.h ]] || missing "$include (WASI_INCLUDE)" "apt-get install wasi-libc"

  # Left to itself, rquickjs downloads a compiler.
  export RQUICKJS_SYS_NO_WASI_SDK=1
  export CC_wasm32_wasip1=$cc AR_wasm32_wasip1=$ar
  # src/engine.rs and src/native/json.rs explain the renamed functions.
  # With SIMD the compiler widens the loop in which QuickJS scans every new string.
  # The headers' checksum makes Cargo notice when they change.
  export CC_SHELL_ESCAPED_FLAGS=1
  CFLAGS_wasm32_wasip1=$(printf '%q ' -isystem "$include" -msimd128 -Dgetentropy=quickjs_hash_seed \
    -Dstrtod=quickjs_json_number -include "$PWD/src/stack_frames.h" -include "$PWD/src/engine_hooks.h" \
    "-DHEADER_CHECKSUM=$(cat src/*.h | cksum | cut -d' ' -f1)")
  export CFLAGS_wasm32_wasip1

  local flags=(
    "-Clink-arg=-zstack-size=$stack_bytes"
    # src/regexp.rs explains this one.
    "-Clink-arg=--wrap=lre_compile"
    "--remap-path-prefix=$PWD=js-guest"
    "--remap-path-prefix=$(rustc --print sysroot)=rust"
  )
  local registry
  for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
    flags+=("--remap-path-prefix=$registry=crates")
  done
  # Cargo's separator for this variable, which lets a path hold spaces.
  local IFS=$'\x1f'
  export CARGO_ENCODED_RUSTFLAGS="${flags[*]}"
}

lint() {
  configure_compilers
  cargo fmt --check
  cargo clippy --locked --release --target $target -- --deny warnings
}

list_sources() {
  find cldr src prelude -type f
  find . -maxdepth 1 -type f ! -name '*.md' ! -name tsconfig.json | cut -c3-
}

build() {
  command -v npx >/dev/null || missing "npx, which fetches Wizer," "apt-get install npm"
  command -v wasm-metadce >/dev/null || missing Binaryen "apt-get install binaryen"
  # First, because the paths to hide include the folder that this unpacks the crates into.
  cargo fetch --locked --target $target
  configure_compilers
  cargo build --locked --release --target $target

  local compiled=$target_dir/$target/release/nocturn_js_guest.wasm work=$target_dir/snapshot
  rm -rf "$work"
  mkdir -p "$work" $destination
  cp -R prelude "$work/prelude"
  # Installing takes seconds, so it is done only when the list of packages has changed.
  cmp -s package-lock.json node_modules/.installed || { npm ci --silent --ignore-scripts && cp package-lock.json node_modules/.installed; }
  node bundle.mjs "$work/prelude/packages" $destination/PACKAGES
  node cldr/write.mjs "$work/prelude/packages/cldr" $destination/PACKAGES
  # src/snapshot/compile.rs fills it in.
  touch "$work/prelude/intrinsics.js"
  (cd "$work/prelude" && find . -name '*.js') | cut -c3- | LC_ALL=C sort >"$work/prelude/files.txt"

  "${wizer[@]}" "$compiled" --preload wasi_snapshot_preview1=src/snapshot/no-entropy.wat \
    --init-func seed_hash_maps -o "$work/seeded.wasm"

  # Two runs, so that the heap in the snapshot has never held the prelude's text or the compiler's leftovers.
  local run=("${wizer[@]}" "$work/seeded.wasm" --allow-wasi --mapdir "/prelude::$work/prelude")
  "${run[@]}" --init-func compile_prelude -o /dev/null
  "${run[@]}" --init-func initialize -o "$work/snapshot.wasm"
  cp "$work/prelude/library.bin" $destination

  # Drops the functions above, with the code and the WASI imports that only they used.
  wasm-metadce "$work/snapshot.wasm" --graph-file exports.json -o $destination/quickjs.wasm \
    --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext --enable-simd >/dev/null

  local sha256=(sha256sum)
  command -v sha256sum >/dev/null || sha256=(shasum -a 256)
  list_sources | LC_ALL=C sort | tr '\n' '\0' | xargs -0 "${sha256[@]}" >$destination/sources.sha256
  { rustc -vV | grep -E '^(rustc|host)' && "$cc" --version | sed -n 1p && wasm-metadce --version; } >$destination/tools.txt
  echo "wrote host/sandbox/quickjs/quickjs.wasm ($(($(wc -c <$destination/quickjs.wasm))) bytes)" >&2
}

check() {
  local committed=$target_dir/committed
  rm -rf "$committed"
  mkdir -p "$target_dir"
  cp -R $destination "$committed"
  build
  if diff -r "$committed" $destination >&2; then
    echo "it is the committed module, byte for byte" >&2
  elif cmp -s {"$committed",$destination}/sources.sha256 && ! cmp -s {"$committed",$destination}/tools.txt; then
    echo "warning: the committed module was built with other tools, so its bytes cannot be compared" >&2
  else
    echo "error: the committed module is not what its sources build; commit what was just written" >&2
    exit 1
  fi
}

case "$*" in
  "") build ;;
  --check) check ;;
  --lint) lint ;;
  *)
    echo "usage: build.sh [--check|--lint]" >&2
    exit 2
    ;;
esac
