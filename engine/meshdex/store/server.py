"""Vectors in a Qdrant server or cluster, over its REST API."""

import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ApiException, UnexpectedResponse

from meshdex.arrays import Floats, batched
from meshdex.store.vectors import HNSW_EF, Points, VectorStore
from meshdex_client.errors import NotFoundError, StorageError, UnavailableError

T = TypeVar("T")

# About 4 MB of JSON at 768 dimensions. Qdrant takes 32 MB a request by default.
_POINTS_PER_CALL = 256
_IDS_PER_CALL = 10_000
_TIMEOUT_SECONDS = 30
_RETRY_PAUSES = (0.1, 0.3, 0.9)


def connect(
    location: Mapping[str, Any], api_key: str | None, dimensions: int | None = None
) -> VectorStore:
    with warnings.catch_warnings():
        # Plain HTTP with a key is usual on a private network, and the URL says which it is.
        warnings.filterwarnings("ignore", "Api key is used with an insecure connection")
        client = QdrantClient(
            url=location["url"],
            api_key=api_key,
            timeout=_TIMEOUT_SECONDS,
            check_compatibility=False,
            # Otherwise the client searches every number it sends for a text to embed.
            cloud_inference=True,
        )
    try:
        return ServerStore(client, location, dimensions)
    except BaseException:
        client.close()
        raise


class ServerStore:
    """A VectorStore. With `dimensions` it makes the collection; without, it opens it."""

    def __init__(
        self, client: QdrantClient, location: Mapping[str, Any], dimensions: int | None = None
    ) -> None:
        self._client = client
        self._url, self._name = location["url"], location["name"]
        if dimensions is not None:
            self._create(dimensions, location["shards"], location["replicas"])
        elif not self._call(lambda: client.collection_exists(self._name)):
            raise NotFoundError(f"Qdrant at {self._url} has no collection {self._name}.")

    def upsert(self, points: Points) -> None:
        for start in range(0, len(points.ids), _POINTS_PER_CALL):
            part = slice(start, start + _POINTS_PER_CALL)
            batch = models.Batch(
                ids=list(points.ids[part]),
                vectors=points.vectors[part].tolist(),
                payloads=[{"year": year} if year else {} for year in points.years[part]],
            )
            self._write(self._client.upsert, batch)

    def delete(self, ids: Sequence[int]) -> None:
        for batch in batched(ids, _IDS_PER_CALL):
            self._write(self._client.delete, models.PointIdsList(points=list(batch)))

    def flush(self) -> None:
        """Each write has already waited until Qdrant had logged and applied it."""

    def nearest(
        self, vector: Floats, limit: int, year_from: int | None = None, year_to: int | None = None
    ) -> list[tuple[int, float]]:
        years = None
        if year_from is not None or year_to is not None:
            bounds = models.Range(gte=year_from, lte=year_to)
            years = models.Filter(must=[models.FieldCondition(key="year", range=bounds)])
        rescored = models.QuantizationSearchParams(rescore=True)
        found = self._call(
            lambda: self._client.query_points(
                self._name,
                query=vector.tolist(),
                query_filter=years,
                search_params=models.SearchParams(hnsw_ef=HNSW_EF, quantization=rescored),
                limit=limit,
                with_payload=False,
            )
        )
        return [(int(point.id), point.score) for point in found.points]

    def fetch(self, ids: Sequence[int]) -> Points:
        records = self._call(lambda: self._client.retrieve(self._name, ids, with_vectors=True))
        return Points.of_records(records)

    def count(self) -> int:
        return self._call(lambda: self._client.count(self._name, exact=True)).count

    def ids(self) -> Iterator[int]:
        offset = None

        def page() -> Any:
            return self._client.scroll(
                self._name, limit=_IDS_PER_CALL, offset=offset, with_payload=False
            )

        while True:
            records, offset = self._call(page)
            yield from (int(record.id) for record in records)
            if offset is None:
                return

    def optimize(self) -> None:
        """A server builds its graph and reclaims space by itself."""

    def close(self) -> None:
        self._client.close()

    def drop(self) -> None:
        try:
            self._call(lambda: self._client.delete_collection(self._name))
        finally:
            self.close()

    def _create(self, dimensions: int, shards: int, replicas: int) -> None:
        def create() -> None:
            # An attempt whose answer was lost may have made it.
            if self._client.collection_exists(self._name):
                return
            self._client.create_collection(
                self._name,
                vectors_config=models.VectorParams(
                    size=dimensions,
                    distance=models.Distance.DOT,
                    datatype=models.Datatype.FLOAT16,
                    on_disk=True,
                ),
                quantization_config=models.ScalarQuantization(
                    scalar=models.ScalarQuantizationConfig(
                        type=models.ScalarType.INT8, always_ram=True
                    )
                ),
                shard_number=shards,
                replication_factor=replicas,
                write_consistency_factor=replicas // 2 + 1,
            )

        self._call(create)
        # Before any point, so that the graph is built with links for this filter.
        years = models.IntegerIndexParams(
            type=models.IntegerIndexType.INTEGER, lookup=False, range=True
        )
        self._write(self._client.create_payload_index, "year", years)

    def _write(self, change: Callable[..., models.UpdateResult], *arguments: Any) -> None:
        result = self._call(lambda: change(self._name, *arguments, wait=True))
        if result.status != models.UpdateStatus.COMPLETED:
            raise UnavailableError(f"Qdrant at {self._url} is too busy to finish a write.")

    def _call(self, request: Callable[[], T]) -> T:
        """Every request here is idempotent, so any may be sent again."""
        pauses = iter(_RETRY_PAUSES)
        give_up = time.monotonic() + _TIMEOUT_SECONDS
        while True:
            try:
                return request()
            except (ApiException, QdrantException) as error:
                cause = " ".join(str(error).split())[:300]
                status = error.status_code if isinstance(error, UnexpectedResponse) else None
                if status and status < 500 and status not in (408, 429):
                    raise self._refusal(status, cause) from error
                pause = next(pauses, None)
                if pause is None or time.monotonic() > give_up:
                    raise UnavailableError(
                        f"Qdrant at {self._url} is unavailable ({cause}). Nothing is lost: "
                        "try again when it is back."
                    ) from error
                time.sleep(pause)

    def _refusal(self, status: int, cause: str) -> StorageError:
        if status in (401, 403):
            return StorageError(
                f"Qdrant at {self._url} refused the API key. Set MESHDEX_QDRANT_API_KEY to one "
                "that may write."
            )
        fix = " If the collection was lost, open the index again to refill it." * (status == 404)
        return StorageError(f"Qdrant at {self._url} refused a request ({cause}).{fix}")
