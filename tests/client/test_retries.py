"""Which calls are sent again, against a gRPC server on loopback that fails as it is told."""

import asyncio
import inspect
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from meshdex_client import AsyncClient, BusyError, Client, LimitError, UnavailableError
from meshdex_client._proto import service_pb2 as api
from meshdex_client._proto import service_pb2_grpc
from meshdex_client._protocol import CODES, ERROR_TRAILER

pytestmark = pytest.mark.slow


class Flaky(service_pb2_grpc.MeshdexServiceServicer):
    def __init__(self):
        self.errors = []
        self.calls = Counter()

    def fail(self, name, context):
        self.calls[name] += 1
        if self.errors:
            error = self.errors.pop(0)
            context.set_trailing_metadata([(ERROR_TRAILER, error.__name__)])
            context.abort(CODES[error], "As told.")

    def Search(self, request, context):
        self.fail("search", context)
        return api.SearchResponse()

    def StartReindex(self, request, context):
        self.fail("start_reindex", context)
        return api.StartReindexResponse(job={"id": 1})

    def ListDocuments(self, request, context):
        yield api.ListDocumentsResponse(documents=[{"id": "1"}])
        self.fail("documents", context)

    def ListDescriptors(self, request, context):
        yield api.ListDescriptorsResponse(descriptors=[{"name": "One"}])
        self.fail("descriptors", context)


@pytest.fixture
def flaky():
    flaky, server = Flaky(), grpc.server(ThreadPoolExecutor(2))
    service_pb2_grpc.add_MeshdexServiceServicer_to_server(flaky, server)
    flaky.address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    flaky.server = server
    server.start()
    yield flaky
    server.stop(0)


@pytest.fixture(params=["blocking", "asyncio"])
def send(request, flaky):
    def blocking(name, *arguments, **settings):
        with Client(flaky.address, **settings) as client:
            result = getattr(client, name)(*arguments)
            return list(result) if inspect.isgenerator(result) else result

    async def asynchronous(name, *arguments, **settings):
        async with AsyncClient(flaky.address, **settings) as client:
            result = getattr(client, name)(*arguments)
            return [item async for item in result] if inspect.isasyncgen(result) else await result

    if request.param == "blocking":
        return blocking
    return lambda *arguments, **settings: asyncio.run(asynchronous(*arguments, **settings))


def test_a_read_is_sent_again_but_not_past_a_limit(flaky, send):
    flaky.errors = [UnavailableError, BusyError, LimitError]
    with pytest.raises(LimitError):
        send("search", "x")
    assert flaky.calls["search"] == 3


def test_a_job_is_started_again_only_if_it_surely_was_not(flaky, send):
    flaky.errors = [BusyError, UnavailableError]
    with pytest.raises(UnavailableError):
        send("start_reindex")
    assert flaky.calls["start_reindex"] == 2


def test_a_broken_stream_never_gives_an_item_twice(flaky, send):
    flaky.errors = [UnavailableError] * 2
    with pytest.raises(UnavailableError):
        send("documents")
    assert len(send("descriptors")) == 1
    assert flaky.calls == {"documents": 1, "descriptors": 2}


def test_retries_end(flaky, send):
    flaky.errors = [BusyError] * 10
    with pytest.raises(BusyError):
        send("search", "x", retry_for=0.25)


def test_a_server_that_never_answered_is_not_waited_for(flaky, send):
    flaky.server.stop(0).wait()
    with pytest.raises(UnavailableError, match=flaky.address):
        send("search", "x", retry_for=float("inf"))
