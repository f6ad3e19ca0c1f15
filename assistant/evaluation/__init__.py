"""Score retrieval and answers against labelled questions."""
