import pytest

from meshdex import Descriptor, InputError

YEARS = {"Pain": None, "Microplastics": 2020, "Frailty": 2018, "Vaping": 2017, "Glaucoma": 2019}
RELEASE = [Descriptor(name, f"D{n}", year=year) for n, (name, year) in enumerate(YEARS.items())]


def applied(summary):
    return {outcome.descriptor for outcome in summary.outcomes}


def test_one_file_is_enough_to_catch_up(example):
    example.load_vocabulary(RELEASE)
    assert applied(example.reindex(since=2018)) == {"Frailty", "Glaucoma", "Microplastics"}
    assert {a.descriptor for a in example.assignments()} == {"Frailty", "Microplastics"}
    assert (example.info().followed, example.info().pending) == (3, 0)
    assert applied(example.reindex(["Pain"], since=2020)) == {"Pain", "Microplastics"}


def test_a_retired_descriptor_is_left_out(example):
    example.load_vocabulary(RELEASE)
    example.load_vocabulary(RELEASE[:-1])
    assert applied(example.reindex(since=2019)) == {"Microplastics"}


def test_a_year_that_selects_nothing_is_explained(example):
    with pytest.raises(InputError, match="vocab load"):
        example.reindex(since=2018)
    example.load_vocabulary(RELEASE)
    with pytest.raises(InputError, match="The newest are of 2020"):
        example.reindex(["Own"], since=2021)
    with pytest.raises(InputError, match="not both"):
        example.reindex(since=2018, everything=True)
    assert example.info().followed == 0


def test_the_command_sums_up(run, tmp_path):
    (tmp_path / "mesh.csv").write_text("name,year\nVaping,2017\nGlaucoma,2019\nPain,1966\n")
    run("vocab", "load", "mesh.csv")
    printed = run("reindex", "--since", 2017)
    found = [float(line.split("\t")[3]) for line in printed.out.splitlines()[1:]]
    assert "1 descriptor found nothing." in printed.err
    assert f"Expected precision: {sum(found) / len(found):.0%}" in printed.err
