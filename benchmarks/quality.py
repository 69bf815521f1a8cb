"""Assigning, ranking and suggesting on `emerging/`, with default settings.

    python benchmarks/quality.py [--encoder minilm] [--keep FOLDER]

--keep holds the indexes, which a later run reuses.
"""

import argparse
import random
import tempfile
from pathlib import Path

from common import data_folder, entries_of, gold_pairs, ingest_encoded, print_table, read

from meshdex import Assignment, Index, evaluate_assignments, evaluate_rankings, read_descriptors
from meshdex.evaluation.measures import AssignmentEvaluation

SETTINGS = {
    "calibrated": {},
    "calibrated, threshold 0.15": {"threshold": 0.15},
    "calibrated, threshold 0.5": {"threshold": 0.5},
    "calibrated, threshold 0.7": {"threshold": 0.7},
    "occurrence": {"method": "occurrence"},
    "occurrence, name only": {"method": "occurrence", "name_only": True},
    "sentmax, the encoder's default threshold": {"method": "sentmax"},
    "sentmax, gmm": {"method": "sentmax", "threshold": "gmm"},
    "weak, embeddings": {"method": "weak", "features": "embeddings"},
}


class Emerging:
    def __init__(self) -> None:
        self.folder = data_folder() / "emerging"
        self.corpus = read(self.folder / "corpus.jsonl.gz")
        self.gold = gold_pairs(self.folder)
        self.descriptors = list(read_descriptors(self.folder / "new-descriptors.jsonl"))
        self._introduced = {descriptor.id: descriptor.year for descriptor in self.descriptors}

    def assign(self, index: Index, **settings: object) -> list[Assignment]:
        """Only where the descriptor existed in the article's year: NLM judged no other pair."""
        found = index.assignments(run=index.reindex(self.descriptors, **settings).run)
        return [a for a in found if a.year >= self._introduced[a.descriptor_id]]

    def score(self, index: Index, **settings: object) -> AssignmentEvaluation:
        return evaluate_assignments(self.assign(index, **settings), self.gold)

    def rank(self, index: Index) -> tuple[float, float]:
        judged = dict(self.gold)
        rankings = index.rank(
            [d for d in self.corpus if d.id in judged], candidates=self.descriptors
        )
        overall = evaluate_rankings((m for r in rankings for m in r.matches), self.gold).overall
        return overall.coverage, overall.one_error

    def in_small_corpora(self, index: Index, scratch: Path) -> tuple[float, float]:
        """Micro-F1 of 1,000 articles in 25 corpora of 40, and of the same in the whole corpus."""
        entries = random.Random(0).sample(entries_of(index), 1000)
        ids = {entry.document.id for entry in entries}
        found = []
        with Index(scratch, encoder=index.info().encoder) as small:
            small.load_vocabulary(index.descriptors())
            for start in range(0, len(entries), 40):
                small.delete(ids)
                ingest_encoded(small, entries[start : start + 40])
                found += self.assign(small)
        gold = [pair for pair in self.gold if pair[0] in ids]
        whole = [a for a in self.assign(index) if a.document_id in ids]
        return evaluate_assignments(found, gold).overall.f1, evaluate_assignments(
            whole, gold
        ).overall.f1


def _row(name: str, scores: AssignmentEvaluation) -> tuple[object, ...]:
    return name, scores.macro_f1, scores.overall.f1, scores.overall.precision, scores.overall.recall


def report(keep: Path, scratch: Path, encoder: str) -> None:
    data, mesh = Emerging(), data_folder() / "mesh" / "mesh2024.jsonl.gz"
    measures = ("", "macro-F1", "micro-F1", "precision", "recall")
    with Index(keep / f"emerging-{encoder}", encoder=encoder) as index:
        index.ingest(data.corpus, strict=True)
        with Index(scratch / "bare", encoder=encoder) as bare:
            ingest_encoded(bare, entries_of(index))
            without_mesh = _row("calibrated, MeSH not loaded", data.score(bare))
            ranked_without_mesh = data.rank(bare)
        index.load_vocabulary(mesh)
        rows = [_row(name, data.score(index, **settings)) for name, settings in SETTINGS.items()]
        print_table("Assigning", measures, [without_mesh, *rows])
        bands = data.score(index, threshold=0.05).calibration
        rows = [(f"{b.lowest:.1f}", b.assigned, b.predicted, b.observed) for b in bands]
        print_table("Calibration", ("from", "pairs", "predicted", "observed"), rows)
        rows = [("MeSH loaded", *data.rank(index)), ("MeSH not loaded", *ranked_without_mesh)]
        print_table("Ranking", ("", "coverage", "one-error"), rows)
        rows = [data.in_small_corpora(index, scratch / "small")]
        print_table("Micro-F1", ("in corpora of 40", "in the whole corpus"), rows)

    with Index(keep / f"train-{encoder}", encoder=encoder) as index:
        index.ingest(data.folder / "train.jsonl.gz", strict=True)
        index.load_vocabulary(mesh)
        exclude = [descriptor.id for descriptor in data.descriptors]
        found = [m for r in index.suggest(data.corpus, exclude=exclude) for m in r.matches]
        gold = [(document.id, label) for document in data.corpus for label in document.labels]
        print_table("Suggesting", measures, [_row("suggest", evaluate_assignments(found, gold))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--encoder", default="minilm")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        report(options.keep or Path(scratch), Path(scratch), options.encoder)


if __name__ == "__main__":
    main()
