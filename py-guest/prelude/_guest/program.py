"""What a script and a plugin have in common: how each starts, and how its entry file becomes a module."""

import io
import linecache
import os
import random
import sys
from collections.abc import Buffer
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
    showsValue: NotRequired[bool]
    isKept: NotRequired[bool]


class Stdin(io.FileIO):
    is_terminal = False

    def isatty(self) -> bool:
        return self.is_terminal


class Output(io.FileIO):
    """For a model's script, which gives its value only if it has printed nothing."""

    has_printed = False

    def write(self, data: Buffer, /) -> int:
        Output.has_printed = True
        return super().write(data)


def start(request: Request) -> None:
    """Sets what must differ from one instance to the next, and so cannot come from the snapshot."""
    random.seed()
    os.environ.update(request.get("env", {}))
    zone.start(request.get("zone", "UTC"))
    open_streams(request)


def open_streams(request: Request) -> None:
    stdin = Stdin(0, closefd=False)
    stdin.is_terminal = request.get("stdinIsTerminal", False)
    Output.has_printed = False
    kind = Output if request.get("showsValue") else io.FileIO
    stdout, stderr = (io.BufferedWriter(kind(number, "w", closefd=False)) for number in (1, 2))
    streams = {
        "stdin": io.TextIOWrapper(io.BufferedReader(stdin), "utf-8", "surrogateescape", "\n"),
        # A line at a time, so that a run which meets a limit has printed all that it had got to.
        "stdout": io.TextIOWrapper(stdout, "utf-8", "surrogateescape", line_buffering=True),
        "stderr": io.TextIOWrapper(stderr, "utf-8", "backslashreplace", line_buffering=True),
    }
    for name in ("stdout", "stderr"):
        streams[name].__dict__["mode"] = "w"
    for name, stream in streams.items():
        sys.__dict__.update({name: stream, f"__{name}__": stream})


def compile_entry(request: Request) -> CodeType:
    return compile(remember_source(request), request["name"], "exec", dont_inherit=True)


def remember_source(request: Request) -> str:
    """Lets a traceback quote it."""
    name, source = request["name"], request["source"]
    linecache.cache[name] = (len(source), None, io.StringIO(source, None).readlines(), name)
    return source


def new_module(name: str, path: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    return module
