"""Threads that run in turn.

A thread that is started runs, to its end, when another waits for something: in `join`, on a queue, event or condition,
in a second `time.sleep`, or at the end of the program. One that then waits for what no other thread can bring about
gets an error.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from types import ModuleType
from weakref import WeakKeyDictionary, WeakSet

STUCK = "threads run one after another in the sandbox, and this one waits for something that none of the others will do"

MOST_NAPS = 3
"""A daemon that sleeps more often is taken for a loop without end, such as a spinner."""

_waiting: deque[threading.Thread] = deque()
_alive: WeakSet[threading.Thread] = WeakSet()
_running: list[threading.Thread] = []
_due: WeakKeyDictionary[threading.Thread, float] = WeakKeyDictionary()
"""When each timer is to fire."""
_slept_past: WeakSet[threading.Thread] = WeakSet()
_sleep = time.sleep


class Abandoned(BaseException):
    """Ends a daemon thread that has nothing more to do."""


def run(thread: threading.Thread) -> None:
    _waiting.remove(thread)
    _running.append(thread)
    if isinstance(thread, threading.Timer):
        thread.interval = max(_due[thread] - time.monotonic(), 0)
    try:
        thread.run()
    except (Abandoned, SystemExit):
        pass
    except Exception as error:
        threading.excepthook(threading.ExceptHookArgs([type(error), error, error.__traceback__, thread]))
    finally:
        _running.pop()
        _alive.discard(thread)


def run_next(timeout: float = -1) -> bool:
    """Runs another thread, and says whether there was one. A daemon may never end, and a timer may yet be cancelled."""
    deadline = time.monotonic() + timeout if timeout >= 0 else float("inf")
    ready = [thread for thread in _waiting if _due.get(thread, 0) <= deadline]
    if ready:
        run(min(ready, key=lambda thread: (_due.get(thread, 0), thread.daemon)))
    return bool(ready)


def wait_until(is_done: Callable[[], bool], timeout: float) -> bool:
    """Runs the other threads for as long as it has to. A timeout below 0 is none."""
    # A timer that waits for its time must not be held up by threads that it could have come before.
    is_timer = bool(_running) and isinstance(_running[-1], threading.Timer) and timeout >= 0
    while not is_done() and not is_timer and run_next(timeout):
        pass
    if is_done():
        return True
    if _running and _running[-1].daemon and timeout != 0 and not is_timer:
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
    if isinstance(thread, threading.Timer):
        _due[thread] = time.monotonic() + thread.interval
    _alive.add(thread)
    _waiting.append(thread)


def join(thread: threading.Thread, timeout: float | None = None) -> None:
    if not thread.__dict__["_started"].is_set():
        raise RuntimeError("cannot join thread before it is started")
    if thread in _waiting and timeout is None:
        run(thread)
    wait_until(lambda: thread not in _alive, -1 if timeout is None else max(timeout, 0))


def finish() -> None:
    """A daemon is often a loop without end, so it is left to the waits that need it."""
    while thread := next((thread for thread in _waiting if not thread.daemon), None):
        run(thread)


def sleep(seconds: float) -> None:
    """A program that sleeps once may be about to stop a thread. One that sleeps again may be polling for its work."""
    deadline = time.monotonic() + seconds
    for thread in list(_waiting) if not _running else []:
        is_due = _due[thread] <= deadline if thread in _due else thread in _slept_past
        if is_due and thread in _waiting:
            run(thread)
        _slept_past.add(thread)
    if _running and _running[-1].daemon:
        naps = _running[-1].__dict__["_naps"] = _running[-1].__dict__.get("_naps", 0) + 1
        if naps > MOST_NAPS:
            raise Abandoned
    _sleep(seconds if seconds < 0 else max(deadline - time.monotonic(), 0))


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
    # This one goes by `current_thread`.
    from _threading_local import local

    module.__dict__["local"] = local
