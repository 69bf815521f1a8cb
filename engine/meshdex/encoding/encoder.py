"""What meshdex needs of a sentence encoder, and how one is opened."""

from collections.abc import Callable, Sequence
from typing import Protocol

from meshdex.arrays import Floats

# Indexes store this sentence's vector to recognise their model by: never change it.
PROBE = "Aspirin lowered the risk of myocardial infarction in 1,200 Finnish women (p < 0.05)."


class Encoder(Protocol):
    """Unit vectors for texts. A text's vector doesn't depend on the others. Thread-safe."""

    name: str
    precision: str
    # The vector of PROBE.
    fingerprint: Floats

    def encode(self, texts: Sequence[str]) -> Floats:
        """A row per text."""

    def submit(self, texts: Sequence[str]) -> Callable[[], Floats]:
        """Start on at least one text. The function returned waits for the vectors."""

    def close(self) -> None:
        """Drop the work that has not started."""


def open_encoder(name: str, precision: str, device: str) -> Encoder:
    from meshdex.encoding.transformer.encoder import TransformerEncoder

    return TransformerEncoder(name, precision=precision, device=device)
