"""The documents' tables with typed columns, loaded from the catalog for SQL to read."""
