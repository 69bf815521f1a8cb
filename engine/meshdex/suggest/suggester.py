"""Suggest headings for an article from the whole vocabulary."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from meshdex.arrays import Bools, Ints
from meshdex.block import Block, Entry
from meshdex.methods.calibrated.background import Background
from meshdex.methods.suggestion import (
    NEIGHBOURS,
    Features,
    Neighbour,
    SuggestionFeatures,
    SuggestionModel,
)
from meshdex.methods.targets import Pairs
from meshdex.store import descriptors, documents
from meshdex.suggest.neighbours import Neighbourhood
from meshdex.workspace import Workspace
from meshdex_client.errors import NotFoundError
from meshdex_client.results import Ranking

# Room for the article itself, its copies, and neighbours that have since been deleted.
_SPARE_NEIGHBOURS = 20
_MOST_NEIGHBOURS_REMEMBERED = 30_000


class Suggester:
    """Takes seconds to build for all of MeSH, and is good until the vocabulary changes."""

    def __init__(self, workspace: Workspace, background: Background) -> None:
        self._workspace = workspace
        with workspace.catalog.read() as db:
            current = descriptors.current(db)
        if not current:
            raise NotFoundError("Suggesting needs a vocabulary. Run `meshdex vocab load` first.")
        self.vocabulary = workspace.targets(current)
        self._position = {descriptor.id: i for i, descriptor in enumerate(current)}
        self._features = SuggestionFeatures(self.vocabulary, background)
        self.neighbourhood = Neighbourhood(workspace.catalog)
        self._remembered: dict[int, tuple[tuple[object, ...], Neighbour]] = {}
        self._lock = threading.Lock()
        self._label_positions: dict[str, int | None] = {}
        self._frequencies: dict[int, int] = {}

    def suggest(
        self,
        block: Block,
        model: SuggestionModel,
        allowed: Bools,
        threshold: float | None = None,
        limit: int | None = None,
    ) -> Iterator[Ranking]:
        cut = model.threshold if threshold is None else threshold
        for entry, (similar, features) in zip(block.entries, self.candidates(block), strict=True):
            pairs = replace(similar, score=model.probabilities(features))
            pairs = pairs[allowed[pairs.descriptor] & (pairs.score >= cut)]
            best = pairs[np.argsort(-pairs.score, kind="stable")[:limit]]
            yield Ranking(entry.document.id, tuple(self.vocabulary.matches([entry], best)))

    def allowed(self, subtrees: Sequence[str], excluded: Sequence[str]) -> Bools:
        """Descriptors in any of `subtrees`, less those `excluded`."""
        allowed = np.full(len(self.vocabulary), not subtrees)
        for branch in subtrees:
            allowed |= self._in_branch(branch, descendants=True)
        for branch in excluded:
            allowed &= ~self._in_branch(branch, descendants=False)
        return allowed

    def candidates(self, block: Block, pool: Ints | None = None) -> list[tuple[Pairs, Features]]:
        """What `SuggestionFeatures.of` gives for each entry. `pool` narrows the neighbourhood."""
        with self._lock:
            before = self.neighbourhood.keys
            self.neighbourhood.refresh()
            if self.neighbourhood.keys is not before:
                self._frequencies.clear()
            nearest = list(self.neighbourhood.nearest(block, NEIGHBOURS + _SPARE_NEIGHBOURS, pool))
            known = self._neighbours({key for near in nearest for _, key in near})
            found = []
            for entry, similar, near in zip(
                block.entries, self._features.most_similar(block), nearest, strict=True
            ):
                present = [(cosine, *known[key]) for cosine, key in near if key in known]
                marks = set(_marks(entry))
                others = [(cosine, n) for cosine, theirs, n in present if marks.isdisjoint(theirs)]
                # An indexed copy of the article must not count towards how common a heading is.
                copies = [n for _, theirs, n in present if not marks.isdisjoint(theirs)]

                def share(descriptor: int, copies: list[Neighbour] = copies) -> float:
                    own = sum(descriptor in copy.headings for copy in copies)
                    rest = len(self.neighbourhood.keys) - len(copies)
                    return min(max(self._frequency(descriptor) - own, 0) / (rest + 50), 1)

                use_share = share if others else lambda descriptor: 0.0
                found.append(self._features.of(entry, similar, others[:NEIGHBOURS], use_share))
            return found

    def headings_of(self, entry: Entry) -> frozenset[int]:
        unseen = [label for label in entry.document.labels if label not in self._label_positions]
        if unseen:
            known = self._workspace.resolve(unseen)
            for label in unseen:
                self._label_positions[label] = (
                    self._position.get(known[label].id) if label in known else None
                )
        positions = (self._label_positions[label] for label in entry.document.labels)
        return frozenset(position for position in positions if position is not None)

    def _neighbours(self, keys: set[int]) -> dict[int, tuple[tuple[object, ...], Neighbour]]:
        if len(self._remembered) > _MOST_NEIGHBOURS_REMEMBERED:
            self._remembered.clear()
        with self._workspace.catalog.read() as db:
            alive = documents.existing_keys(db, keys)
            entries = documents.by_keys(db, alive - self._remembered.keys())
        for entry in entries:
            neighbour = Neighbour(self.headings_of(entry), self._features.matched(entry))
            self._remembered[entry.key] = (_marks(entry), neighbour)
        return {key: self._remembered[key] for key in alive}

    def _frequency(self, position: int) -> int:
        if position not in self._frequencies:
            with self._workspace.catalog.read() as db:
                names = descriptors.heading_keys(db, self.vocabulary.descriptors[position].id)
                since = int(self.neighbourhood.keys[0])
                self._frequencies[position] = documents.count_with_heading(db, names, since)
        return self._frequencies[position]

    def _in_branch(self, branch: str, *, descendants: bool) -> Bools:
        """A tree number or a category's letter always includes what is below it.

        A descriptor's name or id includes that only with `descendants`.
        """
        found = self.vocabulary.descriptors

        def below(roots: Sequence[str]) -> Bools:
            prefixes = tuple(root if len(root) == 1 else f"{root}." for root in roots)
            return np.array(
                [any(f"{n}.".startswith(prefixes) for n in d.tree_numbers) for d in found]
            )

        if (numbered := below([branch.strip().upper()])).any():
            return numbered
        with self._workspace.catalog.read() as db:
            root = descriptors.require(db, branch).descriptor
        itself = np.array([d.id == root.id for d in found])
        return itself | below(root.tree_numbers) if descendants else itself


def _marks(entry: Entry) -> tuple[object, ...]:
    """What shows that a stored document is the article itself: its id, or its text."""
    return entry.document.id, hash(entry.document.text)
