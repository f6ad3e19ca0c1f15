"""Each question put to each document. `run` shows all of a review, and `table` holds its result."""
