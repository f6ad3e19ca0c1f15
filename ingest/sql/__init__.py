"""Read-only SQL over the tables in a collection's documents, with typed columns."""

from ingest.sql.description import Column, Result, Table
from ingest.sql.tables import Tables

__all__ = ["Column", "Result", "Table", "Tables"]
