"""How long work says how far it has got."""

import time
from collections.abc import Callable

# Called with (done, total or None). An exception from it stops the work cleanly.
Progress = Callable[[int, int | None], None]

_SECONDS_BETWEEN_LINES = 15


def no_progress(done: int, total: int | None) -> None:
    pass


def progress_in_lines(description: str, say: Callable[[str], None]) -> Progress:
    """A line now and then, for a log."""
    last = time.monotonic()

    def advance(done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            say(f"{description}: {done:,}" + (f" of {total:,}" if total else ""))

    return advance
