"""Keep maintenance apart from other writes, between the threads of one process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from meshdex_client.errors import IndexInUseError


class Activity:
    """Refuses instead of waiting, since either side may run for hours."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._writers = 0
        self._maintained = False

    @contextmanager
    def writing(self, *, alone: bool = False) -> Iterator[None]:
        with self._lock:
            if self._maintained or (alone and self._writers):
                raise IndexInUseError(
                    "Checking, optimizing and rebuilding can't overlap with other writes."
                )
            self._writers += 1
            self._maintained = alone
        try:
            yield
        finally:
            with self._lock:
                self._writers -= 1
                self._maintained = False
