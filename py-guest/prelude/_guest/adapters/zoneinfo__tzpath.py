from types import ModuleType

from _guest import library


def available_timezones() -> set[str]:
    return {path.removeprefix("zones/") for path in library.paths() if path.startswith("zones/")}


def adapt(module: ModuleType) -> None:
    module.reset_tzpath([])
    module.__dict__["available_timezones"] = available_timezones
