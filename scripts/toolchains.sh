# shellcheck shell=bash
# Sourced by the scripts beside it: puts the guests' toolchains on PATH, and installs those that are missing.
# What comes from conda-forge goes into one cache folder, which is safe to delete.

readonly toolchains=${XDG_CACHE_HOME:-$HOME/.cache}/nocturn-toolchains
readonly go_minor=26
# The MCP conformance suite does not start on an older one.
readonly node_major=22
# Only for a Rust that cannot add targets. conda-forge has a wasm standard library for this version.
readonly conda_rust=1.96
# The `rust-version` of Cargo.toml.
readonly oldest_rust=1.95

fail() {
  echo "error: $1" >&2
  echo "  help: $2" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# from_conda FOLDER PACKAGE...: installs the packages once, and puts their programs first on PATH.
from_conda() {
  local prefix=$toolchains/$1
  shift
  # The marker is written last, so that an interrupted install is done again.
  if [[ ! -e $prefix/.complete ]]; then
    has micromamba || return 1
    echo "installing $* into $prefix" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || return 1
    touch "$prefix/.complete"
  fi
  export PATH=$prefix/bin:$PATH
}

has_target() {
  [[ -d $(rustc --print target-libdir --target "$1") ]]
}

need_rust() {
  has cargo || fail "Rust is missing" "install it from https://rustup.rs"
  has_target wasm32-unknown-unknown && has_target wasm32-wasip1 && return
  has rustup && rustup target add wasm32-unknown-unknown wasm32-wasip1 && return
  # The tests can do without wasm32-wasip1. js-guest/build.sh cannot, and says so itself.
  has_target wasm32-unknown-unknown ||
    from_conda "rust-$conda_rust" "rust=$conda_rust" "rust-std-wasm32-unknown-unknown=$conda_rust" ||
    fail "Rust's wasm32-unknown-unknown target is missing, and could not be installed" \
      "run 'rustup target add wasm32-unknown-unknown', or install micromamba and run this again"
}

need_go() {
  has go && [[ $(go env GOVERSION) =~ go1\.([0-9]+) ]] && ((BASH_REMATCH[1] >= go_minor)) && return
  # An older Go's setting would point the new one at the wrong standard library.
  unset GOROOT
  from_conda "go-1.$go_minor" "go-nocgo=1.$go_minor" ||
    fail "Go 1.$go_minor or later is missing, and could not be installed" \
      "install it from https://go.dev/dl, or install micromamba and run this again"
}

need_node() {
  has npm && [[ $(node --version) =~ v([0-9]+) ]] && ((BASH_REMATCH[1] >= node_major)) && return
  from_conda "node-$node_major" "nodejs=$node_major" ||
    fail "Node.js $node_major or later is missing, and could not be installed" \
      "install it from https://nodejs.org, or install micromamba and run this again"
}

need_node_modules() {
  need_node
  # npm writes this file at the end of an install.
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
}

need_python() {
  has python3.13 && has uv && has pip3 && has ruff && has mypy && return
  from_conda python-3.13 python=3.13 pip uv ruff=0.16 mypy=1.20 ||
    fail "Python 3.13, pip, uv, ruff or mypy is missing, and could not be installed" \
      "install them, or install micromamba and run this again"
}

need_actionlint() {
  has actionlint || from_conda actionlint actionlint ||
    fail "actionlint is missing, and could not be installed" "install it, or install micromamba and run this again"
}

# need_standard_library TARGET...: sets std_flags to what Cargo needs in order to check code for these targets.
# shellcheck disable=SC2034 # Its caller reads std_flags.
need_standard_library() {
  local target missing=()
  std_flags=()
  for target; do
    has_target "$target" || missing+=("$target")
  done
  ((${#missing[@]})) || return 0
  has rustup && rustup target add "${missing[@]}" && return
  # conda-forge lacks some of these libraries for a recent Rust, so they are checked from their source.
  from_conda "rust-src-$oldest_rust" "rust=$oldest_rust" "rust-src=$oldest_rust" ||
    fail "Rust's standard library for ${missing[*]} is missing, and could not be installed" \
      "run 'rustup target add ${missing[*]}', or install micromamba and run this again"
  export RUSTC_BOOTSTRAP=1
  std_flags=(-Zbuild-std=std)
}

# Call it from the top of the repository.
need_toolchains() {
  need_rust
  need_go
  need_python
  need_node_modules
}
