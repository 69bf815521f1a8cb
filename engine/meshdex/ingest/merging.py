"""Merge a second copy into an article, field by field. An empty field never erases anything.

PubMed's own record outranks an export. Otherwise a copy corrects the article only if it has the
same id, and has not been merged before; any other copy fills the gaps.
"""

import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from meshdex.corpus.checking import EXPORT, PUBMED, STORED_FIELDS
from meshdex.corpus.headings import typed_heading, united
from meshdex.corpus.normal_forms import letters
from meshdex.corpus.plain import plain_abstract, plain_text
from meshdex.store.articles import Article, History
from meshdex.vocabulary.names import name_key
from meshdex_client.records import Document, Indexing

# From labels to the ids of the descriptors that the vocabulary has for them.
Identify = Callable[[Iterable[str]], Mapping[str, str]]

_DETAILS = (
    *("journal", "journal_abbreviation", "volume", "issue", "pages", "language"),
    *("doi", "pmid", "pmcid"),
)
_COPIES_REMEMBERED = 12


def first_copy(given: Document) -> Article:
    document = replace(given, origin="", former_id="") if given.origin or given.former_id else given
    if given.origin == PUBMED:
        return Article(document, History(tuple(range(len(given.labels)))))
    return Article(document, History(copies=(digest(given),) if given.origin else ()))


def replaced(stored: Article, given: Document) -> Article:
    """Only the ids stay."""
    old = stored.document
    former = old.pmid if given.id != old.id and old.pmid != given.pmid else ""
    aliases = _aliases(old.id, *old.aliases, former, given.id, *given.aliases)
    fresh = first_copy(given)
    if (old.id, aliases) == (given.id, given.aliases):
        return fresh
    return replace(fresh, document=replace(fresh.document, id=old.id, aliases=aliases))


def digest(given: Document) -> int:
    values = [getattr(given, name) for name in STORED_FIELDS[1:]]
    return zlib.crc32(repr(values).encode())


def merged(stored: Article, given: Document, *, same_id: bool, identify: Identify) -> Article:
    old, history = stored.document, stored.history or History()
    is_new = given.origin != EXPORT or digest(given) not in history.copies
    outranks = given.origin != EXPORT or not stored.is_from_pubmed
    wins = given.origin == PUBMED or (same_id and is_new and outranks)
    first, second = (given, old) if wins else (old, given)
    values: dict[str, Any] = {
        name: getattr(first, name) or getattr(second, name) for name in _DETAILS
    }
    if first.doi.lower() == second.doi.lower():
        values["doi"] = old.doi if given.origin != PUBMED else given.doi
    displaced = [d.doi.lower() for d in (old, given) if d.doi.lower() != values["doi"].lower()]
    year = first.year or second.year
    dates = [d.date for d in (first, second) if d.date and d.year == year]
    fuller_date = [date for date in dates if date.startswith(dates[0])]
    from_pubmed = given.origin == PUBMED or (stored.is_from_pubmed and not wins)
    labels, indexing, keywords, pubmed_labels = _headings(stored, given, identify)
    document = Document(
        old.id,
        _text(old.title, given.title, plain_text, wins, given.origin, stored.is_from_pubmed),
        _text(
            old.abstract, given.abstract, plain_abstract, wins, given.origin, stored.is_from_pubmed
        ),
        keywords,
        year,
        labels,
        authors=(from_pubmed and first.authors)
        or max(first.authors, second.authors, key=_fullness),
        date=(dates[0] if from_pubmed and dates else max(fuller_date, key=len, default="")),
        publication_types=(from_pubmed and first.publication_types)
        or _union(old.publication_types, given.publication_types),
        indexing=indexing,
        aliases=_aliases(old.id, *old.aliases, given.id, *given.aliases, *displaced),
        **values,
    )
    copies = history.copies
    if given.origin == EXPORT and is_new:
        copies = (*copies, digest(given))[-_COPIES_REMEMBERED:]
    return Article(document, History(pubmed_labels, copies))


def _text(
    old: str, new: str, plain: Callable[[str], str], wins: bool, origin: str, from_pubmed: bool
) -> str:
    if not old or not new or old == new:
        # Format 1 may hold a placeholder, which the same file now gives as nothing.
        return new or (old if plain(old) or not wins else "")
    if _bare(old) == _bare(new):
        return old
    if origin != EXPORT and wins:
        return new
    clean, before, after = plain(old), letters(plain(old)), letters(new)
    if _bare(clean) != _bare(old) and before == after:
        return new
    if from_pubmed:
        return old
    is_poorer = (after in before and after != before) or (new.isupper() and not old.isupper())
    is_richer = (before in after and after != before) or (old.isupper() and before == after)
    return new if (wins and not is_poorer) or is_richer else old


def _bare(text: str) -> str:
    return " ".join(text.split()).removesuffix(".")


def _fullness(authors: tuple[str, ...]) -> tuple[int, int]:
    return len(authors), len(letters("".join(authors[:3])))


def _aliases(own: str, *ids: str) -> tuple[str, ...]:
    return tuple(id for id in dict.fromkeys(ids) if id and id != own)


def _union(old: Iterable[str], new: Iterable[str]) -> tuple[str, ...]:
    by_key: dict[str, str] = {}
    for term in (*old, *new):
        by_key.setdefault(letters(term) or term, term)
    return tuple(by_key.values())


def _headings(
    stored: Article, given: Document, identify: Identify
) -> tuple[tuple[str, ...], tuple[Indexing, ...], tuple[str, ...], tuple[int, ...] | None]:
    """The labels, their indexing, the keywords, and which of the labels are PubMed's."""
    old = stored.document
    positions = stored.history.pubmed_labels if stored.history else range(len(old.labels))
    pubmed_had = {old.labels[n] for n in positions or () if n < len(old.labels)}
    key_of = _heading_keys(old, given, identify)
    held = {key_of[label]: label for label in old.labels}
    added = {key_of[label]: label for label in given.labels}
    indexing = {key_of[item.id]: item for item in old.indexing}
    first, second = (given, old) if given.origin == PUBMED else (old, given)
    keywords = _union(first.keywords, second.keywords)
    if given.origin == PUBMED and added:
        # An export may have had the author's keywords among the headings, or the reverse.
        own_keywords = set(map(name_key, given.keywords))
        others = {
            key: label
            for key, label in held.items()
            if label not in pubmed_had and name_key(label) not in own_keywords
        }
        labels = {key: held.get(key, label) for key, label in (added | others).items()}
        for item in given.indexing:
            name = item.name or indexing.get(key_of[item.id], item).name
            indexing[key_of[item.id]] = replace(item, name=name)
        keywords = _without(keywords, given, keep=own_keywords)
        pubmed_labels: tuple[int, ...] | None = tuple(range(len(added)))
    else:
        if stored.is_from_pubmed and pubmed_had:
            own_keywords = set(map(name_key, old.keywords))
            if given.origin == EXPORT:
                added = {
                    k: label for k, label in added.items() if name_key(label) not in own_keywords
                }
            keywords = _without(keywords, old, keep=own_keywords)
        elif stored.history is None:
            keywords = _without(keywords, given, keep=set(map(name_key, given.keywords)))
        labels = held | {key: label for key, label in added.items() if key not in held}
        for item in given.indexing:
            key = key_of[item.id]
            if key not in indexing or not (stored.is_from_pubmed and labels.get(key) in pubmed_had):
                indexing[key] = united(indexing[key], item) if key in indexing else item
        is_pubmeds = stored.is_from_pubmed or given.origin == PUBMED
        own = (n for n, label in enumerate(labels.values()) if label in pubmed_had)
        pubmed_labels = tuple(own) if is_pubmeds else None
    kept = tuple(
        replace(indexing[key], id=label) for key, label in labels.items() if key in indexing
    )
    return tuple(labels.values()), kept, keywords, pubmed_labels


def _without(keywords: tuple[str, ...], indexed: Document, keep: set[str]) -> tuple[str, ...]:
    """Format 1 has a reference manager's MeSH headings as keywords, with their qualifiers."""
    names = {name_key(name) for name in (*indexed.labels, *(i.name for i in indexed.indexing))}
    return tuple(
        word
        for word in keywords
        if name_key(word) in keep or name_key(typed_heading(word).id) not in names
    )


def _heading_keys(old: Document, given: Document, identify: Identify) -> dict[str, str]:
    """The same for a descriptor's id and its name, if the records or the vocabulary link them."""
    labels = {*old.labels, *given.labels}
    may_differ = old.labels and given.labels and len(labels) > len(old.labels)
    ids = identify(labels) if may_differ else {}
    linked = {name_key(i.name): i.id for d in (old, given) for i in d.indexing if i.name}
    return {
        label: name_key(ids.get(label) or linked.get(name_key(label), label)) for label in labels
    }
