from dataclasses import replace

import pytest

from meshdex import Descriptor, Document, InputError, NotFoundError
from meshdex.methods.registry import RANKING
from tests.support import CORPUS, DESCRIPTORS, counting_encoded

VOCABULARY = [
    Descriptor("Pain", "D1", (), ("C10",)),
    Descriptor("Knee Injuries", "D2", (), ("C10.5",)),
    Descriptor("Running", "D3", (), ("G11",)),
    Descriptor("Sucrose", "D4", (), ("D09",)),
    Descriptor("Humans", "D5", (), ("B01",)),
    Descriptor("Glaucoma", "D6", (), ("C101",)),
]
RUNNERS = Document(
    "new", "Knee injuries and pain in running", "Running a marathon caused knee pain."
)


def names(ranking):
    return [match.descriptor for match in ranking.matches]


@pytest.mark.parametrize("method", RANKING)
def test_each_method_ranks_every_candidate_once(example, method):
    rankings = {r.document_id: r for r in example.rank(candidates=DESCRIPTORS, method=method)}
    assert len(rankings) == 24
    assert names(rankings["made-up-14"])[0] == "Frailty"
    for ranking in rankings.values():
        assert len(set(names(ranking))) == 6
        scores = [match.score for match in ranking.matches]
        assert scores == sorted(scores, reverse=True)
    assert example.info().descriptors == 0


def test_an_article_ranks_the_same_stored_given_or_alone(example):
    stored = list(example.rank(candidates=DESCRIPTORS))
    with counting_encoded() as encoded:
        assert list(example.rank(CORPUS, candidates=DESCRIPTORS)) == stored
    assert encoded == []
    (alone,) = example.rank([example.get("made-up-07")], candidates=DESCRIPTORS, limit=2)
    assert [m.score for m in alone.matches] == pytest.approx(
        [m.score for m in stored[6].matches[:2]], abs=1e-5
    )


@pytest.mark.parametrize("method", ["calibrated", "ibzsl"])
def test_ranking_needs_neither_headings_nor_a_corpus(empty, method):
    (ranking,) = empty.rank([RUNNERS], candidates=["Glaucoma", "Athletic Injuries"], method=method)
    assert names(ranking) == ["Athletic Injuries", "Glaucoma"]


def test_an_article_without_headings_gets_suggested_ones(example):
    def heading():
        (ranking,) = example.rank([RUNNERS], candidates=["Jogging"], method="lssc")
        return ranking.matches[0].heading

    assert heading() == ""
    example.load_vocabulary(VOCABULARY)
    assert heading() == "Running"


def test_suggestions_and_their_options(example):
    example.load_vocabulary(VOCABULARY)

    def suggested(**options):
        return set(names(next(example.suggest([RUNNERS], **options))))

    assert (
        {"Knee Injuries", "Running"}
        <= suggested()
        <= {"Knee Injuries", "Running", "Pain", "Humans"}
    )
    assert len(suggested(limit=1)) == 1
    assert (
        suggested(threshold=0, subtrees="C10")
        == suggested(threshold=0, subtrees="pain")
        == {"Pain", "Knee Injuries"}
    )
    assert suggested(threshold=0, subtrees=["C"], exclude=["Pain"]) == {"Knee Injuries", "Glaucoma"}
    assert suggested(threshold=0, subtrees=["C"], exclude=["C10"]) == {"Glaucoma"}
    with pytest.raises(NotFoundError):
        suggested(subtrees="Z99")


def test_neighbours_lend_their_headings_until_they_are_deleted(example):
    def score():
        return next(example.suggest([RUNNERS], threshold=0, subtrees="Humans")).matches[0].score

    example.load_vocabulary(VOCABULARY)
    before = score()
    ids = [f"runner{n}" for n in range(12)]
    example.ingest(Document(key, f"Knee pain in runners, {key}", labels=("D5",)) for key in ids)
    assert score() > max(before, 0.5)
    example.delete(ids)
    assert score() == pytest.approx(before, abs=0.02)


def test_an_articles_own_headings_are_never_read(example):
    example.load_vocabulary(VOCABULARY)
    (before,) = example.suggest([RUNNERS], threshold=0)
    labelled = replace(RUNNERS, labels=("Glaucoma", "Sucrose"))
    example.ingest([labelled, replace(labelled, id="a copy")])
    assert list(example.suggest([labelled], threshold=0)) == [before]


def test_what_cannot_be_done_is_said_at_the_call(empty):
    with pytest.raises(NotFoundError, match="vocab load"):
        empty.suggest([RUNNERS])
    with pytest.raises(InputError, match="no candidates"):
        empty.rank([RUNNERS], candidates=[])
    with pytest.raises(InputError, match="ibzsl"):
        empty.rank([RUNNERS], candidates=["Pain"], method="best")


def test_the_calibrated_method_cannot_match_the_name_only(example):
    with pytest.raises(InputError, match="entry terms"):
        example.rank(candidates=["Vaping"], name_only=True)
