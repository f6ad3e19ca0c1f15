"""Finished pieces of jobs, found again by all that went into them."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from ingest import Collection
from ingest.system.results import ResultDatabase, erase_results


def result_key(*ingredients: object) -> str:
    """From whatever decides a result: the model's name, the prompt, the text, the question."""
    return hashlib.sha256(json.dumps(ingredients).encode()).hexdigest()


class Results:
    """A result is erased when any document that it came from leaves the collection or changes."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._database = ResultDatabase(collection.folder)

    def get(self, key: str) -> Any:
        """None if there is none."""
        return self._database.get(key)

    def put(self, key: str, value: Any, digests: Iterable[str] | Mapping[str, list[str]]) -> None:
        """`value` is anything with a JSON form, and `digests` are each `DocumentInfo.digest`.

        If each is mapped to the texts that were used, the result outlasts edits elsewhere.
        """
        origins = digests if isinstance(digests, Mapping) else dict.fromkeys(digests)
        self._database.put(key, value, origins)
        texts = self._collection.catalog.texts
        # A file may have been removed while the model was reading it.
        erase_results(self._collection.folder, (d for d in origins if texts.find(d) is None))

    def close(self) -> None:
        self._database.close()
