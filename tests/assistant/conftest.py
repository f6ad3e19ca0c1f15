import pytest

from tests.support.library import collection, library, retriever
from tests.support.servers.fixtures import chat_server, server, start_server

__all__ = ["chat_server", "collection", "library", "retriever", "server", "start_server"]


@pytest.fixture(autouse=True)
def no_vocabulary(monkeypatch, tmp_path):
    """Count by the estimate, whatever this machine has downloaded."""
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "tiktoken"))
