"""The catalog, which is the only truth, and the two indexes that are built from it."""
