"""Users, modes, and the functions that would take a lack of `file_stat` for a missing file."""

import contextlib
import errno
import os
import stat
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import _host
from _guest.adapters import NO_PROGRAMS, refusing

USER = 1000
UMASK = 0o022

_open, _access, _makedirs = os.open, os.access, os.makedirs
_has_warned = False


def open_with_mode(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
    if flags & os.O_CREAT:
        _host.compute(f"nextMode {mode & 0o777 & ~UMASK}", b"")
    try:
        return _open(path, flags, mode, dir_fd=dir_fd)
    finally:
        _host.compute("nextMode none", b"")


def chmod(path: Any, mode: int, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> None:
    """Scripts and `shutil` do this in passing, so it warns instead of failing."""
    global _has_warned
    if stat.S_IMODE(os.stat(path, dir_fd=dir_fd).st_mode) != stat.S_IMODE(mode) and not _has_warned:
        _has_warned = True
        print(f"warning: the sandbox cannot change modes, so {path} keeps the one that it has", file=sys.stderr)


def access(path: Any, mode: int, **options: Any) -> bool:
    return _access(path, mode, **options) and (not mode & os.X_OK or bool(os.stat(path).st_mode & 0o111))


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    try:
        return _makedirs(name, mode, exist_ok)
    except OSError as error:
        if error.errno != errno.ENOSYS:
            raise
    parts = os.fsdecode(os.path.abspath(name)).split("/")
    for length in range(3, len(parts) + 1):
        with contextlib.suppress(FileExistsError) if exist_ok or length < len(parts) else contextlib.nullcontext():
            os.mkdir("/".join(parts[:length]))


def path_test(is_it: Callable[[int], bool], follow_symlinks: bool = True) -> Callable[[Any], bool]:
    def test(path: Any) -> bool:
        try:
            return is_it(os.stat(path, follow_symlinks=follow_symlinks).st_mode)
        except (OSError, ValueError) as error:
            if getattr(error, "errno", None) == errno.ENOSYS:
                raise
            return False

    return test


def adapt(module: ModuleType) -> None:
    for name in ("execv", "execve", "system"):
        setattr(module, name, refusing(f"os.{name}", NO_PROGRAMS))
    # WASI has no users. Without one, there would be no home folder either.
    for name in ("getegid", "geteuid", "getgid", "getuid"):
        setattr(module, name, lambda: USER)
    module.__dict__.update(getlogin=lambda: "user", cpu_count=lambda: 1, umask=lambda mask: UMASK)
    module.__dict__.update(open=open_with_mode, chmod=chmod, fchmod=chmod, access=access, makedirs=makedirs)
    for supports in (module.supports_dir_fd, module.supports_fd):
        supports.update([new for old, new in ((_open, open_with_mode), (_access, access)) if old in supports])
    module.path.__dict__.update(
        exists=path_test(lambda mode: True),
        lexists=path_test(lambda mode: True, follow_symlinks=False),
        isdir=path_test(stat.S_ISDIR),
        isfile=path_test(stat.S_ISREG),
    )
