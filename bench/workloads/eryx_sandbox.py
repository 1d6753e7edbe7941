"""Prints the microseconds that eryx takes to make a fresh sandbox and run a trivial script in it."""

import statistics
import time

import eryx  # type: ignore[import-not-found]


def once() -> float:
    start = time.perf_counter()
    if eryx.Sandbox().execute("print(1)").stdout != b"1\n":
        raise SystemExit("it printed something else")
    return time.perf_counter() - start


print("fresh", statistics.median(once() for _ in range(30)) * 1e6)
