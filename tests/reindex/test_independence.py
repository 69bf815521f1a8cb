"""With the default method, a descriptor's result never depends on which others are asked about."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meshdex import Descriptor, Document, Index, read_descriptors
from tests.support import CORPUS, DESCRIPTORS

RELEASE = [
    Descriptor("Pain", "D1", tree_numbers=("C23.888.592.612",)),
    Descriptor("Smoking", "D2", tree_numbers=("F01.145.805",)),
]
# Some are each other's parents or longer terms, and some are the documents' known headings.
WANTED = [
    *read_descriptors(DESCRIPTORS),
    *RELEASE,
    Descriptor("Food", "N1", ("Meals",), ("J02",)),
    Descriptor("Food Supply", "N2", (), ("J02.500",), previous_indexing=("Food",)),
    Descriptor("Severe Food Insecurity", "N3", (), ("J02.500.1",)),
    Descriptor("Growing Old", "N4", ("Aged",), previous_indexing=("Frailty",)),
    *(Descriptor(f"Absent Topic {number}", f"A{number}") for number in range(8)),
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with Index(tmp_path_factory.mktemp("independence"), encoder="mesh-static") as index:
        index.ingest(CORPUS)
        index.ingest(
            Document(str(n), f"Severe food insecurity in {n} towns", labels=("N1", "Meals"))
            for n in range(10)
        )
        index.load_vocabulary(RELEASE)
        yield index


def reindexed(index, one, asked, **options):
    index.reindex(asked, method="calibrated", **options)
    found = {
        a.document_id: (a.sentence, a.term, a.score) for a in index.assignments(descriptor=one.id)
    }
    for descriptor in asked:
        index.remove_descriptor(descriptor.id)
    return found


@settings(max_examples=20)
@given(
    one=st.sampled_from(WANTED[:12]),
    others=st.lists(st.sampled_from(WANTED), min_size=1, unique=True) | st.just(WANTED),
    options=st.sampled_from([{}, {"threshold": 0}, {"prevalence": 0.3}]),
)
def test_in_a_reindex(index, one, others, options):
    alone = reindexed(index, one, [one], **options)
    together = reindexed(index, one, list(dict.fromkeys([*others, one])), **options)
    assert together == {
        key: (*evidence, pytest.approx(score, abs=1e-3))
        for key, (*evidence, score) in alone.items()
    }


@settings(max_examples=12)
@given(
    one=st.sampled_from(WANTED[:12]),
    others=st.lists(st.sampled_from(WANTED), min_size=1, unique=True) | st.just(WANTED),
)
def test_in_a_ranking(index, one, others):
    def ranked(candidates):
        found = (m for ranking in index.rank(candidates=candidates) for m in ranking.matches)
        return [match.score for match in found if match.descriptor_id == one.id]

    assert ranked([*others, one]) == pytest.approx(ranked([one]), abs=1e-3)
    assert len(ranked([one])) == 34
