"""Reading from and writing to the terminal, or to the pipes that stand in for it."""
