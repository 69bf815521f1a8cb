"""An index whose vectors are in a Qdrant server, which comes and goes."""

import pytest

from meshdex import Deletion, Document, Index, QdrantServer, StorageError, UnavailableError
from meshdex.store import server
from tests.store.qdrant_stand_in import StandIn
from tests.support import counting_encoded

pytestmark = pytest.mark.slow

KEY = "made-up-api-key"
OTTERS = Document("otters", "Sea otters crack shellfish with stones")


@pytest.fixture
def qdrant(monkeypatch):
    monkeypatch.setattr(server, "_RETRY_PAUSES", (0, 0, 0))
    with StandIn(KEY) as qdrant:
        qdrant.settings = QdrantServer(qdrant.url, KEY, shards=4, replicas=3)
        yield qdrant


@pytest.fixture
def moved(example, qdrant):
    example.rebuild(qdrant=qdrant.settings)
    return example


def test_an_index_moves_there_and_back_without_encoding(example, qdrant):
    before = example.search("Vaping", year_from=2010)
    with counting_encoded() as encoded:
        example.rebuild(qdrant=qdrant.settings)
    assert encoded == []
    assert example.info().vector_store == qdrant.url
    assert example.search("Vaping", year_from=2010) == before
    assert example.check().ok
    assert not list(example.path.glob("meshdex-vectors-*"))
    assert not any(KEY.encode() in path.read_bytes() for path in example.path.glob("catalog*"))

    sent = {action: (query, body) for action, query, body in qdrant.requests}
    collection = sent["PUT"][1]
    assert (collection["shard_number"], collection["replication_factor"]) == (4, 3)
    assert collection["write_consistency_factor"] == 2
    assert collection["quantization_config"]["scalar"]["type"] == "int8"
    assert sent["PUT index"][1]["field_name"] == "year"
    assert sent["PUT points"][0] == "wait=true"

    example.rebuild(embedded=True)
    assert qdrant.collections() == []
    assert example.search("Vaping", year_from=2010) == before


def test_a_move_that_fails_leaves_the_index_as_it_was(example, qdrant):
    with pytest.raises(StorageError, match="API key"):
        example.rebuild(qdrant=QdrantServer(qdrant.url, "another"))
    qdrant.stop()
    with pytest.raises(UnavailableError):
        example.rebuild(qdrant=qdrant.settings)
    assert example.info().vector_store == "embedded"
    assert example.check().ok


def test_passing_failures_are_retried(moved, qdrant):
    qdrant.failures = [503, 429, 500]
    assert moved.search("Vaping")
    qdrant.failures = [503] * 4
    with pytest.raises(UnavailableError, match="503"):
        moved.search("Vaping")
    qdrant.failures = [400, 503]
    with pytest.raises(StorageError, match="400"):
        moved.search("Vaping")


def test_nothing_is_lost_while_qdrant_is_away(moved, qdrant):
    qdrant.stop()
    acknowledged = []
    with pytest.raises(UnavailableError):
        moved.ingest([OTTERS, Deletion("made-up-01")], on_result=acknowledged.append)
    with pytest.raises(UnavailableError):
        moved.search("otters")
    assert acknowledged == []
    assert moved.search("Vaping", exact=True)
    qdrant.start()
    moved.ingest([OTTERS, Deletion("made-up-01")])
    assert moved.search("otters")[0].document_id == "otters"
    assert qdrant.local.count(*qdrant.collections()).count == moved.info().sentences
    assert moved.check().ok


def test_a_lost_collection_is_filled_again(moved, qdrant):
    before = moved.search("Vaping")
    qdrant.local.delete_collection(*qdrant.collections())
    with pytest.raises(StorageError, match="open the index again"):
        moved.search("Vaping")
    moved.close()
    with Index(moved.path, qdrant=qdrant.settings) as index:
        assert index.search("Vaping") == before


def test_a_new_index_starts_there(tmp_path, qdrant):
    with Index(tmp_path, qdrant=qdrant.settings) as index:
        index.ingest(OTTERS)
        assert index.search("otters")[0].document_id == "otters"
    assert qdrant.local.count(*qdrant.collections()).count == 1
