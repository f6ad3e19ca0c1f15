"""Word processors, spreadsheets, presentations and e-books."""
