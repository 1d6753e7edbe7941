"""Pools that do each piece of work as it is submitted."""

import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future
from types import ModuleType


class InTurnExecutor(Executor):
    def __init__(
        self,
        max_workers: int | None = None,
        _name_or_context: object = None,
        initializer: Callable[..., object] | None = None,
        initargs: tuple[object, ...] = (),
        **_options: object,
    ) -> None:
        if max_workers is not None and max_workers <= 0:
            raise ValueError("max_workers must be greater than 0")
        self._max_workers = max_workers or 1
        self._is_shut_down = False
        if initializer is not None:
            initializer(*initargs)

    def submit[**P, T](self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        if self._is_shut_down:
            raise RuntimeError("cannot schedule new futures after shutdown")
        future: Future[T] = Future()
        # Another thread would have no event loop running.
        events = sys.modules.get("asyncio.events")
        loop = events and events._get_running_loop()
        if events:
            events._set_running_loop(None)
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        finally:
            if events:
                events._set_running_loop(loop)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._is_shut_down = True


def adapt(module: ModuleType) -> None:
    module.__dict__.update(ProcessPoolExecutor=InTurnExecutor, ThreadPoolExecutor=InTurnExecutor)
