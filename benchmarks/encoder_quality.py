"""How well an encoder alone finds a new descriptor's articles, by its name's nearest sentence.

    python benchmarks/encoder_quality.py FOLDER [--encoders mesh-static minilm]

FOLDER keeps the indexes. A pair is judged only if the descriptor existed in the article's year.
"""

import argparse
from pathlib import Path
from statistics import mean

import numpy as np
from common import data_folder, entries_of, gold_pairs, print_table
from sklearn.metrics import average_precision_score

from meshdex import Index, read_descriptors
from meshdex.block import Block

SETS = ("emerging", "releases")


def mean_average_precision(index: Index, data: Path) -> float:
    """Over the descriptors that have an article."""
    index.ingest(data / "corpus.jsonl.gz", strict=True)
    gold, block = set(gold_pairs(data)), Block(entries_of(index))
    present = {descriptor_id for _, descriptor_id in gold}
    wanted = [d for d in read_descriptors(data / "new-descriptors.jsonl") if d.id in present]
    scores, _ = index._workspace.targets(wanted).sentmax(block)
    documents = [entry.document for entry in block.entries]
    precisions = []
    for descriptor, own in zip(wanted, scores.T, strict=True):
        judged = np.array([document.year >= descriptor.year for document in documents])
        right = np.array([(document.id, descriptor.id) in gold for document in documents])
        precisions.append(average_precision_score(right[judged], own[judged]))
    return mean(precisions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--encoders", nargs="+", default=("mesh-static", "minilm"))
    options = parser.parse_args()
    rows = []
    for encoder in options.encoders:
        rows.append([encoder])
        for name in SETS:
            with Index(options.folder / f"{name}-{Path(encoder).name}", encoder=encoder) as index:
                rows[-1].append(mean_average_precision(index, data_folder() / name))
    print_table("Mean average precision", ("", *SETS), rows)


if __name__ == "__main__":
    main()
