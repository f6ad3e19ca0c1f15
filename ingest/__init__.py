"""Files in, a searchable collection out.

`assistant` uses the names below, and the packages that the `surface` contract in pyproject.toml
leaves open. Each name is imported when it is first used, so that quick commands load little.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# Both libraries report usage unless told otherwise before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from ingest.collection import Collection as Collection
    from ingest.collection import list_collections as list_collections
    from ingest.discovery.exclusions import why_not_file as why_not_file
    from ingest.document import DocumentIdentity as DocumentIdentity
    from ingest.document import Passage as Passage
    from ingest.document import Place as Place
    from ingest.document import Section as Section
    from ingest.errors import CREDENTIALS as CREDENTIALS
    from ingest.errors import IbidError as IbidError
    from ingest.errors import Skipped as Skipped
    from ingest.kept_out import why_kept_out as why_kept_out
    from ingest.limits import MAX_FILE_BYTES as MAX_FILE_BYTES
    from ingest.options import DEFAULT_EMBEDDER as DEFAULT_EMBEDDER
    from ingest.options import RERANKER as RERANKER
    from ingest.options import IndexOptions as IndexOptions
    from ingest.pipeline.unstored import UnstoredFile as UnstoredFile
    from ingest.pipeline.unstored import read_unstored as read_unstored
    from ingest.reports import DocumentInfo as DocumentInfo
    from ingest.reports import IngestReport as IngestReport
    from ingest.reports import Problem as Problem
    from ingest.reports import Progress as Progress
    from ingest.reports import Status as Status
    from ingest.scope import Scope as Scope
    from ingest.scope.filters import Filter as Filter
    from ingest.store.catalog import Catalog as Catalog
    from ingest.store.catalog.running_text import RunningText as RunningText
    from ingest.store.catalog.stored_passage import StoredPassage as StoredPassage
    from ingest.store.catalog.texts import Texts as Texts
    from ingest.store.stores import Stores as Stores
    from ingest.view import View as View

_NAMES = {
    "collection": "Collection list_collections",
    "discovery.exclusions": "why_not_file",
    "document": "DocumentIdentity Passage Place Section",
    "errors": "CREDENTIALS IbidError Skipped",
    "kept_out": "why_kept_out",
    "limits": "MAX_FILE_BYTES",
    "options": "DEFAULT_EMBEDDER RERANKER IndexOptions",
    "pipeline.unstored": "UnstoredFile read_unstored",
    "reports": "DocumentInfo IngestReport Problem Progress Status",
    "scope": "Scope",
    "scope.filters": "Filter",
    "store.catalog": "Catalog",
    "store.catalog.running_text": "RunningText",
    "store.catalog.stored_passage": "StoredPassage",
    "store.catalog.texts": "Texts",
    "store.stores": "Stores",
    "view": "View",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'ingest' has no attribute {name!r}")
    return getattr(import_module(f"ingest.{_MODULES[name]}"), name)
