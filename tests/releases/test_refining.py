"""Changing one's own descriptor, and being told of a slip in its name."""

from dataclasses import replace

import pytest

from meshdex import Descriptor, Document, InputError, NotFoundError

LEARNING = Descriptor("Deep Learning", "D1", ("Hierarchical Learning",), scope_note="NLM's note.")
SHIFTS = Descriptor("Night Shifts", synonyms=("Night Work", "Nights"), scope_note="Ours.")


@pytest.fixture
def index(empty):
    empty.load_vocabulary([LEARNING, Descriptor("Interleukin-33", "D2")])
    empty.add_descriptors([SHIFTS])
    return empty


def test_the_next_reindex_says_how_many_came_and_went(index):
    titles = ("Night work", "Two nights", "Cold nights", "On the graveyard shift")
    index.ingest(Document(str(number), title) for number, title in enumerate(titles))
    (first,) = index.reindex(method="occurrence").outcomes
    assert (first.assigned, first.came, first.went) == (3, None, None)
    refined = index.refine_descriptor(
        "night shifts", add_synonyms="Graveyard Shift", remove_synonyms=["NIGHTS"]
    )
    assert refined == replace(SHIFTS, id=refined.id, synonyms=("Night Work", "Graveyard Shift"))
    assert (index.info().assignments, index.info().pending) == (3, 1)
    (second,) = index.reindex().outcomes
    assert (second.method, second.assigned, second.came, second.went) == ("occurrence", 2, 1, 2)
    with pytest.raises(NotFoundError):
        index.descriptor("Nights")


def test_a_scope_note_is_replaced_kept_or_removed(index):
    assert index.refine_descriptor("Night Shifts", scope_note="New.").scope_note == "New."
    kept = index.refine_descriptor("Night Shifts", add_synonyms="night work")
    assert (kept.scope_note, kept.synonyms) == ("New.", SHIFTS.synonyms)
    assert index.refine_descriptor("Night Shifts", scope_note="").scope_note == ""


def test_what_was_added_to_a_released_descriptor_can_be_taken_away(index):
    assert "Deep Nets" in index.refine_descriptor("D1", add_synonyms="Deep Nets").synonyms
    index.load_vocabulary([replace(LEARNING, synonyms=())])
    assert index.descriptor("D1").synonyms == ("Deep Nets",)
    assert index.refine_descriptor("D1", remove_synonyms="Deep Nets").synonyms == ()


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("D1", {"remove_synonyms": "Hierarchical Learning"}, "comes from the release"),
        ("D1", {"scope_note": "Mine.", "add_synonyms": "Nets"}, "comes from its release"),
        ("Night Shifts", {"remove_synonyms": ["Nights", "Days"]}, "Yours are: Night Work; Nights"),
        ("Night Shifts", {}, "Give a synonym"),
    ],
)
def test_a_change_that_is_refused_changes_nothing(index, name, changes, message):
    before = index.descriptors()
    with pytest.raises(InputError, match=message):
        index.refine_descriptor(name, **changes)
    assert index.descriptors() == before


@pytest.mark.parametrize(
    "name",
    ["Deep Lerning", "deep laerning", "Deep Learnning", "DeepLearning", "Hierarchical Leaning"],
)
def test_a_slip_gets_a_warning_that_names_the_descriptor(index, name, caplog):
    index.add_descriptors([name])
    assert "Did you mean Deep Learning (D1)?" in caplog.text
    (outcome,) = index.reindex([name], method="occurrence").outcomes
    assert "Did you mean Deep Learning (D1)?" in outcome.warnings[0]


@pytest.mark.parametrize(
    "given", ["Deep Breathing", "Interleukin-36", Descriptor("Deep Yearning", "OURS1"), "D1"]
)
def test_other_names_get_none(index, given):
    assert index.reindex([given], method="occurrence").outcomes[0].warnings == ()


def test_the_commands(run):
    run("reindex", "--descriptor", "Hunger", "--method", "occurrence")
    printed = run("vocab", "refine", "hunger", "--add-synonym", "Food Insecurity")
    assert "Hunger has 1 synonym and no scope note. `meshdex reindex` has 1" in printed.err
    assert "Since the last run of Hunger: 1 article came and 0 went." in run("reindex").err
