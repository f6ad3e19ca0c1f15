"""Reading, OCR and embedding on a Dask cluster. Only this machine writes to the collection."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from urllib.parse import urlsplit

from ingest.errors import IbidError
from ingest.pipeline.workers import THIS_MACHINE, Workers

DASK_PORT = 8786


def scheduler_address(given: str) -> str:
    """In full. Dask itself would take an empty one as a wish for some other cluster."""
    try:
        url = urlsplit(given.strip() if "://" in given else f"tcp://{given.strip()}")
        if url.scheme in ("tcp", "tls") and url.hostname and not (url.username or url.path[1:]):
            return f"{url.scheme}://{url.netloc}" + ("" if url.port else f":{DASK_PORT}")
    except ValueError:
        pass
    raise IbidError(
        f"{given!r} is not a Dask scheduler's address, such as tls://host:{DASK_PORT} or "
        f"tcp://host:{DASK_PORT}."
    )


@contextmanager
def workers_at(address: str | None) -> Iterator[Workers]:
    """Those of a cluster, once one of them may be used. With no address, this machine."""
    if address is None:
        yield THIS_MACHINE
        return
    address = scheduler_address(address)
    if not find_spec("distributed"):
        raise IbidError(
            "A cluster needs ibid's extra `cluster`. In ibid's folder, run "
            "`uv tool install '.[cluster]'` or `pip install '.[cluster]'`."
        )
    from anyio.from_thread import start_blocking_portal

    from ingest.pipeline.cluster.dispatch import Dispatcher
    from ingest.pipeline.cluster.remote import Cluster

    with start_blocking_portal() as portal:
        dispatcher = portal.call(Dispatcher, address)
        try:
            portal.call(dispatcher.open)
            yield Cluster(portal, dispatcher)
        finally:
            portal.call(dispatcher.close)
