"""Read-only SQL over the CSV files and sheets of a collection, with typed columns."""

from ingest.sql.description import Column, Result, Table
from ingest.sql.tables import Tables

__all__ = ["Column", "Result", "Table", "Tables"]
