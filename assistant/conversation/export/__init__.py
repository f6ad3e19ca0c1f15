"""A conversation as JSON, Markdown, an HTML page or a brief for a person."""
