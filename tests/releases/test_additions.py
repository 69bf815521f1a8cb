"""Adding and removing touch the descriptor that was meant, and no other."""

import pytest

from meshdex import Descriptor, InputError

INFARCTION = Descriptor("Myocardial Infarction", "D009203", ("Heart Attack", "MI"))
INSUFFICIENCY = Descriptor("Mitral Valve Insufficiency", "D008944", ("MI",))


@pytest.fixture
def index(empty):
    empty.load_vocabulary([INFARCTION, INSUFFICIENCY])
    return empty


def test_an_entry_term_means_its_descriptor(index):
    (outcome,) = index.reindex(["heart attack"], method="occurrence").outcomes
    assert outcome.descriptor_id == "D009203"
    assert index.add_descriptors(["Heart Attack"]) == [INFARCTION]
    assert index.descriptor("Heart Attack") == INFARCTION
    assert index.info().descriptors == 2


def test_an_entry_term_of_two_descriptors_is_refused(index):
    with pytest.raises(InputError, match=r"Mitral Valve.*Myocardial"):
        index.add_descriptors(["MI"])


def test_a_descriptor_of_ones_own_with_such_a_name_gets_a_warning(index, caplog):
    (own,) = index.add_descriptors([Descriptor("Heart Attack", synonyms=("Coronary",))])
    assert own.id != "D009203"
    assert "Myocardial Infarction (D009203)" in caplog.text


def test_a_synonym_removes_nothing(run, tmp_path):
    (tmp_path / "own.csv").write_text("name,synonyms\nVaping,E-Cigarette Use\n")
    run("reindex", "--descriptors", "own.csv")
    before = run("export", "assignments").out
    assert "only a synonym of Vaping" in run("vocab", "remove", "E-Cigarette Use", status=1).err
    assert run("export", "assignments").out == before


def test_one_id_for_unrelated_descriptors_is_refused(index):
    index.add_descriptors([Descriptor("Lung Cancer", "1")])
    with pytest.raises(InputError, match="id 1 belongs to Lung Cancer"):
        index.add_descriptors([Descriptor("Fine", "2"), Descriptor("Breast Cancer", "1")])
    assert (index.descriptor("1"), index.info().descriptors) == (Descriptor("Lung Cancer", "1"), 3)


def test_but_one_can_be_renamed_or_given_a_term(index):
    index.add_descriptors([Descriptor("Lung Cancer", "1")])
    renamed, extended = index.add_descriptors(
        [Descriptor("Lung Tumour", "1", ("Lung Cancer",)), Descriptor("Coronary", "D009203")]
    )
    assert renamed.name == "Lung Tumour"
    assert extended.synonyms == ("Heart Attack", "MI", "Coronary")


def test_one_id_twice_in_a_file_gets_a_warning(index, caplog):
    index.add_descriptors([Descriptor("Gout", "1"), Descriptor("Mumps", "1")])
    assert "both have the id 1" in caplog.text
