"""Threads that run in turn.

A thread that is started runs, to its end, when another waits: in `join`, on a queue, event or condition, in
`time.sleep`, or at the end of the program. One that then waits for what no other thread can bring about gets an
error.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from types import ModuleType
from weakref import WeakSet

STUCK = "threads run one after another in the sandbox, and this one waits for something that none of the others will do"

_waiting: deque[threading.Thread] = deque()
_alive: WeakSet[threading.Thread] = WeakSet()
_running: list[threading.Thread] = []
_sleep = time.sleep


class Abandoned(BaseException):
    """Ends a daemon thread that has nothing more to do."""


def run(thread: threading.Thread) -> None:
    _waiting.remove(thread)
    _running.append(thread)
    try:
        thread.run()
    except (Abandoned, SystemExit):
        pass
    except Exception as error:
        threading.excepthook(threading.ExceptHookArgs([type(error), error, error.__traceback__, thread]))
    finally:
        _running.pop()
        _alive.discard(thread)


def run_next() -> bool:
    """Runs the thread that has waited longest, and says whether there was one."""
    if not _waiting:
        return False
    run(_waiting[0])
    return True


def wait_until(is_done: Callable[[], bool], timeout: float) -> bool:
    """Runs the other threads for as long as it has to. A timeout below 0 is none."""
    while not is_done() and run_next():
        pass
    if is_done():
        return True
    if _running and _running[-1].daemon and timeout != 0:
        raise Abandoned
    if timeout < 0:
        raise RuntimeError(STUCK)
    _sleep(timeout)
    return False


class Waiter:
    """Takes the place of the lock on which a condition blocks."""

    is_held = False

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self.is_held and not (blocking and wait_until(lambda: not self.is_held, timeout)):
            return False
        self.is_held = True
        return True

    def release(self) -> None:
        self.is_held = False


def start(thread: threading.Thread) -> None:
    started = thread.__dict__["_started"]
    if started.is_set():
        raise RuntimeError("threads can only be started once")
    started.set()
    _alive.add(thread)
    _waiting.append(thread)


def join(thread: threading.Thread, timeout: float | None = None) -> None:
    if not thread.__dict__["_started"].is_set():
        raise RuntimeError("cannot join thread before it is started")
    wait_until(lambda: thread not in _alive, -1 if timeout is None else max(timeout, 0))


def finish() -> None:
    """A daemon is often a loop without end, so it is left to the waits that need it."""
    while thread := next((thread for thread in _waiting if not thread.daemon), None):
        run(thread)


def sleep(seconds: float) -> None:
    finish()
    _sleep(seconds)


def adapt(module: ModuleType) -> None:
    main = module.main_thread()
    module.Thread.start = start
    module.Thread.join = join
    module.Thread.is_alive = lambda thread: thread is main or thread in _alive
    module.__dict__.update(
        _allocate_lock=Waiter,
        active_count=lambda: 1 + len(_alive),
        current_thread=lambda: _running[-1] if _running else main,
        enumerate=lambda: [main, *_alive],
    )
    time.__dict__["sleep"] = sleep
