from types import ModuleType

from _guest.adapters import NO_PROGRAMS, refusing


def adapt(module: ModuleType) -> None:
    module.Popen.__init__ = refusing("subprocess", NO_PROGRAMS)
