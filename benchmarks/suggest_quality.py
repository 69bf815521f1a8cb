"""`suggest` on the articles of `releases/` and `emerging/`, against their own headings.

    python benchmarks/suggest_quality.py [--encoder mesh-static] [--keep FOLDER]

--keep holds the indexes of benchmarks/quality.py, whose vectors are then reused.
"""

import argparse
import tempfile
from pathlib import Path

from common import data_folder, entries_of, ingest_encoded, print_table

from meshdex import Document, Index, evaluate_assignments, read_descriptors

MESH = data_folder() / "mesh" / "mesh2024.jsonl.gz"


def set_aside() -> set[str]:
    """The descriptors that the data's makers took out of the labels, as far as they are listed."""
    new = {d.id for d in read_descriptors(data_folder() / "emerging" / "new-descriptors.jsonl")}
    return new | {d.id for d in read_descriptors(MESH) if 2016 <= (d.year or 0) <= 2019}


def measure(index: Index, articles: list[Document], excluded: set[str]) -> tuple[float, ...]:
    """A pair is judged if the labels can hold the descriptor, and the article is no older."""
    introduced = {d.id: d.year or 0 for d in index.descriptors()}
    found = [
        match
        for ranking in index.suggest(articles)
        for match in ranking.matches
        if match.descriptor_id not in excluded and match.year >= introduced[match.descriptor_id]
    ]
    gold = [(d.id, label) for d in articles for label in d.labels if label not in excluded]
    overall = evaluate_assignments(found, gold).overall
    predicted = sum(match.score for match in found) / len(found)
    return overall.f1, overall.precision, overall.recall, predicted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--encoder", default="mesh-static")
    options = parser.parse_args()
    rows, excluded = [], set_aside()
    for name in ("releases", "emerging"):
        with tempfile.TemporaryDirectory() as scratch:
            kept = (options.keep or Path(scratch)) / f"{name}-{options.encoder}"
            with Index(kept, encoder=options.encoder) as source:
                source.ingest(data_folder() / name / "corpus.jsonl.gz", strict=True)
                entries = entries_of(source)
            articles = [entry.document for entry in entries]
            with Index(Path(scratch) / "new", encoder=options.encoder) as index:
                index.load_vocabulary(MESH)
                rows.append((name, "nothing but MeSH", *measure(index, articles, excluded)))
                # No article's own headings are read, so each has the others for neighbours.
                ingest_encoded(index, entries)
                rows.append((name, "its other articles", *measure(index, articles, excluded)))
    header = ("", "in the index", "micro-F1", "precision", "recall", "mean probability")
    print_table("Suggesting", header, rows)


if __name__ == "__main__":
    main()
