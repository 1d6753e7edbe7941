"""Compiling imported files. The host has a fresh instance compile each, and keeps the result for later runs."""

import json
import marshal
import warnings

import _host


def cached(path: str, source: bytes) -> bytes:
    """The file's marshalled code, or nothing if it cannot be compiled."""
    response = _host.compute(f"compile {json.dumps(path)}", source)
    return b"" if response.startswith(b"error: ") else response


def compile_file(request: bytes) -> bytes:
    line, _, source = request.partition(b"\n")
    warnings.simplefilter("ignore")
    try:
        return marshal.dumps(compile(source, json.loads(line), "exec", dont_inherit=True))
    except (SyntaxError, ValueError):
        return b""
