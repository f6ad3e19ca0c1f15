"""Read-only SQL over the CSV files and sheets of a collection, with typed columns."""

from ingest.tables.catalog import Tables
from ingest.tables.description import Column, Result, Table

__all__ = ["Column", "Result", "Table", "Tables"]
