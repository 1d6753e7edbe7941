"""The tools of nocturn, for a Python script or plugin."""

import json

import _host

__all__ = ["Error", "call", "config"]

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
    given = {name: value for name, value in args.items() if value is not None}
    request = json.dumps({"tool": tool, "args": given}, ensure_ascii=False, allow_nan=False)
    response = _host.call(request.encode(errors="replace")).decode(errors="replace")
    if not response.startswith("error: "):
        return response.removeprefix("ok: ")
    _, kind, message = response.split(": ", 2)
    raise Error(message, kind.split()[0])
