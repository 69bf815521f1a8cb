"""How the files beside this one were made. It needs commit e8a3694, and is not run again.

python -m tests.compatibility.format_1.make TOPIC_MODEL

TOPIC_MODEL is the folder that the `trained` fixture of tests/topics leaves, less its card.
"""

import gzip
import json
import shutil
import sys
import tarfile
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from benchmarks.served import Served
from meshdex import Descriptor, Document, Index, Tagger
from meshdex_client import Client
from tests.compatibility.format_1.made_up import articles, scores, vocabulary
from tests.topics.conftest import made_up_articles

HERE = Path(__file__).parent


def make_index(folder, pinned):
    with Index(folder) as index:
        assert index.info().format_version == 1
        index.ingest(articles("made-up", 160))
        index.load_vocabulary(vocabulary(), release="made-up")
        index.add_descriptors([Descriptor("Poor Sleep", synonyms=("Sleep",)), "Nowhere"])
        pinned["shipped fit"] = scores(index)
        index.calibrate(output=HERE / "fit.npz")
        pinned["own fit"] = scores(index)
        index.reindex(everything=True, method="calibrated")
        index.reindex(["Poor Sleep"], method="occurrence")
        index.reindex(["Lung Tumor"], method="sentmax", threshold="f1")
        index.reindex(["Skin Injury"], method="weak", features="embeddings")
    with Served(folder) as served, Client(served.address) as client:
        client.reindex(["Heart Injury"], method="sentmax", threshold=0.6)
        client.start_reindex(["Nowhere"], method="sentmax", threshold="f1")
        while not client.jobs()[-1].finished:
            time.sleep(0.1)
    with Index(folder) as index:
        pinned["assignments"] = list(map(asdict, index.assignments()))
        pinned["info"] = asdict(index.info()) | {"disk_bytes": 0}


def main():
    pinned = {}
    with tempfile.TemporaryDirectory() as scratch:
        make_index(Path(scratch, "index"), pinned)
        shutil.copytree(sys.argv[1], Path(scratch, "topics"))
        given = [Document(a["id"], a["title"], a["abstract"]) for a in made_up_articles("pin", 12)]
        pinned["topics"] = [
            {"document": asdict(document), "probabilities": tagging.probabilities}
            for document, tagging in zip(given, Tagger(sys.argv[1]).tag(given), strict=True)
        ]
        for name in ("index", "topics"):
            with tarfile.open(HERE / f"{name}.tar.xz", "w:xz") as archive:
                archive.add(Path(scratch, name), name)
    (HERE / "pinned.json.gz").write_bytes(gzip.compress(json.dumps(pinned).encode(), mtime=0))


if __name__ == "__main__":
    main()
