"""Read-only SQL over the tables in a collection's documents, with typed columns."""

from ingest.sql.tables import Tables
from ingest.store.tables.description import Column, Result, Table

__all__ = ["Column", "Result", "Table", "Tables"]
