#!/usr/bin/env python3
"""Builds a stripped release binary, and packs it as a tarball, a wheel and npm packages. It publishes nothing.

It needs Python 3.11 or later, and prints the path of each file that it makes.
"""

import argparse
import base64
import gzip
import hashlib
import io
import json
import re
import struct
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
MANIFEST = tomllib.loads((REPOSITORY / "Cargo.toml").read_text(encoding="utf-8"))
VERSION: str = MANIFEST["workspace"]["package"]["version"]
LICENSE: str = MANIFEST["workspace"]["package"]["license"]
DESCRIPTION: str = MANIFEST["package"]["description"]

# They keep their paths, because NOTICE names the last two.
LICENSE_FILES = [
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "NOTICE",
    "host/python/guest/LICENSE",
    "host/sandbox/quickjs/PACKAGES",
]
# The files with these names can be executed.
PROGRAMS = {"nocturn", "nocturn.js"}
NPM_PROCESSORS = {"x86_64": "x64", "aarch64": "arm64"}

# The numbers by which each format of executable knows a processor.
ELF_PROCESSORS = {62: "x86_64", 183: "aarch64"}
MACH_O_PROCESSORS = {0x01000007: "x86_64", 0x0100000C: "aarch64"}
# The load commands that have the oldest macOS, each with the offset of that version.
MACH_O_VERSION_COMMANDS = {0x24: 8, 0x32: 12}

# Each file's content, by its path in an archive.
Files = dict[str, bytes]


class PackagingError(Exception):
    """A failure whose message says all that the user needs."""


@dataclass(frozen=True)
class Platform:
    """Where a binary runs. It is read from the binary, so no package can claim more than is true."""

    system: str
    processor: str
    wheel_tag: str

    @property
    def target(self) -> str:
        return self.processor + ("-unknown-linux-gnu" if self.system == "linux" else "-apple-darwin")


def platform_of(binary: bytes) -> Platform | None:
    try:
        if binary.startswith(b"\x7fELF\x02\x01"):
            processor = ELF_PROCESSORS[struct.unpack_from("<H", binary, 18)[0]]
            glibc = max(int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", binary))
            return Platform("linux", processor, f"manylinux_2_{max(glibc, 17)}_{processor}")
        if binary.startswith(b"\xcf\xfa\xed\xfe"):
            processor = MACH_O_PROCESSORS[struct.unpack_from("<I", binary, 4)[0]]
            return Platform("darwin", processor, f"macosx_{oldest_macos(binary)}_{processor.replace('aarch', 'arm')}")
    except (KeyError, ValueError, struct.error):
        pass
    return None


def oldest_macos(binary: bytes) -> str:
    """The oldest macOS that a Mach-O file runs on, as a wheel's tag has it."""
    offset = 32
    for _ in range(struct.unpack_from("<I", binary, 16)[0]):
        command, size = struct.unpack_from("<II", binary, offset)
        if command in MACH_O_VERSION_COMMANDS:
            _, minor, major = struct.unpack_from("<BBH", binary, offset + MACH_O_VERSION_COMMANDS[command])
            # From macOS 11 on, installers know only whole releases.
            return f"{major}_{minor}" if major == 10 else f"{major + (minor > 0)}_0"
        offset += size
    raise ValueError("it names no version")


def build(target: str | None) -> Path:
    """Builds the release binary, which its profile strips, and returns where it is."""
    command = ["cargo", "build", "--release", "--locked", "--package=nocturn", "--bin=nocturn"]
    command += ["--message-format=json-render-diagnostics", *([f"--target={target}"] if target else [])]
    lines = subprocess.run(command, cwd=REPOSITORY, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return Path(next(path for line in reversed(lines) if (path := json.loads(line).get("executable"))))


def stripped(path: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "nocturn")
        subprocess.run(["strip", "-o", copy, path.resolve()], check=True)
        return copy.read_bytes()


def mode_of(name: str) -> int:
    return 0o755 if Path(name).name in PROGRAMS else 0o644


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def tarball(files: Files) -> bytes:
    """A .tar.gz with no owners or times in it, so that the same files give the same bytes."""
    buffer = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=6, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as archive,
    ):
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            entry.mode = mode_of(name)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def wheel(binary: bytes, platform: Platform, licenses: Files) -> bytes:
    """A wheel that has no Python in it. An installer puts its one script on the PATH as it is."""
    info = f"nocturn-{VERSION}.dist-info"
    metadata = [
        "Metadata-Version: 2.4",
        "Name: nocturn",
        f"Version: {VERSION}",
        f"Summary: {DESCRIPTION}",
        f"License-Expression: {LICENSE}",
        *(f"License-File: {name}" for name in licenses),
        "Description-Content-Type: text/markdown",
        "",
        (REPOSITORY / "README.md").read_text(encoding="utf-8"),
    ]
    tags = f"Wheel-Version: 1.0\nGenerator: nocturn\nRoot-Is-Purelib: false\nTag: py3-none-{platform.wheel_tag}\n"
    files = {
        f"nocturn-{VERSION}.data/scripts/nocturn": binary,
        f"{info}/METADATA": "\n".join(metadata).encode(),
        f"{info}/WHEEL": tags.encode(),
        **under(f"{info}/licenses", licenses),
    }
    record = ""
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{name},sha256={digest},{len(content)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100000 | mode_of(name)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def npm_package(name: str, fields: dict[str, object], files: Files) -> tuple[str, bytes]:
    manifest = {"name": name, "version": VERSION, "description": DESCRIPTION, "license": LICENSE, **fields}
    files = {"package.json": json.dumps(manifest, indent=2).encode() + b"\n", **files}
    return f"{name}-{VERSION}.tgz", tarball(under("package", files))


def packages(binary: bytes, platform: Platform) -> Iterator[tuple[str, bytes]]:
    """The name and the content of each file of a release for one platform."""
    licenses = {name: (REPOSITORY / name).read_bytes() for name in LICENSE_FILES}
    documents = {"README.md": (REPOSITORY / "README.md").read_bytes(), **licenses}
    folder = f"nocturn-{VERSION}-{platform.target}"
    yield f"{folder}.tar.gz", tarball(under(folder, {"nocturn": binary, **documents}))
    yield f"nocturn-{VERSION}-py3-none-{platform.wheel_tag}.whl", wheel(binary, platform, licenses)

    # npm installs only the optional dependency that fits the machine, so no install script has to fetch anything.
    processor = NPM_PROCESSORS[platform.processor]
    fits: dict[str, object] = {"os": [platform.system], "cpu": [processor]}
    if platform.system == "linux":
        fits["libc"] = ["glibc"]
    yield npm_package(f"nocturn-{platform.system}-{processor}", fits, {"nocturn": binary, **licenses})
    natives = {f"nocturn-{system}-{cpu}": VERSION for system in ("darwin", "linux") for cpu in NPM_PROCESSORS.values()}
    launcher = {"nocturn.js": (REPOSITORY / "scripts/npm/nocturn.js").read_bytes(), **documents}
    yield npm_package("nocturn", {"bin": {"nocturn": "nocturn.js"}, "optionalDependencies": natives}, launcher)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--binary", type=Path, metavar="FILE", help="pack a stripped copy of this, and build nothing")
    choice.add_argument("--target", metavar="TRIPLE", help="build for this target instead of this machine")
    parser.add_argument("--out", type=Path, metavar="DIR", default=REPOSITORY / "target/dist", help="where they go")
    args = parser.parse_args()

    path: Path = args.binary or build(args.target)
    binary = path.read_bytes()
    platform = platform_of(binary)
    if platform is None:
        raise PackagingError(f"{path} is not a program for Linux with glibc or for macOS, on x86-64 or arm64")
    if args.binary:
        binary = stripped(path)
    args.out.mkdir(parents=True, exist_ok=True)
    for name, content in packages(binary, platform):
        (args.out / name).write_bytes(content)
        print(args.out / name)


if __name__ == "__main__":
    try:
        main()
    except (PackagingError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
