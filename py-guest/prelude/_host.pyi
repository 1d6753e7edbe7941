"""The functions that src/host.c defines."""

def call(request: bytes, /) -> bytes:
    """Sends a request to `nocturn.call`, and returns the response in the ABI's envelope."""

def compute(line: str, data: bytes, /) -> bytes:
    """Has the worker compute the function that `line` starts with."""
