"""Messages, saved conversations, and fitting them into a model's context."""
