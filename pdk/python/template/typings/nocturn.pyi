"""The module that the sandbox gives every Python script and plugin, for editors and type checkers."""

from typing import Any

config: dict[str, str]
"""A plugin's settings, from its manifest."""

class Error(Exception):
    """A tool's failure. A plugin that raises one fails with the same code."""

    code: str
    def __init__(self, message: str, code: str = "failed") -> None: ...

def call(tool: str, /, **args: object) -> str:
    """Calls a tool, and returns its result. An argument that is `None` is left out."""

def call_whole(tool: str, /, **args: object) -> Any:
    """Calls a tool, and returns all of an MCP server's result: its `content`, and any `structuredContent`."""
