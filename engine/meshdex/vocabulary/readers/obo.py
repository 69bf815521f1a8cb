"""Ontologies in OBO's flat format."""

import re
from collections.abc import Iterator

from meshdex.files.source import BrokenFileError, Source
from meshdex.files.tagged import TaggedRecord
from meshdex.vocabulary.readers.concepts import Concept, descriptors_of
from meshdex_client.records import BadRecord, Descriptor

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_BEFORE_COMMENT = re.compile(r"(?:\\.|(?!\s!|\s\{\S+=)[^\\])*+")


def read_obo(source: Source) -> Iterator[Descriptor | BadRecord]:
    terms: list[TaggedRecord] = []
    failure = None
    try:
        terms.extend(_terms(source))
    except BrokenFileError as error:
        failure = BadRecord(source.name, error.position, error.reason)
    current = [term for term in terms if _value(term.first("is_obsolete")) != "true"]
    if current or not failure:
        yield from descriptors_of(source, list(map(_concept, current)))
    if failure:
        yield failure


def _terms(source: Source) -> Iterator[TaggedRecord]:
    term = None
    for number, line in source.lines():
        text = line.strip("\ufeff \t\n")
        if text.startswith("["):
            if term:
                yield term
            term = TaggedRecord(number) if text.lower().startswith("[term]") else None
        elif term:
            tag, _, value = text.partition(":")
            term.add(tag.strip(), value)
    if term:
        yield term


def _concept(term: TaggedRecord) -> Concept:
    # A broader or a related term means something else, so finding it would prove nothing.
    synonyms = (_QUOTED.match(s) for s in term.all("synonym", "exact_synonym", "narrow_synonym"))
    definition = _QUOTED.match(term.first("def"))
    wholes = [link.split() for link in term.all("relationship")]
    return Concept(
        term.position,
        _value(term.first("id")),
        _value(term.first("name")),
        [_unescaped(s[1]) for s in synonyms if s and s[2] not in ("BROAD", "RELATED")],
        _unescaped(definition[1]) if definition else "",
        [
            *map(_value, term.all("is_a")),
            *(link[1] for link in wholes if len(link) > 1 and link[0] == "part_of"),
        ],
    )


def _value(text: str) -> str:
    found = _BEFORE_COMMENT.match(text)
    return _unescaped(found[0] if found else text).strip()


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "ntW" else found[1], text)
