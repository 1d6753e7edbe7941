from types import ModuleType

from _guest.adapters import NO_PROGRAMS, refusing

USER = 1000


def adapt(module: ModuleType) -> None:
    for name in ("execv", "execve", "system"):
        setattr(module, name, refusing(f"os.{name}", NO_PROGRAMS))
    # WASI has no users. Without one, there would be no home folder either.
    for name in ("getegid", "geteuid", "getgid", "getuid"):
        setattr(module, name, lambda: USER)
    module.__dict__.update(getlogin=lambda: "user", cpu_count=lambda: 1, umask=lambda mask: 0o022)
