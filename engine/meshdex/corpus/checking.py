"""The one place that says what a valid document is."""

import hashlib
import re

from meshdex.files import limits
from meshdex.files.values import (
    checked_id,
    checked_line,
    checked_terms,
    checked_text,
    checked_year,
    describe_type,
    is_one_line,
)
from meshdex_client.errors import InputError
from meshdex_client.records import Document

_SECTION_LABEL = re.compile(r"[^a-z:]{2,100}: ")


def check_document(document: Document) -> Document:
    """The document in normal form. Raises `InputError` with the reason if it can't be indexed."""
    if not isinstance(document, Document):
        raise InputError(f"expected a Document, not {describe_type(document)}")
    if not checked_id(document.id):
        raise InputError("the document has no id")
    return build_document(
        id=document.id,
        title=document.title,
        abstract=document.abstract,
        keywords=document.keywords,
        year=document.year,
        labels=document.labels,
    )


def stored_id(given: object) -> str:
    """An id as `ingest` stores it, so that whatever it took finds the document again."""
    try:
        return checked_id(given if isinstance(given, str) else str(given))
    except InputError:
        return ""  # No document has an id that is too long or is not UTF-8, nor this one.


def build_document(
    *,
    id: object,
    title: object,
    abstract: object,
    keywords: object,
    year: object,
    labels: object,
    doi: str = "",
) -> Document:
    """A checked document from a reader's values, with a stable id if it has none."""
    id = checked_id(id)
    title = checked_line("title", title, limits.TITLE_CHARACTERS)
    abstract = _one_section_a_line(checked_text("abstract", abstract, limits.TEXT_CHARACTERS))
    if not title and not abstract:
        raise InputError(f"{f'document {id}' if id else 'the record'} has no title or abstract")
    year = checked_year(year)
    return Document(
        id=id or _stable_id(title, abstract, year, doi),
        title=title,
        abstract=abstract,
        keywords=checked_terms("keywords", keywords),
        year=year,
        labels=checked_terms("labels", labels),
    )


def _one_section_a_line(abstract: str) -> str:
    """Collapses white space, keeping only the line breaks that come before a section's label."""
    sections: list[list[str]] = []
    for raw_line in abstract.splitlines():
        line = raw_line.strip(" ") if is_one_line(raw_line) else " ".join(raw_line.split())
        label = _SECTION_LABEL.match(line)
        if line and (not sections or (label and label[0].isupper())):
            sections.append([line])
        elif line:
            sections[-1].append(line)
    return "\n".join(" ".join(section) for section in sections)


def _stable_id(title: str, abstract: str, year: int | None, doi: str) -> str:
    """The same for an article whichever program exported it. Indexes store it: never change it."""
    # A DOI alone would not do: the abstracts of a conference often share one.
    doi = re.sub(r"^\D*", "", doi)
    parts = (title, doi) if doi and title else (title, abstract, str(year or ""))
    key = "\n".join(re.sub(r"\W+", "", part.casefold()) for part in parts)
    return "doc-" + hashlib.sha256(key.encode()).hexdigest()[:16]
