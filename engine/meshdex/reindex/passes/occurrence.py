"""The occurrence method: assign a descriptor wherever one of its terms stands in the text."""

from collections.abc import Iterator

import numpy as np

from meshdex.methods.targets import Pairs
from meshdex.reindex.work import Scored, Work


def score(work: Work) -> Iterator[Scored]:
    for block in work.blocks():
        term, sentence = work.targets.occurrences(block)
        yield block.keys, Pairs.of(term >= 0, np.ones(term.shape), sentence, term)
