"""The catalog: everything a collection knows, in one SQLite file."""

from pathlib import Path

from ingest.store.catalog.database import CatalogDatabase
from ingest.store.catalog.files import Files
from ingest.store.catalog.identities import StoredIdentities
from ingest.store.catalog.roots import Roots
from ingest.store.catalog.texts import Texts
from ingest.store.catalog.vectors import StoredVectors

CATALOG_FILE = "catalog.sqlite"


class Catalog:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = CatalogDatabase(folder / CATALOG_FILE)
        self.roots = Roots(self.database)
        self.files = Files(self.database)
        self.texts = Texts(self.database)
        self.identities = StoredIdentities(self.database)
        self.vectors = StoredVectors(self.database)
        self.id: str = self.database.fact("id")
