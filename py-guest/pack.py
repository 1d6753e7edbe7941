"""Compiles the standard library and the prelude into the files from which the guest imports them.

    pack.py LIBRARY_FOLDER OUTPUT_FOLDER NAMES_FILE

It writes `contents`, and a marshalled `index` of each path's offset and length in that.
"""

import marshal
import sys
from pathlib import Path

LACKING = """
    ctypes curses ensurepip fcntl grp idlelib mmap msvcrt nt pty pydoc_data readline resource syslog termios tkinter tty
    turtle turtledemo venv winreg winsound
""".split()  # noqa: SIM905
"""The standard modules that cannot be imported. A test holds this list to the guest."""


def content(file: Path, name: str) -> bytes:
    if file.suffix != ".py":
        return file.read_bytes()
    return marshal.dumps(compile(file.read_bytes(), f"/lib/{name}", "exec", dont_inherit=True))


def main(folder: Path, output: Path, names: Path) -> None:
    index: dict[str, tuple[int, int]] = {}
    offsets: dict[bytes, int] = {}
    packed = bytearray()
    for file in sorted(path for path in folder.rglob("*") if path.is_file()):
        name = file.relative_to(folder).as_posix()
        data = content(file, name)
        # Many time zones are other names for one.
        if data not in offsets:
            offsets[data] = len(packed)
            packed += data
        index[name] = (offsets[data], len(data))
    (output / "index").write_bytes(marshal.dumps(index))
    (output / "contents").write_bytes(packed)
    known = sorted({*sys.stdlib_module_names, "nocturn"})
    names.write_text("".join(f"{name}{' lacking' if name in LACKING else ''}\n" for name in known))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
