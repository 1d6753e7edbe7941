"""Running a script: `sys.argv` in, an exit status out."""

import atexit
import importlib
import itertools
import json
import posixpath
import sys
from types import ModuleType

from _guest import ending, program, report, value

_runs = itertools.count(1)


def run(encoded: bytes) -> bytes:
    request: program.Request = json.loads(encoded)
    number = next(_runs)
    try:
        main = begin(request) if number == 1 else go_on(request, number)
        if request.get("showsValue"):
            value.run(request, main)
        else:
            exec(program.compile_entry(request), main.__dict__)
    except SystemExit as ended:
        return status_of(ended.code)
    except BaseException as error:
        if sys.excepthook is sys.__excepthook__:
            # Now, while all that it refers to is still there.
            raise report.Reported(error) from None
        return give_to_hook(error)
    finally:
        finish(request)
    return b"0"


def begin(request: program.Request) -> ModuleType:
    program.start(request)
    path = request.get("path") or f"/code/{posixpath.basename(request['name'])}"
    main = program.new_module("__main__", path)
    sys.argv = [path, *request.get("argv", [])]
    find_neighbours(request, main)
    return main


def go_on(request: program.Request, number: int) -> ModuleType:
    """For a later run of a session. It has a name of its own, since a traceback may pass through an earlier one."""
    request["name"] = f"script-{number}.py"
    program.open_streams(request)
    importlib.invalidate_caches()
    return sys.modules["__main__"]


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


def status_of(code: object) -> bytes:
    if code is None or isinstance(code, int):
        return b"%d" % ((code or 0) & 0xFF)
    print(code, file=sys.stderr)
    return b"1"


def give_to_hook(error: BaseException) -> bytes:
    try:
        sys.excepthook(type(error), error, error.__traceback__)
    except SystemExit as ended:
        return status_of(ended.code)
    # A denial or a limit still decides the status.
    if any(map(report.code_of, report.chain(error))):
        raise report.Reported(error)
    return b"1"


def finish(request: program.Request) -> None:
    try:
        if "threading" in sys.modules:
            sys.modules["_guest.adapters.threading"].finish()
    finally:
        if request.get("isKept"):
            ending.close_files()
        else:
            atexit._run_exitfuncs()
            ending.finalize_all()
