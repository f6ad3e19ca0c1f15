"""Plain text, whatever file it came from: decoding, sentences, search terms, numbers and dates."""
