"""Rank candidate descriptors for each document."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from meshdex.arrays import batched
from meshdex.block import Block
from meshdex.corpus import check_document
from meshdex.methods.calibrated.scorer import Scoring
from meshdex.methods.fits import Fit
from meshdex.methods.targets import Pairs, Targets
from meshdex.store import documents
from meshdex.workspace import Workspace
from meshdex_client.records import Document
from meshdex_client.results import Ranking

MOST_SURVEYED = 5_000

_PAIRS_PER_BLOCK = 100_000


class CalibratedRanker:
    """Scores a document against a survey of the index's first documents, whatever its batch."""

    def __init__(self, fit: Fit, targets: Targets, surveyed: Iterable[Block]) -> None:
        self._scoring = Scoring(fit.scorer, fit.background, targets)
        self._lock = threading.Lock()
        self._surveyed: set[int] = set()
        for block in _in_parts(surveyed, targets):
            self._scoring.first_stage(block, exhaustive=False, survey=True)
            self._surveyed.update(hash(entry.document) for entry in block.entries)

    def __call__(self, block: Block) -> Pairs:
        with self._lock:
            pairs, evidence = self._scoring.first_stage(block, exhaustive=True, survey=False)
            surveyed = np.array([hash(entry.document) in self._surveyed for entry in block.entries])
            return self._scoring.second_stage(pairs, evidence, surveyed)


def _in_parts(blocks: Iterable[Block], targets: Targets) -> Iterator[Block]:
    size = max(1, _PAIRS_PER_BLOCK // len(targets))
    return (Block(entries) for block in blocks for entries in batched(block.entries, size))


def rankings(
    blocks: Iterable[Block], targets: Targets, score: Callable[[Block], Pairs], limit: int | None
) -> Iterator[Ranking]:
    for block in _in_parts(blocks, targets):
        pairs = score(block)
        order = np.argsort(-pairs.score.reshape(len(block), -1), axis=1, kind="stable")[:, :limit]
        rows = order + len(targets) * np.arange(len(block))[:, None]
        matches = batched(targets.matches(block.entries, pairs[rows.ravel()]), order.shape[1])
        for entry, own in zip(block.entries, matches, strict=True):
            yield Ranking(entry.document.id, tuple(own))


def blocks_of(workspace: Workspace, given: Iterable[Document] | None) -> Iterator[Block]:
    """The given documents, encoded unless the index has their text; else the stored ones."""
    if given is None:
        yield from documents.scan(workspace.catalog)
        return
    for batch in batched(map(check_document, given), documents.BLOCK_DOCUMENTS):
        yield Block(workspace.start_encoding(batch)())


def with_headings(block: Block, suggest: Callable[[Block], Iterable[Ranking]]) -> Block:
    """Give suggested headings to the documents that have none."""
    bare = [entry for entry in block.entries if not entry.document.labels]
    if not bare:
        return block
    labels = (tuple(m.descriptor_id for m in found.matches) for found in suggest(Block(bare)))
    return Block(
        [
            entry
            if entry.document.labels
            else replace(entry, document=replace(entry.document, labels=next(labels)))
            for entry in block.entries
        ]
    )
