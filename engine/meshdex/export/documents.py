"""A document as a row that `ingest` reads back."""

from dataclasses import asdict

from meshdex.corpus.checking import STORED_FIELDS
from meshdex.corpus.headings import heading_text
from meshdex.export.tables import Row
from meshdex_client.records import Document

COLUMNS = STORED_FIELDS


def document_row(document: Document, is_json: bool) -> Row:
    """A table's cell has the headings as MEDLINE prints them."""
    row = {name: getattr(document, name) for name in COLUMNS}
    row["indexing"] = [asdict(i) if is_json else heading_text(i) for i in document.indexing]
    return row
