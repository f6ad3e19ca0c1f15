"""Read-only SQL over the CSV files and sheets of a collection, with typed columns."""

from ingest.tables.catalog import SQL_HINT, Tables
from ingest.tables.description import Column, Result, Table

__all__ = ["SQL_HINT", "Column", "Result", "Table", "Tables"]
