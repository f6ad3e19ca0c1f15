"""Helpers that know nothing of documents or turns: threads, token counts and safe display."""
