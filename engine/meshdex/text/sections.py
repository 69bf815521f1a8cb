"""Find the section headings of an abstract, on lines of their own or glued to the text."""

import re
from collections.abc import Iterator

from meshdex.block import Span
from meshdex.text.lexicon import SECTION_FILLERS, SECTION_WORDS

_INLINE = re.compile(r"(?:^|(?<=[.?!)\]\d]))[ ]*([A-Z][A-Za-z ,/&'()-]{2,70}):(?!/)", re.MULTILINE)
_NAMES = "Aims?|Background|Conclusions?|Introduction|Methods?|Objectives?|Purpose|Results"
_ONE_WORD = re.compile(rf"(?:^|(?<=[.?!]))[ ]*({_NAMES})\.(?=\s)", re.MULTILINE)
_MAY_BE_ONE_WORD = re.compile(rf"(?:{_NAMES})\.")
_OWN_LINE = re.compile(r"^([^a-z:\n]{2,120}):\s", re.MULTILINE)
_WORD = re.compile(r"[A-Za-z]{2,}")


def sections(abstract: str) -> Iterator[Span]:
    """The stretches of text between headings, each with its heading in capitals."""
    # The patterns are tried at every character, so they are kept from where they can't match.
    inline = _INLINE.finditer(abstract, 0, abstract.rfind(":") + 2)
    headings = list(filter(_is_heading, inline))
    if _MAY_BE_ONE_WORD.search(abstract):
        headings += _ONE_WORD.finditer(abstract)
    # A single line that opens with "HIV: " is not structured.
    if "\n" in abstract:
        headings += [found for found in _OWN_LINE.finditer(abstract) if found[1].isupper()]
    start, name = 0, ""
    for heading in sorted(headings, key=re.Match.start):
        if heading.start() >= start:
            yield Span(start, heading.start(), name)
            start, name = heading.end(), heading[1].strip().upper()
    yield Span(start, len(abstract), name)


def _is_heading(found: re.Match[str]) -> bool:
    words = set(_WORD.findall(found[1].upper()))
    if not words & SECTION_WORDS:
        return False
    return found[1].isupper() or words <= SECTION_WORDS | SECTION_FILLERS
