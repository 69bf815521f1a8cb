"""A whole ingest against other libraries' encoding alone, on the same model and sentences.

    python benchmarks/ingest_speed.py [--documents 500] [--rounds 3]

Loading a model is not timed for anyone. The contestants take turns, and the median counts.
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from common import data_folder, print_table, read, seconds
from fastembed import TextEmbedding
from huggingface_hub import snapshot_download
from sentence_transformers import SentenceTransformer

from meshdex import Index
from meshdex.block import sentence_texts
from meshdex.encoding.transformer.encoder import TransformerEncoder
from meshdex.text.sentences import SentenceSplitter

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def time_ingest(file: Path) -> float:
    with tempfile.TemporaryDirectory() as folder, Index(folder) as index:
        index._workspace.encoder, index._workspace.splitter  # noqa: B018 (this loads them)
        return seconds(lambda: index.ingest(file, strict=True))


def best_fastembed(sentences: list[str], scratch: Path) -> tuple[str, Callable[[], object]]:
    """Its best batch size, given sentences that are already sorted by length."""
    source = Path(
        snapshot_download("Xenova/all-MiniLM-L6-v2", allow_patterns=["*.json", "onnx/model.onnx"])
    )
    for file in (*source.glob("*.json"), source / "onnx" / "model.onnx"):
        (scratch / file.name).symlink_to(file)
    model = TextEmbedding(MODEL, specific_model_path=str(scratch))
    # As shipped, it pads every text to 128 tokens and cuts it there.
    model.model.tokenizer.enable_padding()
    model.model.tokenizer.enable_truncation(256)
    ordered = sorted(sentences, key=lambda text: len(model.model.tokenizer.encode(text).ids))

    def embed(texts: list[str], batch: int) -> object:
        return list(model.embed(texts, batch_size=batch))

    best = min((4, 8, 16, 64), key=lambda batch: seconds(partial(embed, ordered[::20], batch)))
    return f"fastembed, sorted, batches of {best}", partial(embed, ordered, best)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    documents = read(data_folder() / "emerging" / "corpus-b.jsonl.gz")
    documents = documents[:: len(documents) // options.documents][: options.documents]
    splitter = SentenceSplitter()
    sentences = [text for d in documents for text in sentence_texts(d, splitter.split(d))]
    torch_model = SentenceTransformer(MODEL, device="cpu")
    exact: list[np.ndarray] = []

    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "documents.jsonl"
        file.write_text("".join(json.dumps(asdict(document)) + "\n" for document in documents))
        fastembed_name, fastembed = best_fastembed(sentences, Path(scratch))
        contestants = {
            "meshdex, whole ingest": partial(time_ingest, file),
            "sentence-transformers": partial(
                seconds, lambda: exact.append(torch_model.encode(sentences))
            ),
            fastembed_name: partial(seconds, fastembed),
        }
        rounds = [[run() for run in contestants.values()] for _ in range(options.rounds)]
    times = [median(own) for own in zip(*rounds, strict=True)]
    print_table(
        f"{len(documents)} abstracts, {len(sentences)} sentences",
        ("", "sentences/s", "meshdex is faster by"),
        [
            (name, round(len(sentences) / own), f"{own / times[0]:.2f}×")
            for name, own in zip(contestants, times, strict=True)
        ],
    )
    cosines = (TransformerEncoder().encode(sentences[::4]) * exact[0][::4]).sum(axis=1)
    print(
        f"\nCosine of int8 to torch's fp32: mean {cosines.mean():.4f}, lowest {cosines.min():.4f}"
    )


if __name__ == "__main__":
    main()
