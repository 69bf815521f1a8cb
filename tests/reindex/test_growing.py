"""The default method as a corpus grows, changes and shrinks."""

from dataclasses import replace

import pytest

from meshdex import Document, Index, read_documents
from meshdex.reindex.passes import calibrated
from meshdex.store import documents
from tests.support import CORPUS, DESCRIPTORS

SURE = [
    Document(f"sure{n}", f"Vaping in {n} schools", "We studied vaping. Vaping was common.")
    for n in range(12)
]
DOUBTFUL = Document("doubtful", "Cough in teenagers", "Some smoked. We also asked about vaping.")


@pytest.fixture
def index(tmp_path):
    with Index(tmp_path / "index", encoder="mesh-static") as index:
        yield index


def scores(index):
    return {(a.document_id, a.descriptor): a.score for a in index.assignments()}


def candidates(index):
    with index._catalog.read() as db:
        return dict(db.execute("SELECT document_id, score FROM candidates"))


def assert_as_one_run(index):
    so_far = scores(index)
    index.reindex(everything=True)
    assert so_far == pytest.approx(scores(index), abs=0.003)


def test_several_ingests_with_updates_and_deletions_end_as_one_run(index):
    corpus = [*read_documents(CORPUS), *SURE, DOUBTFUL]
    index.reindex(DESCRIPTORS, threshold=0.05)
    for part in range(4):
        index.ingest(corpus[part::4])
        assert {outcome.documents for outcome in index.reindex().outcomes} == {len(corpus[part::4])}
    assert_as_one_run(index)
    for year in (2019, 2020, 2021):
        index.ingest(replace(document, year=year) for document in SURE[:6])
        index.reindex()
    assert_as_one_run(index)
    index.delete(document.id for document in SURE)
    assert index.info().pending == 6
    assert {outcome.documents for outcome in index.reindex().outcomes} == {0}
    assert index.info().pending == 0
    assert_as_one_run(index)


def test_an_earlier_article_comes_and_goes_with_the_evidence_of_the_corpus(index):
    index.ingest([*read_documents(CORPUS), DOUBTFUL])
    index.delete(["made-up-06", "made-up-07"])
    index.reindex(["Vaping"], threshold=0)
    alone = scores(index)["doubtful", "Vaping"]
    index.reindex(["Vaping"], threshold=alone + 0.005)
    assert candidates(index)["doubtful"] == alone
    assert scores(index) == {}

    index.ingest(SURE)
    summary = index.reindex()
    (outcome,) = summary.outcomes
    assert (outcome.documents, outcome.assigned, outcome.came, outcome.went) == (12, 13, 13, 0)
    (came,) = index.assignments(document_id="doubtful", run=summary.run)
    assert (came.sentence, came.term) == ("We also asked about vaping.", "Vaping")

    index.delete(document.id for document in SURE)
    (outcome,) = index.reindex().outcomes
    assert (outcome.came, outcome.went, scores(index)) == (0, 1, {})


def test_the_best_candidates_under_the_cut_are_kept(index, monkeypatch):
    monkeypatch.setattr(calibrated, "_SPARE", 3)
    monkeypatch.setattr(documents, "BLOCK_DOCUMENTS", 4)
    index.ingest(CORPUS)
    index.reindex(["Vaping"], threshold=0, exhaustive=True)
    best_first = [a.document_id for a in sorted(index.assignments(), key=lambda a: -a.score)]
    index.reindex(["Vaping"], threshold=0.3, exhaustive=True)
    kept = candidates(index)
    assert len(scores(index)) + 3 <= len(kept) < 8
    assert kept.keys() == set(best_first[: len(kept)])

    index.delete(best_first[0])
    assert candidates(index).keys() == kept.keys() - {best_first[0]}
    index.reindex(["Vaping"], method="occurrence")
    assert candidates(index) == {}
    index.reindex(["Vaping"], method="calibrated")
    index.remove_descriptor("Vaping")
    assert candidates(index) == {}
