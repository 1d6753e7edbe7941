from types import ModuleType

from _guest.adapters import refusing

ADVICE = "the sandbox cannot start processes; use concurrent.futures, whose pools run their work in turn"


def adapt(module: ModuleType) -> None:
    for name in ("Manager", "Pipe", "Pool", "Queue"):
        setattr(module.BaseContext, name, refusing(f"multiprocessing.{name}", ADVICE))
    module.Process._Popen = staticmethod(refusing("multiprocessing.Process", ADVICE))
