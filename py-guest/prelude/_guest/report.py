"""Turns whatever ended a program into the failure that the host is sent."""

import errno
import shutil
import traceback
from collections.abc import Iterator

import _host
import nocturn
from _guest import imports, library

CODES = {"denied", "unknown_tool", "invalid_args", "not_found", "too_large", "failed"}
REFUSAL_NUMBERS = {"denied": errno.EACCES, "unknown_tool": errno.ENOSYS, "too_large": errno.EFBIG}
SQLITE_REFUSALS = ("SQLITE_CANTOPEN", "SQLITE_READONLY")
NOT_THE_USERS = (f"{library.FOLDER}/", f"{imports.PACKAGES}/", "<frozen ")


class Reported(BaseException):
    """An exception that has been put into words."""

    def __init__(self, error: BaseException) -> None:
        self.text = failure(error)


def failure(error: BaseException) -> str:
    """In the ABI's form."""
    if isinstance(error, Reported):
        return error.text
    causes = list(chain(error))
    code, reason = next(filter(None, map(code_of, causes)), ("failed", ""))
    lines = [describe(error), reason]
    if isinstance(error, ModuleNotFoundError) and error.name:
        lines.append(imports.advice_on(error.name) or "")
    return f"error: {code}: " + "\n".join(filter(None, lines))


def chain(error: BaseException) -> Iterator[BaseException]:
    """It, and what it was raised from or wraps."""
    found = [error]
    for link in found:
        yield link
        # What was merely being handled is no cause, unless a library has wrapped it.
        wrapped = [link.__cause__, *link.args[:2], link.__dict__.get("reason")]
        is_new = lambda other: isinstance(other, BaseException) and not any(other is seen for seen in found)  # noqa: E731
        found.extend(filter(is_new, wrapped))


def code_of(error: BaseException) -> tuple[str, str] | None:
    """The code of the failed call behind it, and any reason that it does not give itself."""
    if isinstance(error, nocturn.Error) and error.code in CODES:
        return error.code, ""
    if isinstance(error, MemoryError):
        return "too_large", ""
    # WASI gives only a number.
    is_vague = type(error) is shutil.Error or getattr(error, "sqlite_errorname", "").startswith(SQLITE_REFUSALS)
    if (is_vague or isinstance(error, OSError)) and (
        refusal := _host.compute("lastRefusal", b"").decode(errors="replace")
    ):
        _, kind, message = refusal.split(": ", 2)
        code = kind.split()[0]
        return (code, message) if is_vague or getattr(error, "errno", None) == REFUSAL_NUMBERS[code] else None
    return None


def describe(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"it called sys.exit({error.code!r}) instead of returning"
    whole = traceback.TracebackException.from_exception(error, lookup_lines=False)
    parts = [whole]
    for part in parts:
        part.stack[:] = [frame for frame in part.stack if not frame.filename.startswith(NOT_THE_USERS)]
        parts.extend(filter(None, [part.__cause__, part.__context__, *(part.exceptions or [])]))
    return "".join(whole.format()).rstrip()
