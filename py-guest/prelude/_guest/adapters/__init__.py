"""Each file fits the module of its name to the sandbox, with a function `adapt` that runs just after the module has."""

import errno
from collections.abc import Callable
from typing import NoReturn

NO_PROGRAMS = "the sandbox cannot start programs; do the work in Python, or use a tool through nocturn.call"
NO_SOCKETS = "the sandbox has no sockets; use urllib.request or requests, which go through nocturn's HTTP tools"


def refusing(what: str, advice: str) -> Callable[..., NoReturn]:
    """A function that says why it cannot work."""

    def refuse(*args: object, **named: object) -> NoReturn:
        raise OSError(errno.ENOTSUP, f"{what} is not available: {advice}")

    return refuse
