"""Answer with the documents' own sentences, or see that none of them answers."""
