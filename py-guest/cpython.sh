#!/usr/bin/env bash
# Builds CPython and the libraries that it needs for WASI, as static libraries under FOLDER. build.sh runs it.
#
#   cpython.sh FOLDER
#
# The sources come from DEBIAN_MIRROR, which is by default the mirror that apt uses here.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
source ./compiler.sh "$1"

fetch() {
  # shellcheck disable=SC2016 # apt fills in $(REPO_URI).
  local mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' | grep -m1 '/debian/$')}
  local digest path
  mkdir -p "$work/downloads"
  grep -v '^#' sources.txt | while read -r digest path; do
    local file=$work/downloads/${path##*/}
    [[ -f $file ]] || curl --fail --silent --show-error --output "$file" "${mirror%/}/pool/main/$path"
    sha256sum --check --quiet <<<"$digest  $file"
  done
}

# unpack PACKAGE [PATTERN]: unpacks its sources, enters them, and applies those of Debian's patches that match.
unpack() {
  rm -rf "${work:?}/$1"
  mkdir "$work/$1"
  cd "$work/$1"
  tar --extract --strip-components 1 --file "$work/downloads/$1"_*.orig.tar.*
  [[ $# == 2 ]] || return 0
  tar --extract --file "$work/downloads/$1"_*.debian.tar.*
  grep -E "$2" debian/patches/series | while read -r name; do
    patch --quiet --strip 1 --input "debian/patches/$name"
  done
}

# library NAME HEADER FLAGS_AND_SOURCES...
library() {
  "${cc[@]}" -O2 -w -c "${@:3}"
  llvm-ar-19 rcs "$prefix/lib/lib$1.a" ./*.o
  cp "$2" "$prefix/include"
}

build_libraries() {
  unpack zlib
  library z zlib.h adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c uncompr.c zutil.c
  cp zconf.h "$prefix/include"

  unpack bzip2
  library bz2 bzlib.h blocksort.c bzlib.c compress.c crctable.c decompress.c huffman.c randtable.c

  unpack xz-utils '^[^#]'
  CC="${cc[*]}" AR=llvm-ar-19 RANLIB=llvm-ranlib-19 CFLAGS=-Os ./configure --quiet --enable-silent-rules --host=wasm32-wasi --prefix="$prefix" \
    --disable-{doc,lzmadec,lzmainfo,nls,sandbox,scripts,shared,threads,xz,xzdec} --enable-small
  make --quiet --jobs 2 --directory src/liblzma install

  unpack sqlite3 'CVE|fix'
  make --quiet --file Makefile.linux-gcc TOP=. sqlite3.c
  mkdir objects && cd objects
  # WASI has no locks, so SQLite's own port to it would mark a lock with a folder beside the database, which is a write.
  library sqlite3 ../sqlite3.h -Os -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_TEMP_STORE=3 \
    -DSQLITE_DEFAULT_UNIX_VFS='"unix-none"' -DSQLITE_ENABLE_{FTS5,MATH_FUNCTIONS} ../sqlite3.c
}

build_python() {
  unpack python3.13 '^(CVE-|dict-|traverse-)'
  local name
  for name in ZLIB:z BZIP2:bz2 LIBLZMA:lzma LIBSQLITE3:sqlite3; do
    export "${name%:*}_CFLAGS=-I$prefix/include" "${name%:*}_LIBS=-L$prefix/lib -l${name#*:}"
  done
  # Its version names the day and the time at which it was compiled, unless it is told them.
  CC="${cc[*]}" AR=llvm-ar-19 RANLIB=llvm-ranlib-19 PKG_CONFIG=false OPT="-DNDEBUG -O3 -flto=thin" SOURCE_DATE_EPOCH=1749600000 \
    CONFIG_SITE=Tools/wasm/config.site-wasm32-wasi ./configure --quiet --host=wasm32-wasi --build="$(./config.guess)" \
    --with-build-python="$(command -v python3.13)" --with-pymalloc --disable-test-modules --without-system-libmpdec --prefix=/usr
  SOURCE_DATE_EPOCH=1749600000 make --quiet --jobs 2 python.wasm pybuilddir.txt
}

fetch
rm -rf "$prefix"
mkdir -p "$prefix"/{include,lib}
for package in "$work"/downloads/*.deb; do
  dpkg-deb --extract "$package" "$prefix"
done
(build_libraries)
(build_python)
