"""No command's output costs the user an input, an index or the file's old content."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from meshdex import Index, InputError
from meshdex.files.outputs import replacing
from meshdex.reindex import report
from tests.support import CORPUS, DESCRIPTORS

pytestmark = pytest.mark.slow

GOLD = "document_id,descriptor\nmade-up-06,Vaping\n"


@pytest.fixture
def files(run, tmp_path):
    Path("folder").mkdir()
    contents = {"in.jsonl": CORPUS.read_text(), "new.jsonl": DESCRIPTORS.read_text()}
    contents |= {"gold.csv": GOLD, "found.csv": GOLD, "folder/a.jsonl": CORPUS.read_text()}
    for name, text in contents.items():
        Path(name).write_text(text)
    Path("link.jsonl").symlink_to("in.jsonl")
    Path("twin.jsonl").hardlink_to("in.jsonl")
    yield
    assert {name: Path(name).read_text() for name in contents} == contents
    assert list(tmp_path.rglob("*.partial")) == []


@pytest.mark.parametrize(
    "command",
    [
        "tag in.jsonl -o in.jsonl",
        "tag in.jsonl -o link.jsonl",
        "tag link.jsonl -o folder/../twin.jsonl",
        "tag folder -o folder/a.jsonl",
        "tag in.jsonl --model folder -o folder/a.jsonl",
        "suggest in.jsonl -o in.jsonl",
        "rank in.jsonl --candidates new.jsonl -o in.jsonl",
        "rank --candidates new.jsonl -o new.jsonl",
        "evaluate found.csv --gold gold.csv -o gold.csv",
        "evaluate found.csv --gold gold.csv -o found.csv",
        "reindex --descriptors new.jsonl -o new.jsonl",
        "reindex --descriptors new.jsonl --report new.jsonl",
        "reindex --descriptor Vaping --method sentmax --threshold f1 --gold gold.csv -o gold.csv",
    ],
)
def test_an_input_is_refused_as_an_output(run, files, command):
    assert "is also an input" in run(*command.split(), status=1).err


def test_so_is_the_file_behind_standard_input(files):
    command = [sys.executable, "-m", "meshdex", "tag", "-", "-o", "in.jsonl"]
    with Path("in.jsonl").open() as stream:
        done = subprocess.run(command, stdin=stream, capture_output=True, text=True)
    assert "is also an input" in done.stderr


def test_so_it_is_in_python(example, tmp_path):
    (tmp_path / "new.txt").write_text("Vaping\n")
    with pytest.raises(InputError, match="also an input"):
        example.reindex(tmp_path / "new.txt", report=tmp_path / "new.txt")
    with pytest.raises(InputError, match="files of the index"):
        example.calibrate(output=example.path / "catalog.sqlite")


@pytest.mark.parametrize("command", ["export", "info", "search pain", "vocab show", "tag in.jsonl"])
def test_an_indexs_own_files_are_refused(run, files, example_folder, command):
    Path("alias").symlink_to(example_folder / "catalog.sqlite")
    (vectors,) = example_folder.glob("meshdex-vectors-*")
    own = [example_folder / name for name in ("catalog.sqlite", "catalog.sqlite-wal", ".lock")]
    for path in (*own, vectors / "edge_config.json", "alias"):
        printed = run(*command.split(), "--format", "jsonl", "-o", path, status=1)
        assert "files of the index" in printed.err
    run("check")


def test_two_outputs_need_two_places(run):
    assert "Two outputs" in run("reindex", "-o", "a.tsv", "--report", "./a.tsv", status=1).err
    assert "standard output" in run("reindex", "--report", "-", status=1).err


@pytest.mark.parametrize("flag", ["--output", "--report"])
def test_an_unwritable_output_is_found_before_the_work(run, example_folder, flag):
    # Not even root can make a file here.
    printed = run("reindex", "--descriptor", "Vaping", flag, "/proc/out.tsv", status=1)
    assert "can't be written" in printed.err
    with Index(example_folder) as index:
        assert index.info().descriptors == 0


def test_a_dash_is_standard_output(run):
    assert run("export", "-o", "-").out == run("export").out
    assert run("search", "pain", "-o", "-").out.startswith("document_id\t")
    page = run("reindex", "--descriptor", "Vaping", "-o", "a.tsv", "--report", "-").out
    assert "<h1>Re-index report" in page
    assert not Path("-").exists()


def test_a_file_keeps_its_mode_and_a_link_stays_a_link(run):
    Path("private.jsonl").touch(0o600)
    Path("link.jsonl").symlink_to("private.jsonl")
    run("export", "-o", "link.jsonl")
    assert Path("link.jsonl").is_symlink()
    assert stat.S_IMODE(Path("private.jsonl").stat().st_mode) == 0o600
    assert len(Path("private.jsonl").read_text().splitlines()) == 24


def test_a_failure_through_a_link_leaves_the_old_content(run, files):
    Path("bad.jsonl").write_text(CORPUS.read_text() + "{oops\n")
    Path("out.csv").symlink_to("found.csv")
    run("rank", "bad.jsonl", "--candidates", "new.jsonl", "--strict", "-o", "out.csv", status=1)


def test_a_failed_report_leaves_the_old_one(run, files, monkeypatch):
    def full_disk(match):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(report, "_highlight", full_disk)
    printed = run("reindex", "--descriptor", "Vaping", "--report", "found.csv", status=1)
    assert "The assignments are stored" in printed.err


def test_two_writers_do_not_mix(tmp_path):
    with replacing(tmp_path / "a") as outer:
        outer.write(b"first ")
        with replacing(tmp_path / "a") as inner:
            inner.write(b"the second writer")
        outer.write(b"writer")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("a", "first writer")]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with replacing(tmp_path / "pipe") as stream:
        stream.write(b"rows")
    assert os.read(reader, 100) == b"rows"
    os.close(reader)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_leaves_no_draft(tmp_path, ending):
    (tmp_path / "a").write_text("old")
    program = (
        "import pathlib, signal, time; from meshdex.files.outputs import replacing\n"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "with replacing(pathlib.Path('a')): print(flush=True); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, stdout=-1) as process:
        process.stdout.readline()
        assert len(list(tmp_path.iterdir())) == 2
        process.send_signal(ending)
    assert process.returncode == -ending
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("a", "old")]
