"""An event loop that waits only for time to pass, since there are no sockets or other threads to wake it."""

import selectors
import time
from types import ModuleType

from _guest.adapters import threading


class TimeSelector(selectors.SelectSelector):
    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if threading.run_next(-1 if timeout is None else max(timeout, 0)):
            return []
        if timeout is None:
            raise RuntimeError("every task waits for something that nothing is left to bring about")
        if timeout > 0:
            time.sleep(timeout)
        return []


def adapt(module: ModuleType) -> None:
    loop = module.BaseSelectorEventLoop
    initialize = loop.__init__
    loop.__init__ = lambda self, selector=None: initialize(self, selector or TimeSelector())
    loop._make_self_pipe = loop._close_self_pipe = loop._write_to_self = lambda self: None
