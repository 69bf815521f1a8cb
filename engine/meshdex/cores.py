"""The machine's cores, and which threads give way on them."""

import gc
import os
import sys
import threading
from contextlib import suppress

# In a server, all work gives way to queries. Encoding also gives way to the other bulk work,
# because that holds the GIL and would keep it from a query while it waited for a core. With
# much higher values, a stream of queries could starve both.
BULK_NICENESS = 5
_ENCODING_NICENESS = 10

_queries_first = threading.Event()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spare_cores() -> int:
    """Those that bulk work may take besides its own. A server keeps one more for its queries."""
    return usable_cores() - 1 - _queries_first.is_set()


def collect_garbage_seldom() -> None:
    """For a process of our own. Bulk work makes millions of objects and hardly any cycles."""
    gc.set_threshold(50_000)


def put_queries_first() -> None:
    """From now on, new encoding threads of this process run at a lower priority."""
    _queries_first.set()


def start_encoding_thread() -> None:
    if _queries_first.is_set():
        lower_priority(_ENCODING_NICENESS)


def lower_priority(niceness: int) -> None:
    """Put this thread below the main one. Only on Linux has a thread a priority of its own."""
    if sys.platform == "linux":
        with suppress(OSError):
            base = os.getpriority(os.PRIO_PROCESS, os.getpid())
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), base + niceness)
