# Builds the ready-made packages for each platform, tries them, and keeps them with the run. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, since a binary needs the glibc that it was built with.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Build and package
        run: scripts/package.py --target "$TARGET" --out "$RUNNER_TEMP/dist"
      - name: Install the packages, and run the demo and Python with each
        working-directory: ${{ runner.temp }}
        run: |
          python -m venv venv
          venv/bin/pip install --no-index dist/*.whl
          npm install --offline --no-audit --prefix npm ./dist/*.tgz
          for program in venv/bin/nocturn npm/node_modules/.bin/nocturn; do
            NOCTURN=$program "$GITHUB_WORKSPACE/examples/demo.sh"
            test "$("$program" run --lang python -e 'print(6 * 7)')" = 42
          done
      - uses: actions/upload-artifact@v4
        with:
          name: nocturn-${{ matrix.target }}
          path: ${{ runner.temp }}/dist
          if-no-files-found: error

  crates:
    name: Crates
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Package the crates, and build each from its package
        run: cargo package --locked
      - uses: actions/upload-artifact@v4
        with:
          name: nocturn-crates
          path: target/package/*.crate
          if-no-files-found: error
