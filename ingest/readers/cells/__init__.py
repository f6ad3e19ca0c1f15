"""What readers of tables share with the SQL engine: rows as text, numbers, dates and layout."""
