"""Gives tree numbers to a vocabulary that names each descriptor's parents instead."""

import hashlib
from collections.abc import Mapping, Sequence

from meshdex.files import limits
from meshdex_client.errors import InputError

# No category of MeSH has this letter.
_CATEGORY = "X"


def tree_numbers(parents: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
    """A number is a path from the top, made from the ids, so a later release has the same ones.

    Paths multiply in a large ontology, so a descriptor keeps only enough to lie under each of its
    parents and ancestors. A parent that is missing, or that closes a circle, is left out.
    """
    found: dict[str, tuple[str, ...]] = {}
    on_the_way: set[str] = set()

    def numbers_of(id: str) -> tuple[str, ...]:
        if id not in found:
            on_the_way.add(id)
            if len(on_the_way) > limits.HIERARCHY_DEPTH:
                raise _too_deep()
            above = [p for p in sorted(set(parents[id])) if p in parents and p not in on_the_way]
            own = hashlib.sha256(id.encode(errors="replace")).hexdigest()[:8].upper()
            paths = [path for parent in above for path in numbers_of(parent)]
            found[id] = tuple(f"{path}.{own}" for path in _covering(paths)) or (_CATEGORY + own,)
            on_the_way.remove(id)
        return found[id]

    for id in sorted(parents):
        if any(number.count(".") >= limits.HIERARCHY_DEPTH for number in numbers_of(id)):
            raise _too_deep()
    return found


def _covering(paths: Sequence[str]) -> list[str]:
    ancestors: set[str] = set()
    ends: set[str] = set()
    kept = []
    for path in paths:
        steps = path.split(".")
        if steps[-1] not in ends or not ancestors.issuperset(steps):
            kept.append(path)
            ancestors.update(steps)
            ends.add(steps[-1])
    return kept


def _too_deep() -> InputError:
    return InputError(f"the hierarchy is deeper than the limit of {limits.HIERARCHY_DEPTH} levels")
