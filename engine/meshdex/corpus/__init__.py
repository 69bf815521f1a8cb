"""Documents, and the readers of the files that hold them."""

from meshdex.corpus.checking import check_document, stored_id
from meshdex.corpus.keyed import check_record
from meshdex.corpus.pairs import Pair, read_pairs
from meshdex.corpus.reading import read_documents

__all__ = ["Pair", "check_document", "check_record", "read_documents", "read_pairs", "stored_id"]
