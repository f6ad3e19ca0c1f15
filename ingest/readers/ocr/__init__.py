"""The text of scanned pages and pictures."""
