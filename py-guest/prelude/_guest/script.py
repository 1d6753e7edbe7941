"""Running a script: `sys.argv` in, an exit status out."""

import _io
import atexit
import gc
import importlib
import io
import json
import posixpath
import sys
from types import ModuleType

from _guest import program, report


def run(encoded: bytes) -> bytes:
    request: program.Request = json.loads(encoded)
    program.start(request)
    path = request.get("path") or f"/code/{posixpath.basename(request['name'])}"
    main = program.new_module("__main__", path)
    sys.argv = [path, *request.get("argv", [])]
    try:
        find_neighbours(request, main)
        exec(program.compile_entry(request), main.__dict__)
    except SystemExit as ended:
        status = status_of(ended.code)
    except BaseException as error:
        # Now, while all that it refers to is still there.
        raise report.Reported(error) from None
    else:
        status = 0
    finally:
        finish(main)
    return str(status).encode()


def find_neighbours(request: program.Request, main: ModuleType) -> None:
    path, package = request.get("path"), request.get("package")
    if path is None:
        return
    sys.path.insert(0, "/code" if package is not None else posixpath.dirname(path))
    # A skill's scripts are written to be run from the top of its folder, and some import from there.
    if path.startswith("/code/") and "/code" not in sys.path:
        sys.path.append("/code")
    if package:
        main.__package__ = package
        importlib.import_module(package)


def status_of(code: object) -> int:
    if code is None or isinstance(code, int):
        return (code or 0) & 0xFF
    print(code, file=sys.stderr)
    return 1


def finish(main: ModuleType) -> None:
    """Does what CPython does as it ends, as far as anyone could tell."""
    if "threading" in sys.modules:
        sys.modules["_guest.adapters.threading"].finish()
    atexit._run_exitfuncs()
    program.flush()
    for name in reversed([name for name in main.__dict__ if not is_definition(main.__dict__[name], name)]):
        main.__dict__[name] = None
    gc.collect()
    program.flush()
    files = [found for found in gc.get_objects() if issubclass(type(found), _io._IOBase)]
    # Each is closed before the file that it writes to.
    for file in sorted(files, key=depth):
        file.close()


def is_definition(value: object, name: str) -> bool:
    """A `__del__` may still need these."""
    return name.startswith("__") or issubclass(type(value), ModuleType) or callable(value)


def depth(file: object) -> int:
    kinds = (io.TextIOWrapper, (io.BufferedWriter, io.BufferedRandom), io.FileIO)
    text, buffered, raw = (isinstance(file, kind) for kind in kinds)
    return 0 if text else 2 if buffered else 3 if raw else 1
