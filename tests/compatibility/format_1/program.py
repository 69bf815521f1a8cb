"""A user's program, written against commit e8a3694. It must go on working, so it never changes.

python program.py FOLDER_OF_EXAMPLES, in an empty folder
"""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import meshdex
import meshdex_client
from meshdex import Deletion, Descriptor, Document, Index

examples = Path(sys.argv[1])
corpus, descriptors = examples / "corpus.jsonl", examples / "descriptors.jsonl"
MESHDEX = [sys.executable, "-m", "meshdex"]


def command(*words):
    done = subprocess.run([*MESHDEX, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def everyday_calls(index):
    """The same for an index and for a client."""
    summary = index.ingest([Document("1", "Vaping among otters", year=2020), Deletion("none")])
    assert (summary.added, summary.absent) == (1, 1)
    assert index.get("1").year == 2020
    assert index.search("otters", limit=1, year_from=2020, exact=True)[0].document_id == "1"
    assert len(index.search("Pain", limit=None, headings=["Pain"])) == 3
    run = index.reindex(["Vaping"], method="occurrence", name_only=True).run
    assert [a.document_id for a in index.assignments(run=run)] == ["1", "made-up-06"]
    gold = [("1", "Vaping")]
    assert index.reindex(["Vaping"], method="sentmax", threshold="f1", gold=gold).outcomes
    article = [Document("2", "Electronic cigarette use in schools")]
    for method in ("calibrated", "ibzsl", "nn-cosine"):
        (ranking,) = index.rank(article, candidates=["Frailty", "Vaping"], method=method, limit=1)
        assert [match.descriptor for match in ranking.matches] == ["Vaping"]
    (suggested,) = index.suggest(article, threshold=0, limit=1, exclude="Frailty")
    assert suggested.matches[0].descriptor == "Vaping"
    assert "Prevention" in next(index.tag(article)).probabilities
    assert index.descriptor("e-cigarette use").id == "EX3"
    assert index.delete("1") == 1


with Index("index", encoder="minilm", precision="int8") as index:
    assert index.ingest(corpus, strict=True).added == 24
    assert index.load_vocabulary(descriptors, release="made-up").descriptors == 6
    everyday_calls(index)
    (own,) = index.add_descriptors([Descriptor("Hunger", synonyms=("Missed Meals",))])
    index.remove_descriptor(own.id)
    index.reindex(meshdex.read_descriptors(descriptors), method="calibrated", report="report.html")
    scores = meshdex.evaluate_assignments(index.assignments(), [("made-up-06", "EX3")])
    assert scores.overall.recall == 1
    assert index.check().ok
    try:
        Index("index")
    except meshdex.IndexInUseError:
        pass
    else:
        raise AssertionError("Two writers had the index.")

command("reindex", "--index", "index", "--all", "--method", "occurrence", "--output", "new.csv")
assert "made-up-06,EX3,Vaping" in Path("new.csv").read_text()
assert json.loads(command("info", "--index", "index", "--format", "json"))["documents"] == 24
assert len(command("rank", corpus, "--candidates", descriptors, "-n", 1).splitlines()) == 25


async def count_documents(address):
    async with meshdex_client.AsyncClient(address) as client:
        return len([document async for document in client.documents()])


serve = [*MESHDEX, "serve", "--index", "index", "--port", "0", "--log-level", "info"]
with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
    try:
        lines = (json.loads(line) for line in server.stderr if line.startswith("{"))
        address = next(line["address"] for line in lines if line["message"] == "serving")
        with meshdex_client.Client(address) as client:
            everyday_calls(client)
            assert [job.state for job in client.jobs()] == ["succeeded"] * 2
        assert asyncio.run(count_documents(address)) == 24
    finally:
        server.terminate()
        server.communicate()
assert server.returncode == 0
print("Everything worked.")
