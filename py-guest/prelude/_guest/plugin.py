"""Serving a plugin. Its source is run once, and the instance may then be kept for call after call."""

import json
from collections.abc import Callable
from types import ModuleType

import nocturn
from _guest import ending, program, report, value

_loaded: ModuleType | report.Reported | None = None
"""A failure is remembered, because half of the plugin may have run."""


def check_syntax(request: bytes) -> bytes:
    program.compile_entry(json.loads(request))
    return b""


def list_tools(request: bytes) -> bytes:
    return json.dumps(list(tools(json.loads(request)))).encode()


def call_tool(encoded: bytes) -> bytes:
    request: program.Request = json.loads(encoded)
    try:
        found = tools(request)
        name = request["tool"]
        if name not in found:
            raise nocturn.Error(f"the plugin defines no function `{name.replace('-', '_')}`")
        result = call(found[name], request["args"])
    finally:
        ending.close_files()
    if result is None or isinstance(result, str):
        return (result or "").encode(errors="replace")
    return json.dumps(result, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode(errors="replace")


def call(tool: Callable[..., object], args: dict[str, object]) -> object:
    try:
        result = tool(**args)
    except TypeError as error:
        # With no frame below this one, the function never started.
        if error.__traceback__ is None or error.__traceback__.tb_next is not None:
            raise
        raise nocturn.Error(str(error), "invalid_args") from None
    return value.awaited(result)


def tools(request: program.Request) -> dict[str, Callable[..., object]]:
    """Its functions. A tool's name may have a hyphen where its function's has an underscore."""
    names = load(request).__dict__.items()
    found = {name: tool for name, tool in names if callable(tool) and not name.startswith("_")}
    return {name.replace("_", "-"): tool for name, tool in found.items()} | found


def load(request: program.Request) -> ModuleType:
    global _loaded
    if _loaded is None:
        program.start(request)
        nocturn.config.update(request.get("config", {}))
        _loaded = module = program.new_module("plugin", f"/code/{request['name']}")
        try:
            exec(program.compile_entry(request), module.__dict__)
        except BaseException as error:
            _loaded = report.Reported(error)
    if isinstance(_loaded, report.Reported):
        raise _loaded.with_traceback(None)
    return _loaded
