"""Hold the user's exclusions against a file that is read without being ingested."""

from ingest.collection import Collection
from ingest.discovery.file_filter import FileFilter
from ingest.discovery.rules import Rules


def why_kept_out(path: str, folder: str, collection: Collection | None) -> str | None:
    """What an .ibidignore or the collection's rules say against a file in a named folder."""
    rules = collection.catalog.roots.rules() if collection and collection.exists() else Rules(())
    return FileFilter(rules).why_kept_out(path, below=folder)
