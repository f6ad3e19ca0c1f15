"""Cells without a language model: the statements that rate best, or none."""
