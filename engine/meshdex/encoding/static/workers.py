"""Processes that turn documents into entries, while the main one reads and stores.

With a static encoder all of that work holds Python's lock, so threads would gain nothing. These
are plain subprocesses: `multiprocessing` would run the user's own script again in each, and they
end by themselves when the main process dies.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from meshdex.block import Entry, Span
from meshdex.cores import collect_garbage_seldom, start_encoding_thread, usable_cores
from meshdex.encoding.encoder import Encoder, open_encoder
from meshdex.encoding.entries import Pending, start_entries
from meshdex.text.terms import words_of
from meshdex_client.errors import CancelledError
from meshdex_client.records import Document

logger = logging.getLogger(__name__)

# The main process stores about as fast as two workers encode, so more would only take memory.
_MOST_WORKERS = 3
_PIPE_BYTES = 1 << 20


def worker_count() -> int:
    return min(usable_cores() - 1, _MOST_WORKERS)


class Workers:
    """Thread-safe. If a worker fails, `here` does its batch and all later ones in this process."""

    def __init__(self, encoder: Encoder, here: Callable[[Sequence[Document]], Pending]) -> None:
        self._here = here
        self._fingerprint = encoder.fingerprint.tobytes()
        self._failed = self._closed = False
        self._processes: list[subprocess.Popen[bytes]] = []
        # Each thread talks to a process of its own.
        self._own = threading.local()
        self._name = encoder.name
        self._threads = ThreadPoolExecutor(worker_count(), "encode", start_encoding_thread)

    def start(self, documents: Sequence[Document]) -> Pending:
        return self._threads.submit(self._entries, documents).result

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.kill()
            with suppress(OSError), process:
                pass

    def _entries(self, documents: Sequence[Document]) -> list[Entry]:
        if not self._failed:
            try:
                return self._ask_worker(documents)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
                if self._closed:
                    raise CancelledError("The index was closed.") from error
                if not self._failed:
                    logger.warning("A worker process failed (%r), so one core encodes.", error)
                self._failed = True
        return self._here(documents)()

    def _ask_worker(self, documents: Sequence[Document]) -> list[Entry]:
        if not hasattr(self._own, "process"):
            self._own.process = self._launch()
        process = self._own.process
        pickle.dump([(d.title, d.abstract) for d in documents], process.stdin)
        process.stdin.flush()
        # The pickle comes from our own child, over a private pipe.
        fingerprint, parts = pickle.load(process.stdout)
        if fingerprint != self._fingerprint:
            raise ValueError("the encoder's files have changed")
        return [
            Entry(document, list(map(Span._make, spans)), codes, words=words)
            for document, (spans, codes, words) in zip(documents, parts, strict=True)
        ]

    def _launch(self) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self._name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C is for the main process, which then closes these.
            start_new_session=True,
            pipesize=_PIPE_BYTES,
        )
        self._processes.append(process)
        return process


def _work(name: str) -> None:
    # spaCy imports these if they are installed, which takes seconds. Its tokenizer needs neither.
    sys.modules.update({"torch": None, "cupy": None})  # type: ignore[dict-item]
    collect_garbage_seldom()
    from meshdex.text.sentences import SentenceSplitter

    encoder, splitter = open_encoder(name, "int8", "cpu"), SentenceSplitter()
    with suppress(EOFError, BrokenPipeError):
        while True:
            documents = [Document("", *text) for text in pickle.load(sys.stdin.buffer)]
            entries = start_entries(documents, splitter.split, encoder.submit)()
            parts = [(list(map(tuple, e.spans)), e.codes, words_of(e)) for e in entries]
            sys.stdout.buffer.write(pickle.dumps((encoder.fingerprint.tobytes(), parts)))
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work(sys.argv[1])
