# shellcheck shell=bash disable=SC2034
# Sourced with a folder to work in, which it makes: names the C compiler for WASI, and where libraries are installed.

mkdir -p "$1"
work=$(realpath "$1")
readonly work prefix=$work/prefix
readonly cc=(clang-19 --target=wasm32-wasi "--sysroot=$prefix/usr" -nostdlibinc -isystem "$prefix/usr/include/wasm32-wasi"
  -mnontrapping-fptoint -msimd128 "-ffile-prefix-map=$work=.")
