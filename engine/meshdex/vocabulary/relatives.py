"""What stands around a descriptor in a vocabulary."""

from dataclasses import dataclass

from meshdex_client.records import Descriptor


@dataclass(frozen=True)
class Relatives:
    """`longer_terms` are other descriptors' terms that have one of this one's inside them."""

    parents: tuple[Descriptor, ...] = ()
    children: tuple[Descriptor, ...] = ()
    siblings: tuple[Descriptor, ...] = ()
    longer_terms: tuple[str, ...] = ()
