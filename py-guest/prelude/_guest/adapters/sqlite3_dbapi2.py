"""SQLite is built without its write-ahead log, and would call a database that has one no database at all."""

import contextlib
import os
from types import ModuleType
from typing import Any

NO_LOG = "is in WAL mode, which the sandbox cannot open; run `PRAGMA journal_mode=DELETE` on it outside the sandbox"


def has_log(database: Any) -> bool:
    path = os.fsdecode(database)
    path = path.removeprefix("file:").partition("?")[0] if path.startswith("file:") else path
    with contextlib.suppress(OSError):
        if path not in ("", ":memory:"):
            with open(path, "rb") as file:
                header = file.read(20)
            return header.startswith(b"SQLite format 3") and header[18:] == b"\2\2"
    return False


def adapt(module: ModuleType) -> None:
    connect = module.connect

    def connect_unless_logged(database: Any, *args: Any, **options: Any) -> Any:
        if has_log(database):
            raise module.NotSupportedError(f"{os.fsdecode(database)} {NO_LOG}")
        return connect(database, *args, **options)

    module.__dict__["connect"] = connect_unless_logged
