"""What CPython does as a program ends, as far as anyone could tell: nothing that it wrote is left in a buffer."""

import _io
import contextlib
import gc
import io
import sys
import traceback
from collections.abc import Iterable
from typing import Any

_finalized: list[object] = []
"""They are held, so that none is finalized again when it is freed."""


def flush_streams() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        # A program may have closed, detached or replaced any of them.
        with contextlib.suppress(AttributeError, ValueError):
            stream.flush()  # type: ignore[union-attr]


def finalize_all() -> None:
    """For an instance that ends. The newest objects go first, and each file after whatever writes to it."""
    flush_streams()
    found = gc.get_objects()
    _finalized.extend(it for it in reversed(found) if hasattr(type(it), "__del__") and not is_file(it))
    for it in _finalized:
        try:
            type(it).__del__(it)  # type: ignore[attr-defined]
        except Exception as error:
            print("Exception ignored in __del__:", *traceback.format_exception_only(error), end="", file=sys.stderr)
    flush_streams()
    close(it for it in gc.get_objects() if is_file(it))


def close_files() -> None:
    """For an instance that may go on. The host is about to close its files, and knows nothing of their buffers."""
    flush_streams()
    close(it for it in gc.get_objects() if is_file(it) and descriptor_of(it) > 2)


def is_file(it: object) -> bool:
    return issubclass(type(it), _io._IOBase)


def descriptor_of(file: Any) -> int:
    try:
        return int(file.fileno())
    except (AttributeError, OSError, ValueError):
        return -1


def close(files: Iterable[Any]) -> None:
    """Closes them all, and then raises the first failure to write."""
    failures = []
    for file in sorted(files, key=depth):
        try:
            file.close()
        except (AttributeError, ValueError):
            continue
        except OSError as error:
            failures.append(error)
    if failures:
        raise failures[0]


def depth(file: object) -> int:
    kinds = (io.TextIOWrapper, (io.BufferedWriter, io.BufferedRandom), io.FileIO)
    text, buffered, raw = (isinstance(file, kind) for kind in kinds)
    return 0 if text else 2 if buffered else 3 if raw else 1
