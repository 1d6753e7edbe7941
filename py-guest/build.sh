#!/usr/bin/env bash
# Rebuilds the Python guest that the host embeds, and records which sources it was built from. README.md says what it needs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
source ./compiler.sh "${PY_GUEST_WORK:-target}"

readonly destination=$PWD/../host/python/guest
readonly cpython=$work/python3.13 library=$work/root/lib
readonly wizer=(npx --yes @bytecodealliance/wizer@11.0.3)
# It bounds recursion in C, and counts against a program's memory limit.
readonly stack_bytes=$((4 * 1024 * 1024))
# These need a screen, a compiler or a terminal, or are not for programs.
readonly left_out=(__phello__ antigravity.py curses ensurepip idlelib pydoc_data site-packages test tkinter turtle.py
  turtledemo venv)

for tool in clang-19 llvm-ar-19 wasm-ld-19 wasm-opt python3.13 npx tclsh zstd; do
  command -v "$tool" >/dev/null || { echo "error: $tool is missing; see py-guest/README.md" >&2 && exit 1; }
done

# This takes minutes, so it is done only when what it is made from has changed.
recipe=$(cat sources.txt compiler.sh cpython.sh | sha256sum)
if [[ ! -f $work/recipe || $(<"$work/recipe") != "$recipe" ]]; then
  ./cpython.sh "$work"
  echo "$recipe" >"$work/recipe"
fi

"${cc[@]}" -O2 -mbulk-memory -Wall -Werror -D_WASI_EMULATED_SIGNAL -I"$cpython" -I"$cpython/Include" -I"$prefix/include" src/*.c \
  -mexec-model=reactor -Wl,--lto-O3,--stack-first,-z,stack-size=$stack_bytes,--strip-all \
  -Wl,--wrap={localtime_r,mktime,fstat,__wasilibc_nocwd_fstatat} \
  "$cpython"/{libpython3.13.a,Modules/_decimal/libmpdec/libmpdec.a,Modules/expat/libexpat.a,Modules/_hacl/libHacl_Hash_SHA2.a} \
  -L"$prefix/lib" -l{bz2,dl,lzma,sqlite3,z} -lwasi-emulated-{getpid,mman,process-clocks,signal} -o "$work/linked.wasm"
wasm-opt -O3 --enable-{bulk-memory,nontrapping-float-to-int,sign-ext,simd} "$work/linked.wasm" -o "$work/linked.wasm"

rm -rf "$work/root"
mkdir -p "$work/root/mnt" "$destination"
cp -R "$cpython/Lib" "$library"
(cd "$library" && rm -r "${left_out[@]}" ssl.py && find . -name __pycache__ -prune -exec rm -r {} + && find . -type f ! -name '*.py' -delete)
for settings in "$cpython/$(<"$cpython/pybuilddir.txt")"/_sysconfigdata_*.py; do
  sed -e "s|$work|.|g" -e "s|$(command -v python3.13)|python3.13|g" "$settings" >"$library/${settings##*/}"
done
cp -R "$prefix/usr/share/zoneinfo" "$library/zones"
rm -rf "$library"/zones/{*.*,leapseconds,localtime,posix,posixrules,right}
(cd prelude && find . -name '*.py' -exec cp --parents {} "$library" \;)
cp "$destination/../packages.txt" "$library/_guest"
python3.13 -B pack.py "$library" "$work/root" "$destination/modules.txt"

"${wizer[@]}" "$work/linked.wasm" --allow-wasi --mapdir "/::$work/root" --init-func initialize -o "$work/python.wasm" </dev/null
zstd --quiet --force --ultra "-${PY_GUEST_LEVEL:-22}" "$work/python.wasm" -o "$destination/python.wasm.zst"
sha256sum <"$destination/python.wasm.zst" | head --bytes 64 >"$destination/python.sha256"
# This page has the licences of the libraries inside CPython too.
cp "$cpython/Doc/license.rst" "$destination/LICENSE"

{ find prelude src -type f ! -name '*.pyc' && ls ./*.sh pack.py sources.txt ../host/python/packages.txt; } | sed 's|^\./||' |
  LC_ALL=C sort | xargs sha256sum >"$destination/sources.sha256"
echo "wrote host/python/guest/python.wasm.zst ($(wc -c <"$destination/python.wasm.zst") bytes)" >&2
