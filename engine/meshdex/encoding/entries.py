"""The one step from documents to entries: split them into sentences, and encode those."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from meshdex.arrays import Floats
from meshdex.block import Entry, Span, content, sentence_texts, to_codes
from meshdex_client.records import Document

Split = Callable[[Document], list[Span]]
Submit = Callable[[Sequence[str]], Callable[[], Floats]]


def start_entries(
    documents: Sequence[Document], split: Split, submit: Submit, known: Iterable[Entry] = ()
) -> Callable[[], list[Entry]]:
    """The function returned waits for an entry per document. It reads and writes no index.

    A text that is among the `known` entries, or that comes twice, is not encoded again.
    """
    by_content = {content(entry.document): entry for entry in known}
    unseen = list({content(d): d for d in documents if content(d) not in by_content}.values())
    spans = list(map(split, unseen))
    texts = [text for pair in zip(unseen, spans, strict=True) for text in sentence_texts(*pair)]
    collect = submit(texts) if texts else None

    def entries() -> list[Entry]:
        if collect:
            codes = np.split(to_codes(collect()), np.cumsum([len(s) for s in spans])[:-1])
            made = map(Entry, unseen, spans, codes)
            by_content.update(zip(map(content, unseen), made, strict=True))
        return [replace(by_content[content(d)], document=d, key=0) for d in documents]

    return entries
