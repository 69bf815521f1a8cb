import pytest

from meshdex import Document, InputError, NotFoundError
from meshdex.search import similarity
from tests.support import DESCRIPTORS


def ids(matches):
    return [int(match.document_id[-2:]) for match in matches]


def test_documents_rank_by_their_best_sentence_and_show_it(example):
    best, *rest = example.search("Social Determinants of Health", limit=3)
    assert best.sentence.startswith("Social determinants of health (SDOH)")
    assert best.section == "BACKGROUND"
    assert example.get(best.document_id).text[best.start : best.end] == best.sentence
    assert sorted(ids(rest)) == [2, 3]
    assert best.score > rest[0].score > rest[1].score


@pytest.mark.parametrize("limit", [1, 5, 50])
def test_qdrant_and_the_exact_scan_agree(example, limit):
    assert example.search("pain", limit=limit) == example.search("pain", limit=limit, exact=True)


def test_a_name_or_id_finds_the_descriptor(example):
    example.add_descriptors(DESCRIPTORS)
    assert example.search("ex3") == example.search("VAPING")
    assert example.search("ex3")[0].descriptor == "Vaping"
    with pytest.raises(NotFoundError, match="D000072137"):
        example.search("D000072137")


def test_a_threshold_without_a_limit_gives_all_that_pass(example):
    everything = example.search("pain", limit=None)
    assert len(everything) == 24
    assert example.search("pain", limit=None, threshold=everything[11].score) == everything[:12]
    assert example.search("pain", threshold=everything[2].score) == everything[:3]


@pytest.mark.parametrize("way", ["exact", "few", "many"])
def test_filters(example, monkeypatch, way):
    if way == "many":
        monkeypatch.setattr(similarity, "_FEW_DOCUMENTS", 1)
    example.ingest([Document("undated-00", "Pain", labels=("pain",))])

    def found(**filters):
        return sorted(ids(example.search("yeast", exact=way == "exact", limit=4, **filters)))

    assert found(year_from=2015) == [7]
    assert found(year_from=2000, year_to=2003) == [18, 19]
    assert found(headings="Pain") == [0, 10, 11, 23]
    assert found(headings=["Pain", "child"]) == [11]
    assert found(headings="Pain", year_to=2006) == [10]
    assert found(headings="'; DROP TABLE documents; --") == []


@pytest.mark.parametrize(
    "arguments",
    [
        {"text": " "},
        {"text": "x", "year_from": 2020, "year_to": 2010},
        {"text": "x", "year_to": 10**30},
        {"text": "x" * 20_001},
        {"text": "x", "limit": 0},
        {"text": "x", "threshold": float("nan")},
    ],
)
def test_bad_queries_are_refused(empty, arguments):
    with pytest.raises(InputError):
        empty.search(**arguments)


def test_an_empty_index_finds_nothing(empty):
    assert empty.search("pain") == []
