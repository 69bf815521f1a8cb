"""`meshdex reindex` of 300 descriptors over 100,000 abstracts, against the first release.

    python benchmarks/reindex_speed.py FOLDER [--abstracts 100000] [--rounds 3]

FOLDER keeps the indexes and a checkout of that release, which has only `minilm`. The first 6,000
abstracts are those of `releases/`. The rest are copies of them with perturbed vectors.
"""

import argparse
import io
import os
import pickle
import random
import subprocess
import sys
import tarfile
from functools import partial
from pathlib import Path
from statistics import median

from common import data_folder, entries_of, print_table, seconds

from meshdex import Index, read_descriptors

FIRST_RELEASE = "e8a3694"
TODAY = Path(__file__).parent.parent
MESH = data_folder() / "mesh" / "mesh2024.jsonl.gz"

# Run by either checkout, with its own engine and its own `common`.
FILL = """
import itertools, pickle, sys
from common import ingest_encoded, replicate
from meshdex import Index
folder, encoder, size, mesh = sys.argv[1:]
with Index(folder, encoder=encoder) as index:
    index.load_vocabulary(mesh)
    ingest_encoded(index, itertools.islice(replicate(pickle.load(sys.stdin.buffer)), int(size)))
"""


def python(checkout: Path, *arguments: object, given: bytes = b"") -> None:
    path = os.pathsep.join(str(checkout / part) for part in ("engine", "client", "benchmarks"))
    command = [sys.executable, "-P", *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": path}, input=given, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()


def first_release(folder: Path) -> Path:
    if not (checkout := folder / FIRST_RELEASE).exists():
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=TODAY)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(checkout, filter="data")
    return checkout


def filled(folder: Path, checkout: Path, encoder: str, size: int) -> Path:
    if not (large := folder / f"{size}-{encoder}").exists():
        with Index(folder / f"releases-{encoder}", encoder=encoder) as index:
            index.ingest(data_folder() / "releases" / "corpus.jsonl.gz", strict=True)
            originals = pickle.dumps(entries_of(index))
        python(checkout, "-c", FILL, large, encoder, size, MESH, given=originals)
    return large


def descriptors_file(folder: Path) -> Path:
    """The hundred of `emerging/`, which are common, and 200 others that have a year."""
    chosen = [d.id for d in read_descriptors(data_folder() / "emerging" / "new-descriptors.jsonl")]
    others = [d.id for d in read_descriptors(MESH) if d.year and d.id not in chosen]
    (file := folder / "descriptors.txt").write_text(
        "\n".join(chosen + random.Random(0).sample(others, 200))
    )
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--abstracts", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    folder = options.folder.absolute()
    folder.mkdir(exist_ok=True)
    asked = ("--descriptors", descriptors_file(folder), "--output", folder / "assignments.tsv")
    runs = {}
    for name, checkout, encoder in (
        ("today, with mesh-static", TODAY, "mesh-static"),
        (f"{FIRST_RELEASE}, with minilm", first_release(folder), "minilm"),
    ):
        index = filled(folder, checkout, encoder, options.abstracts)
        runs[name] = partial(python, checkout, "-m", "meshdex", "reindex", "--index", index, *asked)
    rounds = [list(map(seconds, runs.values())) for _ in range(options.rounds)]
    times = [median(own) for own in zip(*rounds, strict=True)]
    rows = [(n, f"{t:.1f}", f"{t / times[0]:.1f}×") for n, t in zip(runs, times, strict=False)]
    print_table("The whole command", ("", "seconds", "times the first"), rows)


if __name__ == "__main__":
    main()
