"""What a script and a plugin have in common: how each starts, and how its entry file becomes a module."""

import io
import linecache
import os
import random
import sys
from types import CodeType, ModuleType
from typing import NotRequired, TypedDict

from _guest import zone


class Request(TypedDict):
    """The input of the guest's exports."""

    name: str
    source: str
    zone: NotRequired[str]
    path: NotRequired[str | None]
    package: NotRequired[str | None]
    argv: NotRequired[list[str]]
    env: NotRequired[dict[str, str]]
    config: NotRequired[dict[str, str]]
    tool: NotRequired[str]
    args: NotRequired[dict[str, object]]
    stdinIsTerminal: NotRequired[bool]


class Stdin(io.FileIO):
    is_terminal = False

    def isatty(self) -> bool:
        return self.is_terminal


def start(request: Request) -> None:
    """Sets what must differ from one instance to the next, and so cannot come from the snapshot."""
    random.seed()
    os.environ.update(request.get("env", {}))
    zone.start(request.get("zone", "UTC"))
    stdin = Stdin(0, closefd=False)
    stdin.is_terminal = request.get("stdinIsTerminal", False)
    streams = {
        "stdin": io.TextIOWrapper(io.BufferedReader(stdin), "utf-8", "surrogateescape", "\n"),
        # A line at a time, so that a run which meets a limit has printed all that it had got to.
        "stdout": open(1, "w", 1, "utf-8", "surrogateescape", closefd=False),  # noqa: SIM115
        "stderr": open(2, "w", 1, "utf-8", "backslashreplace", closefd=False),  # noqa: SIM115
    }
    for name, stream in streams.items():
        sys.__dict__.update({name: stream, f"__{name}__": stream})


def compile_entry(request: Request) -> CodeType:
    name, source = request["name"], request["source"]
    linecache.cache[name] = (len(source), None, io.StringIO(source, None).readlines(), name)
    return compile(source, name, "exec", dont_inherit=True)


def new_module(name: str, path: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    return module


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()
