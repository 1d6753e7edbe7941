"""Time zones come from the library, and not from files."""

import io
from types import ModuleType

from _guest import library


def adapt(module: ModuleType) -> None:
    def load(key: str) -> io.BytesIO:
        data = library.read(f"zones/{key}")
        if data is None:
            raise module.ZoneInfoNotFoundError(f"No time zone found with key {key}")
        return io.BytesIO(data)

    module.__dict__["load_tzdata"] = load
