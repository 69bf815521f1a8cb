"""What goes into an index."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Document:
    """An article. It needs an id, and a title or an abstract.

    A structured abstract has one section a line, each opening with its label in capitals and a
    colon. `labels` are the known headings, as descriptor ids or current or former names.
    """

    id: str
    title: str = ""
    abstract: str = ""
    keywords: tuple[str, ...] = ()
    year: int | None = None
    labels: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """The title and the abstract, on separate lines. Sentence offsets refer to this."""
        title, abstract = self.title, self.abstract
        return f"{title}\n{abstract}" if title and abstract else title or abstract


@dataclass(frozen=True, slots=True)
class Deletion:
    """An instruction, among documents, to remove the one with this id."""

    id: str


@dataclass(frozen=True, slots=True)
class Descriptor:
    """A heading of the vocabulary. Without an `id`, it gets a stable one from its name."""

    name: str
    id: str = ""
    synonyms: tuple[str, ...] = ()
    tree_numbers: tuple[str, ...] = ()
    scope_note: str = ""
    previous_indexing: tuple[str, ...] = ()
    year: int | None = None


@dataclass(frozen=True, slots=True)
class BadRecord:
    """A record that was left out, with where it stands and why."""

    source: str
    position: str
    reason: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.source, self.position, self.reason) if part)
