"""The tools of nocturn, for a Python script or plugin."""

import json
from typing import Any

import _host

__all__ = ["Error", "call", "call_whole", "config"]

config: dict[str, str] = {}
"""A plugin's settings, from its manifest."""


class Error(Exception):
    """A tool's failure. A plugin that raises one fails with the same code."""

    def __init__(self, message: str, code: str = "failed") -> None:
        super().__init__(message)
        self.code = code
        """`denied`, `unknown_tool`, `invalid_args`, `not_found`, `too_large` or `failed`."""


def call(tool: str, /, **args: object) -> str:
    """Calls a tool, and returns its result. An argument that is `None` is left out."""
    return _send({"tool": tool}, args)


def call_whole(tool: str, /, **args: object) -> Any:
    """Calls a tool, and returns all of an MCP server's result: its `content`, and any `structuredContent`."""
    return json.loads(_send({"tool": tool, "form": "whole"}, args))


def _send(envelope: dict[str, str], args: dict[str, object]) -> str:
    given = {name: value for name, value in args.items() if value is not None}
    request = json.dumps({**envelope, "args": given}, ensure_ascii=False, allow_nan=False)
    response = _host.call(request.encode(errors="replace")).decode(errors="replace")
    if not response.startswith("error: "):
        return response.removeprefix("ok: ")
    _, kind, message = response.split(": ", 2)
    raise Error(message, kind.split()[0])
