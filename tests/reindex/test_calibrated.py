import logging
from dataclasses import replace

import pytest

from meshdex import Descriptor, Document, Index
from meshdex.methods.calibrated import scorer
from meshdex.store import documents
from tests.reindex.test_job import NAMED, assigned
from tests.support import CORPUS, DESCRIPTORS, pairs

# The made-up articles that are about these without naming them.
UNNAMED = {
    ("made-up-03", "Social Determinants of Health"),
    ("made-up-05", "Food Insecurity"),
    ("made-up-07", "Vaping"),
    ("made-up-09", "Microplastics"),
    ("made-up-11", "Pain, Procedural"),
    ("made-up-15", "Frailty"),
}


def scores(assignments):
    return {(a.document_id, a.descriptor): a.score for a in assignments}


def test_the_default_needs_no_threshold_and_shows_its_evidence(example):
    found = assigned(example, DESCRIPTORS)
    assert NAMED <= pairs(found) <= NAMED | UNNAMED
    (pain,) = [a for a in found if a.document_id == "made-up-10"]
    assert (pain.method, pain.term, pain.heading) == ("calibrated", "Pain, Procedural", "Pain")
    assert pain.sentence == "Sucrose for procedural pain in preterm infants"
    assert 0.5 < pain.score < 1


def test_the_threshold_trades_precision_for_recall(example):
    default, strict, lenient = (
        pairs(assigned(example, DESCRIPTORS, threshold=t)) for t in (None, 0.9, 0.02)
    )
    assert strict < default < lenient
    assert len(lenient & UNNAMED) >= 4


def test_a_descriptor_that_nothing_is_about_gets_nothing(example):
    assert assigned(example, ["Quantum Dots", "Glaucoma", "Malaria Vaccines"]) == []


def test_blocks_and_an_exhaustive_pass_change_no_score(example, monkeypatch):
    monkeypatch.setattr(scorer, "FEW_DESCRIPTORS", 0)
    expected = scores(assigned(example, DESCRIPTORS, threshold=0))
    monkeypatch.setattr(documents, "BLOCK_DOCUMENTS", 5)
    exhaustive = scores(assigned(example, DESCRIPTORS, threshold=0, exhaustive=True))
    assert len(expected) < len(exhaustive) == 24 * 6
    assert {pair: exhaustive[pair] for pair in expected} == pytest.approx(expected, abs=1e-3)


def test_weaker_evidence_counts_in_a_corpus_gathered_on_the_subject(example):
    def unnamed_article():
        (outcome,) = example.reindex(["Food Insecurity"], threshold=0).outcomes
        score = scores(example.assignments())["made-up-05", "Food Insecurity"]
        return score, len(outcome.warnings)

    example.ingest(Document(f"yeast{n}", f"Cell walls of {n} yeasts") for n in range(25))
    rare, no_warning = unnamed_article()
    example.ingest(Document(str(n), f"Food insecurity in {n} towns") for n in range(12))
    common, warning = unnamed_article()
    assert (no_warning, warning) == (0, 1)
    assert rare < 0.45 < common


def test_later_documents_score_as_in_a_full_run(example):
    later = [example.get("made-up-06"), example.get("made-up-02")]
    example.delete(document.id for document in later)
    example.reindex(DESCRIPTORS, threshold=0)
    example.ingest(later)
    partial = scores(assigned(example))
    full = scores(assigned(example, everything=True))
    assert partial == pytest.approx(
        {p: s for p, s in full.items() if p[0][-2:] in ("02", "06")}, abs=1e-4
    )


def test_a_heading_is_no_evidence_for_itself(example):
    before = scores(assigned(example, DESCRIPTORS, threshold=0))
    document = example.get("made-up-07")
    example.ingest([replace(document, labels=(*document.labels, "Vaping"))])
    after = scores(assigned(example, DESCRIPTORS, threshold=0))
    assert after["made-up-07", "Vaping"] == pytest.approx(before["made-up-07", "Vaping"], abs=1e-3)


@pytest.mark.slow
def test_another_encoder_without_a_fit_says_so_and_goes_by_terms(tmp_path, other_encoder, caplog):
    with Index(tmp_path / "index", encoder=other_encoder) as index:
        index.ingest(CORPUS)
        summary = index.reindex(DESCRIPTORS)
        assert "meshdex calibrate" in summary.outcomes[0].warnings[0]
        found = pairs(index.assignments())
        assert found <= NAMED | UNNAMED
        assert len(found & NAMED) >= 5
        with caplog.at_level(logging.WARNING):
            (ranking,) = index.rank([index.get("made-up-14")], candidates=DESCRIPTORS)
        assert ranking.matches[0].descriptor == "Frailty"
        assert "no fit for the encoder" in caplog.text


def test_odd_descriptors_and_documents_are_scored(empty):
    empty.ingest(
        [
            Document("1", "???"),
            Document("2", "", "of the"),
            Document("3", "痛み", labels=("D000001",)),
        ]
    )
    found = assigned(
        empty, ["1", "The", Descriptor("痛み", tree_numbers=("X",))], threshold=0, exhaustive=True
    )
    assert len(found) == 9
    assert all(0 <= assignment.score <= 1 for assignment in found)
