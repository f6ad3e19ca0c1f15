"""Vectors in a Chroma server, and embeddings from a server."""

import json
import shutil
import socket
import subprocess
import sys
import threading
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import chromadb
import numpy as np
import pytest

from assistant import Settings
from ingest.collection import Collection
from ingest.encoders import load_embedder
from ingest.errors import IbidError
from ingest.options import DEFAULT_EMBEDDER, IndexOptions
from ingest.pipeline import embedding
from ingest.store import chroma
from ingest.store.catalog.vectors import StoredVectors
from ingest.store.chroma_server import ServedChroma
from ingest.store.chroma_worker import ChromaSession
from tests.support.folders import names, prose, search, snapshot, write
from tests.support.servers.fixtures import proxy

__all__ = ["proxy"]


class ChromaServer:
    def __init__(self, folder):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.options = IndexOptions(chroma_url=f"http://127.0.0.1:{self.port}")

    def start(self):
        program = shutil.which("chroma", path=Path(sys.executable).parent)
        address = ["--host", "127.0.0.1", "--port", str(self.port)]
        command = [program, "run", "--path", str(self.folder), *address]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        pytest.fail("chroma run did not start")

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = ChromaServer(tmp_path_factory.mktemp("chroma"))
    server.start()
    yield server
    server.stop()


@pytest.mark.parametrize("where", ["embedded", "server"])
def test_the_vector_index_follows_the_catalog(request, folder, where):
    options = request.getfixturevalue("server").options if where == "server" else None
    write(folder, {"long.txt": prose(1, 320, words=70)})  # More than one of Chroma Cloud's batches.
    with Collection(options=options) as collection:
        collection.ingest(folder)
        assert collection.chroma.count() == collection.status().passages > 300
        assert names(search(collection, "vacation", keywords=False))[0] == "leave.md"
        confined = search(collection, "vacation", keywords=False, within=folder / "boiler.md")
        assert names(confined) == ["boiler.md"]

        collection.remove(folder / "team")
        assert collection.chroma.count() == collection.status().passages
        assert collection.check_indexes() == []
        assert (collection.folder / "chroma").exists() == (where == "embedded")


def test_a_new_server_is_filled_from_stored_vectors_in_steps_that_may_be_slow(server, folder):
    with Collection() as collection:
        collection.ingest(folder)
    with Collection(options=server.options) as collection:
        assert collection.chroma.catch_up()  # And not by the quick check that comes before it.
        assert collection.ingest(folder).embedded == 0
        assert collection.chroma.count() == 3


def test_a_chroma_server_on_this_machine_is_not_reached_through_a_proxy(server, folder, proxy):
    with Collection(options=server.options) as collection:
        collection.ingest(folder)
        assert (collection.chroma.count(), proxy.requests) == (3, [])


@pytest.mark.parametrize(
    ("scope", "queries"),
    [([range(40, 3000), range(2, 30)], 1), ([range(1500, 3000)], 3), ([range(900)], 1)],
    ids=["nearly all", "many and far", "few"],
)
def test_a_scoped_search_keeps_within_chroma_clouds_quotas(server, monkeypatch, scope, queries):
    vectors = np.random.default_rng(0).normal(size=(3000, 8)).astype(np.float32)
    vectors[1500:] += 20
    client = chromadb.HttpClient("127.0.0.1", server.port)
    filled = client.get_or_create_collection("quota", configuration={"hnsw": {"ef_search": 400}})
    if not filled.count():
        filled.add([*map(str, range(3000))], vectors)
    numbers, asked = [number for span in scope for number in span], []

    class Cloud:
        count = filled.count

        def query(self, *arguments, n_results, ids=None, **options):
            assert n_results <= 300 and len(ids or ()) <= 1000
            asked.append(ids)
            return filled.query(*arguments, n_results=n_results, ids=ids, **options)

    with Collection(options=server.options) as collection:
        collection.folder.mkdir(parents=True)
        monkeypatch.setattr(StoredVectors, "embedded", lambda *_: numbers)
        monkeypatch.setattr(ServedChroma, "_collection", Cloud(), raising=False)
        monkeypatch.setattr(ServedChroma, "load", lambda _: True)
        found = ChromaSession(collection.folder, server.options).nearest(vectors[:2], 10, scope)
    assert found == [
        sorted(numbers, key=lambda number: np.linalg.norm(vectors[number] - vector))[:10]
        for vector in vectors[:2]
    ]
    assert len(asked) == queries


def test_two_users_of_one_server_never_collide(server, folder, tmp_path):
    with (
        Collection(home=tmp_path / "one", options=server.options) as one,
        Collection(home=tmp_path / "two", options=server.options) as two,
    ):
        one.ingest(folder)
        two.ingest(folder / "team")
        assert (one.chroma.count(), two.chroma.count()) == (3, 1)
        two.delete()
        assert one.chroma.count() == 3


def test_an_outage_in_mid_ingest_loses_nothing(server, folder):
    def cut_off(progress):
        if progress.stage == "embedding" and progress.done:
            server.stop()

    with Collection(options=server.options) as collection, Collection("embedded") as embedded:
        with pytest.raises(IbidError, match=r"Chroma server failed.*Nothing is lost"):
            collection.ingest(folder, on_progress=cut_off)
        server.start()
        assert collection.ingest().embedded == 0
        embedded.ingest(folder)
        assert snapshot(collection) == snapshot(embedded)


def test_a_silent_chroma_server_times_out(folder, monkeypatch):
    monkeypatch.setattr(chroma, "SERVER_READ_SECONDS", 3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        options = IndexOptions(chroma_url=f"http://127.0.0.1:{silent.getsockname()[1]}")
        with Collection(options=options) as collection, pytest.raises(IbidError, match="took more"):
            collection.ingest(folder)


class Embeddings(BaseHTTPRequestHandler):
    """Counts words in 64 buckets, answers in reverse order, and fails as it is told to."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        self.server.keys.add(self.headers["Authorization"])
        self.server.requests.append(f"{self.path} {self.headers}")
        vectors = [[0.0] * 64 for _ in texts]
        for vector, text in zip(vectors, texts, strict=True):
            for word in text.lower().split():
                vector[zlib.crc32(word.encode()) % 64] += 1
        data = [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)][::-1]
        del data[-1]["index"]  # As Gemini leaves out a 0.
        body = json.dumps({"data": data} if status == 200 else {"error": {"message": "no"}})
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "10")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def embeddings():
    with ThreadingHTTPServer(("127.0.0.1", 0), Embeddings) as server:
        server.statuses, server.keys, server.requests = [], set(), []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.options = IndexOptions(embedder="compatible/counts", embedder_url=server.url)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_served_embedder_backs_off_and_keeps_finished_work(embeddings, folder, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-alone")
    monkeypatch.setattr(embedding, "TEXTS_PER_SAVE", 2)
    embeddings.statuses = [200, 429, 429, 200, 401]
    with Collection(options=embeddings.options) as collection:
        with pytest.raises(IbidError, match="refused the key"):
            collection.ingest(folder)
        assert collection.ingest().embedded == 1
        assert names(search(collection, "visitors park in bay", keywords=False))[0] == "parking.txt"
    assert embeddings.keys == {"Bearer none"}


@pytest.mark.parametrize(
    ("provider", "variable", "key"),
    [
        ("openai", "OPENAI_BASE_URL", "for-openai"),
        ("ollama", "OLLAMA_HOST", "for-ollama"),
        ("compatible", "IBID_EMBEDDER_URL", "none"),
    ],
)
def test_an_embedder_has_the_url_key_and_headers_of_its_provider(
    embeddings, monkeypatch, proxy, provider, variable, key
):
    monkeypatch.setenv(variable, f"{embeddings.url}?api-version=1")
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("OLLAMA_API_KEY", "for-ollama")
    monkeypatch.setenv("OPENAI_ORG_ID", "our-team")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: our-team")
    load_embedder(f"{provider}/counts", Settings.load().index_options).embed(["one", "two"])

    [request] = embeddings.requests
    assert request.startswith("/v1/embeddings?api-version=1 ")
    assert (embeddings.keys, proxy.requests) == ({f"Bearer {key}"}, [])
    assert ("our-team" in request) == (provider == "openai")


def test_a_key_or_a_url_alone_sends_no_document_out(embeddings, folder):
    options = IndexOptions(embedder_url=embeddings.url, embedder_key="k", openai_key="sk-k")
    with Collection(options=options) as collection:
        collection.ingest(folder)
        assert collection.status().embedder == DEFAULT_EMBEDDER
    assert embeddings.keys == set()


def test_changing_the_embedder_embeds_again_from_the_catalog(embeddings, collection, folder):
    collection.ingest(folder)
    mistyped = Collection(options=IndexOptions(embedder="./no-such-model"))
    with mistyped, pytest.raises(IbidError, match="no model"):
        mistyped.ingest()
    assert collection.status().awaiting_vectors == 0

    with Collection(options=embeddings.options) as changed:
        report = changed.ingest()
        assert (report.unchanged, report.embedded) == (3, 3)
        assert changed.catalog.vectors.of(range(10))[1].shape == (3, 64)
        assert names(search(changed, "visitors park in bay", keywords=False))[0] == "parking.txt"
